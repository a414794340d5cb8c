//! Everything that Tenantgate does in the cluster under its own name.

pub mod advice;
pub mod discovery;
pub mod events;
pub mod feed;
pub mod impact;
pub mod impersonation;
pub mod install;
pub mod leader;
pub mod ledger;
pub mod metrics;
pub mod objects;
pub mod reconcile;
pub mod secrets;
pub mod signing_key;

mod changes;
mod raw;

use kube::api::PatchParams;
pub use raw::decode;

/// The field manager of everything that we write.
const FIELD_MANAGER: &str = "tenantgate";

fn apply_params() -> PatchParams {
    PatchParams::apply(FIELD_MANAGER).force()
}

/// The HTTP status of a refusal by the API server, or `None` when it gave no answer.
pub fn status_code(error: &kube::Error) -> Option<u16> {
    match error {
        kube::Error::Api(status) => Some(status.code),
        _ => None,
    }
}

/// The API server's own words, or else the chain of causes.
pub fn describe(error: &kube::Error) -> String {
    if let kube::Error::Api(status) = error {
        return status.message.clone();
    }
    let first = std::error::Error::source(error).unwrap_or(error);
    let causes = std::iter::successors(Some(first), |cause| cause.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
