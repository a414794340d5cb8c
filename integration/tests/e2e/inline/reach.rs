//! Whom and what a rule touches, and what it leaves alone.

use tenantgate_integration::{ControlPlane, TENANT_GROUP, wait_until};

use super::*;

#[test]
fn a_caller_without_the_right_learns_nothing_of_rules_or_objects() {
    let shop = Shop::new("secretive");
    let mut ours = config_map("ours", "gold");
    ours["metadata"]["labels"]["projectcapsule.dev/managed-by"] = "controller".into();
    admin().request("POST", &shop.collection()).json(&ours).send().ok();
    // No tenant user, so that confinement does not answer first.
    let stranger = shared::gate().actor(&shared::control_plane().certificate("stranger", &[]));
    let denied = config_map("ours", "tin");
    let mut requests = vec![
        stranger.request("POST", &shop.collection()).json(&denied),
        stranger.request("DELETE", &shop.collection()),
    ];
    for path in [shop.path("ours"), shop.path("missing")] {
        requests.push(stranger.request("PUT", &path).json(&denied));
        requests.push(stranger.request("PATCH", &path).body(MERGE, denied.to_string()));
        requests.push(stranger.request("DELETE", &path));
    }
    for request in requests {
        let reply = request.send().expect_status(403);
        assert!(reply.text().contains(r#"User \"stranger\" cannot"#), "{reply}");
        assert_eq!(reply.header("warning"), None);
    }
}

#[test]
fn a_broken_stored_rule_closes_its_own_tenant_only() {
    let (shop, neighbour) = (Shop::new("broken"), Shop::new("sound"));
    shop.tenant.patch(rules("deny", json!({"tier": {"values": [{"exp": "("}]}})));
    wait_until("writes are refused", || {
        shop.kubectl("create configmap it --dry-run=server").stderr.contains("values[0].exp")
    });
    shop.kubectl("create secret generic it").ok();
    neighbour.create(&config_map("it", "gold"));
}

#[test]
fn a_tenant_whose_objects_violate_a_tightened_rule_can_be_deleted() {
    let shop = Shop::new("tightened");
    let mut held = config_map("it", "gold");
    held["metadata"]["finalizers"] = json!(["shop.test/hold"]);
    shop.create(&held);
    shop.tenant.patch(rules("deny", json!({"tier": {"values": [{"exact": ["gold"]}]}})));
    wait_until("an edit is warned of", || {
        let outcome = shop.kubectl("patch configmap it --type=merge -p {}");
        outcome.succeeded() && outcome.stderr.contains("Warning: already in violation")
    });
    admin().request("DELETE", &shop.tenant.path()).send().ok();
    let release = json!({"metadata": {"finalizers": null}}).to_string();
    let through_gate = shared::gate().actor(admin().credential());
    through_gate.request("PATCH", &shop.path("it")).body(MERGE, release).send().ok();
}

/// On a cluster of its own, since it counts requests and changes the configuration.
#[test]
fn only_what_is_inspected_pays_for_a_dry_run_and_nodes_are_once_configured() {
    let cluster = ControlPlane::start().unwrap();
    let gate = shared::gate_builder().start(&cluster).unwrap();
    let spec = rules("deny", json!({"tier": {"values": [{"exact": ["tin"]}]}}));
    let tenant = Tenant::builder("counted").spec(spec).control_plane(&cluster).gate(&gate).create();
    let (namespace, admin) = (tenant.namespace("web"), cluster.admin());
    let run = |command: &str| tenant.owner.kubectl(format!("-n {namespace} {command}")).ok();
    let has_dry_run = |plural: &str| {
        let resource = format!("resource=\"{plural}\"");
        let metrics = admin.get("/metrics").ok().text();
        metrics.lines().any(|line| line.contains("dry_run=\"All\"") && line.contains(&resource))
    };
    let created = run("create secret generic it -o jsonpath={.metadata.labels}");
    assert!(
        created.contains(&format!(r#""projectcapsule.dev/tenant":"{}""#, tenant.name)),
        "{created}"
    );
    run("label secret it note=x");
    run("delete secret it");
    run("create configmap it");
    wait_until("the ConfigMap's dry run is counted", || has_dry_run("configmaps"));
    assert!(!has_dry_run("secrets"));

    admin.apply(json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}})).ok();
    admin.kubectl("create clusterrole relabel --verb=patch --resource=nodes").ok();
    admin
        .kubectl(format!(
            "create clusterrolebinding relabel --clusterrole=relabel --group={TENANT_GROUP}"
        ))
        .ok();
    let label = |key: &str, value: usize| {
        let patch = json!({"metadata": {"labels": {key: value.to_string()}}}).to_string();
        tenant.owner.request("PATCH", "/api/v1/nodes/n").body(MERGE, patch).send()
    };
    wait_until("the owner may label the node", || label("zone", 0).result());
    assert!(!has_dry_run("nodes"));
    let forbid = json!({"spec": {"nodeMetadata": {"forbiddenLabels": {"denied": ["zone"]}}}});
    admin.kubectl(format!("patch capsuleconfiguration default --type=merge -p '{forbid}'")).ok();
    let mut values = 1..;
    wait_until("the label is forbidden", || {
        label("zone", values.next().unwrap()).text().contains("spec.nodeMetadata.forbiddenLabels")
    });
    label("free", 0).ok();
}
