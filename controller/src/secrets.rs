//! A Secret that replicas share, changed by compare-and-swap so that they agree on its content.

use std::collections::BTreeMap;

use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{Api, Client, ResourceExt, api::PostParams};

use crate::{FIELD_MANAGER, status_code};

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

pub type Entries = BTreeMap<String, String>;

pub struct SharedSecret {
    api: Api<Secret>,
    name: String,
}

impl SharedSecret {
    pub fn new(client: Client, namespace: &str, name: &str) -> Self {
        Self { api: Api::namespaced(client, namespace), name: name.into() }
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
