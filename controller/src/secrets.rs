//! A Secret that replicas share, changed by compare-and-swap so that they agree on its content.

use std::{collections::BTreeMap, future::ready, time::Duration};

use futures::{Stream, StreamExt, stream};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{
    Api, Client, ResourceExt,
    api::{PostParams, WatchParams},
};

use crate::{FIELD_MANAGER, status_code};

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";
const WATCH_LIFE: Duration = Duration::from_secs(60);
const WATCH_PAUSE: Duration = Duration::from_secs(2);

pub type Entries = BTreeMap<String, String>;

#[derive(Clone)]
pub struct SharedSecret {
    api: Api<Secret>,
    name: String,
}

impl SharedSecret {
    pub fn new(client: Client, namespace: &str, name: &str) -> Self {
        Self { api: Api::namespaced(client, namespace), name: name.into() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Yields when the Secret may have changed, and about once a minute anyway. Never ends.
    pub fn occasions(&self) -> impl Stream<Item = ()> + Send + '_ {
        let watch = move |()| {
            // Whatever keeps a watch from opening shows when the Secret is read next.
            let changes = stream::once(self.watch()).filter_map(ready).flatten();
            (changes.take_until(tokio::time::sleep(WATCH_LIFE)))
                .chain(stream::once(tokio::time::sleep(WATCH_PAUSE)))
        };
        stream::repeat(()).flat_map(watch)
    }

    async fn watch(&self) -> Option<impl Stream<Item = ()> + Send> {
        let params = WatchParams::default().fields(&format!("metadata.name={}", self.name));
        let events = self.api.watch(&params, "0").await.ok()?;
        // The first item covers a deletion from before the watch began.
        Some(stream::iter([()]).chain(events.take_while(|event| ready(event.is_ok())).map(drop)))
    }

    /// Stores what `revise` makes of the content, and returns that. When another replica writes
    /// first, `revise` is asked again. `None` means that the Secret is somebody else's.
    pub async fn settle<E: From<kube::Error>>(
        &self,
        revise: impl Fn(&Entries) -> Result<Entries, E>,
    ) -> Result<Option<Entries>, E> {
        loop {
            let mut secret = self.api.get_opt(&self.name).await?.unwrap_or_default();
            let exists = secret.metadata.name.replace(self.name.clone()).is_some();
            let manager = secret.labels_mut().insert(MANAGED_BY.into(), FIELD_MANAGER.into());
            if exists && manager.as_deref() != Some(FIELD_MANAGER) {
                return Ok(None);
            }
            let stored = secret.data.take().into_iter().flatten();
            let stored =
                stored.map(|(key, it)| (key, String::from_utf8_lossy(&it.0).into())).collect();
            let revised = revise(&stored)?;
            if revised == stored {
                return Ok(Some(stored));
            }
            let data =
                revised.iter().map(|(key, text)| (key.clone(), ByteString(text.clone().into())));
            secret.data = Some(data.collect());
            let written = match exists {
                true => self.api.replace(&self.name, &PostParams::default(), &secret).await,
                false => self.api.create(&PostParams::default(), &secret).await,
            };
            match written {
                Err(error) if status_code(&error) == Some(409) => {}
                written => return Ok(written.map(|_| Some(revised))?),
            }
        }
    }
}
