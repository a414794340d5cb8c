//! What namespace writes need at the webhook beyond the engine's verdict.

use http::StatusCode;
use tenantgate_filters::{
    admit::{Context, Findings},
    index::NamespaceFacts,
    request::Verb,
    user::{NAMESPACE_WRITERS, User},
    view::owns,
};

use super::Webhook;
use crate::{admission::judge::Case, status::Refusal};

/// The proxy lends its right on what it has read, and pins no write that it leaves to us. The
/// namespace may have become somebody else's since.
pub fn hold_to_own(case: &Case, as_sent: &User) -> Result<(), Refusal> {
    let is_lent = case.resource.is_namespaces() && as_sent.in_group(NAMESPACE_WRITERS);
    let stored = case.old.as_ref().filter(|_| is_lent).map(Context::metadata);
    match stored.is_none_or(|it| owns(&case.user, &NamespaceFacts::from(&it), &case.state.snapshot))
    {
        true => Ok(()),
        false => Err(Refusal::as_rbac(&case.user, Verb::Update, &case.resource)),
    }
}

impl Webhook {
    /// The API server finds a name taken only after admission, and would not tell us. The place
    /// under the quota would then be held until it expires.
    pub(super) async fn refuse_namesake(
        &self,
        case: &Case,
        findings: &Findings,
    ) -> Result<(), Refusal> {
        for claim in findings.claims.iter().filter(|_| !findings.is_refused()) {
            let name = &claim.namespace;
            if case.state.snapshot.namespace(name).is_some()
                && self.feed.live_namespace(name).await?.is_some()
            {
                let message = format!("namespaces {name:?} already exists");
                return Err(Refusal::new(StatusCode::CONFLICT, "AlreadyExists", message));
            }
        }
        Ok(())
    }
}
