//! Loading many tenants, and what requests cost once they are there.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::bench::client::{Connection, JSON, Route, TABLE};
use crate::bench::cluster::{Cluster, Leader, wait_ready, write_tenant};
use crate::bench::objects::{self, NAMESPACES, OWNER_ROLES};
use crate::bench::rounds::{CONNECTIONS, announce_round, burst, cpu_of, interleave, share_out};
use crate::bench::{Lab, Measure};
use crate::{ProcessStats, announce};

/// A cluster of its own with the tenants `tenant0` and so on, and the gate that made them Ready.
pub struct Loaded {
    pub gate: Leader,
    pub cluster: Cluster,
    seconds: f64,
    cpu_seconds: f64,
}

impl Loaded {
    pub fn by_us(lab: &Lab, tenants: usize) -> Result<Self> {
        let cluster = lab.new_cluster()?;
        let gate = cluster.gate()?;
        announce(&format!("  loading {tenants} tenants"));
        let mut admins = cluster.admin.connect_many(CONNECTIONS)?;
        let bindings_before = count_bindings(&mut admins[0])?;
        let (before, start) = (ProcessStats::read(gate.pid())?, Instant::now());
        share_out(&mut admins, tenants, |admin, index| write(admin, &name(index)))?;
        // One at a time, so that waiting takes little from the work that is waited for.
        (0..tenants).try_for_each(|index| wait_ready(&mut admins[0], &name(index), SIZE))?;
        let seconds = start.elapsed().as_secs_f64();
        cluster.settle(&gate);
        let cpu_seconds = ProcessStats::read(gate.pid())?.cpu_since(&before).as_secs_f64();

        let written = count_bindings(&mut admins[0])? - bindings_before;
        let by_hand = tenants * SIZE * OWNER_ROLES.len();
        ensure!(written == by_hand, "the gate wrote {written} RoleBindings, not {by_hand}");
        Ok(Self { gate, cluster, seconds, cpu_seconds })
    }
}

pub fn load(lab: &mut Lab) -> Result<Vec<Measure>> {
    lab.release_shared();
    let (tenants, rounds) = (lab.size(100, 4), lab.costly_rounds());
    let (mut ours, mut cpu, mut by_hand) = (Vec::new(), Vec::new(), Vec::new());
    for round in 1..=rounds {
        announce_round(round, rounds);
        by_hand.push(seconds_by_hand(lab, tenants)?);
        let loaded = Loaded::by_us(lab, tenants)?;
        ours.push(loaded.seconds);
        cpu.push(loaded.cpu_seconds);
    }
    Ok(vec![
        Measure::ratio("against the same objects and bindings by hand", &ours, &by_hand)
            .at_most(2.0),
        Measure::new("  with tenantgate", "s", &ours),
        Measure::new("  by hand", "s", &by_hand),
        Measure::new("our CPU", "s", &cpu).at_most(3.0),
    ])
}

pub fn compare(lab: &mut Lab) -> Result<Vec<Measure>> {
    let large = lab.large_cluster()?;
    let small = Loaded::by_us(lab, lab.size(100, 2))?;
    let collection = objects::path("tenant0-0", "configmaps");
    let mut sides = Vec::new();
    for Loaded { gate, cluster, .. } in [&*large, &small] {
        cluster.admin.connect()?.create(&collection, &objects::config_map("small"))?;
        let route = Route::new(gate.endpoint(), &cluster.owner_token("tenant0"))?;
        let mut connections = route.connect_many(CONNECTIONS)?;
        connections[0].get(NAMESPACES, TABLE)?;
        let seen = connections[0].json()?["rows"].as_array().map_or(0, Vec::len);
        ensure!(seen == SIZE, "an owner of {SIZE} namespaces sees {seen}");
        sides.push((gate.pid(), connections));
    }
    let requests = [
        ("a GET", format!("{collection}/small"), JSON, lab.size(2000, 32)),
        ("get ns", format!("{NAMESPACES}?limit=500"), TABLE, lab.size(300, 16)),
    ];
    let mut measures = Vec::new();
    for (what, path, accept, count) in requests {
        let [many, few] = interleave(lab.rounds, |side| {
            let (pid, connections) = &mut sides[side];
            burst(*pid, connections, count, &path, accept)
        })?;
        measures.extend(growth(
            &format!("CPU for {what}"),
            1.3,
            "µs",
            &cpu_of(&many),
            &cpu_of(&few),
        ));
    }
    measures.extend(growth(
        "CPU to load them",
        13.0,
        "s",
        &[large.cpu_seconds],
        &[small.cpu_seconds],
    ));
    Ok(measures)
}

/// The namespaces of each tenant.
const SIZE: usize = 5;

fn name(index: usize) -> String {
    format!("tenant{index}")
}

fn write(admin: &mut Connection, tenant: &str) -> Result<()> {
    write_tenant(admin, tenant, &objects::tenant(tenant, "[]"), SIZE)
}

fn seconds_by_hand(lab: &Lab, tenants: usize) -> Result<f64> {
    let cluster = lab.new_cluster()?;
    // A gate installs the definitions and roles, and then leaves.
    drop(cluster.gate()?);
    announce(&format!("  writing {tenants} tenants by hand"));
    let mut admins = cluster.admin.connect_many(CONNECTIONS)?;
    let start = Instant::now();
    share_out(&mut admins, tenants, |admin, index| {
        let tenant = name(index);
        write(admin, &tenant)?;
        for path in (0..SIZE).map(|it| objects::bindings_path(&format!("{tenant}-{it}"))) {
            for role in OWNER_ROLES {
                admin.create(&path, &objects::binding(&tenant, role))?;
            }
        }
        Ok(())
    })?;
    Ok(start.elapsed().as_secs_f64())
}

fn count_bindings(admin: &mut Connection) -> Result<usize> {
    admin.get("/apis/rbac.authorization.k8s.io/v1/rolebindings?limit=1", JSON)?;
    let remaining = admin.json()?["metadata"]["remainingItemCount"].as_u64();
    Ok(1 + usize::try_from(remaining.context("the API server did not count the RoleBindings")?)?)
}

fn growth(what: &str, target: f64, unit: &'static str, many: &[f64], few: &[f64]) -> [Measure; 3] {
    [
        Measure::ratio(what, many, few).at_most(target),
        Measure::new("  at 1,000 tenants", unit, many),
        Measure::new("  at 100 tenants", unit, few),
    ]
}
