//! What is valid in a Tenant, but wrong for the cluster.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{volume, wait_warned, warnings};
use crate::{
    admission::door,
    shared,
    tenancy::{NAMESPACES, TENANTS, unique},
    webhook::versions::wait_served,
};

#[test]
fn both_doors_warn_of_what_a_tenant_names_in_vain_and_store_it_all_the_same() {
    for door in door::all() {
        let (direct, name) = (door.control_plane.admin(), unique("doubted"));
        let (admin, real) = (door.actor(direct.credential()), format!("{name}-general"));
        let create =
            |path: &str, object: Value| direct.request("POST", path).json(&object).send().ok();
        let metadata = json!({"name": real});
        create(NAMESPACES, json!({"metadata": metadata}));
        create(
            &format!("{NAMESPACES}/{real}/serviceaccounts"),
            json!({"metadata": {"name": "deployer"}}),
        );
        create("/apis/rbac.authorization.k8s.io/v1/clusterroles", json!({"metadata": metadata}));
        let class = json!({"metadata": metadata, "spec": {"controller": "ingress.example/none"}});
        create("/apis/networking.k8s.io/v1/ingressclasses", class);
        create(
            "/apis/storage.k8s.io/v1/storageclasses",
            json!({"metadata": metadata, "provisioner": "disks.example"}),
        );
        create("/api/v1/nodes", json!({"metadata": {"name": real, "labels": {"pool": real}}}));
        create("/api/v1/persistentvolumes", volume(&real, "1Gi", "Retain", Some(&name)));

        let tenant = |named: &str, account: &str, pattern: &str| {
            let subject = json!({"kind": "ServiceAccount", "namespace": real, "name": account});
            let enforce =
                json!({"action": "allow", "workloads": {"registries": [{"exp": pattern}]}});
            json!({
                "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant", "metadata": {"name": name},
                "spec": {
                    "additionalRoleBindings": [{"clusterRoleName": named, "subjects": [subject]}],
                    "storageClasses": {"default": named},
                    "ingressOptions": {"allowedClasses": {"allowed": [named]}},
                    "nodeSelector": {"pool": named},
                    "rules": [{"enforce": enforce}],
                },
            })
        };
        let (slip, owner) =
            (format!("{name}-genral"), format!("system:serviceaccount:{real}:deployer"));
        let mut wrong = tenant(&slip, "deploy", "harbor.corp/.*");
        wrong["spec"]["owners"] =
            json!([{"kind": "ServiceAccount", "name": owner, "clusterRoles": []}]);
        let near = format!("{slip:?} does not exist; did you mean {real:?}?");
        let expected = [
            format!(
                "metadata.name: {name:?} is still the tenant label of 1 PersistentVolume, which its \
                 owners would see: {real}"
            ),
            format!(
                "spec.owners[0].name: {owner:?} is not a tenant user, so it cannot create namespaces \
                 and has no view; add it to spec.users of the CapsuleConfiguration"
            ),
            format!("spec.additionalRoleBindings[0].clusterRoleName: ClusterRole {near}"),
            format!(
                "spec.additionalRoleBindings[0].subjects[0]: ServiceAccount \"deploy\" in {real:?} \
                 does not exist; did you mean \"deployer\"?"
            ),
            format!("spec.storageClasses.default: StorageClass {near}"),
            format!("spec.ingressOptions.allowedClasses.allowed[0]: IngressClass {near}"),
            format!(
                "spec.nodeSelector: no node matches pool={slip}, so Pods would stay Pending; did you \
                 mean pool={real}?"
            ),
            "spec.rules[0].enforce.workloads.registries[0].exp: 'harbor.corp/.*' is not anchored, so \
             it also admits other.example/harbor.corp/x; write '^harbor\\.corp/.*'"
                .into(),
        ];

        let dry_run = || admin.kubectl_with_stdin("apply --dry-run=server -f -", wrong.to_string());
        wait_warned(dry_run, &expected);
        direct.get(&format!("{TENANTS}/{name}")).expect_status(404);
        assert_eq!(warnings(&admin.apply(&wrong)), expected, "{}", door.name);

        // Only a change of the spec is looked into, and the volumes only for a create.
        assert_eq!(warnings(&admin.kubectl(format!("label tenant {name} seen=yes"))), [""; 0]);
        wrong["spec"]["forceTenantPrefix"] = json!(true);
        assert_eq!(warnings(&admin.apply(&wrong)), expected[1..], "{}", door.name);
        let right = tenant(&real, "deployer", r"^harbor\.corp/.*");
        assert_eq!(warnings(&admin.apply(right)), [""; 0], "{}", door.name);

        let made = ["tenant", "node", "storageclass", "ingressclass", "pv"];
        let made = made.map(|it| format!("{it}/{}", if it == "tenant" { &name } else { &real }));
        direct.kubectl(format!("delete --wait=false {}", made.join(" "))).ok();
    }
}

#[test]
fn an_old_client_is_warned_too_and_a_refused_write_gets_no_advice() {
    let (control_plane, _) = shared::with_webhook();
    wait_served(control_plane);
    let send = |version: &str, name: &str| {
        let tenant = json!({
            "apiVersion": format!("capsule.clastix.io/{version}"), "kind": "Tenant",
            "metadata": {"name": name},
            "spec": {"owners": [], "priorityClasses": {"allowed": ["no-such-priority"]}},
        });
        let path = format!("/apis/capsule.clastix.io/{version}/tenants?dryRun=All");
        let reply = control_plane.admin().request("POST", &path).json(&tenant).send();
        let mut said = reply.headers.get_all("warning").iter();
        (reply.status, said.any(|it| it.to_str().unwrap().contains("no-such-priority")))
    };
    assert_eq!(send("v1beta1", &unique("doubted")), (201, true));
    assert_eq!(send("v1beta2", "no.label"), (403, false));
}

#[test]
fn a_write_whose_time_for_warnings_runs_out_says_so_and_goes_through() {
    let control_plane = shared::control_plane();
    let gate = shared::gate_builder().flags("--warning-timeout=1ns").start(control_plane).unwrap();
    let tenant = json!({
        "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
        "metadata": {"name": unique("hurried")}, "spec": {"owners": [], "nodeSelector": {"pool": "none"}},
    });
    let admin = gate.actor(control_plane.admin().credential());
    // A timer rounds up to a millisecond, in which an idle API server can answer.
    wait_until("the warning says that time ran out", || {
        let outcome = admin.kubectl_with_stdin("create --dry-run=server -f -", tenant.to_string());
        warnings(&outcome)
            .iter()
            .any(|it| it.starts_with("not checked") && it.contains("time ran out"))
    });
}
