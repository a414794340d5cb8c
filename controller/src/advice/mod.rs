//! Reads what the advice on a Tenant needs from the cluster, and stops at a deadline.

mod doubts;
mod volumes;

use tokio::time::{Instant, timeout_at};

pub use self::{
    doubts::{doubts, indexed_facts},
    volumes::volumes_at_stake,
};
use crate::describe;

const READS_AT_ONCE: usize = 8;

/// The error finishes a sentence that goes "not checked, since".
async fn by<T>(
    deadline: Instant,
    read: impl Future<Output = kube::Result<T>>,
) -> Result<T, String> {
    let outcome = timeout_at(deadline, read).await.map_err(|_| "time ran out")?;
    outcome.map_err(|error| format!("a read failed ({})", describe(&error)))
}
