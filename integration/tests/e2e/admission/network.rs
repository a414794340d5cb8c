//! What the table cannot say of NetworkPolicies: those that we write, and those that are invalid.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::door;
use crate::tenancy::Tenant;

#[test]
fn the_tenants_own_policies_are_exempt_and_an_owners_replicated_ones_are_not() {
    for door in door::all() {
        let builder = Tenant::builder("peers").control_plane(door.control_plane).gate(door.gate);
        let (tenant, admin) = (builder.create(), door.control_plane.admin());
        let open = json!({"podSelector": {}, "egress": [{}]});
        let network = json!({"policies": {"egress": {"cidrs": ["10.0.0.0/8"]}}});
        let subjects = json!([{"kind": "User", "name": tenant.owner_name}]);
        let spec = json!({
            "additionalRoleBindings": [{"clusterRoleName": "cluster-admin", "subjects": subjects}],
            "networkPolicies": {"items": [open]},
            "rules": [{"enforce": {"network": network}}],
        });
        door.change(&tenant, &json!({"spec": spec}));

        let (namespace, owner) = (tenant.namespace("web"), door.actor(tenant.owner.credential()));
        let policies = format!("/apis/networking.k8s.io/v1/namespaces/{namespace}/networkpolicies");
        wait_until("the Tenant's policy is there", || {
            admin.get(&format!("{policies}/capsule-{}-0", tenant.name)).result()
        });

        // The API server refuses an empty peer before either door is asked.
        let spec = json!({"egress": [{"to": [{}]}]});
        let empty = json!({"metadata": {"name": "empty"}, "spec": spec});
        assert_eq!(owner.request("POST", &policies).json(&empty).send().status, 422);

        let metadata =
            json!({"name": "copy", "labels": {"projectcapsule.dev/managed-by": "controller"}});
        let item = json!({"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": metadata, "spec": open});
        let spec = json!({"resyncPeriod": "60s", "resources": [{"rawItems": [item]}]});
        let replications =
            format!("/apis/capsule.clastix.io/v1beta2/namespaces/{namespace}/tenantresources");
        let replication = json!({"apiVersion": "capsule.clastix.io/v1beta2", "kind": "TenantResource", "metadata": {"name": "open"}, "spec": spec});
        wait_until("the owner may replicate", || {
            owner.request("POST", &replications).json(&replication).send().result()
        });

        let replication = format!("{replications}/open");
        wait_until("the copy is refused", || {
            admin.get(&replication).json()["status"].to_string().contains("denied: 10.0.0.0/8")
        });
        assert_eq!(admin.get(&format!("{policies}/copy")).status, 404);
        admin.request("DELETE", &replication).send().ok();
    }
}
