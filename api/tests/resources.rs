//! What manifests mean once read: defaults, round trips and fields we have no type for.

#![cfg(test)]

use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde_json::{Value, from_value, json, to_value};
use tenantgate_api::{
    CapsuleConfigurationSpec, Owner, Permissions, QuantityLedgerStatus, Rule, SubjectKind,
    TenantOwnerSpec, TenantSpec, TenantStatus, crds,
};

#[test]
fn an_owner_without_roles_gets_the_default_ones() {
    let manifest = json!({"kind": "Group", "name": "billing"});
    let listed: Owner = from_value(manifest.clone()).unwrap();
    assert_eq!(listed.cluster_roles, ["admin", "capsule-namespace-deleter"]);
    assert_eq!(listed, Owner::new(SubjectKind::Group, "billing"));

    let selected: TenantOwnerSpec = from_value(manifest).unwrap();
    assert_eq!(selected.cluster_roles, listed.cluster_roles);
    assert!(selected.aggregate);
}

#[test]
fn an_empty_role_list_is_written_back_so_that_it_is_not_defaulted() {
    let owners = json!([{"kind": "User", "name": "auditor", "clusterRoles": []}]);
    let spec: TenantSpec = from_value(json!({"owners": owners})).unwrap();
    let status: TenantStatus = from_value(json!({"owners": owners})).unwrap();
    assert_eq!(to_value(spec).unwrap()["owners"], owners);
    assert_eq!(to_value(status).unwrap()["owners"], owners);
}

#[test]
fn a_new_status_carries_the_fields_that_the_schema_requires() {
    let status = to_value(TenantStatus::default()).unwrap();
    assert_eq!(status, json!({"state": "Active", "size": 0, "conditions": []}));
}

#[test]
fn a_partial_configuration_section_keeps_its_other_defaults() {
    let spec: CapsuleConfigurationSpec = from_value(json!({"rbac": {"deleter": "bin"}})).unwrap();
    assert_eq!(spec.rbac.deleter, "bin");
    assert_eq!(spec.rbac.provisioner, "capsule-namespace-provisioner");
    assert_eq!(spec.cache_invalidation, "24h");
}

#[test]
fn either_spelling_forbids_owner_promotion() {
    for (manifest, allowed) in [
        (json!({}), true),
        (json!({"promotions": {}}), true),
        (json!({"allowOwnerPromotion": false}), false),
        (json!({"promotions": {"allowOwnerPromotion": false}}), false),
        (json!({"allowOwnerPromotion": false, "promotions": {"allowOwnerPromotion": true}}), false),
    ] {
        let permissions: Permissions = from_value(manifest.clone()).unwrap();
        assert_eq!(permissions.allows_owner_promotion(), allowed, "{manifest}");
    }
}

#[test]
fn class_names_selectors_and_default_share_one_object() {
    let classes = json!({
        "allowed": ["ssd"],
        "allowedRegex": "^nvme-",
        "matchLabels": {"tier": "gold"},
        "matchExpressions": [{"key": "retired", "operator": "DoesNotExist"}],
        "default": "ssd",
    });
    let spec: TenantSpec = from_value(json!({"storageClasses": classes})).unwrap();
    assert_eq!(to_value(spec).unwrap()["storageClasses"], classes);
}

#[test]
fn newer_rule_fields_are_kept_and_named() {
    let manifest = json!({
        "mutate": [{"action": "merge", "storage": {}, "workloads": {"placement": {"zone": "a"}}}],
        "enforce": {
            "action": "allow",
            "teleports": {},
            "ingress": {"types": ["HTTPRoute"], "classes": []},
            "services": {"types": ["ClusterIP"], "meshes": {}},
            "workloads": {"targets": ["pod/volumes"], "moods": {}},
        },
    });
    let rule: Rule = from_value(manifest.clone()).unwrap();
    assert_eq!(
        rule.unknown_fields(),
        [
            "enforce.teleports",
            "enforce.ingress.classes",
            "enforce.services.meshes",
            "enforce.workloads.moods",
            "mutate[0].storage",
            "mutate[0].workloads.placement.zone",
        ]
    );
    assert_eq!(to_value(rule).unwrap(), manifest);
}

#[test]
fn the_schema_tells_the_api_server_to_store_newer_rule_fields() {
    let tenant = crds().into_iter().find(|crd| crd.spec.names.kind == "Tenant").unwrap();
    let schema = to_value(&tenant.spec.versions[0].schema).unwrap();
    let rule = &schema["openAPIV3Schema"]["properties"]["spec"]["properties"]["rules"]["items"];
    let enforce = &rule["properties"]["enforce"];
    let families = ["ingress", "services", "workloads"].map(|name| &enforce["properties"][name]);
    for object in [rule, enforce].into_iter().chain(families) {
        let preserved = &object["x-kubernetes-preserve-unknown-fields"];
        assert_eq!(preserved, true, "{}", object["description"]);
    }
}

#[test]
fn ledger_amounts_of_any_width_are_read() {
    for (stored, expected) in [
        (json!(3), IntOrString::Int(3)),
        (json!("500m"), IntOrString::String("500m".into())),
        (json!(1_i64 << 33), IntOrString::String("8589934592".into())),
    ] {
        let status: QuantityLedgerStatus = from_value(json!({
            "reserved": stored,
            "allocated": Value::Null,
            "reservations": [{
                "id": "first",
                "usage": stored,
                "objectRef": {"apiVersion": "v1", "kind": "Pod"},
                "createdAt": "2026-01-01T00:00:00Z",
                "updatedAt": "2026-01-01T00:00:00Z",
            }],
        }))
        .unwrap();
        assert_eq!(status.reservations[0].usage, expected);
        assert_eq!((status.reserved, status.allocated), (Some(expected), None));
    }
}
