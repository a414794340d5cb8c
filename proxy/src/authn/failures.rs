//! Caps the reviews that one source can waste on bad tokens.
//!
//! A client behind a proxy has an allowance of its own, so that it cannot use up its neighbours'.
//! Its address is only the peer's claim, so the peer has a larger allowance over all of them.

use std::{
    collections::HashSet,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use http::HeaderMap;
use moka::future::Cache;
use tokio::sync::Semaphore;

use super::source::forwarded_client;
use crate::status::Refusal;

const WINDOW: Duration = Duration::from_secs(60);
const BAD_TOKENS_PER_CLIENT: usize = 100;
const BAD_TOKENS_PER_PEER: usize = 1000;
/// Reviews in flight are not yet charged, so this is how far a burst can overshoot.
const REVIEWS_PER_PEER: usize = 32;
const REMEMBERED_PEERS: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Source {
    peer: IpAddr,
    client: IpAddr,
}

pub struct FailureCap(Cache<IpAddr, Arc<Peer>>);

struct Peer {
    turns: Arc<Semaphore>,
    tally: Mutex<Tally>,
}

struct Tally {
    opened: Instant,
    /// A set, so that one token that is retried for ever is charged once.
    bad: HashSet<(IpAddr, [u8; 32])>,
}

impl Source {
    pub fn of(peer: IpAddr, headers: &HeaderMap) -> Self {
        Self { peer: network(peer), client: network(forwarded_client(headers).unwrap_or(peer)) }
    }
}

impl FailureCap {
    pub fn new() -> Self {
        Self(Cache::builder().max_capacity(REMEMBERED_PEERS).time_to_idle(WINDOW).build())
    }

    /// Runs `review` if the source can afford it, and charges `token` if it finds nobody.
    pub async fn meter<T: Send + 'static>(
        &self,
        source: Source,
        token: [u8; 32],
        review: impl Future<Output = Result<Option<T>, Refusal>> + Send + 'static,
    ) -> Result<Option<T>, Refusal> {
        let peer = self.0.get_with(source.peer, async { Arc::new(Peer::new()) }).await;
        // Before the queue, to refuse quickly, and after it, for what was charged meanwhile.
        peer.admit(source.client)?;
        let turn = peer.turns.clone().acquire_owned().await.map_err(Refusal::internal)?;
        peer.admit(source.client)?;
        // A task of its own, or a client that hangs up before the answer would never be charged.
        let charged = tokio::spawn(async move {
            let verdict = review.await;
            if matches!(verdict, Ok(None)) {
                peer.tally().bad.insert((source.client, token));
            }
            drop(turn);
            verdict
        });
        charged.await.map_err(Refusal::internal)?
    }
}

impl Peer {
    fn new() -> Self {
        let tally = Tally { opened: Instant::now(), bad: HashSet::new() };
        Self { turns: Semaphore::new(REVIEWS_PER_PEER).into(), tally: Mutex::new(tally) }
    }

    fn admit(&self, client: IpAddr) -> Result<(), Refusal> {
        let message = "too many bad bearer tokens came from this address; new ones must wait";
        let wait = self.tally().wait(client, Instant::now());
        wait.map_or(Ok(()), |wait| Err(Refusal::too_many_requests(message, wait)))
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tally {
    fn wait(&mut self, client: IpAddr, now: Instant) -> Option<Duration> {
        if self.bad.is_empty() || now >= self.opened + WINDOW {
            *self = Self { opened: now, bad: HashSet::new() };
        }
        let own = self.bad.iter().filter(|(sender, _)| *sender == client).count();
        let spent = own >= BAD_TOKENS_PER_CLIENT || self.bad.len() >= BAD_TOKENS_PER_PEER;
        spent.then(|| self.opened + WINDOW - now)
    }
}

/// One IPv6 host can use every address of its /64.
fn network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(peer: &str, client: &str) -> Source {
        let hops = format!("192.0.2.200, {client}, {peer}").parse().unwrap();
        let headers = HeaderMap::from_iter([(crate::wire::headers::FORWARDED_FOR, hops)]);
        Source::of(peer.parse().unwrap(), &headers)
    }

    /// Whether the token got its review.
    async fn offer(cap: &FailureCap, source: Source, token: usize, good: bool) -> bool {
        let review = async move { Ok(good.then_some(())) };
        cap.meter(source, crate::authn::digest(&token), review).await.is_ok()
    }

    #[tokio::test]
    async fn only_distinct_bad_tokens_are_charged_and_only_to_their_sender() {
        let (cap, sender) = (FailureCap::new(), source("192.0.2.1", "2001:db8::1"));
        for token in 0..2 * BAD_TOKENS_PER_CLIENT {
            assert!(offer(&cap, sender, token, true).await && offer(&cap, sender, 0, false).await);
        }
        for token in 1..BAD_TOKENS_PER_CLIENT {
            assert!(offer(&cap, sender, token, false).await);
        }
        for (peer, client, reviewed) in [
            ("192.0.2.1", "2001:db8::1", false),
            ("192.0.2.1", "2001:db8::2", false),
            ("192.0.2.1", "[2001:db8::1]:4000", false),
            ("192.0.2.1", "2001:db8:0:1::1", true),
            ("192.0.2.2", "2001:db8::1", true),
        ] {
            assert_eq!(offer(&cap, source(peer, client), 0, true).await, reviewed, "{client}");
        }
    }

    #[tokio::test]
    async fn a_peer_that_invents_clients_meets_its_own_cap() {
        let cap = FailureCap::new();
        for token in 0..=BAD_TOKENS_PER_PEER {
            let sender = source("192.0.2.1", &format!("2001:db8:{token}::1"));
            assert_eq!(offer(&cap, sender, token, false).await, token < BAD_TOKENS_PER_PEER);
        }
    }

    #[tokio::test]
    async fn a_bad_token_is_charged_even_if_its_sender_hangs_up() {
        use tokio::sync::oneshot::channel;
        let (cap, sender) = (FailureCap::new(), source("192.0.2.1", "192.0.2.9"));
        let ((ask, asked), (answer, answered)) = (channel(), channel::<()>());
        let review = async move {
            ask.send(()).unwrap();
            answered.await.unwrap();
            Ok(None::<()>)
        };
        tokio::select! {
            _ = cap.meter(sender, [0; 32], review) => panic!("the review has had no answer"),
            _ = asked => {}
        }
        answer.send(()).expect("the review goes on");
        let peer = cap.0.get(&sender.peer).await.unwrap();
        let _all = peer.turns.acquire_many(REVIEWS_PER_PEER as u32).await.unwrap();
        assert_eq!(peer.tally().bad.len(), 1);
    }

    #[test]
    fn a_spent_allowance_returns_when_its_window_ends() {
        let (client, opened) = (IpAddr::from([192, 0, 2, 1]), Instant::now());
        let bad = (0..BAD_TOKENS_PER_CLIENT).map(|it| (client, crate::authn::digest(&it)));
        let mut tally = Tally { opened, bad: bad.collect() };
        assert_eq!(tally.wait(client, opened + WINDOW / 4), Some(WINDOW * 3 / 4));
        assert_eq!(tally.wait(client, opened + WINDOW), None);
    }
}
