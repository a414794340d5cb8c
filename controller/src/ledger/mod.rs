//! Reserves whatever is counted across namespaces, by compare-and-swap on a QuantityLedger, on
//! every replica: a place for a namespace in `namespaces`, and a share of a quota in `shares`.

mod batches;
mod namespaces;
mod shares;

use std::sync::Arc;

use kube::{Api, Client};
use tenantgate_filters::quota::Exceeded;

use self::batches::Batches;
pub use self::{
    namespaces::{Claim, Held},
    shares::{Denied, HeldShare},
};
use crate::feed::Feed;

/// Before the UID of the Tenant whose namespaces it counts.
pub(crate) const NAMESPACE_LEDGER_PREFIX: &str = "tenant-namespaces-";

pub struct Ledger {
    feed: Feed,
    places: Arc<Batches<namespaces::Places>>,
    shares: Arc<Batches<shares::Shares>>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum LedgerError {
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
    #[error("the quota's ledger cannot be updated: {0}")]
    Unavailable(String),
}

impl Ledger {
    /// The ledgers are kept in `namespace`, which the index is told so that rules can look them up.
    pub fn new(client: Client, namespace: &str, feed: Feed) -> Arc<Self> {
        feed.set_ledger_namespace(namespace);
        let ledgers = Api::namespaced(client.clone(), namespace);
        let places = namespaces::Places { client, ledgers: ledgers.clone(), feed: feed.clone() };
        let shares = Batches::new(shares::Shares { ledgers });
        Arc::new(Self { feed, places: Batches::new(places), shares })
    }
}

/// For a reservation, or a settlement.
pub fn unique_id() -> String {
    format!("{:032x}", fastrand::u128(..))
}
