//! `kubectl top` through an aggregated API that has no revisions, no paging and no watch.

use tenantgate_integration::{ControlPlane, MockServer};

use super::*;

const API: &str = "/apis/metrics.k8s.io/v1beta1";

/// What metrics-server answers in a cluster with two nodes, and one Pod in every namespace.
fn metrics(path: &str) -> Option<Value> {
    let usage = json!({"cpu": "250m", "memory": "64Mi"});
    let node = |name: &str| {
        let metadata = json!({"name": name, "labels": {"pool": name}});
        json!({"kind": "NodeMetrics", "metadata": metadata, "usage": usage})
    };
    let resource = |name, kind, namespaced| json!({"name": name, "singularName": "", "kind": kind, "namespaced": namespaced, "verbs": ["get", "list"]});
    let rest = path.split('?').next()?.strip_prefix(API)?;
    let mut answer = match Vec::from_iter(rest.split('/').skip(1))[..] {
        [] => json!({
            "kind": "APIResourceList", "groupVersion": "metrics.k8s.io/v1beta1",
            "resources": [resource("nodes", "NodeMetrics", false), resource("pods", "PodMetrics", true)],
        }),
        ["nodes"] => json!({"kind": "NodeMetricsList", "items": [node("blue"), node("green")]}),
        ["nodes", name] => node(name),
        ["namespaces", namespace, "pods"] => json!({"kind": "PodMetricsList", "items": [{
            "metadata": {"name": "web", "namespace": namespace},
            "containers": [{"name": "web", "usage": usage}],
        }]}),
        _ => return None,
    };
    answer["apiVersion"] = if rest.is_empty() { "v1" } else { "metrics.k8s.io/v1beta1" }.into();
    Some(answer)
}

#[test]
fn top_shows_the_tenants_nodes_and_pods() {
    let server = MockServer::start(|_, path| {
        metrics(path).map_or((404, "{}".into()), |answer| (200, answer.to_string()))
    });
    let (server, control_plane) = (server.unwrap(), ControlPlane::start().unwrap());
    let gate = shared::gate_builder().start(&control_plane).unwrap();
    let node = |name| json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"pool": name}}});
    let items = json!([
        {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "metrics", "namespace": "default"},
         "spec": {"type": "ExternalName", "externalName": "localhost"}},
        {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
         "metadata": {"name": "v1beta1.metrics.k8s.io"},
         "spec": {"group": "metrics.k8s.io", "version": "v1beta1", "insecureSkipTLSVerify": true,
                  "groupPriorityMinimum": 100, "versionPriority": 100,
                  "service": {"namespace": "default", "name": "metrics", "port": server.address.port()}}},
        {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole",
         "metadata": {"name": "metrics", "labels": {"rbac.authorization.k8s.io/aggregate-to-admin": "true"}},
         "rules": [{"apiGroups": ["metrics.k8s.io"], "resources": ["pods"], "verbs": ["list"]}]},
        node("blue"), node("green"),
    ]);
    control_plane.admin().apply(json!({"apiVersion": "v1", "kind": "List", "items": items})).ok();
    let builder = Tenant::builder("top").spec(json!({"nodeSelector": {"pool": "green"}}));
    let ours = builder.control_plane(&control_plane).gate(&gate).create();
    let namespaces = ["a", "b"].map(|suffix| ours.namespace(suffix));
    let listed =
        |path: &str| ours.owner.get(&format!("{API}/{path}")).result().map(|it| keys(&it.json()));
    wait_until("the API is served", || listed("pods").is_ok_and(|pods| pods.len() == 2));

    let first_column = |command: &str| -> Vec<String> {
        let rows = wait_until("discovery has it", || ours.owner.kubectl(command).result());
        rows.lines().map(|row| row.split(' ').next().unwrap().to_owned()).collect()
    };
    assert_eq!(first_column("top pods -A --no-headers"), namespaces);
    assert_eq!(first_column("top nodes --no-headers"), ["green"]);
    assert_eq!(first_column("top node green --no-headers"), ["green"]);
    ours.owner.get(&format!("{API}/nodes/blue")).expect_status(404);
    ours.owner.get(&format!("{API}/nodes?watch=1")).expect_status(405);
}
