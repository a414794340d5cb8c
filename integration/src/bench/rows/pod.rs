//! What rules add to the create of a Pod, at each door.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::bench::client::{Connection, Route};
use crate::bench::cluster::{wait_ready, write_tenant};
use crate::bench::objects::{self, DEFAULT_ACCOUNT, IMAGE, NAMESPACES};
use crate::bench::rounds::latencies;
use crate::bench::{Lab, Measure};
use crate::wait::PATIENCE;
use crate::wait_within;

pub fn run(lab: &mut Lab) -> Result<Vec<Measure>> {
    // The webhook's registration would outlive its gate, and break later rows.
    lab.release_shared();
    let cluster = lab.new_cluster()?;
    let owner = cluster.owner_certificate(TENANT)?;
    let direct = cluster.direct(&owner)?;
    let mut serial = 0;
    let mut create = |connection: &mut Connection, namespace: &str| {
        serial += 1;
        let pod = objects::pod(&format!("web-{serial}"), TENANT, IMAGE);
        connection.create(&objects::path(namespace, "pods"), &pod)
    };
    let turns = lab.size(60, 3);

    let gate = cluster.gate()?;
    let mut admin = cluster.admin.connect()?;
    write_tenant(&mut admin, TENANT, &objects::tenant(TENANT, RULES), 1)?;
    admin.create(NAMESPACES, &objects::named(UNGUARDED))?;
    admin.create(&objects::bindings_path(UNGUARDED), &objects::binding(TENANT, "admin"))?;
    for namespace in [GUARDED, UNGUARDED] {
        admin.create(&objects::path(namespace, "serviceaccounts"), DEFAULT_ACCOUNT)?;
    }
    wait_ready(&mut admin, TENANT, 1)?;
    let mut sides = [
        (Route::new(gate.endpoint(), &owner)?.connect()?, GUARDED),
        (direct.connect()?, UNGUARDED),
    ];
    wait_guarded(&mut sides[0].0)?;
    cluster.settle(&gate);
    let [inline, plain] = latencies(lab.rounds, turns, Duration::ZERO, |side| {
        let (connection, namespace) = &mut sides[side];
        create(connection, namespace)
    })?;
    let mut measures = vec![
        Measure::ratio("inline, against an unguarded create", &inline, &plain).at_most(2.0),
        Measure::new("  through tenantgate", "ms", &inline),
        Measure::new("  unguarded, at the API server", "ms", &plain),
    ];
    drop((sides, gate));

    let gate = cluster.lead(&cluster.gates.clone().webhook())?;
    let mut sides = [
        (direct.connect()?, GUARDED),
        (Route::new(gate.endpoint(), &owner)?.connect()?, GUARDED),
        (direct.connect()?, UNGUARDED),
    ];
    wait_guarded(&mut sides[0].0)?;
    wait_ready(&mut admin, TENANT, 1)?;
    cluster.settle(&gate);
    let [webhook, both, plain] = latencies(lab.rounds, turns, Duration::ZERO, |side| {
        let (connection, namespace) = &mut sides[side];
        create(connection, namespace)
    })?;
    measures.extend([
        Measure::ratio("by the webhook, against an unguarded create", &webhook, &plain)
            .at_most(2.0),
        Measure::new("  at the API server", "ms", &webhook),
        Measure::new("  through tenantgate, which leaves it to the webhook", "ms", &both),
        Measure::new("  unguarded, at the API server", "ms", &plain),
    ]);
    Ok(measures)
}

const TENANT: &str = "guarded";
const GUARDED: &str = "guarded-0";
const UNGUARDED: &str = "unguarded";
const RULES: &str = r#"[
    {"enforce": {"action": "allow", "workloads": {"registries": [{"exp": "^images\\.example/"}]}}},
    {"enforce": {"action": "deny", "workloads": {"qosClasses": ["BestEffort"]}}}
]"#;

/// A door that judges nothing would be fast, so it must first refuse a Pod that breaks both rules.
fn wait_guarded(owner: &mut Connection) -> Result<()> {
    let path = objects::path(GUARDED, "pods?dryRun=All");
    let pod = r#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "stray"},
        "spec": {"containers": [{"name": "web", "image": "elsewhere.example/web:1"}]}}"#;
    wait_within(PATIENCE, "the rules refuse a Pod", || {
        let (status, text) = (owner.post(&path, pod)?, owner.text());
        let names_both = text.contains("elsewhere.example") && text.contains("BestEffort");
        ensure!(status >= 400 && names_both, "it got {status}: {text:.400}");
        Ok(())
    })
}
