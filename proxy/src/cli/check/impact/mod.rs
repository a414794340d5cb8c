//! `tenantgate check --cluster -f`: the live objects that the Tenants in some files would refuse.
//! It only reads.

mod progress;
mod proposals;
mod report;
mod text;

use std::time::Duration;

use anyhow::Context;
use tenantgate_api::Tenant;
use tenantgate_controller::{
    advice::{doubts, indexed_facts},
    feed::FeedOptions,
    impact::{Pace, Scanner},
};
use tenantgate_filters::{
    admit::validation,
    impact::{Study, Tally},
    index::Snapshot,
};
use tokio::time::Instant;

use self::{progress::Milestones, report::OfTenant};
pub use self::{proposals::Proposals, report::Impact};
use super::{CheckFlags, cluster::user};
use crate::{
    cli::cluster::{load_config, read_index},
    upstream::Upstream,
};

const LISTS_IN_FLIGHT: usize = 4;
/// Keeps a deadline within what a clock can hold, whatever `--timeout` says.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);

/// Each Tenant is held against the cluster as it is, without the others of the input.
pub async fn run(proposals: Proposals, flags: &CheckFlags) -> anyhow::Result<Impact> {
    let client = Upstream::new(&load_config(flags.live.kubeconfig.as_deref()).await?)?.client();
    let configuration_name = flags.live.capsule_configuration_name.clone();
    let options = FeedOptions { configuration_name, client_ca: false, reflector: false };
    let state = read_index(&client, &options, flags.live.timeout).await?;

    let patience = flags.live.timeout;
    let pace = Pace { in_flight: LISTS_IN_FLIGHT, pause: Duration::ZERO, patience };
    let scanner = Scanner::new(client.clone(), pace);
    let mut tenants = Vec::new();
    for tenant in proposals.tenants {
        let mut report = examine(tenant.clone(), &state.snapshot, &scanner, flags).await?;

        let (facts, deadline) =
            (indexed_facts(&state), Instant::now() + patience.min(LONGEST_WAIT));
        let doubts = doubts(&client, facts, &tenant, !report.stored, deadline).await;
        report.warnings = doubts.iter().map(ToString::to_string).collect();
        tenants.push(report);
    }
    Ok(Impact { tenants, ignored_objects: proposals.others })
}

async fn examine(
    mut tenant: Tenant,
    snapshot: &Snapshot,
    scanner: &Scanner,
    flags: &CheckFlags,
) -> anyhow::Result<OfTenant> {
    let name = tenant.metadata.name.clone().unwrap_or_default();
    let stored = snapshot.tenant(&name);
    // As an apply would, it leaves the metadata that others have set. Templates may read it.
    if let Some(theirs) = stored.map(|it| &it.object.metadata) {
        let own = &mut tenant.metadata;
        for (own, theirs) in
            [(&mut own.labels, &theirs.labels), (&mut own.annotations, &theirs.annotations)]
        {
            for (key, value) in theirs.iter().flatten() {
                own.get_or_insert_default().entry(key.clone()).or_insert(value.clone());
            }
        }
    }

    let mut study = Study::of_proposed(snapshot, &tenant).context("a Tenant has no name")?;
    if let Some(name) = &flags.user {
        study = study.written_by(&user(name, &flags.groups));
    }

    // One that cannot be stored would seem to refuse all that its broken rules cover.
    let faults = Vec::from_iter(validation::tenant(&tenant).iter().map(ToString::to_string));
    let mut tally = Tally::keeping(usize::MAX);
    if faults.is_empty() {
        let mut milestones = Milestones::default();
        let report = |progress| {
            if let Some(line) = milestones.reach(progress) {
                eprintln!("Tenant {name:?}: {line}");
            }
        };
        scanner.scan(&study, &mut tally, report).await;
    }
    Ok(OfTenant::new(&study, stored.is_some(), faults, tally))
}
