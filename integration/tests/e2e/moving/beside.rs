//! `--proxy-only`.

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, Credential, Gate, GateBuilder, wait_until};

use super::{CONFIG_MAPS, inventory, merge};
use crate::tenancy::NAMESPACES;

/// Every kind that a replica in charge writes to.
const WRITTEN: &[&str] = &[
    NAMESPACES,
    CONFIG_MAPS,
    "/api/v1/namespaces/capsule-system/configmaps",
    "/api/v1/namespaces/capsule-system/secrets",
    "/api/v1/limitranges",
    "/api/v1/resourcequotas",
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    "/apis/capsule.clastix.io/v1beta2/capsuleconfigurations",
    "/apis/capsule.clastix.io/v1beta2/globaltenantresources",
    "/apis/capsule.clastix.io/v1beta2/quantityledgers",
    "/apis/capsule.clastix.io/v1beta2/rulestatuses",
    "/apis/capsule.clastix.io/v1beta2/tenants",
    "/apis/coordination.k8s.io/v1/namespaces/capsule-system/leases",
    "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
    "/apis/rbac.authorization.k8s.io/v1/clusterroles",
    "/apis/rbac.authorization.k8s.io/v1/namespaces/oak-web/rolebindings",
];

pub fn it_says_what_is_missing(cluster: &ControlPlane, gate: &GateBuilder) {
    refuses(cluster, gate, "lacks capsuleconfigurations, rulestatuses, tenantowners, tenants");
    refuses(cluster, &gate.clone().webhook(), "--webhook-url contradicts --proxy-only");
    refuses(cluster, &gate.clone().flags("--label-objects"), "--label-objects contradicts");
}

pub fn it_serves_and_writes_only_its_certificate(
    cluster: &ControlPlane,
    builder: &GateBuilder,
    owner: &Credential,
) -> Gate {
    let before = inventory(cluster.admin(), WRITTEN, "resourceVersion");
    refuses(cluster, &builder.clone().flags("--configuration-name=other"), "none named \"other\"");
    refuses(cluster, &builder.clone().namespace("absent"), "\"absent\" is missing");
    let gate = builder.start(cluster).unwrap();
    let owner = gate.actor(owner);
    wait_until("the owner's binding works", || owner.get(CONFIG_MAPS).result());

    let names = |path| Vec::from_iter(inventory(&owner, &[path], "uid").into_keys());
    assert_eq!(names(NAMESPACES), ["namespaces/oak-web"]);
    assert_eq!(names("/api/v1/configmaps"), ["configmaps/local", "configmaps/shared"]);
    let mut watch = owner.request("GET", &format!("{NAMESPACES}?watch=1")).lines();
    assert_eq!(watch.next_json()["object"]["metadata"]["name"], "oak-web");
    let class = "/apis/scheduling.k8s.io/v1/priorityclasses/batch";
    merge(&owner, class, json!({"description": "by a grant"}));

    // Capsule's webhooks would refuse the image, and put the namespace in the Tenant.
    let try_out = |method, path: &str, body: Value| {
        owner.request(method, &format!("{path}?dryRun=All")).json(&body).send()
    };
    let container =
        json!({"name": "c", "image": "elsewhere.example/c", "resources": {"limits": {"cpu": "1"}}});
    let pod = json!({"metadata": {"name": "p"}, "spec": {"containers": [container]}});
    wait_until("the Pod is left to Capsule", || {
        try_out("POST", "/api/v1/namespaces/oak-web/pods", pod.clone()).result()
    });
    let made = try_out("POST", NAMESPACES, json!({"metadata": {"name": "oak-new"}})).ok().json();
    assert_eq!(made["metadata"]["ownerReferences"], Value::Null);
    // Capsule's role has no `update`, and none is lent.
    let web = format!("{NAMESPACES}/oak-web");
    try_out("PUT", &web, owner.get(&web).json()).expect_status(403);
    for (verb, name, allowed) in
        [("create", "", true), ("patch", "oak-web", true), ("update", "oak-web", false)]
    {
        let asked = json!({"verb": verb, "resource": "namespaces", "name": name});
        let review =
            owner.request("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews");
        let answer = review.json(&json!({"spec": {"resourceAttributes": asked}})).send().json();
        assert_eq!(answer["status"]["allowed"], allowed, "{verb}");
    }

    let mut after = inventory(cluster.admin(), WRITTEN, "resourceVersion");
    after.retain(|name, version| before.get(name) != Some(version));
    assert_eq!(
        Vec::from_iter(after.into_keys()),
        ["secrets/capsule-proxy", "secrets/tenantgate-serving"]
    );
    gate
}

#[track_caller]
fn refuses(cluster: &ControlPlane, gate: &GateBuilder, cause: &str) {
    let error = format!("{:#}", gate.start(cluster).err().unwrap());
    assert!(error.contains(cause), "{error}");
}
