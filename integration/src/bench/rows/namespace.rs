//! How soon a new namespace can be used.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::bench::client::{Connection, Route};
use crate::bench::objects::{self, NAMESPACES, OWNER_ROLES};
use crate::bench::rounds::latencies;
use crate::bench::{Lab, Measure};
use crate::wait::PATIENCE;

pub fn run(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.shared_cluster()?;
    let gate = cluster.gate()?;
    cluster.add_tenant(TENANT, 1)?;
    cluster.settle(&gate);
    let owner = cluster.owner_certificate(TENANT)?;
    let mut through_gate = Route::new(gate.endpoint(), &owner)?.connect()?;
    let mut direct = cluster.direct(&cluster.owner_certificate(BY_HAND)?)?.connect()?;
    let mut admin = cluster.admin.connect()?;

    let mut serial = 0;
    let [ours, one, all] = latencies(lab.rounds, lab.size(15, 2), PAUSE, |side| {
        serial += 1;
        let name = format!("fresh-{serial}");
        let roles = match side {
            0 => {
                through_gate.create(NAMESPACES, &objects::named(&name))?;
                return first_write(&mut through_gate, &name);
            }
            1 => &OWNER_ROLES[..1],
            _ => &OWNER_ROLES[..],
        };
        admin.create(NAMESPACES, &objects::named(&name))?;
        for role in roles {
            admin.create(&objects::bindings_path(&name), &objects::binding(BY_HAND, role))?;
        }
        first_write(&mut direct, &name)
    })?;
    Ok(vec![
        Measure::ratio("against a namespace and one binding by hand", &ours, &one).at_most(1.5),
        Measure::ratio("against the same two bindings as ours by hand", &ours, &all).at_most(1.5),
        Measure::new("  through tenantgate", "ms", &ours),
        Measure::new("  by hand, with one binding", "ms", &one),
        Measure::new("  by hand, with two", "ms", &all),
    ])
}

const TENANT: &str = "maker";
/// Its owner is another user, so that their bindings do not touch the tenant's cached reviews.
const BY_HAND: &str = "manual";
/// The controller updates the Tenant's status after the answer, which must not slow the next side.
const PAUSE: Duration = Duration::from_millis(40);

/// RBAC hears of a binding a moment after it is stored, and answers 403 until then.
fn first_write(user: &mut Connection, namespace: &str) -> Result<()> {
    let (path, start) = (objects::path(namespace, "configmaps"), Instant::now());
    loop {
        match user.post(&path, &objects::config_map("first"))? {
            201 => return Ok(()),
            403 if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_micros(200)),
            status => bail!("POST {path} got {status}: {:.400}", user.text()),
        }
    }
}
