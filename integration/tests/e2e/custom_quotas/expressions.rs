//! Sources that measure and select with CEL.

use super::{custom_kinds::outside, *};

#[test]
fn expressions_measure_the_same_at_a_door_in_the_census_and_for_scale() {
    at_each_door(|door| {
        let (namespace, writer) = outside(door);
        let sets = format!("/apis/apps/v1/namespaces/{namespace}/replicasets");
        let post = |name: &str, replicas: u8, cpu: Value| {
            let labels = json!({"app": name});
            let container = json!({"name": "a", "image": "a", "resources": {"requests": cpu}});
            // With a ServiceAccount that does not exist, it makes no Pods.
            let pod = json!({"serviceAccountName": "none", "containers": [container]});
            let template = json!({"metadata": {"labels": labels}, "spec": pod});
            let spec = json!({"replicas": replicas, "selector": {"matchLabels": labels}, "template": template});
            writer.request("POST", &sets).json(&object("apps/v1", "ReplicaSet", name, spec)).send()
        };
        let scale = |name: &str, replicas: u8| {
            let patch = json!({"spec": {"replicas": replicas}}).to_string();
            let request = writer.request("PATCH", &format!("{sets}/{name}/scale"));
            request.body("application/merge-patch+json", patch).send()
        };
        let refused = |reply: tenantgate_integration::Reply, cause: &str| {
            let message = reply.json()["message"].take();
            assert!(message.as_str().is_some_and(|it| it.contains(cause)), "{reply}");
        };
        let half = || json!({"cpu": "500m"});

        // These two come to the census in a list, whose items have no `kind`.
        post("old", 2, half()).ok();
        post("vague", 2, json!({})).ok();
        let cel = "object.spec.template.spec.containers.map(c, quantity(string(double(object.spec.replicas) \
                   * quantity(c.resources.requests.cpu).asApproximateFloat())))";
        let tests = ["object.kind == 'ReplicaSet'", "!object.metadata.name.startsWith('free')"];
        let selectors = json!([{"celExpressions": tests}]);
        let source = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "cel": cel, "selectors": selectors});
        let quota = Quota::create(door, Some(&namespace), json!({"limit": 2, "sources": [source]}));
        let status = quota.wait_troubled("no such key");
        assert_eq!([&status["usage"]["used"], &status["targets"][0]["cel"]], ["1", cel]);
        assert_eq!(status["targets"][0]["selectors"], selectors);

        scale("vague", 1).ok();
        writer.request("DELETE", &format!("{sets}/vague")).send().ok();
        quota.wait_used("1");
        refused(post("vague", 1, json!({})), r#"no such key: "requests""#);
        refused(post("large", 3, half()), &quota.name);
        post("free", 3, half()).ok();
        post("new", 1, half()).ok();
        refused(scale("old", 4), &quota.name);
        scale("old", 3).ok();
        quota.wait_used("2");

        quota.patch("", json!({"spec": {"limit": 0}}));
        quota.wait_used("2");
        scale("old", 1).ok();
        quota.wait_used("1");
        quota.admin.request("DELETE", &quota.path).send().ok();
    });
}
