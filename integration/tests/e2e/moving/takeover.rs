//! A replica in charge takes Capsule's Lease, and with it what Capsule has made.

use std::{thread, time::Duration};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Credential, Gate, wait_until};

use super::{CONFIG_MAPS, GLOBAL, LOCAL, TENANT, inventory, merge, survey};
use crate::{shared::PROGRAM, tenancy::NAMESPACES};

const BINDINGS: &str = "/apis/rbac.authorization.k8s.io/v1/namespaces/oak-web/rolebindings";
const ADOPTED: &[&str] = &[
    CONFIG_MAPS,
    "/api/v1/limitranges",
    "/api/v1/resourcequotas",
    "/apis/networking.k8s.io/v1/networkpolicies",
];
const POLL_PAUSE: Duration = Duration::from_millis(25);

pub fn it_adopts_and_loses_no_access(
    cluster: &ControlPlane,
    proxy: &Gate,
    owner: &Credential,
) -> Gate {
    let admin = cluster.admin();
    let namespaces = inventory(admin, &[NAMESPACES], "resourceVersion");
    let (objects, bindings) = (inventory(admin, ADOPTED, "uid"), grants(admin));
    let doors = [cluster.actor(owner), proxy.actor(owner)];
    let gate = thread::scope(|scope| {
        // Each of its steps has a time limit.
        let moving = scope.spawn(|| take_over(cluster, owner));
        while !moving.is_finished() {
            for door in &doors {
                door.get(&format!("{CONFIG_MAPS}/shared")).expect_status(200);
            }
            thread::sleep(POLL_PAUSE);
        }
        moving.join().unwrap()
    });

    assert_eq!(inventory(admin, &[NAMESPACES], "resourceVersion"), namespaces);
    assert_eq!(inventory(admin, ADOPTED, "uid"), objects);
    let kept: Vec<_> = bindings.into_iter().filter(|it| it[0] == "oak-owner").collect();
    assert_eq!((kept.len(), grants(admin)), (2, kept));
    survey::is_safe(admin);
    gate
}

pub fn what_was_adopted_is_changed_and_deleted_like_our_own(
    cluster: &ControlPlane,
    gate: &Gate,
    owner: &Credential,
) {
    let (admin, copy) = (cluster.admin(), format!("{CONFIG_MAPS}/shared"));
    gate.actor(owner).request("DELETE", &copy).send().expect_status(403);
    let item = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "shared"}, "data": {"kept": "2"}});
    merge(admin, GLOBAL, json!({"spec": {"resources": [{"rawItems": [item]}]}}));
    wait_until("the copy loses a field", || {
        admin.get(&copy).json()["data"] == json!({"kept": "2"})
    });

    for (replication, copy) in [(GLOBAL, copy), (LOCAL, format!("{CONFIG_MAPS}/local"))] {
        admin.request("DELETE", replication).send().ok();
        wait_until("the replication goes", || admin.get(replication).status == 404);
        admin.get(&copy).expect_status(404);
    }
    merge(admin, TENANT, json!({"spec": {"owners": []}}));
    wait_until("the owner loses their bindings", || grants(admin).is_empty());
}

fn take_over(cluster: &ControlPlane, owner: &Credential) -> Gate {
    let admin = cluster.admin();
    let gate = Gate::builder(PROGRAM).flags("--leader-election-retry-period=200ms").webhook();
    let gate = gate.start(cluster).unwrap();
    wait_until("the webhook judges", || gate.log().contains("the webhook is in force"));
    let author =
        json!({"metadata": {"annotations": {"tenantgate.projectcapsule.dev/author": "me"}}});
    merge(&gate.actor(owner), LOCAL, author);
    assert!(!gate.log().contains("\"leading\""), "it reconciles beside Capsule");

    let lease =
        "/apis/coordination.k8s.io/v1/namespaces/capsule-system/leases/42c733ea.clastix.capsule.io";
    merge(admin, lease, json!({"spec": {"holderIdentity": ""}}));
    for path in [
        "rbac.authorization.k8s.io/v1/clusterrolebindings/capsule-namespace-provisioner",
        "admissionregistration.k8s.io/v1/validatingwebhookconfigurations/capsule-dynamic-webhook",
    ] {
        admin.request("DELETE", &format!("/apis/{path}")).send().ok();
    }
    for path in [TENANT, GLOBAL, LOCAL] {
        wait_until("it is ready, and free of Capsule's finalizer", || {
            let object = admin.get(path).json();
            let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
            let is_ready = conditions.any(|it| it["type"] == "Ready" && it["status"] == "True");
            let finalizers = object["metadata"]["finalizers"].to_string();
            if is_ready && !finalizers.contains("/finalize") { Ok(()) } else { Err(object) }
        });
    }
    wait_until("every copy of the Tenant's is relabelled", || {
        let all = inventory(admin, &ADOPTED[1..], "labels");
        all.values().all(|labels| labels["capsule.clastix.io/tenant"] == "oak")
    });
    wait_until("the former owner is unbound", || {
        grants(admin).iter().all(|it| it[0] != "former-owner")
    });
    gate
}

/// The subject, role and UID of each binding, but for those that come with the webhook.
fn grants(admin: &Actor) -> Vec<[Value; 3]> {
    let list = admin.get(BINDINGS).ok().json();
    let grant = |it: &Value| {
        [&it["subjects"][0]["name"], &it["roleRef"]["name"], &it["metadata"]["uid"]]
            .map(Value::clone)
    };
    let all = list["items"].as_array().unwrap().iter().map(grant);
    all.filter(|it| it[1] != "tenantgate:namespace-editor").collect()
}
