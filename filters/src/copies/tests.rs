//! Which stored objects need a write.

use super::*;
use crate::fixtures::Cluster;

/// The object that is made of `item`, and the correction of it once `change` has been made.
fn corrected(kind: &CopyKind, item: &Value, change: impl Fn(&mut Value)) -> (Value, Option<Value>) {
    let option = if kind.group.is_empty() { "limitRanges" } else { "networkPolicies" };
    let Cluster(snapshot) = Cluster::oak(json!({option: {"items": [item]}}));
    let item = &kind.wanted(snapshot.tenant("oak").unwrap())["capsule-oak-0"];
    let mut stored = item.correction(None).unwrap();
    change(&mut stored);
    let correction = item.correction(Some(&stored));
    (stored, correction)
}

#[test]
fn only_a_spec_that_means_something_else_is_rewritten() {
    let limits = |limit| json!({"limits": [limit]});
    let pod = |cpu| limits(json!({"type": "Pod", "max": {"cpu": cpu}}));
    let (cpu, memory) = (json!({"cpu": "1"}), json!({"memory": "1Mi"}));
    let container = limits(json!({"type": "Container", "max": cpu, "min": memory}));
    let filled = limits(json!({
        "type": "Container", "max": cpu, "min": memory, "default": cpu,
        "defaultRequest": {"cpu": "1", "memory": "1Mi"},
    }));
    let egress = |rule| json!({"egress": [rule]});
    let stored_egress = json!({
        "podSelector": {}, "policyTypes": ["Ingress", "Egress"],
        "egress": [{"ports": [{"port": 53, "protocol": "TCP"}]}],
    });
    let table = [
        (&LIMIT_RANGES, pod("0.5"), pod("500m"), false),
        (&LIMIT_RANGES, pod("0.0001"), pod("1m"), false),
        (&LIMIT_RANGES, pod("0.5"), pod("501m"), true),
        (&LIMIT_RANGES, container, filled, false),
        (
            &NETWORK_POLICIES,
            egress(json!({"to": [], "ports": [{"port": 53}]})),
            stored_egress,
            false,
        ),
        (&NETWORK_POLICIES, json!({"podSelector": {"matchLabels": {}}}), json!({}), false),
        (&NETWORK_POLICIES, json!({}), json!({"ingress": [{}]}), true),
        (&NETWORK_POLICIES, egress(json!({"to": [{"podSelector": {}}]})), egress(json!({})), true),
    ];
    for (kind, item, spec, is_rewritten) in table {
        let (_, correction) = corrected(kind, &item, |it| it["spec"] = spec.clone());
        assert_eq!(correction.is_some(), is_rewritten, "{item} stored as {spec}");
    }
}

#[test]
fn our_metadata_is_repaired_and_that_of_others_is_kept() {
    let table = [
        ("annotations", json!({"note": "theirs"}), false, true),
        ("labels", json!({}), true, false),
        ("ownerReferences", json!([]), true, false),
        ("name", json!("an-owners-own"), false, false),
    ];
    for (field, value, is_rewritten, is_a_copy) in table {
        let change = |it: &mut Value| it["metadata"][field] = value.clone();
        let (stored, correction) = corrected(&NETWORK_POLICIES, &json!({}), change);
        let found = (correction.is_some(), NETWORK_POLICIES.is_a_copy(&stored));
        assert_eq!(found, (is_rewritten, is_a_copy), "{field}");
    }
}
