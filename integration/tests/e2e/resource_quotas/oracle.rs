//! Our accounting against kube-controller-manager's, over the same objects and the same quotas.

use serde_json::{Map, Value, json};
use tenantgate_filters::quota::Amounts;
use tenantgate_integration::wait_until;

use super::{GLOBAL, create, global, global_mirror, merge, read};
use crate::{
    shared,
    tenancy::{NAMESPACES, unique},
};

const OF_PODS: &str =
    "pods count/pods cpu memory requests.cpu requests.memory limits.cpu limits.memory";
const OF_CLAIMS: &str = "persistentvolumeclaims requests.storage";
const OF_THE_REST: &str = "ephemeral-storage requests.ephemeral-storage limits.ephemeral-storage \
    hugepages-2Mi requests.hugepages-2Mi requests.oracle.test/gpu services count/services \
    services.nodeports services.loadbalancers gold.storageclass.storage.k8s.io/requests.storage \
    gold.storageclass.storage.k8s.io/persistentvolumeclaims secrets configmaps count/roles.rbac.authorization.k8s.io \
    gpu.deviceclass.resource.k8s.io/devices fpga.deviceclass.resource.k8s.io/devices \
    count/resourceclaims.resource.k8s.io";

#[test]
fn use_is_what_kube_controller_manager_finds() {
    shared::gate();
    let admin = shared::control_plane().admin();
    let name = unique("oracle");
    let metadata = json!({"metadata": {"name": name}});
    create(admin, NAMESPACES, &metadata);
    create(
        admin,
        "/apis/scheduling.k8s.io/v1/priorityclasses",
        &json!({"metadata": {"name": name}, "value": 1}),
    );
    let overhead = json!({"podFixed": {"cpu": "7m", "memory": "3Mi"}});
    let class = json!({"metadata": {"name": name}, "handler": "vm", "overhead": overhead});
    create(admin, "/apis/node.k8s.io/v1/runtimeclasses", &class);
    for (position, (api, plural, spec, status)) in objects(&name).into_iter().enumerate() {
        let mut metadata = json!({"name": format!("o{position}")});
        if spec["storageClassName"] == "overruled" {
            metadata["annotations"] = json!({"volume.beta.kubernetes.io/storage-class": "gold"});
        }
        let collection = format!("{api}/namespaces/{name}/{plural}");
        create(admin, &collection, &json!({"metadata": metadata, "spec": spec}));
        if !status.is_null() {
            merge(admin, &format!("{collection}/o{position}/status"), json!({"status": status}));
        }
    }
    create(admin, &format!("{NAMESPACES}/{name}/secrets"), &metadata);
    create(
        admin,
        &format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{name}/roles"),
        &metadata,
    );

    // Made last, since the controller does not count again at once for every change of status.
    let quotas = quotas(&name);
    for (position, quota) in quotas.iter().enumerate() {
        let selected = json!({"kubernetes.io/metadata.name": name});
        create(admin, GLOBAL, &global(&format!("{name}-{position}"), selected, quota.clone()));
    }
    for (position, quota) in quotas.iter().enumerate() {
        let own = format!("{name}-{position}");
        let used = wait_until(&format!("both agree on {quota}"), || {
            let ours = amounts(read(admin, &format!("{GLOBAL}/{own}"), "/status/total/used"));
            let theirs = amounts(read(admin, &global_mirror(&name, &own), "/status/used"));
            let is_whole = ours.iter().count() == quota["hard"].as_object().unwrap().len();
            let differing = Vec::from_iter(ours.iter().zip(theirs.iter()).filter(|(a, b)| a != b));
            let report = format!("ours, then theirs: {differing:?}");
            if is_whole && ours == theirs { Ok(ours) } else { Err(report) }
        });
        let is_used = |name: &String| used.get(name) > 0.into();
        let names = || quota["hard"].as_object().unwrap().keys();
        assert!(names().any(is_used) && (position > 0 || names().all(is_used)), "{used:?}");
        admin.request("DELETE", &format!("{GLOBAL}/{own}")).send().ok();
    }
    admin.request("DELETE", &format!("{NAMESPACES}/{name}")).send().ok();
}

fn amounts(written: Value) -> Amounts {
    Amounts::parse(&serde_json::from_value(written).unwrap_or_default()).unwrap()
}

fn quotas(class: &str) -> Vec<Value> {
    let hard =
        |names: &str| Map::from_iter(names.split_whitespace().map(|it| (it.into(), json!("1P"))));
    let scoped = |names, scopes: &[&str]| json!({"hard": hard(names), "scopes": scopes});
    let selected = |names, scope, operator, values: &[&str]| {
        let expression = json!({"scopeName": scope, "operator": operator, "values": values});
        json!({"hard": hard(names), "scopeSelector": {"matchExpressions": [expression]}})
    };
    vec![
        json!({"hard": hard(&format!("{OF_PODS} {OF_CLAIMS} {OF_THE_REST}"))}),
        scoped(OF_PODS, &["Terminating"]),
        scoped(OF_PODS, &["NotTerminating", "NotBestEffort"]),
        scoped("pods count/services", &["BestEffort"]),
        scoped(OF_PODS, &["CrossNamespacePodAffinity"]),
        scoped(OF_PODS, &["PriorityClass"]),
        selected(OF_PODS, "PriorityClass", "NotIn", &[class]),
        selected(OF_CLAIMS, "VolumeAttributesClass", "In", &["fast"]),
        selected(OF_CLAIMS, "VolumeAttributesClass", "NotIn", &["fast"]),
        selected(OF_CLAIMS, "VolumeAttributesClass", "DoesNotExist", &[]),
    ]
}

/// The API, the plural, the spec and the status of each.
fn objects(class: &str) -> Vec<(&'static str, &'static str, Value, Value)> {
    let sized = |cpu: u32| json!({"cpu": format!("{cpu}m"), "memory": format!("{cpu}Mi")});
    let both = |cpu| json!({"requests": sized(cpu), "limits": sized(2 * cpu)});
    let container =
        |name: &str, resources| json!({"name": name, "image": "web", "resources": resources});
    let mut sidecar = container("side", both(30));
    sidecar["restartPolicy"] = "Always".into();
    let pod = |resources, mut spec: Value, status| {
        spec["containers"] = json!([container("main", resources)]);
        ("/api/v1", "pods", spec, status)
    };
    let resized = |reason: &str| {
        let main =
            json!({"name": "main", "resources": both(300), "allocatedResources": sized(350)});
        let pending = json!({"type": "PodResizePending", "status": "True", "reason": reason});
        json!({"containerStatuses": [main], "conditions": [pending]})
    };
    let scarce = json!({"memory": "1Mi", "hugepages-2Mi": "4Mi", "oracle.test/gpu": 2, "ephemeral-storage": "1G"});
    let term =
        json!({"weight": 1, "podAffinityTerm": {"topologyKey": "rack", "namespaceSelector": {}}});
    let apart =
        json!({"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}});
    let service = |spec| ("/api/v1", "services", spec, Value::Null);
    let ports = json!([{"name": "a", "port": 1}, {"name": "b", "port": 2}]);
    let claim = |storage: &str, mut spec: Value, status| {
        spec["accessModes"] = json!(["ReadWriteOnce"]);
        spec["resources"] = json!({"requests": {"storage": storage}});
        ("/api/v1", "persistentvolumeclaims", spec, status)
    };
    let devices = json!({"devices": {"requests": [
        {"name": "one", "exactly": {"deviceClassName": "gpu"}},
        {"name": "all", "exactly": {"deviceClassName": "fpga", "allocationMode": "All"}},
        {"name": "any", "firstAvailable": [
            {"name": "a", "deviceClassName": "gpu", "count": 3},
            {"name": "b", "deviceClassName": "gpu", "count": 5},
            {"name": "c", "deviceClassName": "fpga", "count": 2},
        ]},
    ]}});
    let (none, empty) = (|| Value::Null, || json!({}));
    let early = |first, last| json!({"initContainers": [container("first", both(first)), sidecar, container("last", both(last))]});
    vec![
        pod(empty(), empty(), none()),
        pod(empty(), json!({"runtimeClassName": class}), none()),
        pod(both(11), json!({"runtimeClassName": class, "priorityClassName": class}), none()),
        pod(both(100), early(500, 10), none()),
        pod(both(100), early(10, 120), none()),
        pod(both(100), early(10, 20), none()),
        pod(both(13), json!({"resources": both(170), "activeDeadlineSeconds": 999}), none()),
        pod(json!({"limits": scarce}), json!({"affinity": apart}), none()),
        pod(both(19), empty(), json!({"phase": "Succeeded"})),
        pod(both(23), empty(), resized("Deferred")),
        pod(both(900), empty(), resized("Deferred")),
        pod(both(1700), empty(), resized("Infeasible")),
        service(json!({"ports": ports})),
        service(json!({"type": "NodePort", "ports": ports})),
        service(json!({"type": "LoadBalancer", "ports": ports})),
        service(
            json!({"type": "LoadBalancer", "ports": ports, "allocateLoadBalancerNodePorts": false}),
        ),
        claim("1500m", json!({"storageClassName": "overruled"}), none()),
        claim(
            "1Gi",
            json!({"storageClassName": "gold"}),
            json!({"allocatedResources": {"storage": "3Gi"}}),
        ),
        claim("5M", json!({"volumeAttributesClassName": "fast"}), none()),
        claim(
            "7k",
            json!({"volumeAttributesClassName": "slow"}),
            json!({"currentVolumeAttributesClassName": "fast"}),
        ),
        ("/apis/resource.k8s.io/v1", "resourceclaims", devices, none()),
    ]
}
