//! Views are for tenant users. Everyone else follows RBAC.

use tenantgate_integration::TENANT_GROUP;

use super::*;
use crate::tenancy::{NAMESPACES, TENANTS, unique};

#[test]
fn a_cluster_administrator_who_owns_a_tenant_sees_everything() {
    let Pair { ours, neighbour, next_door, .. } = Pair::new("root");
    config_map(&next_door, "theirs");
    let sees = |path: &str, key: &str| keys(&ours.owner.get(path).json()).contains(&key.into());
    assert!(!sees(NAMESPACES, &next_door));
    bind(&ours.owner_name, "cluster-admin", None);
    wait_until("the binding counts", || sees(NAMESPACES, &next_door));
    assert!(sees(TENANTS, &neighbour.name));
    assert!(sees(
        &format!("{CONFIG_MAPS}?labelSelector=made=theirs"),
        &format!("{next_door}/theirs")
    ));
    ours.owner.get(&in_namespace(&next_door, "configmaps/theirs")).ok();
}

#[test]
fn outsiders_and_ignored_groups_follow_rbac() {
    let namespace = Tenant::new("outside").namespace("a");
    config_map(&namespace, "audited");
    let across = format!("{CONFIG_MAPS}?labelSelector=made=audited");
    for groups in [&[][..], &[TENANT_GROUP, "auditors"]] {
        let name = unique("outsider");
        let actor = second_gate().actor(&shared::control_plane().certificate(&name, groups));
        let named = in_namespace(&namespace, "configmaps/audited");
        for path in [NAMESPACES, TENANTS, &across, &named] {
            actor.get(path).expect_status(403);
        }
        bind(&name, "view", None);
        wait_until("the binding works", || actor.get(&named).result());
        assert_eq!(keys(&actor.get(&across).json()), [format!("{namespace}/audited")]);
        assert!(keys(&actor.get(NAMESPACES).json()).contains(&"kube-system".into()));
    }
}
