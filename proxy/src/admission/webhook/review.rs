//! `admission.k8s.io/v1` on the wire.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::StatusCode;
use k8s_openapi::api::authentication::v1::UserInfo;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use tenantgate_filters::{
    admit::Operation, advice::deletion::Propagation, request::Resource, user::User,
};

use crate::{
    body::{self, Response},
    status::Refusal,
};

const API_VERSION: &str = "admission.k8s.io/v1";

/// The objects stay unread until a family wants them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Review<'a> {
    uid: String,
    pub kind: Kind,
    resource: ResourceName,
    sub_resource: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    operation: String,
    user_info: UserInfo,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
    #[serde(borrow)]
    options: Option<&'a RawValue>,
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Deserialize)]
pub struct Kind {
    pub kind: String,
}

#[derive(Deserialize)]
struct ResourceName {
    group: String,
    version: String,
    resource: String,
}

/// The answer to a write that is let through.
#[derive(Default)]
pub struct Allowed {
    pub patch: Vec<Value>,
    pub warnings: Vec<String>,
}

impl<'a> Review<'a> {
    pub fn parse(content: &'a [u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope<'a> {
            api_version: String,
            #[serde(borrow)]
            request: Review<'a>,
        }
        let envelope: Envelope = serde_json::from_slice(content).map_err(|error| {
            Refusal::bad_request(format!("this is not an AdmissionReview: {error}"))
        })?;
        match envelope.api_version == API_VERSION {
            true => Ok(envelope.request),
            false => Err(Refusal::bad_request(format!("only {API_VERSION} is served"))),
        }
    }

    /// `None` for a CONNECT, which no family looks at.
    pub fn operation(&self) -> Option<Operation> {
        let all = [Operation::Create, Operation::Update, Operation::Delete];
        all.into_iter().find(|it| it.as_str() == self.operation)
    }

    pub fn resource(&self) -> Resource {
        let text = |field: &Option<String>| field.clone().filter(|it| !it.is_empty());
        Resource {
            group: self.resource.group.clone(),
            version: self.resource.version.clone(),
            plural: self.resource.resource.clone(),
            namespace: text(&self.namespace),
            name: text(&self.name),
            subresource: text(&self.sub_resource),
        }
    }

    pub fn user(&self) -> User {
        let UserInfo { username, uid, groups, extra } = self.user_info.clone();
        let (groups, extra) = (groups.unwrap_or_default(), extra.unwrap_or_else(BTreeMap::new));
        User {
            name: username.unwrap_or_default(),
            uid: uid.filter(|it| !it.is_empty()),
            groups,
            extra,
        }
    }

    pub fn propagation(&self) -> Propagation {
        let options = self.options.filter(|_| self.operation() == Some(Operation::Delete));
        let options = options.and_then(|it| serde_json::from_str(it.get()).ok());
        options.as_ref().map(Propagation::of).unwrap_or_default()
    }

    /// The old and the new object, without their `managedFields`.
    pub fn objects(&self) -> Result<[Option<Value>; 2], Refusal> {
        let decode = |object: Option<&RawValue>| {
            let decoded = object.map(tenantgate_controller::decode).transpose();
            decoded.map_err(|error| {
                Refusal::bad_request(format!("the object cannot be judged: {error}"))
            })
        };
        Ok([decode(self.old_object)?, decode(self.object)?])
    }

    pub fn answer(&self, verdict: Result<Allowed, Refusal>) -> Response {
        let mut response = json!({"uid": self.uid, "allowed": verdict.is_ok()});
        match verdict {
            Err(refusal) => response["status"] = refusal.to_json(),
            Ok(Allowed { patch, warnings }) => {
                // The API server drops a warning that holds a control character.
                let warnings = warnings.iter().map(|it| it.replace(char::is_control, " "));
                response["warnings"] = warnings.collect();
                if !patch.is_empty() {
                    response["patchType"] = "JSONPatch".into();
                    response["patch"] =
                        BASE64_STANDARD.encode(Value::from(patch).to_string()).into();
                }
            }
        }
        let review =
            json!({"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response});
        body::json_response(StatusCode::OK, body::full(review.to_string()))
    }
}
