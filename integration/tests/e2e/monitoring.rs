//! Metrics and traces, and the alert rules and dashboard that read them.

mod collector;
mod rules;
mod traces;

use serde_json::json;
use tenantgate_integration::{Gate, wait_until};

use crate::shared;
use crate::socket::wait_for_metric;
use crate::tenancy::{NAMESPACES, Tenant};

/// Of the one series with this name and these labels.
#[track_caller]
fn value(gate: &Gate, series: &str) -> f64 {
    let text = gate.metrics().unwrap();
    let found = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
    found.unwrap_or_else(|| panic!("no {series} in {text}")).parse().unwrap()
}

#[test]
fn a_follower_counts_its_own_lookups_reviews_and_watches() {
    let gate = shared::gate_builder().start(shared::control_plane()).unwrap();
    let spec = json!({"namespaceOptions": {"quota": 1}});
    let tenant = Tenant::builder("counted").spec(spec).token_owner().gate(&gate).create();
    tenant.namespace("a");
    let second = json!({"metadata": {"name": format!("{}-b", tenant.name)}});
    tenant.owner.request("POST", NAMESPACES).json(&second).send().expect_status(403);
    for (verdict, count) in [("allowed", 1.0), ("denied", 1.0), ("error", 0.0)] {
        let labels = format!(r#"{{door="inline",verdict="{verdict}"}}"#);
        assert_eq!(value(&gate, &format!("tenantgate_admission_reviews_total{labels}")), count);
    }
    assert_eq!(value(&gate, r#"tenantgate_admission_duration_seconds_count{door="inline"}"#), 2.0);

    for cache in ["token_review", "access_review"] {
        let count = |result| {
            let labels = format!(r#"{{cache="{cache}",result="{result}"}}"#);
            value(&gate, &format!("tenantgate_cache_lookups_total{labels}"))
        };
        assert!(count("miss") >= 1.0, "{cache}");
        // A neighbour's change to RBAC may come between two requests.
        wait_until("a repeated request is a hit and no miss", || {
            let (hits, misses) = (count("hit"), count("miss"));
            tenant.owner.get(NAMESPACES).ok();
            count("hit") > hits && count("miss") == misses
        });
    }

    let watch = || tenant.owner.request("GET", &format!("{NAMESPACES}?watch=1")).lines();
    let watches = [watch(), watch()];
    wait_for_metric(&gate, "tenantgate_watch_subscribers 2");
    wait_for_metric(&gate, r#"tenantgate_upstream_watches{sharing="shared"} 1"#);
    drop(watches);
    wait_for_metric(&gate, r#"tenantgate_upstream_watches{sharing="shared"} 0"#);
    let stale = format!("{NAMESPACES}?watch=1&resourceVersion=1");
    tenant.owner.request("GET", &stale).lines().wait_for("410");
    assert_eq!(value(&gate, "tenantgate_watches_expired_total"), 1.0);

    assert_eq!([&gate, shared::gate()].map(|it| value(it, "tenantgate_leader")), [0.0, 1.0]);
    let jobs = r#"tenantgate_reconciles_total{kind="tenant",result="success"}"#;
    wait_until("the leader counts its jobs", || value(shared::gate(), jobs) > 0.0);
    let expiry = value(&gate, r#"tenantgate_certificate_expiry_timestamp_seconds{port="proxy"}"#);
    let days = (expiry - value(&gate, "process_start_time_seconds")) / 86400.0;
    assert!((360.0..370.0).contains(&days), "{days}");
}
