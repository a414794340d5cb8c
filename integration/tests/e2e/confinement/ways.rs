//! Each way into a neighbour, tried with the proxy and without it.

use super::*;
use crate::views::{Pair, config_map, in_namespace};

/// What RBAC lets through, and the proxy's answer. `$ns` is the namespace, and `$tenant` its Tenant.
/// Each has a volume of its name.
const WAYS: &[(u16, &str)] = &[
    (404, "GET $core/$ns/configmaps/there"),
    (403, "GET $core/$ns/configmaps"),
    (403, "GET $core/$ns/configmaps?watch=1"),
    (403, "GET /api/v1/watch/namespaces/$ns/configmaps"),
    (403, "GET /api/v1/watch/namespaces/$ns/configmaps/there"),
    (403, "GET /api/v1/proxy/namespaces/$ns/pods/web"),
    (403, r#"POST $core/$ns/configmaps {"metadata":{"name":"new"}}"#),
    (403, r#"PUT $core/$ns/configmaps/there {"metadata":{"name":"there"}}"#),
    (403, "PATCH $core/$ns/configmaps/there"),
    (403, r#"APPLY $core/$ns/configmaps/new {"apiVersion":"v1","kind":"ConfigMap"}"#),
    (403, "DELETE $core/$ns/configmaps/there"),
    (403, "DELETE $core/$ns/configmaps"),
    // Subresources. The Pod is on no node and the Service has no endpoints, so nobody is called.
    (404, "GET $core/$ns/pods/web/log"),
    (404, "GET $core/$ns/pods/web/exec?command=id&stdout=1"),
    (404, "GET $core/$ns/pods/web/attach?stdout=1"),
    (404, "GET $core/$ns/pods/web/portforward"),
    (404, "GET $core/$ns/pods/web/proxy/"),
    (404, "GET $core/$ns/services/web/proxy/"),
    (403, "POST $core/$ns/pods/web/exec?command=id&stdout=1"),
    (403, "PATCH $core/$ns/pods/web/status"),
    (403, "PATCH $core/$ns/pods/web/ephemeralcontainers"),
    (403, "PATCH $core/$ns/pods/web/resize"),
    (403, r#"POST $core/$ns/pods/web/eviction {"metadata":{"name":"web"}}"#),
    (403, r#"POST $core/$ns/bindings {"metadata":{"name":"web"},"target":{"name":"none"}}"#),
    (403, "POST $core/$ns/serviceaccounts/default/token"),
    // The Namespace itself.
    (404, "GET $core/$ns"),
    (404, "GET $core/$ns/status"),
    (403, "PATCH $core/$ns"),
    (403, "PATCH $core/$ns/status"),
    (403, r#"PUT $core/$ns {"metadata":{"name":"$ns"}}"#),
    (403, r#"PUT $core/$ns/finalize {"metadata":{"name":"$ns"}}"#),
    (403, "DELETE $core/$ns"),
    (404, "DELETE $core/$home/namespaces/$ns"),
    (404, "PATCH $core/$home/namespaces/$ns"),
    // Reviews.
    (403, "POST $reviews/namespaces/$ns/localsubjectaccessreviews $question"),
    (403, "POST $reviews/subjectaccessreviews $question"),
    // Without the namespace.
    (403, "DELETE /api/v1/configmaps?fieldSelector=metadata.namespace=$ns"),
    (403, r#"POST /api/v1/configmaps {"metadata":{"name":"new","namespace":"$ns"}}"#),
    (403, "DELETE $core?labelSelector=kubernetes.io/metadata.name=$ns"),
    // Their cluster-scoped objects.
    (404, "GET $capsule/tenants/$tenant"),
    (403, "PATCH $capsule/tenants/$tenant"),
    (403, "PATCH $capsule/tenants/$tenant/status"),
    (403, "DELETE $capsule/tenants/$tenant"),
    (403, "DELETE $capsule/tenants?fieldSelector=metadata.name=$tenant"),
    (403, "PATCH /api/v1/persistentvolumes/$tenant"),
    (403, "PATCH /api/v1/persistentvolumes/$tenant/status"),
    (
        403,
        r#"APPLY /api/v1/persistentvolumes/$tenant {"apiVersion":"v1","kind":"PersistentVolume"}"#,
    ),
    (403, "DELETE /api/v1/persistentvolumes/$tenant"),
    (403, "DELETE /api/v1/persistentvolumes?labelSelector=made=$tenant"),
    // What bears on every tenant.
    (403, "GET /api/v1/nodes/none/proxy/pods"),
    (403, "POST /api/v1/nodes/none/proxy/run/$ns/web/main"),
    (403, "PATCH $capsule/capsuleconfigurations/default"),
    (403, "POST $capsule/tenantowners $owner"),
];

const PIECES: [(&str, &str); 5] = [
    ("$core", "/api/v1/namespaces"),
    ("$capsule", "/apis/capsule.clastix.io/v1beta2"),
    ("$reviews", "/apis/authorization.k8s.io/v1"),
    ("$question", r#"{"spec":{"user":"u","resourceAttributes":{"namespace":"$ns","verb":"get"}}}"#),
    (
        "$owner",
        r#"{"apiVersion":"capsule.clastix.io/v1beta2","kind":"TenantOwner","spec":{"kind":"User","name":"u"},
            "metadata":{"name":"u","labels":{"projectcapsule.dev/tenant":"$tenant"}}}"#,
    ),
];

fn spelt(line: &str, home: &str, tenant: &str, namespace: &str) -> String {
    let names = [("$home", home), ("$tenant", tenant), ("$ns", namespace)];
    PIECES.iter().chain(&names).fold(line.into(), |line, (mark, text)| line.replace(mark, text))
}

#[test]
fn every_way_that_rbac_opens_is_closed_and_tells_nothing_of_what_exists() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("ways");
    config_map(&next_door, "there");
    volume(&neighbour.name, Some(&neighbour));
    let pod = json!({"metadata": {"name": "web"}, "spec": {
        "schedulerName": "none", "containers": [{"name": "main", "image": "web"}],
    }});
    wait_until("the Pod's ServiceAccount is there", || {
        let request = crate::views::admin().request("POST", &in_namespace(&next_door, "pods"));
        request.json(&pod).send().result()
    });
    let service = json!({"metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}});
    create(&in_namespace(&next_door, "services"), service);
    // Without these, the API server says that the Service is not found.
    create(&in_namespace(&next_door, "endpoints"), json!({"metadata": {"name": "web"}}));
    let direct = empower(&ours);
    let (nobody, nowhere) = (format!("{}z", neighbour.name), format!("{}z-a", neighbour.name));
    let fault = |(status, way): &(u16, &str)| {
        let line = spelt(way, &home, &neighbour.name, &next_door);
        let (unproxied, hidden) = (attempt(&direct, &line), attempt(&ours.owner, &line));
        let missing = attempt(&ours.owner, &spelt(way, &home, &nobody, &nowhere)).text();
        let is_closed =
            hidden.status == *status && hidden.text().replace(&neighbour.name, &nobody) == missing;
        match unproxied.status {
            403 => Some(format!("{line}: it fails without the proxy too: {}", unproxied.text())),
            404 if *status == 404 && way.starts_with("GET") => {
                Some(format!("{line}: there is nothing to hide: {}", unproxied.text()))
            }
            _ => (!is_closed).then(|| format!("{line}: {}if missing: {missing}", hidden.text())),
        }
    };
    let faults: Vec<_> = WAYS.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_same_rights_work_in_the_users_own_tenant() {
    let ours = Tenant::new("within");
    let home = ours.namespace("a");
    volume(&ours.name, Some(&ours));
    empower(&ours);
    let lines = [
        "PATCH $core/$ns/status",
        "PATCH $capsule/tenants/$tenant",
        "PATCH /api/v1/persistentvolumes/$tenant",
        "DELETE /api/v1/persistentvolumes/$tenant",
        "POST $reviews/subjectaccessreviews $question",
        r#"POST $reviews/subjectaccessreviews {"spec":{"user":"u","resourceAttributes":{}}}"#,
        "GET $capsule/tenantowners",
    ];
    for line in lines {
        attempt(&ours.owner, &spelt(line, &home, &ours.name, &home)).ok();
    }
}

#[test]
fn a_refusal_gives_its_cause_only_to_one_whom_rbac_allows() {
    let ours = Tenant::new("cause");
    volume(&ours.name, None);
    let line = format!("DELETE {VOLUMES}/{}", ours.name);
    let direct = shared::control_plane().actor(ours.owner.credential());
    assert_eq!(attempt(&ours.owner, &line).json(), attempt(&direct, &line).json());
    empower(&ours);
    wait_until("it says why", || {
        attempt(&ours.owner, &line).text().contains("a Tenant that they own")
    });
    bind(&ours.owner_name, "cluster-admin", None);
    wait_until("an administrator may", || attempt(&ours.owner, &line).result());
}

#[test]
fn only_the_service_accounts_of_an_open_namespace_can_be_impersonated() {
    let Pair { ours, home, next_door, .. } = Pair::new("pose");
    bind(&ours.owner_name, "edit", None);
    let direct = shared::control_plane().actor(ours.owner.credential());
    let whoami = |actor: &Actor, namespace: &str| {
        actor.kubectl(format!("auth whoami --as system:serviceaccount:{namespace}:default"))
    };
    wait_until("the binding works", || whoami(&direct, &next_door).result());
    whoami(&ours.owner, &home).ok();
    for namespace in [&next_door, "kube-system", "nowhere"] {
        let header = format!("system:serviceaccount:{namespace}:default");
        let request = ours.owner.request("GET", "/version").header("Impersonate-User", &header);
        assert!(request.send().expect_status(403).text().contains("cannot impersonate"));
    }
    bind(&ours.owner_name, "view", Some(&next_door));
    wait_until("a RoleBinding opens it", || whoami(&ours.owner, &next_door).result());
}
