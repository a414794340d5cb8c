//! Keeps the status of each GlobalProxySettings and ProxySetting.

use kube::{Api, Client};
use tenantgate_api::{GlobalProxySettings, ProxySetting, ProxySettingsStatus};
use tenantgate_filters::{index::Snapshot, view::settings::Review};

use super::configuration::{LONGEST_MESSAGE, ready, replace_status};

pub async fn reconcile_global(
    client: &Client,
    snapshot: &Snapshot,
    name: &str,
) -> kube::Result<()> {
    let Some(stored) = snapshot.global_settings(name) else { return Ok(()) };
    let review = Review::of_global(stored);
    let status = Some(status(&review, stored.status.as_ref(), stored.metadata.generation));
    if status == stored.status {
        return Ok(());
    }
    replace_status(Api::all(client.clone()), &GlobalProxySettings { status, ..stored.clone() })
        .await
}

pub async fn reconcile(
    client: &Client,
    snapshot: &Snapshot,
    namespace: &str,
    name: &str,
) -> kube::Result<()> {
    let Some(stored) = snapshot.proxy_setting(namespace, name) else { return Ok(()) };
    // The namespace's arrival in the index brings its settings up again.
    let Some(facts) = snapshot.namespace(namespace) else { return Ok(()) };
    let review = Review::in_tenant(stored, snapshot.tenant_of(facts).map(|tenant| &**tenant));
    let status = Some(status(&review, stored.status.as_ref(), stored.metadata.generation));
    if status == stored.status {
        return Ok(());
    }
    let api = Api::namespaced(client.clone(), namespace);
    replace_status(api, &ProxySetting { status, ..stored.clone() }).await
}

fn status(
    review: &Review,
    before: Option<&ProxySettingsStatus>,
    observed_generation: Option<i64>,
) -> ProxySettingsStatus {
    let before = before.map_or(&[][..], |status| &status.conditions);
    let mut conditions = ready(before, &review.faults, None, observed_generation);
    if let Some(ready) = conditions.first_mut().filter(|_| !review.in_vain.is_empty()) {
        let remarks = review.faults.iter().chain(&review.in_vain).map(ToString::to_string);
        ready.message = Vec::from_iter(remarks).join("; ").chars().take(LONGEST_MESSAGE).collect();
        if review.faults.is_empty() {
            ready.reason = "Limited".into();
        }
    }
    ProxySettingsStatus { conditions, observed_generation }
}
