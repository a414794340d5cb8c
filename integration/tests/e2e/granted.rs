//! The writes that an owner's `proxySettings` grant, and the Lease of a visible node.

use std::sync::LazyLock;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, TENANT_GROUP, wait_until};

use crate::{
    confinement::{VOLUMES, attempt},
    self_reviews::{assert_agreement, listed},
    shared,
    tenancy::{Tenant, unique},
};

const NODES: &str = "/api/v1/nodes";
const LEASES: &str = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases";
const CLASSES: &str = "/apis/storage.k8s.io/v1/storageclasses";
const MERGE: &str = "application/merge-patch+json";

/// Of its own, since nodes would give other tests' DaemonSets Pods. The webhook is on, for it takes a
/// granted write for ours and must not be left to judge it.
fn cluster() -> &'static (ControlPlane, Gate) {
    static CLUSTER: LazyLock<(ControlPlane, Gate)> = LazyLock::new(|| {
        let cluster = ControlPlane::start().unwrap();
        let gate = shared::gate_builder().webhook().start(&cluster).unwrap();
        shared::wait_for_webhook(&cluster);
        let forbid = json!({"spec": {"nodeMetadata": {"forbiddenLabels": {"denied": ["zone"]}}}});
        cluster
            .admin()
            .kubectl(format!("patch capsuleconfiguration default --type=merge -p '{forbid}'"))
            .ok();
        (cluster, gate)
    });
    &CLUSTER
}

fn admin() -> &'static Actor {
    cluster().0.admin()
}

/// A tenant with a node, its Lease and a StorageClass, all of the tenant's name.
fn tenant(operations: &[&str]) -> Tenant {
    let ((cluster, gate), name) = (cluster(), unique("pool"));
    let settings = ["Nodes", "StorageClasses", "PersistentVolumes"]
        .map(|kind| json!({"kind": kind, "operations": operations}));
    let owner = cluster.certificate(&name, &[TENANT_GROUP]);
    let spec = json!({"nodeSelector": {"pool": name}, "storageClasses": {"allowed": [name]}});
    let builder = Tenant::builder("").named(&name).spec(spec).owner(&name, &owner);
    let tenant = builder.control_plane(cluster).gate(gate).create();
    tenant.patch(json!({"owners": [{"kind": "User", "name": name, "proxySettings": settings}]}));
    for (path, mut object) in [
        (NODES, json!({})),
        (LEASES, json!({"spec": {"holderIdentity": format!("kubelet-of-{name}")}})),
        (CLASSES, json!({"provisioner": "disks.example"})),
    ] {
        object["metadata"] = json!({"name": name, "labels": {"pool": name}});
        admin().request("POST", path).json(&object).send().ok();
    }
    for operation in operations.iter().filter(|it| **it != "List") {
        let right = format!("{} nodes", operation.to_lowercase());
        wait_until("the grant counts", || listed(&tenant.owner, "default").contains(&right));
    }
    tenant
}

fn stored(path: &str, tenant: &Tenant) -> Value {
    admin().get(&format!("{path}/{}", tenant.name)).json()
}

#[test]
fn each_operation_grants_its_verb_alone_on_what_is_in_view() {
    let tenants = [&["List"], &["Update"], &["Delete"]].map(|operations| tenant(operations));
    let neighbour = tenant(&["Update", "Delete"]).name;
    for (position, Tenant { owner, name, .. }) in tenants.iter().enumerate() {
        let agrees = |line: String, expected| assert_agreement(owner, "default", &line, expected);
        for path in [NODES, CLASSES] {
            agrees(format!("GET {path}/{name}"), true);
            agrees(format!("PATCH {path}/{name}"), position == 1);
            agrees(format!("DELETE {path}/{name}"), position == 2);
            agrees(format!("DELETE {path}?labelSelector=pool={name}"), false);
            agrees(format!(r#"POST {path} {{"metadata":{{"name":"new"}}}}"#), false);
            for method in ["GET", "PATCH", "PUT", "DELETE"] {
                agrees(format!("{method} {path}/{neighbour}"), false);
                let [hidden, missing] = [&neighbour, "missing"]
                    .map(|it| attempt(owner, &format!("{method} {path}/{it}")));
                assert_eq!(hidden.text().replace(&neighbour, "missing"), missing.text());
            }
            admin().get(&format!("{path}/{name}")).ok();
        }
        agrees(format!("PATCH {NODES}/{name}/status"), false);
        agrees(format!("GET {LEASES}/{name}"), true);
        agrees(format!("GET {LEASES}/{neighbour}"), false);
        agrees(format!("PATCH {LEASES}/{name}"), false);
        agrees(format!("GET {LEASES}"), false);
    }
}

#[test]
fn kubectl_updates_by_every_means_and_deletes() {
    let ours = tenant(&["Update", "Delete"]);
    let run = |command: &str| ours.owner.kubectl(command.replace('@', &ours.name)).ok();
    run("label node @ tried=yes --dry-run=server");
    run("cordon @");
    run("label node @ merged=yes");
    run(
        r#"patch node @ --type=json -p '[{"op":"add","path":"/metadata/labels/added","value":"yes"}]'"#,
    );
    let manifest = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": ours.name, "labels": {"applied": "yes"}}});
    ours.owner.kubectl_with_stdin("apply --server-side -f -", manifest.to_string()).ok();
    let node = stored(NODES, &ours);
    let labels = json!({"pool": ours.name, "merged": "yes", "added": "yes", "applied": "yes"});
    assert_eq!(
        (&node["metadata"]["labels"], &node["spec"]["unschedulable"]),
        (&labels, &json!(true))
    );

    let mut class = stored(CLASSES, &ours);
    class["allowVolumeExpansion"] = true.into();
    let replace = || ours.owner.kubectl_with_stdin("replace -f -", class.to_string());
    replace().ok();
    replace().fails_with("Conflict");

    let path = format!("{CLASSES}/{}", ours.name);
    let stale = json!({"preconditions": {"resourceVersion": class["metadata"]["resourceVersion"]}});
    ours.owner.request("DELETE", &path).json(&stale).send().expect_status(409);
    run("delete storageclass @ --dry-run=server");
    assert_eq!(stored(CLASSES, &ours)["allowVolumeExpansion"], true);
    run("delete storageclass/@ node/@");
    assert_eq!([CLASSES, NODES].map(|path| stored(path, &ours)["code"].take()), [404, 404]);
    ours.owner
        .kubectl_with_stdin("apply --server-side -f -", manifest.to_string())
        .fails_with("forbidden");
}

#[test]
fn an_update_obeys_node_metadata_and_can_neither_move_nor_delete_the_node() {
    let ours = tenant(&["Update"]);
    let owner = json!([{"apiVersion": "v1", "kind": "Node", "name": "gone", "uid": "gone"}]);
    let neighbour = tenant(&["List"]);
    neighbour.patch(json!({"nodeSelector": {"pool": null, "guest": ours.name}}));
    let node = format!("{NODES}/{}", ours.name);
    let join = json!({"labels": {"guest": ours.name}});
    wait_until("the neighbour's selector counts", || {
        let reply = attempt(&ours.owner, &format!("PATCH {node} {}", json!({"metadata": join})));
        reply.status == 403
    });
    let table = [
        (join, "into or out of another Tenant"),
        (json!({"labels": {"zone": "a"}}), "spec.nodeMetadata.forbiddenLabels"),
        (json!({"labels": {"pool": "another"}}), "out of your Tenant's reach"),
        (json!({"ownerReferences": owner}), "ownerReferences"),
    ];
    for (metadata, cause) in table {
        let request = ours.owner.request("PATCH", &node);
        let reply = request.body(MERGE, json!({"metadata": metadata}).to_string()).send();
        assert!(reply.status == 403 && reply.text().contains(cause), "{reply}");
    }
    assert_eq!(stored(NODES, &ours)["metadata"]["labels"], json!({"pool": ours.name}));
}

#[test]
fn a_volume_can_be_freed_but_not_given_to_a_neighbour() {
    let (ours, neighbour) = (tenant(&["Update", "Delete"]), tenant(&["List"]));
    let claim = |tenant: &Tenant| json!({"spec": {"claimRef": {"namespace": tenant.namespace("a"), "name": "data"}}});
    let label = |tenant: &Tenant| json!({"capsule.clastix.io/tenant": tenant.name});
    let volume = json!({"metadata": {"name": ours.name, "labels": label(&ours)}, "spec": {
        "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"},
        "csi": {"driver": "disks.example", "volumeHandle": ours.name},
    }});
    admin().request("POST", VOLUMES).json(&volume).send().ok();
    let table = [
        (claim(&ours), 200),
        (json!({"spec": {"claimRef": null}}), 200),
        (claim(&neighbour), 403),
        (json!({"metadata": {"labels": label(&neighbour)}}), 403),
    ];
    let path = format!("{VOLUMES}/{}", ours.name);
    for (patch, status) in table {
        ours.owner
            .request("PATCH", &path)
            .body(MERGE, patch.to_string())
            .send()
            .expect_status(status);
    }
    ours.owner.kubectl(["delete", "persistentvolume", &ours.name]).ok();
    admin().get(&path).expect_status(404);
}

/// Each patch copies the pool that it finds, so a write that slipped through leaves its trace.
#[test]
fn no_update_lands_on_a_node_that_left_the_view_while_it_was_judged() {
    let ours = tenant(&["Update"]);
    let path = format!("{NODES}/{}", ours.name);
    let copy =
        json!([{"op": "copy", "from": "/metadata/labels/pool", "path": "/metadata/labels/seen"}]);
    std::thread::scope(|scope| {
        let mover = scope.spawn(|| {
            for pool in ["another", &ours.name].into_iter().cycle().take(60) {
                let patch = json!({"metadata": {"labels": {"pool": pool}}}).to_string();
                admin().request("PATCH", &path).body(MERGE, patch).send().ok();
            }
        });
        let mut has_written = false;
        while !(mover.is_finished() && has_written) {
            let request = ours.owner.request("PATCH", &path);
            let reply = request.body("application/json-patch+json", copy.to_string()).send();
            if ![403, 409].contains(&reply.status) {
                assert_eq!(reply.ok().json()["metadata"]["labels"]["seen"], *ours.name);
                has_written = true;
            }
        }
    });
}

#[test]
fn a_cluster_role_binding_writes_no_node_or_class_outside_the_view() {
    let (ours, neighbour) = (tenant(&["List"]), tenant(&["List"]).name);
    let name = &ours.name;
    admin()
        .kubectl(format!(
            "create clusterrole {name} --verb=* --resource=nodes,nodes/status,storageclasses"
        ))
        .ok();
    admin()
        .kubectl(format!("create clusterrolebinding {name} --clusterrole={name} --user={name}"))
        .ok();
    wait_until("the binding works", || {
        attempt(&ours.owner, &format!("PATCH {NODES}/{name}")).result()
    });
    let agrees = |line: String, expected| assert_agreement(&ours.owner, "default", &line, expected);
    for path in [NODES, CLASSES] {
        for method in ["GET", "PATCH", "DELETE"] {
            agrees(format!("{method} {path}/{name}"), true);
            agrees(format!("{method} {path}/{neighbour}"), false);
        }
        agrees(format!("DELETE {path}?labelSelector=pool={neighbour}"), false);
    }
    for method in ["GET", "PATCH"] {
        agrees(format!("{method} {NODES}/{neighbour}/status"), false);
    }
}

#[test]
fn describing_a_visible_node_shows_its_lease_and_only_the_callers_pods() {
    let (ours, neighbour) = (tenant(&["List"]), tenant(&["List"]));
    for tenant in [&ours, &neighbour] {
        let pod = json!({"metadata": {"name": format!("pod-of-{}", tenant.name)}, "spec": {
            "nodeName": ours.name, "containers": [{"name": "main", "image": "web"}],
        }});
        let pods = format!("/api/v1/namespaces/{}/pods", tenant.namespace("web"));
        wait_until("the Pod is made", || admin().request("POST", &pods).json(&pod).send().result());
    }
    let described = ours.owner.kubectl(["describe", "node", &ours.name]).ok();
    for expected in ["pod-of-", "kubelet-of-"].map(|prefix| format!("{prefix}{}", ours.name)) {
        assert!(described.contains(&expected), "{described}");
    }
    assert!(!described.contains(&neighbour.name), "{described}");
    ours.owner.kubectl(["describe", "node", &neighbour.name]).fails_with("NotFound");
}
