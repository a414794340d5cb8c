//! Every encoding and every kind of write is mutated and judged.

use tenantgate_integration::wait_until;

use super::*;

#[test]
fn json_yaml_and_protobuf_bodies_are_mutated_and_judged() {
    let shop = Shop::new("bodies");
    shop.kubectl_with("create -f -", config_map("json", "tin")).fails_with(DENIED);
    shop.kubectl_with("create -f -", config_map("json", "gold")).ok();
    shop.assert_sealed("json", "gold");

    let post_yaml = |tier: &str| {
        let body = format!("metadata:\n  name: yaml\n  labels:\n    tier: {tier}\n");
        shop.tenant.owner.request("POST", &shop.collection()).body("application/yaml", body).send()
    };
    post_yaml("tin").expect_status(403);
    post_yaml("gold").expect_status(201);
    shop.assert_sealed("yaml", "gold");

    let typed = shop.kubectl("create configmap protobuf --from-literal=a=b -v=8");
    typed.ok();
    assert!(typed.stderr.contains("Content-Type: application/vnd.kubernetes.protobuf"), "{typed}");
    let stored = shop.stored("protobuf");
    assert_eq!([&stored["metadata"]["labels"]["seal"], &stored["data"]["a"]], ["on", "b"]);
    shop.tenant.patch(rules("allow", json!({"tier": {"required": true}})));
    wait_until("protobuf is refused", || {
        shop.kubectl("create configmap other --dry-run=server").stderr.contains("is required")
    });
}

#[test]
fn each_patch_type_and_a_put_are_mutated_and_judged() {
    let shop = Shop::new("patches");
    let commands = [
        "patch configmap it --type=merge --patch-file=/dev/stdin",
        "patch configmap it --type=strategic --patch-file=/dev/stdin",
        "patch configmap it --type=json --patch-file=/dev/stdin",
        "apply --server-side --force-conflicts -f -",
        "replace -f -",
    ];
    shop.create(&config_map("it", "gold"));
    for (number, command) in commands.into_iter().enumerate() {
        let write = |tier: &str| {
            let mut body = config_map("it", tier);
            if command.contains("=json") {
                body = json!([{"op": "replace", "path": "/metadata/labels", "value": body["metadata"]["labels"]}]);
            }
            shop.kubectl_with(command, body)
        };
        write("tin").fails_with(DENIED);
        write(&format!("t{number}")).ok();
        shop.assert_sealed("it", &format!("t{number}"));
    }
}

#[test]
fn an_apply_or_a_put_that_creates_is_mutated_and_judged() {
    let shop = Shop::new("upserts");
    shop.kubectl_with("apply --server-side -f -", config_map("it", "tin")).fails_with(DENIED);
    for _ in 0..2 {
        shop.kubectl_with("apply --server-side -f -", config_map("it", "gold")).ok();
        shop.assert_sealed("it", "gold");
    }

    // A PUT creates a Service, which it does not do for a ConfigMap.
    let options = json!({"additionalMetadata": {"labels": {"seal": "on"}}, "forbiddenLabels": {"denied": ["tin"]}});
    let tenant = Tenant::builder("put").spec(json!({"serviceOptions": options})).create();
    let path = format!("{NAMESPACES}/{}/services/it", tenant.namespace("web"));
    let put = |label: &str| {
        let metadata = json!({"name": "it", "labels": {label: "x"}});
        let service = json!({"metadata": metadata, "spec": {"ports": [{"port": 80}]}});
        tenant.owner.request("PUT", &path).json(&service).send()
    };
    put("tin").expect_status(403);
    assert_eq!(put("gold").expect_status(201).json()["metadata"]["labels"]["seal"], "on");
}

#[test]
fn a_body_above_three_mebibytes_is_refused() {
    let shop = Shop::new("large");
    let mut object = config_map("it", "gold");
    object["data"] = json!({"a": "x".repeat(3 << 20)});
    shop.tenant.owner.request("POST", &shop.collection()).json(&object).send().expect_status(413);
}

#[test]
fn concurrent_patches_all_land() {
    let shop = Shop::new("racing");
    shop.create(&config_map("it", "gold"));
    std::thread::scope(|scope| {
        for number in 0..8 {
            let patch = json!({"data": {format!("k{number}"): "v"}, "metadata": {"labels": {"seal": null}}});
            let request = shop.tenant.owner.request("PATCH", &shop.path("it"));
            scope.spawn(move || request.body(MERGE, patch.to_string()).send().ok());
        }
    });
    assert_eq!(shop.stored("it")["data"].as_object().unwrap().len(), 8);
    shop.assert_sealed("it", "gold");
}
