//! What limits a namespace can be read with plain kubectl, and not written.

use super::*;

#[test]
fn owners_and_members_read_their_rules_custom_quotas_and_claims() {
    // The strict installation, whose account has to be able to make the role.
    let (control_plane, gate) = shared::with_webhook();
    let roles = ["view", "edit", "tenantgate:tenant-reader"];
    let names = roles.map(|_| unique("reader"));
    let bindings = Vec::from_iter(roles.iter().zip(&names).map(
        |(role, name)| json!({"clusterRoleName": role, "subjects": [{"kind": "User", "name": name}]}),
    ));
    let rules = json!([{"enforce": {"services": {"types": ["NodePort"]}}}]);

    let [(tenant, home), (_, next_door)] = [bindings, Vec::new()].map(|bindings| {
        let spec = json!({"rules": rules, "additionalRoleBindings": bindings});
        let tenant = Tenant::builder("read").control_plane(control_plane).gate(gate).spec(spec);
        let tenant = tenant.create();
        let home = tenant.namespace("home");

        let quota = json!({"limit": 9, "sources": [{"kind": "Secret", "op": "count"}]});
        let claim = json!({"claim": {"pods": 1}});
        for (kind, spec) in [("CustomQuota", quota), ("ResourcePoolClaim", claim)] {
            let path = format!("{API}/namespaces/{home}/{}s", kind.to_lowercase());
            create(control_plane.admin(), &path, object(kind, "own", spec));
        }
        (tenant, home)
    });

    let members = names.map(|name| gate.actor(&control_plane.certificate(&name, &[TENANT_GROUP])));
    let plurals = ["rulestatuses", "customquotas", "resourcepoolclaims"];
    for user in members.iter().chain([&tenant.owner]) {
        wait_until("all three kinds are listed", || {
            let places = "jsonpath={.items[*].metadata.namespace}";
            let listed = user.kubectl(["get", &plurals.join(","), "-A", "-o", places]).result()?;
            ensure!(listed == [&*home; 3].join(" "), "{listed}");
            Ok(())
        });
        user.get(&format!("{API}/namespaces/{next_door}/customquotas")).expect_status(403);
    }

    // Other tests let `admin` write claims, as an administrator may.
    for (user, plural) in members.iter().flat_map(|user| plurals.map(|plural| (user, plural))) {
        let path = format!("{API}/namespaces/{home}/{plural}");
        for (method, path) in [("POST", path.clone()), ("DELETE", format!("{path}/own"))] {
            let reply = user.request(method, &path).json(&json!({})).send().expect_status(403);
            assert!(reply.text().contains(" cannot "), "{reply}");
        }
    }
}
