//! A tenant user whom a ClusterRoleBinding allows nearly everything stays out of other tenants.

mod ways;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until};

use crate::{
    shared,
    tenancy::Tenant,
    views::{RBAC, bind, create},
};

pub const VOLUMES: &str = "/api/v1/persistentvolumes";

/// Allows the owner every ordinary verb on everything, and returns them without the proxy.
pub fn empower(tenant: &Tenant) -> Actor {
    let verbs = "get list watch create update patch delete deletecollection proxy impersonate";
    let verbs: Vec<_> = verbs.split(' ').collect();
    let rule = json!({"apiGroups": ["*"], "resources": ["*"], "verbs": verbs});
    let role = json!({"metadata": {"name": tenant.name}, "rules": [rule]});
    create(&format!("{RBAC}/clusterroles"), role);
    bind(&tenant.owner_name, &tenant.name, None);
    let direct = shared::control_plane().actor(tenant.owner.credential());
    for actor in [&direct, &tenant.owner] {
        let request = || actor.request("POST", &format!("{RBAC}/clusterroles?dryRun=All"));
        let role = json!({"metadata": {"generateName": "trial"}});
        wait_until("the binding works", || request().json(&role).send().result());
    }
    direct
}

/// A volume of this name, labelled for the tenant.
pub fn volume(name: &str, tenant: Option<&Tenant>) {
    let labels = tenant.map(|it| json!({"capsule.clastix.io/tenant": it.name, "made": name}));
    let spec = json!({
        "storageClassName": name, "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"},
        "csi": {"driver": "disks.example", "volumeHandle": name},
    });
    create(VOLUMES, json!({"metadata": {"name": name, "labels": labels}, "spec": spec}));
}

/// Sends `METHOD path [JSON]`. A write is a dry run, and a watch ends by itself.
#[track_caller]
pub fn attempt(actor: &Actor, line: &str) -> Reply {
    let mut words = line.splitn(3, ' ');
    let (method, path) = (words.next().unwrap(), words.next().unwrap());
    let body: Value = words.next().unwrap_or("{}").parse().unwrap();
    let option = if method == "GET" { "timeoutSeconds=1" } else { "dryRun=All" };
    let path = format!("{path}{}{option}", if path.contains('?') { '&' } else { '?' });
    match method {
        "APPLY" => (actor.request("PATCH", &format!("{path}&fieldManager=test")))
            .body("application/apply-patch+yaml", body.to_string()),
        "PATCH" => {
            actor.request(method, &path).body("application/merge-patch+json", body.to_string())
        }
        "POST" | "PUT" => actor.request(method, &path).json(&body),
        _ => actor.request(method, &path),
    }
    .send()
}
