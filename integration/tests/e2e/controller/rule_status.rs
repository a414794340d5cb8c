//! The RuleStatus of a namespace, and what a template that fails does to it and to the Tenant.

use serde_json::{Value, json};

use super::{admin, merge, reassign, wait_equal};
use crate::tenancy::{NAMESPACES, Tenant};

#[test]
fn a_rule_status_follows_the_rendered_rules_and_is_repaired_and_pruned() {
    let tenant = with_audience("report", "size-{{ .tenant.status.size }}");
    let first = tenant.namespace("a");
    wait_equal("it is rendered", json!(["True", "size-1", "size-1"]), || summary(&first));
    let second = tenant.namespace("b");
    let both = json!(["True", "size-2", "size-2"]);
    wait_equal("it follows the Tenant's status", both.clone(), || summary(&first));
    let settled = stored(&first);
    assert_eq!(settled["metadata"]["labels"]["projectcapsule.dev/managed-by"], "controller");

    wait_equal("the other has one", both.clone(), || summary(&second));
    merge(&path(&second), json!({"spec": []}));
    wait_equal("its spec is repaired", both.clone(), || summary(&second));
    merge(&format!("{}/status", path(&second)), json!({"status": {"rules": []}}));
    wait_equal("its status is repaired", both.clone(), || summary(&second));
    admin().request("DELETE", &path(&second)).send().ok();
    wait_equal("it is made again", both, || summary(&second));
    assert_eq!(stored(&first), settled);

    reassign(&second, json!([]));
    wait_equal("it goes with the Tenant", json!(404), || stored(&second)["code"].take());
    tenant.patch(json!({"rules": null}));
    wait_equal("it goes with the rules", json!(404), || stored(&first)["code"].take());
}

#[test]
fn a_template_that_fails_shows_in_the_rule_status_and_the_tenant() {
    let tenant = with_audience("unrendered", "{{ .namespace.metadata.labels.crew }}");
    let name = tenant.namespace("web");
    let readiness = || {
        json!([stored(&name), admin().get(&tenant.path()).json()].map(|object| {
            let ready = &object["status"]["conditions"][0];
            let message = ready["message"].as_str().unwrap_or_default();
            json!([ready["status"], message.contains("spec.rules[0].audience[0].name")])
        }))
    };
    wait_equal("both name the field", json!([["False", true], ["False", true]]), readiness);
    merge(&format!("{NAMESPACES}/{name}"), json!({"metadata": {"labels": {"crew": "night"}}}));
    wait_equal("both recover", json!([["True", false], ["True", false]]), readiness);
}

fn with_audience(stem: &str, group: &str) -> Tenant {
    let enforce = json!({"services": {"types": ["NodePort"]}});
    let rule = json!({"audience": [{"kind": "Group", "name": group}], "enforce": enforce});
    Tenant::builder(stem).spec(json!({"rules": [rule]})).create()
}

fn path(namespace: &str) -> String {
    let collection =
        format!("/apis/capsule.clastix.io/v1beta2/namespaces/{namespace}/rulestatuses");
    format!("{collection}/capsule-managed-rules")
}

fn stored(namespace: &str) -> Value {
    admin().get(&path(namespace)).json()
}

fn summary(namespace: &str) -> Value {
    let object = stored(namespace);
    let [spec, status] = [&object["spec"], &object["status"]["rules"]];
    let group = |rules: &Value| rules[0]["audience"][0]["name"].clone();
    json!([object["status"]["conditions"][0]["status"], group(spec), group(status)])
}
