//! LimitRanges and NetworkPolicies.

use serde_json::{Value, json};

use super::Site;
use crate::shared;

/// Items that the API server stores otherwise than they are written.
pub fn spec() -> Value {
    let container =
        json!({"type": "Container", "max": {"cpu": "0.5"}, "min": {"memory": "1024Ki"}});
    let egress = json!([{"to": [], "ports": [{"port": 53}]}]);
    json!({
        "limitRanges": {"items": [
            {"limits": [container]},
            {"limits": [{"type": "PersistentVolumeClaim", "min": {"storage": "0.0001"}}]},
        ]},
        "networkPolicies": {"items": [{"podSelector": {"matchLabels": {}}, "egress": egress}]},
    })
}

#[test]
fn copies_are_made_repaired_and_pruned_to_the_last() {
    let site = Site::new(shared::with_webhook(), spec());
    let name = format!("capsule-{}", site.tenant.name);
    let limits = |position| site.path("/api/v1", &format!("limitranges/{name}-{position}"));
    let policies = site.path("/apis/networking.k8s.io/v1", "networkpolicies");
    let policy = format!("{policies}/{name}-0");
    assert_eq!(site.read(&limits(1), "/metadata/labels")["capsule.clastix.io/limit-range"], "1");
    let (spec, labels) = (site.read(&policy, "/spec"), site.read(&policy, "/metadata/labels"));
    assert_eq!(spec["egress"][0]["ports"][0]["port"], 53);
    site.tenant.owner.request("DELETE", &policy).send().expect_status(403);

    site.merge(&policy, json!({"spec": {"ingress": [{}]}}));
    site.expect(&policy, "/spec", spec.clone());
    site.merge(&policy, json!({"metadata": {"labels": null}}));
    site.expect(&policy, "/metadata/labels", labels);
    site.admin.request("DELETE", &policy).send().ok();
    site.expect(&policy, "/spec", spec);
    site.merge(&limits(0), json!({"spec": {"limits": [{"type": "Pod", "max": {"cpu": "9"}}]}}));
    site.expect(&limits(0), "/spec/limits/0/max/cpu", json!("500m"));

    let marked = json!({"name": "own", "labels": {"capsule.clastix.io/network-policy": "0"}});
    let own = site.create(&policies, json!({"metadata": marked}));
    site.change(json!({"limitRanges": {"items": []}, "networkPolicies": null}));
    for path in [limits(0), limits(1), policy] {
        site.expect(&path, "/code", json!(404));
    }
    site.admin.get(&own).ok();
}
