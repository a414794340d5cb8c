//! Reads and corrects single objects as JSON, each request within a time limit.

use std::time::Duration;

use http::{HeaderValue, Method, header::CONTENT_TYPE};
use kube::Client;
use serde_json::{Value, value::RawValue};
use tenantgate_filters::request::{Query, Resource};

use crate::{
    FIELD_MANAGER, describe,
    raw::{self, Form},
    status_code,
};

const LIMIT: Duration = Duration::from_secs(30);
const MOST_WRITES: u32 = 5;
/// Gives the replica that serves our webhook a moment to see the Tenant as we do.
const PAUSE: Duration = Duration::from_millis(100);

/// One object in the cluster.
pub struct Remote<'a> {
    pub client: &'a Client,
    pub kind: &'a str,
    pub resource: Resource,
    pub form: Form,
}

pub enum Correction {
    Create(Value),
    Replace(Value),
    Merge(Value),
    /// With these options.
    Delete(Value),
}

impl Remote<'_> {
    pub async fn get(&self) -> Result<Option<Value>, String> {
        match self.send(Method::GET, &self.resource.object_path(), None).await {
            Err(error) if status_code(&error) == Some(404) => Ok(None),
            answer => answer.map(Some).map_err(|error| self.blame(&describe(&error))),
        }
    }

    /// Writes what `plan` asks for until it asks for nothing, since a webhook may undo a write.
    /// Plans pin the version that they were made for.
    pub async fn correct(
        &self,
        mut stored: Option<Value>,
        plan: impl Fn(Option<&Value>) -> Option<Correction>,
    ) -> Result<(), String> {
        let mut attempt = 0;
        while let Some(correction) = plan(stored.as_ref()) {
            self.pace(&mut attempt).await?;
            stored = self.write(correction).await?;
        }
        Ok(())
    }

    /// The object afterwards, which is another's version if that came first.
    pub async fn write(&self, correction: Correction) -> Result<Option<Value>, String> {
        let object = self.resource.object_path();
        let (method, path, body) = match correction {
            Correction::Create(body) => {
                let collection = self.resource.collection_path(self.resource.namespace.as_deref());
                (Method::POST, collection, body)
            }
            Correction::Replace(body) => (Method::PUT, object, body),
            Correction::Merge(body) => (Method::PATCH, object, body),
            Correction::Delete(body) => (Method::DELETE, object, body),
        };
        match self.send(method.clone(), &path, Some(body)).await {
            Ok(_) if method == Method::DELETE => Ok(None),
            Ok(stored) => Ok(Some(stored)),
            Err(error) if status_code(&error) == Some(409) => self.get().await,
            Err(error) if status_code(&error) == Some(404) && method != Method::POST => Ok(None),
            Err(error) => Err(self.blame(&describe(&error))),
        }
    }

    /// Comes before each write of a series, counts it, and ends a series that gets nowhere.
    pub async fn pace(&self, attempt: &mut u32) -> Result<(), String> {
        match *attempt {
            0 => {}
            MOST_WRITES => return Err(self.blame("a webhook or another writer undoes the change")),
            earlier => tokio::time::sleep(PAUSE * earlier).await,
        }
        *attempt += 1;
        Ok(())
    }

    fn blame(&self, cause: &str) -> String {
        format!("{} {:?}: {cause}", self.kind, self.resource.name.as_deref().unwrap_or_default())
    }

    async fn send(&self, method: Method, path: &str, body: Option<Value>) -> kube::Result<Value> {
        let query = Query::default().with("fieldManager", FIELD_MANAGER);
        let mut request = raw::request(path, &query, self.form.accept())?;
        if let Some(body) = body {
            let is_patch = method == Method::PATCH;
            let media = if is_patch { "application/merge-patch+json" } else { "application/json" };
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media));
            *request.body_mut() = body.to_string().into_bytes();
        }
        *request.method_mut() = method;
        let answer: Box<RawValue> = in_time(self.client.request(request)).await?;
        raw::decode(&answer).map_err(kube::Error::SerdeError)
    }
}

/// An object of version `v1`.
pub fn resource(group: &str, plural: &str, namespace: Option<&str>, name: &str) -> Resource {
    Resource {
        group: group.into(),
        version: "v1".into(),
        plural: plural.into(),
        namespace: namespace.map(Into::into),
        name: Some(name.into()),
        subresource: None,
    }
}

pub async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> kube::Result<T> {
    let answer = tokio::time::timeout(LIMIT, request).await;
    answer.map_err(|elapsed| kube::Error::Service(elapsed.into()))?
}
