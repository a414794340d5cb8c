//! `spec.admission`: names, metadata and the settings of single hooks.

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, wait_until};

use super::{
    ALLOWED, CONFIGURATION, FORBIDDEN, REGISTERED, VALIDATING, create_namespace, exclusive, merge,
    message, pod, restricted, try_pod,
};
use crate::{shared, tenancy::NAMESPACES};

#[test]
fn a_hooks_conditions_exempt_at_both_doors_and_hooks_tuned_apart_double_nothing() {
    let (control_plane, gate) = &*exclusive();
    let admin = control_plane.admin();
    let (tenant, home) = restricted("tuned", control_plane, gate);
    let direct = control_plane.actor(tenant.owner.credential());
    let mut bad = pod("web", FORBIDDEN);
    bad["spec"]["containers"][0]["imagePullPolicy"] = "Always".into();
    // Without a webhook of its own, it judges every write inline.
    let plain = shared::gate_builder().start(control_plane).unwrap();
    let inline = tenant.owner_at(&plain);
    let verdict = |actor| {
        let refusal = message(&try_pod(actor, &home, &bad).expect_status(403));
        refusal.rsplit("denied the request: ").next().unwrap().to_owned()
    };
    let untuned = verdict(&direct);
    assert!(
        untuned.contains("containerRegistries") && untuned.contains("imagePullPolicies"),
        "{untuned}"
    );

    let hooks = [
        ("first", "!object.metadata.name.startsWith('spared')"),
        ("second", "object.metadata.name == 'web'"),
    ];
    let hooks = hooks.map(|(name, expression)| {
        hook(
            name,
            "/pods/validating",
            json!({"matchConditions": [{"name": "only", "expression": expression}]}),
        )
    });
    configure(
        control_plane,
        json!({"name": "renamed", "labels": {"team": "platform"}, "webhooks": hooks}),
    );
    let mut spared = bad.clone();
    spared["metadata"]["name"] = "spared".into();
    for actor in [&direct, &inline, &tenant.owner] {
        wait_until("the Pod is exempt", || try_pod(actor, &home, &spared).result());
    }
    let former = format!("{VALIDATING}/{REGISTERED}");
    wait_until("the former name is given up", || admin.get(&former).status == 404);
    let stored = admin.get(&format!("{VALIDATING}/renamed")).json();
    assert_eq!(stored["metadata"]["labels"]["team"], "platform");
    let mut webhooks = stored["webhooks"].as_array().unwrap().iter();
    let first = webhooks.find(|it| it["name"] == "first.hooks.example").unwrap();
    assert!(first["matchConditions"].to_string().contains("startsWith('spared')"), "{first}");
    wait_until("the new one is in force", || try_pod(&direct, &home, &bad).status == 403);
    assert_eq!([verdict(&direct), verdict(&inline)], [untuned.clone(), untuned]);

    let pods = format!("{NAMESPACES}/{home}/pods");
    direct.request("POST", &pods).json(&pod("web", ALLOWED)).send().ok();
    tenant.patch(json!({"imagePullPolicies": ["Never"]}));
    for actor in [&direct, &inline, &tenant.owner] {
        let warnings = wait_until("the tightened rule warns", || {
            let label = json!({"metadata": {"labels": {"a": "b"}}});
            let reply = merge(actor, &format!("{pods}/web?dryRun=All"), label).ok();
            Some(reply.headers.get_all("warning").iter().count()).filter(|count| *count > 0)
        });
        assert_eq!(warnings, 1);
    }
    restore(control_plane);
}

#[test]
fn a_namespace_hook_that_fails_open_takes_the_direct_rights_away() {
    let (control_plane, gate) = &*exclusive();
    let (tenant, home) = restricted("open", control_plane, gate);
    let direct = control_plane.actor(tenant.owner.credential());
    let hook = hook("open", "/namespaces/validating", json!({"failurePolicy": "Ignore"}));
    configure(control_plane, json!({"webhooks": [hook]}));
    wait_until("the right to create is gone", || {
        message(&create_namespace(&direct, &home)).contains("cannot create")
    });
    wait_until("the right to edit is gone", || {
        merge(&direct, &format!("{NAMESPACES}/{home}"), json!({})).status == 403
    });
    tenant.namespace("proxied");
    restore(control_plane);
}

pub fn hook(name: &str, path: &str, mut settings: Value) -> Value {
    settings["name"] = format!("{name}.hooks.example").into();
    settings["path"] = path.into();
    settings["admissionReviewVersions"] = json!(["v1"]);
    settings["sideEffects"] = "None".into();
    settings
}

pub fn configure(control_plane: &ControlPlane, mut validating: Value) {
    validating["client"] = json!({});
    set_admission(control_plane, json!({"validating": validating}));
}

pub fn restore(control_plane: &ControlPlane) {
    set_admission(control_plane, Value::Null);
    wait_until("the registration is as it was", || {
        let all = control_plane.admin().get(VALIDATING).json()["items"].clone();
        all[0]["metadata"]["name"] == REGISTERED
            && all[1].is_null()
            && !all.to_string().contains("hooks.example")
    });
    shared::wait_for_webhook(control_plane);
}

fn set_admission(control_plane: &ControlPlane, admission: Value) {
    merge(control_plane.admin(), CONFIGURATION, json!({"spec": {"admission": admission}})).ok();
}
