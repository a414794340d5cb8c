//! A Tenant's `resourceQuotas` and counts, GlobalResourceQuotas, and the quotas of rules.

mod example;
mod oracle;
mod upkeep;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

const GLOBAL: &str = "/apis/capsule.clastix.io/v1beta2/globalresourcequotas";

fn read(actor: &Actor, path: &str, pointer: &str) -> Value {
    actor.get(path).json().pointer(pointer).cloned().unwrap_or_default()
}

#[track_caller]
fn expect(actor: &Actor, path: &str, pointer: &str, expected: Value) {
    wait_until(&format!("{pointer} of {path} is {expected}"), || {
        let found = read(actor, path, pointer);
        if found == expected { Ok(()) } else { Err(found) }
    });
}

/// Until the Ready condition is of the object's generation and has `words` in its message.
#[track_caller]
fn expect_ready(actor: &Actor, path: &str, status: &str, words: &str) {
    wait_until(&format!("{path} is Ready={status}: {words}"), || {
        let stored = actor.get(path).json();
        let ready = &stored["status"]["conditions"][0];
        let holds = ready["observedGeneration"] == stored["metadata"]["generation"]
            && ready["status"] == status
            && ready["message"].as_str().is_some_and(|it| it.contains(words));
        if holds { Ok(()) } else { Err(ready.clone()) }
    });
}

#[track_caller]
fn merge(actor: &Actor, path: &str, patch: Value) {
    actor
        .request("PATCH", path)
        .body("application/merge-patch+json", patch.to_string())
        .send()
        .ok();
}

/// A Pod may have to wait for its ServiceAccount, and anything for a new quota to be counted.
#[track_caller]
fn create(actor: &Actor, collection: &str, object: &Value) {
    wait_until("it is made", || actor.request("POST", collection).json(object).send().result());
}

fn global(name: &str, labels: Value, quota: Value) -> Value {
    json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "GlobalResourceQuota",
        "metadata": {"name": name},
        "spec": {"namespaceSelectors": [{"matchLabels": labels}], "quota": quota},
    })
}

fn mirror(namespace: &str, name: &str) -> String {
    format!("/api/v1/namespaces/{namespace}/resourcequotas/{name}")
}

fn global_mirror(namespace: &str, quota: &str) -> String {
    use tenantgate_filters::quota::{QuotaId, native::mirror_name};
    mirror(namespace, &mirror_name(&QuotaId::GlobalResource(quota.into())).unwrap())
}
