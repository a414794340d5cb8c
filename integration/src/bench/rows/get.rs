//! The CPU that each proxy spends on a small GET.

use anyhow::Result;

use crate::bench::client::{JSON, Route};
use crate::bench::cluster::Cluster;
use crate::bench::rivals::Rival;
use crate::bench::rounds::{CONNECTIONS, burst, cpu_of, interleave};
use crate::bench::{Lab, Measure, objects};
use crate::{Credential, Gate, announce};

pub fn run(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.shared_cluster()?;
    let gate = cluster.gate()?;
    cluster.add_tenant("get", 1)?;
    let collection = objects::path("get-0", "configmaps");
    cluster.admin.connect()?.create(&collection, &objects::config_map("small"))?;
    cluster.settle(&gate);
    let users =
        [("token", cluster.owner_token("get")), ("certificate", cluster.owner_certificate("get")?)];
    let mut measures = Vec::new();
    for (kind, user) in &users {
        announce(&format!("  with a {kind}"));
        measures.extend(compare(lab, &cluster, &gate, kind, user, &format!("{collection}/small"))?);
    }
    Ok(measures)
}

const SIDES: [&str; 4] = ["tenantgate", "nginx", "kubectl proxy", "the bare API server"];

fn compare(
    lab: &Lab,
    cluster: &Cluster,
    gate: &Gate,
    kind: &str,
    user: &Credential,
    path: &str,
) -> Result<Vec<Measure>> {
    let control_plane = &cluster.control_plane;
    let nginx = Rival::nginx(control_plane, user)?;
    let kubectl = Rival::kubectl_proxy(control_plane, user)?;
    let mut sides = [
        (gate.pid(), Route::new(gate.endpoint(), user)?.connect_many(CONNECTIONS)?),
        (nginx.pid(), nginx.route.connect_many(CONNECTIONS)?),
        (kubectl.pid(), kubectl.route.connect_many(CONNECTIONS)?),
        (control_plane.api_server_pid(), cluster.direct(user)?.connect_many(CONNECTIONS)?),
    ];
    let costs: [_; SIDES.len()] = interleave(lab.rounds, |side| {
        let (pid, connections) = &mut sides[side];
        burst(*pid, connections, lab.size(2000, 64), path, JSON)
    })?;

    let name = format!("{kind}: our CPU against nginx's");
    let mut measures =
        vec![Measure::ratio(name, &cpu_of(&costs[0]), &cpu_of(&costs[1])).at_most(1.0)];
    for (side, costs) in SIDES.iter().zip(&costs) {
        measures.push(Measure::new(format!("  CPU of {side}"), "µs", &cpu_of(costs)));
    }
    for (side, costs) in SIDES.iter().zip(&costs) {
        let medians: Vec<_> = costs.iter().map(|cost| cost.median_milliseconds).collect();
        measures.push(Measure::new(format!("  latency at {side}"), "ms", &medians));
    }
    Ok(measures)
}
