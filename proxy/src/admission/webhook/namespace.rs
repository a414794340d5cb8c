//! What namespace writes need at the webhook beyond the engine's verdict.

use tenantgate_filters::{
    admit::Context,
    index::NamespaceFacts,
    request::Verb,
    user::{NAMESPACE_WRITERS, User},
    view::owns,
};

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
