//! Labels the volumes that are bound to a Tenant's claims, which keeps other Tenants off them.

use kube::Client;
use serde_json::json;
use tenantgate_filters::labels;

use super::requests::{Correction, Remote, resource};
use crate::{feed::State, raw::Form};

pub async fn label(client: &Client, state: &State, namespace: &str) -> Result<(), String> {
    let (snapshot, inventory) = (&state.snapshot, &state.inventory);
    let tenant = snapshot.namespace(namespace).and_then(|it| snapshot.tenant_of(it));
    let (Some(tenant), Some(claims)) = (tenant, inventory.claims.get(namespace)) else {
        return Ok(());
    };
    let mut outcome = Ok(());
    for claim in claims.values() {
        // Both must name each other. The binder writes the volume's side, and its phase, before
        // admission has its say on the claim.
        let volume = inventory.volumes.get(&claim.volume).filter(|it| it.claim_uid == claim.uid);
        let Some(volume) = volume else { continue };
        // Pinned, so that it overwrites no label. After a conflict, the feed brings us back.
        let labels = json!({labels::TENANT: tenant.reference.name});
        let patch = json!({"metadata": {"resourceVersion": volume.version, "labels": labels}});
        let resource = resource("", "persistentvolumes", None, &claim.volume);
        let remote = Remote { client, kind: "PersistentVolume", resource, form: Form::Metadata };
        outcome = outcome.and(remote.write(Correction::Merge(patch)).await.map(drop));
    }
    outcome
}
