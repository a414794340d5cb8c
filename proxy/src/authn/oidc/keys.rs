//! Keeps an issuer's keys current: on a timer, and at a limited rate when a token fits none.

use std::{sync::Arc, time::Duration};

use jsonwebtoken::{
    DecodingKey, Header,
    jwk::{Jwk, PublicKeyUse},
};
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep},
};
use tokio_util::task::AbortOnDropHandle;

use super::Issuer;

/// Bounds how long a withdrawn key is trusted.
const REFRESH: Duration = Duration::from_secs(300);
const RETRY: Duration = Duration::from_secs(10);
/// After a fetch that a token caused, no token causes another for this long.
const DEMAND_PAUSE: Duration = Duration::from_secs(5);

pub struct Keys {
    published: watch::Receiver<Arc<KeySet>>,
    _fetcher: AbortOnDropHandle<()>,
}

/// The state after one attempt to fetch.
pub struct KeySet {
    keys: Vec<(Option<String>, DecodingKey)>,
    /// Why the attempt failed, in which case the keys are those from before.
    failure: Option<String>,
    paused_until: Instant,
    /// Of this set alone, so that a demand that was already met causes no second fetch.
    demand: Notify,
}

impl Keys {
    pub fn follow(issuer: Issuer) -> Self {
        let (publisher, published) = watch::channel(KeySet::new(Vec::new(), None, Instant::now()));
        let _fetcher = AbortOnDropHandle::new(tokio::spawn(keep_current(issuer, publisher)));
        Self { published, _fetcher }
    }

    pub fn current(&self) -> Arc<KeySet> {
        self.published.borrow().clone()
    }

    /// Waits for the next fetch, unless it is too soon to ask for one.
    pub async fn newer_than(&self, seen: Arc<KeySet>) -> Arc<KeySet> {
        if Instant::now() >= seen.paused_until {
            seen.demand.notify_one();
            // An error means that nothing newer will come.
            let _ = self.published.clone().wait_for(|set| !Arc::ptr_eq(set, &seen)).await;
        }
        self.current()
    }
}

impl KeySet {
    /// The keys that could have signed a token with this header.
    pub fn fitting(&self, header: &Header) -> impl Iterator<Item = &DecodingKey> {
        let named = self.keys.iter().filter(|(id, _)| header.kid.is_none() || header.kid == *id);
        named.map(|(_, key)| key).filter(|key| key.family().algorithms().contains(&header.alg))
    }

    pub fn is_outdated(&self) -> bool {
        self.failure.is_some()
    }

    fn new(
        keys: Vec<(Option<String>, DecodingKey)>,
        failure: Option<String>,
        paused_until: Instant,
    ) -> Arc<Self> {
        Arc::new(Self { keys, failure, paused_until, demand: Notify::new() })
    }
}

async fn keep_current(issuer: Issuer, publisher: watch::Sender<Arc<KeySet>>) {
    let mut pause = Duration::ZERO;
    loop {
        let last = publisher.borrow().clone();
        let (keys, failure) = match issuer.keys().await {
            Ok(keys) => (keys.into_iter().filter_map(signing_key).collect(), None),
            Err(error) => (last.keys.clone(), Some(format!("{error:#}"))),
        };
        match &failure {
            Some(cause) if failure != last.failure => {
                tracing::warn!("cannot fetch the OIDC issuer's keys: {cause}");
            }
            None if keys.is_empty() => tracing::warn!("the OIDC issuer has no usable signing key"),
            None if last.is_outdated() => tracing::info!("the OIDC issuer answers again"),
            _ => {}
        }
        let set = KeySet::new(keys, failure, Instant::now() + pause);
        publisher.send_replace(set.clone());
        pause = tokio::select! {
            () = set.demand.notified() => DEMAND_PAUSE,
            () = sleep(if set.is_outdated() { RETRY } else { REFRESH }) => Duration::ZERO,
        };
    }
}

fn signing_key(jwk: Jwk) -> Option<(Option<String>, DecodingKey)> {
    let signs = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
    let key = DecodingKey::from_jwk(&jwk).ok().filter(|_| signs)?;
    Some((jwk.common.key_id, key))
}
