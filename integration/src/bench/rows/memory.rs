//! The gate's resident memory, with one tenant and with many.

use anyhow::Result;

use crate::bench::client::{Route, TABLE};
use crate::bench::objects::{self, NAMESPACES};
use crate::bench::rounds::{CONNECTIONS, burst, interleave, settle};
use crate::bench::{Lab, Measure};
use crate::{Credential, Gate, ProcessStats};

pub fn with_one_tenant(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.shared_cluster()?;
    let gate = cluster.gate()?;
    cluster.add_tenant("memory", 5)?;
    let resident = in_use(lab, &gate, &cluster.owner_token("memory"), "memory-0")?;
    Ok(vec![Measure::new("the leader", "MB", &resident).at_most(30.0), peak(&gate)?])
}

pub fn at_scale(lab: &mut Lab) -> Result<Vec<Measure>> {
    let large = lab.large_cluster()?;
    let owner = large.cluster.owner_token("tenant0");
    let leader = in_use(lab, &large.gate, &owner, "tenant0-0")?;
    let replica = large.cluster.gates.start(&large.cluster.control_plane)?;
    settle(replica.pid());
    let follower = in_use(lab, &replica, &owner, "tenant0-0")?;
    Ok(vec![
        Measure::new("the leader that loaded them", "MB", &leader).at_most(100.0),
        peak(&large.gate)?,
        Measure::new("a second replica, started afterwards", "MB", &follower).at_most(100.0),
        peak(&replica)?,
    ])
}

/// Megabytes after each round of traffic, so that the code which serves it is resident.
fn in_use(lab: &Lab, gate: &Gate, owner: &Credential, namespace: &str) -> Result<Vec<f64>> {
    let mut connections = Route::new(gate.endpoint(), owner)?.connect_many(CONNECTIONS)?;
    let paths = [NAMESPACES, "/api/v1/pods", &objects::path(namespace, "configmaps")];
    let [resident] = interleave(lab.rounds, |_| {
        for path in paths {
            burst(gate.pid(), &mut connections, lab.size(64, 16), path, TABLE)?;
        }
        Ok(ProcessStats::read(gate.pid())?.resident_bytes as f64 / 1e6)
    })?;
    Ok(resident)
}

fn peak(gate: &Gate) -> Result<Measure> {
    let bytes = ProcessStats::read(gate.pid())?.peak_resident_bytes;
    Ok(Measure::new("  its peak", "MB", &[bytes as f64 / 1e6]))
}
