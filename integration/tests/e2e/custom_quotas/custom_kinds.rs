//! Quotas in a namespace of no Tenant: on a kind that is installed later, and faulty ones.

use super::*;
use crate::tenancy::NAMESPACES;

#[test]
fn a_field_of_a_custom_kind_may_shrink_but_not_grow_past_the_limit() {
    at_each_door(|door| {
        let (namespace, writer) = outside(door);
        let group = format!("{namespace}.example");
        let api = format!("{group}/v1");
        let spare = json!([{"fieldSelectors": [".spec.spare"]}]);
        let sources = json!([
            {"apiVersion": api, "kind": "Bucket", "path": ".spec.size"},
            {"apiVersion": api, "kind": "Bucket", "op": "sub", "path": ".spec.spare", "selectors": spare},
        ]);
        let quota =
            Quota::create(door, Some(&namespace), json!({"limit": "10Gi", "sources": sources}));
        quota.wait_troubled("Bucket");
        quota.admin.apply(definition(&group)).ok();
        quota.wait_used("0");
        writer.wait_for_discovery(&group, &["buckets"]);

        let bucket = |name, spec| create(&writer, &namespace, &object(&api, "Bucket", name, spec));
        let kubectl = |verb: &str, name: &str, more: &[&str]| {
            let target = format!("buckets.{group}/{name}");
            writer.kubectl(&[&["-n", &namespace, verb, &target], more].concat()[..])
        };
        let resize = |name, size: &str| {
            kubectl(
                "patch",
                name,
                &["--type=merge", "-p", &json!({"spec": {"size": size}}).to_string()],
            )
        };
        bucket("logs", json!({"size": "4Gi"})).ok();
        bucket("films", json!({"size": "8Gi", "spare": "2Gi"})).ok();
        bucket("vague", json!({})).fails_with(".spec.size is missing");
        bucket("mint", json!({"size": "-5Gi"})).fails_with(".spec.size is negative");
        resize("logs", "5Gi").fails_with(&quota.name);
        quota.wait_used("10Gi");

        quota.patch("", json!({"spec": {"limit": "1Gi"}}));
        assert_eq!(quota.wait_used("10Gi")["usage"]["available"], "0");
        resize("logs", "3Gi").ok();
        kubectl("delete", "films", &[]).ok();
        quota.wait_used("3Gi");
        let place = format!(r#"Q,target_namespace="{namespace}""#);
        let series = [
            format!(r#"condition{{condition="Ready",{place}}} 1"#),
            format!("resource_limit{{{place}}} {}", 1_u64 << 30),
            format!("resource_usage{{{place}}} {}", 3_u64 << 30),
            format!("resource_available{{{place}}} 0"),
        ];
        wait_for_series(door, &quota, &series.map(|it| format!("capsule_custom_quota_{it}")));

        // An object that is older than its source can lack the path, and can still be edited.
        let cost = json!([{"apiVersion": api, "kind": "Bucket", "path": ".spec.cost"}]);
        quota.patch("", json!({"spec": {"sources": cost}}));
        quota.wait_troubled(".spec.cost is missing");
        kubectl("label", "logs", &["kept=yes"]).ok();
        kubectl("delete", "logs", &[]).ok();
        quota.wait_used("0");
        quota.admin.request("DELETE", &quota.path).send().ok();
    });
}

#[test]
fn a_faulty_quota_is_refused_with_its_fields() {
    at_each_door(|door| {
        let (namespace, writer) = outside(door);
        let spec = json!({
            "limit": "plenty",
            "namespaceSelectors": [{"matchLabels": {"no such key": namespace}}],
            "sources": [
                {"kind": "Pod", "cel": "1"},
                {"kind": "Pod", "path": ".spec[", "selectors": [{"celExpressions": ["1"]}]},
            ],
        });
        for kind in ["CustomQuota", "GlobalCustomQuota"] {
            let refusal =
                create(&writer, &namespace, &object(CAPSULE, kind, &namespace, spec.clone()))
                    .fails();
            for field in ["limit:", "[0].cel:", "[1].path:", "[1].selectors[0].celExpressions[0]:"]
            {
                assert!(refusal.contains(field), "{kind} {field} {refusal}");
            }
            assert_eq!(
                refusal.contains("namespaceSelectors[0]:"),
                kind != "CustomQuota",
                "{refusal}"
            );
        }
    });
}

/// A namespace of no Tenant, and the administrator at the door.
pub(super) fn outside(door: &Door) -> (String, Actor) {
    let (name, admin) = (unique("unowned"), door.control_plane.admin());
    admin.request("POST", NAMESPACES).json(&json!({"metadata": {"name": name}})).send().ok();
    (name, door.actor(admin.credential()))
}

fn definition(group: &str) -> Value {
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let spec = json!({
        "group": group, "scope": "Namespaced", "names": {"kind": "Bucket", "plural": "buckets"},
        "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
    });
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &format!("buckets.{group}"), spec)
}
