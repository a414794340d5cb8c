//! Which Tenant a new namespace joins, which names are refused, and that it works at once.

use serde_json::json;
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{
    LABEL, admin, assert_belongs, assert_missing, assert_refused, create, path, replica, stored,
};
use crate::shared;
use crate::tenancy::{Tenant, unique};

#[test]
fn the_tenant_is_chosen_by_sole_ownership_then_label_or_prefix() {
    let (first, neighbour) =
        (Tenant::builder("choice").token_owner().create(), Tenant::new("near"));
    let owner = &first.owner;
    let sole = format!("{}-lookalike", neighbour.name);
    owner.kubectl(["create", "namespace", &sole]).ok();
    assert_belongs(&sole, &first);
    neighbour.owner.get(&path(&sole)).expect_status(404);

    let second = Tenant::builder("").named(&format!("{}-lab", first.name));
    let second = second.owner(&first.owner_name, owner.credential()).create();
    assert_belongs(&first.namespace("web"), &first);
    assert_belongs(&second.namespace("web"), &second);

    let bare = unique("bare");
    owner.kubectl(["create", "namespace", &bare]).fails_with("you own several Tenants");
    let foreign = create(owner, json!({"name": bare, "labels": {LABEL: neighbour.name}}));
    assert_refused(foreign, 403, "names no Tenant of yours");
    create(owner, json!({"name": bare, "labels": {LABEL: second.name}})).expect_status(201);
    assert_belongs(&bare, &second);
}

#[test]
fn a_create_is_refused_with_its_cause() {
    let (tenant, neighbour) = (Tenant::new("refused"), Tenant::new("near"));
    let cordoned = Tenant::builder("cordoned").spec(json!({"cordoned": true})).create();
    let prefixed = Tenant::builder("prefixed").spec(json!({"forceTenantPrefix": true})).create();
    let landless = shared::control_plane().certificate(&unique("landless"), &[TENANT_GROUP]);
    let landless = shared::gate().actor(&landless);
    let mut unresolvable = tenant.owner_reference();
    unresolvable["apiVersion"] = "capsule.clastix.io/v9".into();
    let name = unique("never");
    let table = [
        (&landless, json!([]), "owns no Tenant"),
        (&cordoned.owner, json!([]), "is cordoned"),
        (&prefixed.owner, json!([]), "forceTenantPrefix"),
        (&tenant.owner, json!([neighbour.owner_reference()]), "ownerReferences"),
        (&tenant.owner, json!([unresolvable]), "ownerReferences"),
    ];
    for (actor, references, cause) in table {
        let reply = create(actor, json!({"name": name, "ownerReferences": references}));
        assert_refused(reply, 403, cause);
    }
    assert_missing(&name);
    assert_belongs(&prefixed.namespace("web"), &prefixed);

    let taken = neighbour.namespace("web");
    tenant.owner.kubectl(["create", "namespace", &taken]).fails_with("AlreadyExists");
    assert_belongs(&taken, &neighbour);
}

#[test]
fn the_configuration_forces_prefixes_and_protects_names() {
    let configuration = unique("strict");
    let flags = ["--capsule-configuration-name", &configuration];
    let gate = shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap();
    let tenant = Tenant::builder("strict").gate(&gate).create();
    let lax = Tenant::builder("lax").spec(json!({"forceTenantPrefix": false})).gate(&gate).create();
    let spec = json!({"spec": {"forceTenantPrefix": true, "protectedNamespaceRegex": "-system$"}});
    let patch = ["patch", "capsuleconfiguration", &configuration, "--type=merge", "-p"];
    admin().kubectl([&patch[..], &[&spec.to_string()]].concat().as_slice()).ok();

    let bare = unique("bare");
    let trial = ["create", "namespace", &bare, "--dry-run=server"];
    wait_until("the prefix is forced", || {
        tenant.owner.kubectl(trial).stderr.contains("forceTenantPrefix")
    });
    for each in [&tenant, &lax] {
        let reply = create(&each.owner, json!({"name": format!("{}-system", each.name)}));
        assert_refused(reply, 403, "protectedNamespaceRegex");
    }
    assert_belongs(&tenant.namespace("system-of-ours"), &tenant);
    create(&lax.owner, json!({"name": bare})).expect_status(201);
    assert_belongs(&bare, &lax);
}

#[test]
fn a_generated_name_is_judged_like_any_other() {
    let tenant = Tenant::builder("generated").spec(json!({"forceTenantPrefix": true})).create();
    let long = format!("{}-{}", tenant.name, "x".repeat(48));
    for prefix in [format!("{}-", tenant.name), long] {
        let reply =
            create(&tenant.owner, json!({"generateName": prefix})).expect_status(201).json();
        let name = reply["metadata"]["name"].as_str().unwrap();
        assert_eq!(name.len(), 63.min(prefix.len() + 5));
        assert_belongs(name, &tenant);
        tenant.owner.get(&format!("{}/secrets", path(name))).ok();
    }
    assert_refused(create(&tenant.owner, json!({"generateName": "x-"})), 403, "forceTenantPrefix");
    assert_refused(create(&tenant.owner, json!({})), 422, "generateName");
}

#[test]
fn the_very_next_request_succeeds_on_any_replica() {
    let (tenant, neighbour) = (Tenant::builder("next").token_owner().create(), Tenant::new("near"));
    let elsewhere = tenant.owner_at(replica());
    for round in 0..20 {
        let name = tenant.namespace(&round.to_string());
        let (writer, reader) = match round % 2 {
            0 => (&tenant.owner, &elsewhere),
            _ => (&elsewhere, &tenant.owner),
        };
        let (secrets, secret) =
            (format!("{}/secrets", path(&name)), json!({"metadata": {"name": "first"}}));
        std::thread::scope(|scope| {
            scope.spawn(|| reader.get(&path(&name)).ok());
            writer.request("POST", &secrets).json(&secret).send().expect_status(201);
        });
        neighbour.owner.get(&format!("{secrets}/first")).expect_status(404);
    }
}

#[test]
fn a_co_owner_who_cannot_be_bound_fails_no_create() {
    let owners = json!([{"kind": "User", "name": "co-owner", "clusterRoles": ["not/a/name"]}]);
    let tenant = Tenant::builder("coowned").spec(json!({"owners": owners})).create();
    let name = tenant.namespace("web");
    tenant.owner.get(&format!("{}/secrets", path(&name))).ok();
    tenant.patch(json!({"owners": [{"kind": "User", "name": tenant.owner_name}]}));
}

#[test]
fn helm_creates_its_namespace_the_first_time_and_never_detaches_it() {
    let (tenant, neighbour) = (Tenant::new("helm"), Tenant::new("near"));
    let chart = tenant.owner.home().join("chart");
    std::fs::create_dir_all(chart.join("templates")).unwrap();
    std::fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: note, version: 1.0.0}")
        .unwrap();
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n";
    std::fs::write(chart.join("templates/note.yaml"), template).unwrap();
    let name = format!("{}-app", tenant.name);
    let chart = chart.to_str().unwrap();
    let install = |release| ["install", release, chart, "--create-namespace", "-n", &name];

    tenant.owner.helm(install("first")).ok();
    tenant.owner.get(&format!("{}/configmaps/first", path(&name))).ok();
    admin().helm(install("second")).ok();
    assert_belongs(&name, &tenant);
    tenant.owner.helm(install("third")).ok();

    let before = stored(&name);
    neighbour.owner.helm(install("fourth")).fails_with("forbidden");
    assert_eq!(stored(&name), before);
    assert_belongs(&name, &tenant);
}
