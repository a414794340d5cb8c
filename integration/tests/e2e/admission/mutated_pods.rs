//! The example Tenants that mutate, and one Pod sent to them by every route.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, wait_until};

use super::{
    door::{self, Door},
    table::comparable,
};
use crate::tenancy::{NAMESPACES, Tenant};

const HARDENED: &str = include_str!("../../../../examples/hardened.yaml");
const GPU: &str = include_str!("../../../../examples/gpu.yaml");
const IMAGE: &str = "images.example/web:1";

#[test]
fn the_proxy_refuses_more_containers_than_it_will_fill_in() {
    let tenant = Tenant::builder("crowded").spec(json!({"imagePullPolicies": ["Always"]})).create();
    let pods = format!("{NAMESPACES}/{}/pods?dryRun=All", tenant.namespace("web"));
    let send = |extra: usize| {
        let named =
            |n| json!({"name": format!("c{n}"), "image": "web", "imagePullPolicy": "Always"});
        let spec = json!({
            "containers": Vec::from_iter((0..1000).map(named)),
            "initContainers": vec![json!({}); extra],
        });
        let pod = json!({"metadata": {"name": "many"}, "spec": spec});
        tenant.owner.request("POST", &pods).json(&pod).send()
    };
    wait_until("a Pod at the limit is admitted", || send(0).result());
    assert_eq!(send(1).json()["message"], "a Pod may have 1000 containers at most");
}

#[test]
fn a_pod_is_stored_the_same_through_the_proxy_directly_and_from_a_deployment() {
    let spec = json!({
        "containers": [{"name": "app", "image": IMAGE, "imagePullPolicy": "Never"}],
        "nodeSelector": {"disk": "fast"}, "tolerations": [{"key": "own", "operator": "Exists"}],
    });
    let pod =
        |name| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec});
    let mut stored = Vec::new();
    for door in door::all() {
        let owner = move_in(&door, HARDENED, &[("vault-web", json!({}))]);
        owner.kubectl(r#"-n vault-web patch serviceaccount default -p '{"imagePullSecrets":[{"name":"robot"}]}'"#).ok();
        let pods = format!("{NAMESPACES}/vault-web/pods");
        wait_until("the API server knows the ServiceAccount's secret", || {
            let trial = owner.request("POST", &format!("{pods}?dryRun=All")).json(&pod("trial"));
            trial.send().ok().json()["spec"]["imagePullSecrets"][0]["name"] == "robot"
        });
        owner.request("POST", &pods).json(&pod("json")).send().ok();
        let protobuf = owner.request("POST", &pods);
        protobuf.body("application/vnd.kubernetes.protobuf", protobuf_pod()).send().ok();
        for (name, flag) in [("client-side", ""), ("server-side", "--server-side")].repeat(2) {
            let command =
                format!("-n vault-web apply {flag} --force-conflicts={} -f -", !flag.is_empty());
            owner.kubectl_with_stdin(command.as_str(), pod(name).to_string()).ok();
        }
        let has_webhook = door.name == "webhook";
        if has_webhook {
            let labels = json!({"app": "web"});
            let template = json!({"metadata": {"labels": labels}, "spec": spec});
            let deployment = json!({
                "apiVersion": "apps/v1", "kind": "Deployment",
                "metadata": {"name": "web", "namespace": "vault-web"},
                "spec": {"selector": {"matchLabels": labels}, "template": template},
            });
            owner.apply(deployment).ok();
        }
        stored.extend(wait_until("every Pod exists", || {
            let all = owner.get(&pods).json()["items"].as_array().cloned();
            all.filter(|all| all.len() == 4 + usize::from(has_webhook))
        }));
    }
    let first = comparable(&stored[0]["spec"]);
    for pod in &stored {
        assert_eq!(comparable(&pod["spec"]), first, "{}", pod["metadata"]["name"]);
    }
    assert_eq!(first["schedulerName"], "bin-packer");
    assert_eq!(first["nodeSelector"], json!({"disk": "fast", "nodes.example/tenant": "vault"}));
    assert_eq!(first["imagePullSecrets"], json!([{"name": "robot"}, {"name": "vault-pull"}]));
    assert_eq!(first["tolerations"][1]["key"], "nodes.example/reserved");
    assert_eq!(first["hostUsers"], false);
    assert_eq!(first["containers"][0]["imagePullPolicy"], "Always");
    assert_eq!(first["containers"][0]["securityContext"], json!({"readOnlyRootFilesystem": true}));
}

#[test]
fn the_gpu_example_gives_each_namespace_its_class() {
    let namespaces = [("vision-train", json!({"work": "training"})), ("vision-demo", json!({}))];
    for door in door::all() {
        let owner = move_in(&door, GPU, &namespaces);
        for ((namespace, _), class) in namespaces.iter().zip(["gpu-whole", "gpu-slice"]) {
            let claim = json!({
                "apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim",
                "metadata": {"name": "card", "namespace": namespace},
                "spec": {"devices": {"requests": [{"name": "card", "exactly": {}}]}},
            });
            for _ in 0..2 {
                let stored =
                    owner.kubectl_with_stdin("apply -o json -f -", claim.to_string()).json();
                assert_eq!(
                    stored["spec"]["devices"]["requests"][0]["exactly"]["deviceClassName"],
                    class
                );
            }
        }
    }
}

#[test]
fn only_the_webhook_can_clear_the_secrets_of_a_service_account() {
    let entry = json!({"action": "replace", "workloads": {"registries": {"imagePullSecrets": []}}});
    for (door, expected) in door::all().iter().zip([json!([{"name": "robot"}]), Value::Null]) {
        let tenant = json!({
            "metadata": {"name": "secretless"}, "spec": {"rules": [{"mutate": [entry]}]},
        });
        let owner = move_in(door, &tenant.to_string(), &[("secretless-web", json!({}))]);
        let create = |plural, object: Value| {
            let path = format!("{NAMESPACES}/secretless-web/{plural}");
            owner.request("POST", &path).json(&object).send().ok().json()
        };
        let metadata = json!({"name": "robot"});
        create("serviceaccounts", json!({"metadata": metadata, "imagePullSecrets": [metadata]}));
        let spec =
            json!({"serviceAccountName": "robot", "containers": [{"name": "a", "image": IMAGE}]});
        let stored = create("pods", json!({"metadata": metadata, "spec": spec}));
        assert_eq!(stored["spec"]["imagePullSecrets"], expected, "{}", door.name);
    }
}

#[test]
fn resource_policies_follow_limit_ranges_and_precede_quotas() {
    let limits = |name: &str, policy: Value| {
        let workloads =
            json!({"targets": ["pod/containers"], "resources": {"limits": {name: policy}}});
        json!({"enforce": {"workloads": workloads}})
    };
    let mut unlimited = limits("cpu", json!({"policy": "Remove"}));
    unlimited["enforce"]["conditions"] = json!([{"expression": "object.metadata.name == 'free'"}]);
    let defaults = json!({
        "type": "Container", "defaultRequest": {"memory": "1Gi"}, "default": {"cpu": "1"},
    });
    let spec = json!({
        "rules": [limits("memory", json!({"policy": "Ratio", "value": 2})), unlimited],
        "limitRanges": {"items": [{"limits": [defaults]}]},
        "resourceQuotas": {"scope": "Tenant", "items": [{"hard": {"limits.memory": "5Gi"}}]},
    });
    let manifest = json!({"metadata": {"name": "ranged"}, "spec": spec}).to_string();
    let pods = format!("{NAMESPACES}/ranged-web/pods");
    let pod = |name: &str| json!({"metadata": {"name": name}, "spec": {"containers": [{"name": "a", "image": IMAGE}]}});

    for door in door::all() {
        let owner = move_in(&door, &manifest, &[("ranged-web", json!({}))]);
        let trial =
            |name| owner.request("POST", &format!("{pods}?dryRun=All")).json(&pod(name)).send();
        let expected = json!({
            "requests": {"cpu": "1", "memory": "1Gi"}, "limits": {"cpu": "1", "memory": "2Gi"},
        });
        wait_until("the LimitRange and the quota are in force", || trial("json").result());

        // Only a webhook gets the last word over the LimitRanger.
        wait_until("the API server knows the LimitRange", || {
            let free = trial("free").json();
            match door.name {
                "webhook" => {
                    free["spec"]["containers"][0]["resources"]["limits"] == json!({"memory": "2Gi"})
                        && free["metadata"]["annotations"]["kubernetes.io/limit-ranger"].is_string()
                }
                _ => free["message"].as_str().is_some_and(|it| it.contains("must not be set")),
            }
        });

        let protobuf = owner.request("POST", &pods);
        let protobuf = protobuf.body("application/vnd.kubernetes.protobuf", protobuf_pod()).send();
        for stored in [protobuf, owner.request("POST", &pods).json(&pod("json")).send()] {
            assert_eq!(stored.ok().json()["spec"]["containers"][0]["resources"], expected);
        }
        let third = owner.request("POST", &pods).json(&pod("third")).send().json();
        assert!(
            third["message"].as_str().is_some_and(|it| it.contains("limits.memory")),
            "{third}"
        );
    }
}

/// Makes the Tenant of a manifest, with these namespaces and their labels. Gives its owner.
fn move_in(door: &Door, manifest: &str, namespaces: &[(&str, Value)]) -> Actor {
    let manifest: Value = serde_saphyr::from_str(manifest).unwrap();
    let name = manifest["metadata"]["name"].as_str().unwrap();
    let builder = Tenant::builder(name).named(name);
    let tenant = builder.control_plane(door.control_plane).gate(door.gate).create();
    door.change(&tenant, &json!({"spec": manifest["spec"]}));
    let owner = door.actor(tenant.owner.credential());
    for (name, labels) in namespaces {
        let namespace = json!({"metadata": {"name": name, "labels": labels}});
        tenant.owner.request("POST", NAMESPACES).json(&namespace).send().ok();
        door.wait_for_access(&owner, name);
        let account = format!("{NAMESPACES}/{name}/serviceaccounts/default");
        wait_until("the default ServiceAccount exists", || owner.get(&account).result());
    }
    owner
}

/// The Pod of the first test, by the field numbers of `k8s.io/api/core/v1`.
fn protobuf_pod() -> Vec<u8> {
    fn message(fields: &[(usize, &[u8])]) -> Vec<u8> {
        let varint = |it: usize| match it {
            0..128 => vec![it as u8],
            _ => vec![it as u8 | 128, (it >> 7) as u8],
        };
        let field = |(number, bytes): &(usize, &[u8])| {
            [varint(number << 3 | 2), varint(bytes.len()), bytes.to_vec()].concat()
        };
        fields.iter().flat_map(field).collect()
    }
    let spec = message(&[
        (2, &message(&[(1, b"app"), (2, IMAGE.as_bytes()), (14, b"Never")])),
        (7, &message(&[(1, b"disk"), (2, b"fast")])),
        (22, &message(&[(1, b"own"), (2, b"Exists")])),
    ]);
    let pod = message(&[(1, &message(&[(1, b"protobuf")])), (2, &spec)]);
    [b"k8s\0".to_vec(), message(&[(1, &message(&[(1, b"v1"), (2, b"Pod")])), (2, &pod)])].concat()
}
