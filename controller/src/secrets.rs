//! A Secret that replicas share, changed by compare-and-swap so that they agree on its content.

use std::collections::BTreeMap;

use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{Api, Client, api::PostParams};

use crate::status_code;

pub type Entries = BTreeMap<String, Vec<u8>>;

pub struct SharedSecret {
    api: Api<Secret>,
    name: String,
}

impl SharedSecret {
    pub fn new(client: Client, namespace: &str, name: &str) -> Self {
        Self { api: Api::namespaced(client, namespace), name: name.into() }
    }

    /// Stores the entries that `revise` returns beside the others, and gives what is stored.
    /// When another replica writes first, `revise` is asked again about what that one wrote.
    pub async fn settle<E: From<kube::Error>>(
        &self,
        revise: impl Fn(&Entries) -> Result<Entries, E>,
    ) -> Result<Entries, E> {
        loop {
            let mut secret = self.api.get_opt(&self.name).await?.unwrap_or_default();
            let stored = secret.data.take().into_iter().flatten();
            let mut entries: Entries = stored.map(|(key, value)| (key, value.0)).collect();
            let revised = revise(&entries)?;
            if revised.is_empty() {
                return Ok(entries);
            }
            entries.extend(revised);
            let data = entries.iter().map(|(key, value)| (key.clone(), ByteString(value.clone())));
            secret.data = Some(data.collect());
            let written = if secret.metadata.name.replace(self.name.clone()).is_some() {
                self.api.replace(&self.name, &PostParams::default(), &secret).await
            } else {
                secret.type_ = Some("kubernetes.io/tls".into());
                self.api.create(&PostParams::default(), &secret).await
            };
            match written {
                Err(error) if status_code(&error) == Some(409) => {}
                written => return Ok(written.map(|_| entries)?),
            }
        }
    }
}
