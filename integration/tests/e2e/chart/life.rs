//! One release from install, through an upgrade, to uninstall.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, Release, wait_until};

use super::tenantgate;
use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
    webhook::{MUTATING, VALIDATING},
};

const RBAC: &str = "/apis/rbac.authorization.k8s.io/v1";
const JOB: &str = "/apis/batch/v1/namespaces/capsule-system/jobs/tenantgate-uninstall";
const UPGRADED: &str = "
manager: {rbac: {minimal: true}}
webhooks:
  hooks:
    pods:
      matchConditions: [{name: spared, expression: \"request.name != 'spared'\"}]
";

#[test]
fn a_release_upgrades_and_leaves_nothing_but_the_tenants_data() {
    let control_plane = ControlPlane::start().unwrap();
    let admin = control_plane.admin();
    let before = cluster_wide(admin);
    let release = Release::install(&control_plane, "{}").unwrap();
    let start = || release.replica(Gate::builder(shared::PROGRAM)).start(&control_plane).unwrap();
    let gate = start();
    shared::wait_for_webhook(&control_plane);
    let spec = json!({"containerRegistries": {"allowed": ["registry.example"]}});
    let tenant =
        Tenant::builder("kept").spec(spec).control_plane(&control_plane).gate(&gate).create();
    let (first, direct) =
        (tenant.namespace("first"), control_plane.actor(tenant.owner.credential()));

    // With every replica down, as when an upgrade is to repair a release.
    drop(gate);
    release.upgrade(UPGRADED).ok();
    release.aggregate("admin").unwrap();
    let gate = start();
    let pods = format!("{NAMESPACES}/{first}/pods?dryRun=All");
    let try_pod = |name: &str| {
        let spec = json!({"containers": [{"name": "app", "image": "elsewhere.example/app"}]});
        direct
            .request("POST", &pods)
            .json(&json!({"metadata": {"name": name}, "spec": spec}))
            .send()
    };
    wait_until("the hook spares one Pod and judges another", || {
        try_pod("spared").status == 201 && try_pod("other").text().contains("containerRegistries")
    });
    let (owner, second) = (tenant.owner_at(&gate), format!("{}-second", tenant.name));
    owner.request("POST", NAMESPACES).json(&json!({"metadata": {"name": second}})).send().ok();
    wait_until("the new replica leads and reconciles", || {
        admin.get(&tenant.path()).json()["status"]["size"] == 2
    });
    Release::assert_never_refused(&gate);

    drop(gate);
    uninstall(&release, admin);
    wait_until("nothing cluster-wide is left", || {
        let mut left = cluster_wide(admin);
        left.retain(|name| !before.contains(name));
        // Only the owners' RoleBindings refer to this role.
        anyhow::ensure!(left == ["capsule-namespace-deleter"], "{left:?}");
        Ok(())
    });
    admin
        .get(&format!("{NAMESPACES}/capsule-system/serviceaccounts/tenantgate-uninstall"))
        .expect_status(404);
    assert_eq!(admin.get(&tenant.path()).ok().json()["metadata"]["finalizers"], Value::Null);
    for namespace in [&first, &second] {
        assert_eq!(
            admin.get(&format!("{NAMESPACES}/{namespace}")).json()["status"]["phase"],
            "Active"
        );
        direct.get(&format!("{NAMESPACES}/{namespace}/secrets")).ok();
    }
    try_pod("other").expect_status(201);

    release.reinstall("{}").ok();
    let gate = start();
    // Its conversion makes the API server end the watches of Tenants once more.
    let listed = wait_until("it serves", || tenant.owner_at(&gate).get(NAMESPACES).result());
    assert_eq!(listed.json()["items"][1]["metadata"]["name"], second);
}

/// Does the kubelet's part for the hook's Job, while Helm waits for it.
fn uninstall(release: &Release<'_>, admin: &Actor) {
    std::thread::scope(|scope| {
        let helm =
            scope.spawn(|| admin.helm(["uninstall", Release::NAME, "-n", Release::NAMESPACE]));
        let job = wait_until("the hook's Job exists", || admin.get(JOB).result()).json();
        let (account, mut arguments) = release.pod_of(&job);
        arguments.push(format!("--kubeconfig={}", account.kubeconfig().display()));
        let output = tenantgate(&arguments);
        assert!(output.status.success(), "{output:?}");

        let pods = format!("{NAMESPACES}/{}/pods", Release::NAMESPACE);
        let pod = wait_until("the Job has its Pod", || {
            let listed = admin.get(&format!("{pods}?labelSelector=job-name")).json();
            listed["items"][0]["metadata"]["name"].as_str().map(str::to_owned)
        });
        let request = admin.request("PATCH", &format!("{pods}/{pod}/status"));
        request
            .body("application/merge-patch+json", r#"{"status":{"phase":"Succeeded"}}"#)
            .send()
            .ok();
        helm.join().unwrap().ok();
    });
}

/// The names of all that can judge, grant or pace a request anywhere in the cluster.
fn cluster_wide(admin: &Actor) -> Vec<String> {
    let flow = "/apis/flowcontrol.apiserver.k8s.io/v1";
    let collections = [
        MUTATING.into(),
        VALIDATING.into(),
        format!("{RBAC}/clusterroles"),
        format!("{RBAC}/clusterrolebindings"),
        format!("{flow}/flowschemas"),
        format!("{flow}/prioritylevelconfigurations"),
    ];
    let items = collections.map(|path| admin.get(&path).ok().json()["items"].take());
    let items = items.iter().flat_map(|it| it.as_array().unwrap());
    items.map(|it| it["metadata"]["name"].as_str().unwrap().to_owned()).collect()
}
