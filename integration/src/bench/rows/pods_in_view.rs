//! `get pods -A` by a tenant who owns a few of the cluster's Pods: its reviews and its latency.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::announce;
use crate::bench::client::{Connection, JSON, Route, TABLE};
use crate::bench::cluster::Cluster;
use crate::bench::objects::{self, DEFAULT_ACCOUNT, IMAGE, NAMESPACES};
use crate::bench::rounds::{CONNECTIONS, interleave, latencies, share_out};
use crate::bench::{Lab, Measure};

pub fn create(lab: &Lab, cluster: &Cluster) -> Result<()> {
    let _gate = cluster.gate()?;
    cluster.add_tenant(TENANT, OWN_NAMESPACES)?;
    let (namespaces, each) = (lab.size(250, 12), pods_a_namespace(lab));
    announce(&format!("  creating {} Pods", namespaces * each));
    share_out(&mut cluster.admin.connect_many(CONNECTIONS)?, namespaces, |admin, index| {
        let team = if index < OWN_NAMESPACES { TENANT } else { "other" };
        let namespace = format!("{team}-{index}");
        if team != TENANT {
            admin.create(NAMESPACES, &objects::named(&namespace))?;
        }
        admin.create(&objects::path(&namespace, "serviceaccounts"), DEFAULT_ACCOUNT)?;
        let path = objects::path(&namespace, "pods");
        (0..each).try_for_each(|it| {
            admin.create(&path, &objects::pod(&format!("web-{it}"), team, IMAGE))
        })
    })?;
    Ok(())
}

pub fn reviews(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.cluster_with_pods()?;
    let gate = cluster.gate()?;
    let mut owner = Route::new(gate.endpoint(), &cluster.owner_token(TENANT))?.connect()?;
    // Every kind of review has a resource whose name ends so, and nothing else has.
    let reviews = || cluster.metric("apiserver_request_total", |it| it.contains("reviews\""));
    let cold = reviews()?;
    check_count(lab, &mut owner, ALL_PODS, TABLE)?;
    let cold = reviews()? - cold;
    let requests = lab.size(50, 5);
    let [warm] = interleave(lab.rounds, |_| {
        let before = reviews()?;
        (0..requests).try_for_each(|_| owner.get(ALL_PODS, TABLE))?;
        Ok((reviews()? - before) / requests as f64)
    })?;
    Ok(vec![
        Measure::new("TokenReviews and access reviews a request", "", &warm).at_most(0.1),
        Measure::new("  for the user's first request", "", &[cold]),
    ])
}

pub fn latency(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.cluster_with_pods()?;
    let gate = cluster.gate()?;
    let selected = format!("{ALL_PODS}&labelSelector=team%3D{TENANT}");
    let mut sides = [
        (Route::new(gate.endpoint(), &cluster.owner_token(TENANT))?.connect()?, ALL_PODS),
        (
            cluster.direct(cluster.control_plane.admin_by_token().credential())?.connect()?,
            &selected,
        ),
    ];
    let mut measures = Vec::new();
    for (form, accept) in [("a Table, as kubectl asks", TABLE), ("whole Pods in JSON", JSON)] {
        for (connection, path) in &mut sides {
            check_count(lab, connection, path, accept)?;
        }
        let [ours, direct] = latencies(lab.rounds, lab.size(30, 3), Duration::ZERO, |side| {
            let (connection, path) = &mut sides[side];
            connection.get(path, accept)
        })?;
        measures.extend([
            Measure::ratio(format!("{form}: against a selector"), &ours, &direct).at_most(1.25),
            Measure::new("  through tenantgate", "ms", &ours),
            Measure::new("  a label selector at the API server", "ms", &direct),
        ]);
    }
    Ok(measures)
}

const TENANT: &str = "list";
const OWN_NAMESPACES: usize = 10;
const ALL_PODS: &str = "/api/v1/pods?limit=500";

fn pods_a_namespace(lab: &Lab) -> usize {
    lab.size(20, 2)
}

fn check_count(lab: &Lab, connection: &mut Connection, path: &str, accept: &str) -> Result<()> {
    connection.get(path, accept)?;
    let list = connection.json()?;
    let found = list[if accept == TABLE { "rows" } else { "items" }].as_array().map_or(0, Vec::len);
    let wanted = OWN_NAMESPACES * pods_a_namespace(lab);
    ensure!(found == wanted, "GET {path} gave {found} Pods in place of {wanted}");
    Ok(())
}
