//! Tells whoever deletes a Tenant which namespaces and volumes go with it.

use tenantgate_controller::advice::volumes_at_stake;
use tenantgate_filters::advice::deletion::Deletion;

use super::Occasion;

pub(super) async fn warnings(occasion: &Occasion<'_>) -> Vec<String> {
    let Occasion { client, state, old: Some(tenant), new: None, propagation, deadline } = *occasion
    else {
        return Vec::new();
    };
    let deletion = Deletion::of(tenant, propagation, &state.snapshot);
    let (volumes, trouble) = volumes_at_stake(client, state, &deletion, deadline).await;

    let mut warnings = deletion.warnings(&volumes);
    warnings.extend(trouble.map(|cause| {
        let name = &deletion.tenant;
        format!("not all volumes of Tenant {name:?} were found, since {cause}; see kubectl get pv")
    }));
    warnings
}
