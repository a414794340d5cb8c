//! One watch of a collection, read event by event, with objects left as raw JSON.

use std::{pin::Pin, time::Duration};

use futures::{AsyncBufReadExt, Stream, TryStreamExt};
use kube::{Client, core::Status};
use serde::Deserialize;
use serde_json::value::RawValue;
use tenantgate_filters::request::{Query, Resource};
use tokio::time::Instant;

use crate::raw::{self, Form, within};

/// The API server ends each watch after this, so a longer silence means a dead connection.
const WATCH_SECONDS: u64 = 30;
const SILENCE_LIMIT: Duration = Duration::from_secs(WATCH_SECONDS + 5);

pub struct Changes {
    lines: Pin<Box<dyn Stream<Item = std::io::Result<String>> + Send>>,
    heard: Instant,
}

pub struct Change {
    pub what: What,
    pub identity: Identity,
    pub object: Box<RawValue>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum What {
    Stored,
    Deleted,
    /// Only the version of its identity means anything.
    Bookmark,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Identity {
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub resource_version: String,
}

impl Changes {
    /// Those after `version`.
    pub async fn open(
        client: &Client,
        (path, query, form): (&str, &Query, Form),
        version: &str,
    ) -> kube::Result<Self> {
        let query = (query.clone().with("watch", "true").with("allowWatchBookmarks", "true"))
            .with("timeoutSeconds", WATCH_SECONDS.to_string())
            .with("resourceVersion", version);
        let request = raw::request(path, &query, form.accept())?;
        let client = client.clone();
        let opening = async move { client.request_stream(request).await.map(|it| it.lines()) };
        let lines = within(SILENCE_LIMIT, opening).await?;
        Ok(Self { lines: Box::pin(lines), heard: Instant::now() })
    }

    /// `None` when the watch has ended in good order. Nothing is lost if this is cancelled.
    pub async fn next(&mut self) -> kube::Result<Option<Change>> {
        #[derive(Deserialize)]
        struct Event<'a> {
            r#type: &'a str,
            object: Box<RawValue>,
        }
        let read = async { self.lines.try_next().await.map_err(kube::Error::ReadEvents) };
        let patience = SILENCE_LIMIT.saturating_sub(self.heard.elapsed());
        let Some(line) = within(patience, read).await? else { return Ok(None) };
        self.heard = Instant::now();
        let Event { r#type, object } =
            serde_json::from_str(&line).map_err(kube::Error::SerdeError)?;
        let what = match r#type {
            "ERROR" => {
                let status = serde_json::from_str(object.get()).map_err(kube::Error::SerdeError)?;
                return Err(kube::Error::Api(Status::boxed(status)));
            }
            "BOOKMARK" => What::Bookmark,
            "DELETED" => What::Deleted,
            _ => What::Stored,
        };
        Ok(Some(Change { what, identity: Identity::of(&object)?, object }))
    }
}

impl Identity {
    pub fn of(object: &RawValue) -> kube::Result<Self> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Identity,
        }
        let object = serde_json::from_str::<Object>(object.get());
        object.map(|it| it.metadata).map_err(kube::Error::SerdeError)
    }
}

/// The version from which a watch gives every change after now, at the cost of an empty list.
pub async fn present(
    client: &Client,
    resource: &Resource,
    namespaced: bool,
) -> kube::Result<String> {
    let path = resource.collection_path(namespaced.then_some("default"));
    let nothing = Query::default().requiring_name(tenantgate_api::names::NOBODY);
    Ok(raw::in_time(raw::list(client, &path, &nothing, Form::Metadata)).await?.version)
}
