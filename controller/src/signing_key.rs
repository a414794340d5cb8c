//! Keeps the key that authors' stamps are signed with: in a Secret, and in every replica's index.

use futures::StreamExt;
use kube::Client;
use tenantgate_filters::authorship::SigningKey;

use crate::{
    feed::Feed,
    secrets::{Entries, SharedSecret},
};

const SECRET: &str = "tenantgate-authorship";
const ENTRY: &str = "key";
const SHORTEST: usize = 32;

#[derive(Clone)]
pub struct KeyKeeper {
    secret: SharedSecret,
    feed: Feed,
}

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error(transparent)]
    Api(#[from] kube::Error),
    #[error(
        "the Secret {SECRET} is not ours: delete it, or label it app.kubernetes.io/managed-by=tenantgate"
    )]
    Foreign,
    #[error("the entry {ENTRY:?} of the Secret {SECRET} is shorter than {SHORTEST} bytes")]
    Short,
}

impl KeyKeeper {
    pub fn new(client: Client, namespace: &str, feed: Feed) -> Self {
        Self { secret: SharedSecret::new(client, namespace, SECRET), feed }
    }

    /// Puts the Secret's key into the index, and returns it. A Secret without one gets `spare`.
    pub async fn load(&self, spare: &str) -> Result<String, KeyError> {
        let key = self.settle(spare).await?;
        self.feed.set_signing_key(SigningKey::new(key.as_bytes()));
        Ok(key)
    }

    /// Takes up a new key, and writes `key` back if the Secret is lost. Never ends.
    pub async fn follow(self, mut key: String) {
        let mut occasions = std::pin::pin!(self.secret.occasions());
        while occasions.next().await.is_some() {
            match self.settle(&key).await {
                Ok(stored) if stored == key => {}
                Ok(stored) => {
                    tracing::warn!("the key in {SECRET} has changed, which voids earlier stamps");
                    self.feed.set_signing_key(SigningKey::new(stored.as_bytes()));
                    key = stored;
                }
                Err(KeyError::Api(error)) => tracing::debug!(%error, "keeping the signing key"),
                Err(error) => tracing::warn!("keeping the signing key: {error}"),
            }
        }
    }

    async fn settle(&self, spare: &str) -> Result<String, KeyError> {
        let filled = |stored: &Entries| {
            let mut entries = stored.clone();
            entries.entry(ENTRY.into()).or_insert_with(|| spare.into());
            Ok::<_, KeyError>(entries)
        };
        let mut entries = self.secret.settle(filled).await?.ok_or(KeyError::Foreign)?;
        entries.remove(ENTRY).filter(|key| key.len() >= SHORTEST).ok_or(KeyError::Short)
    }
}
