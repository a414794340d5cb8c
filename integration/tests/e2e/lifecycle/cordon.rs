//! How a cordon shows in labels, status and metrics.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{merge, path, wait_field, wait_gone};
use crate::{shared, tenancy::Tenant};

const LABEL: &str = "/metadata/labels/projectcapsule.dev~1cordoned";

#[test]
fn labels_status_and_metrics_follow_a_cordon_and_go_with_their_objects() {
    let (tenant, admin) = (Tenant::new("frozen"), shared::control_plane().admin());
    let (name, own, other) = (&tenant.name, tenant.namespace("a"), tenant.namespace("b"));
    let cordon = json!({"metadata": {"labels": {"projectcapsule.dev/cordoned": "true"}}});
    merge(&tenant.owner, &path(&own), cordon).ok();
    let wait_status = |pointer: &str, expected: &str| {
        wait_field(admin, &tenant.path(), &format!("/status/{pointer}"), json!(expected));
    };
    wait_status("spaces/0/conditions/1/status", "True");
    wait_status("spaces/1/conditions/1/status", "False");
    wait_status("state", "Active");
    let of = |namespace: &str| format!(r#"target_namespace="{namespace}",tenant="{name}""#);
    wait_series(name, |all| {
        all == [
            format!(r#"condition{{condition="Cordoned",tenant="{name}"}} 0"#),
            format!(r#"condition{{condition="Ready",tenant="{name}"}} 1"#),
            format!(r#"namespace_condition{{condition="Cordoned",{}}} 1"#, of(&own)),
            format!(r#"namespace_condition{{condition="Cordoned",{}}} 0"#, of(&other)),
            format!(r#"namespace_condition{{condition="Ready",{}}} 1"#, of(&own)),
            format!(r#"namespace_condition{{condition="Ready",{}}} 1"#, of(&other)),
            format!(r#"namespace_count{{tenant="{name}"}} 2"#),
            format!("namespace_relationship{{{}}} 1", of(&own)),
            format!("namespace_relationship{{{}}} 1", of(&other)),
            format!(
                r#"resource_usage{{resource="namespaces",resourcequotaindex="",tenant="{name}"}} 2"#
            ),
        ]
    });

    tenant.patch(json!({"cordoned": true}));
    wait_status("state", "Cordoned");
    wait_status("spaces/1/conditions/1/status", "True");
    wait_field(admin, &path(&other), LABEL, json!("true"));
    wait_series(name, |all| all[0].ends_with(" 1") && all[3].ends_with(" 1"));

    tenant.patch(json!({"cordoned": false}));
    wait_status("state", "Active");
    wait_field(admin, &path(&other), LABEL, Value::Null);
    assert_eq!(admin.get(&path(&own)).json().pointer(LABEL), Some(&json!("true")));

    let detach = json!({"metadata": {"ownerReferences": null}});
    merge(admin, &path(&own), detach.clone()).ok();
    wait_series(name, |all| all.len() == 7 && all.iter().all(|it| !it.contains(&own)));
    merge(admin, &path(&other), detach).ok();
    wait_field(admin, &tenant.path(), "/metadata/finalizers", Value::Null);
    admin.request("DELETE", &tenant.path()).send().ok();
    wait_gone(admin, &tenant.path());
    wait_series(name, <[_]>::is_empty);
}

/// The Tenant's series, without their common prefix.
#[track_caller]
fn wait_series(tenant: &str, hold: impl Fn(&[String]) -> bool) {
    wait_until("the metrics say so", || {
        let text = shared::gate().metrics().unwrap();
        let own = text.lines().filter(|line| line.contains(&format!("tenant=\"{tenant}\"")));
        let all: Vec<_> =
            own.filter_map(|line| line.strip_prefix("capsule_tenant_")).map(String::from).collect();
        if hold(&all) { Ok(()) } else { Err(all.join("\n")) }
    });
}
