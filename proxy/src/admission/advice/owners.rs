//! Warns of the bindings that still name an owner whom the write removes.

use k8s_openapi::api::rbac::v1::ClusterRoleBinding;
use tenantgate_controller::objects;
use tenantgate_filters::roster::Removal;
use tokio::time::timeout_at;

use super::Occasion;

pub(super) async fn warnings(occasion: &Occasion<'_>) -> Vec<String> {
    let Occasion { client, state, old, new, deadline, .. } = occasion;
    let removal = old.zip(*new).and_then(|(old, new)| Removal::of(old, new, &state.snapshot));
    let Some(removal) = removal else { return Vec::new() };

    // The index has every RoleBinding, but none of these.
    let listed = timeout_at(*deadline, objects::all::<ClusterRoleBinding>(client)).await;
    let listed = listed.ok().and_then(Result::ok);

    let mut warnings = removal.warnings(&state.replications, listed.as_deref().unwrap_or_default());
    if listed.is_none() {
        let unknown = "the ClusterRoleBindings could not be read, and may name a removed owner";
        warnings.push(unknown.into());
    }
    warnings
}
