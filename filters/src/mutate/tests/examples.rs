//! In the example Tenants, enforcement judges what mutation has set or kept.

use serde_json::{Value, json};

use super::pod;
use crate::fixtures::Cluster;

fn violations(example: &str, object: Value) -> String {
    let mut tenant: Value = serde_saphyr::from_str(example).unwrap();
    Cluster::oak(tenant["spec"].take()).write(object).violations().concat()
}

#[test]
fn a_defaulted_profile_passes_and_a_weaker_one_is_kept_and_refused() {
    let judge = |context: Value| {
        let app = json!({"name": "app", "image": "images.example/web", "securityContext": context});
        let example = include_str!("../../../../examples/hardened.yaml");
        violations(example, pod(json!({"containers": [app]})))
    };
    assert_eq!(judge(json!({})), "");
    for name in ["seccompProfile", "appArmorProfile"] {
        assert!(judge(json!({name: {"type": "Unconfined"}})).contains("Unconfined"), "{name}");
    }
}

#[test]
fn a_defaulted_class_passes_and_a_foreign_one_is_kept_and_refused() {
    let judge = |class: &str| {
        let spec = json!({"devices": {"requests": [{"exactly": {"deviceClassName": class}}]}});
        let claim =
            json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "spec": spec});
        violations(include_str!("../../../../examples/gpu.yaml"), claim)
    };
    assert_eq!(judge(""), "");
    assert!(judge("foreign").contains("\"foreign\""));
}
