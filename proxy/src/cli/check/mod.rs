//! `tenantgate check`: the admission engine with files in place of a cluster.
//!
//! ```text
//! input ─manifests→ schema ─→ cluster ←asks─ verdict ─→ report
//! ```
//!
//! With `--cluster` it is a `survey` of what a cluster stores, or with files too, the `impact` of
//! their Tenants on it.

mod cluster;
mod doubts;
mod impact;
mod input;
mod limit_ranges;
mod manifest;
mod placement;
mod report;
mod schema;
mod survey;
mod trial;
mod verdict;
mod workload;

use std::{fmt::Display, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::ensure;
use clap::Args;
use serde::Serialize;

use self::{cluster::Cluster, report::Report};
use super::{
    output::{self, Output},
    pflag::values,
};

const UNUSABLE: u8 = 2;

#[derive(Args)]
#[command(after_help = "Exits with 0 if nothing is refused, 1 if something is, and 2 if the \
                        input cannot be used or the cluster cannot be read. With --cluster and no \
                        files: 0 if the move from Capsule is safe, and 1 if something blocks it.")]
pub struct CheckFlags {
    /// Files or folders with Tenants and manifests; - is standard input
    #[arg(short, long, value_name = "FILE", required_unless_present = "cluster", num_args = 1..)]
    filename: Vec<PathBuf>,
    /// The user who applies the manifests [default: the Tenant's first owner]
    #[arg(long = "as", value_name = "USER", requires = "filename")]
    user: Option<String>,
    /// A group of that user; may be repeated
    #[arg(long = "as-group", value_name = "GROUP", requires = "user")]
    groups: Vec<String>,
    /// The namespace of the manifests that name none
    #[arg(short, long)]
    namespace: Option<String>,
    /// The Tenant of the namespaces whose manifest does not say
    #[arg(long)]
    tenant: Option<String>,
    /// The form of the report
    #[arg(short, long, value_enum, default_value = "text")]
    output: Output,
    #[command(flatten)]
    live: ClusterFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Checking a cluster")]
struct ClusterFlags {
    /// List the live objects that the Tenants in the files would refuse; with no files, what stands in the way of a move from Capsule
    #[arg(long, conflicts_with_all = ["namespace", "tenant"])]
    cluster: bool,
    /// An administrator's kubeconfig [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE", requires = "cluster")]
    kubeconfig: Option<PathBuf>,
    /// The CapsuleConfiguration that the server follows
    #[arg(long, value_name = "NAME", default_value = "default", requires = "cluster")]
    capsule_configuration_name: String,
    /// How long each page of a list may take
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = values::duration, requires = "cluster")]
    timeout: Duration,
}

pub fn run(flags: &CheckFlags) -> ExitCode {
    if flags.live.cluster {
        return check_cluster(flags).unwrap_or_else(|error| {
            output::complain(&error);
            UNUSABLE.into()
        });
    }
    let report = check(flags);
    let is_refused = report.count(report::Verdict::Refused) > 0;
    print(
        &report,
        flags.output,
        if report.errors.is_empty() { is_refused.into() } else { UNUSABLE },
    )
}

fn check_cluster(flags: &CheckFlags) -> anyhow::Result<ExitCode> {
    ensure!(!flags.live.timeout.is_zero(), "--timeout must be more than 0");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    if flags.filename.is_empty() {
        let survey = runtime.block_on(survey::run(&flags.live))?;
        return Ok(print(&survey, flags.output, u8::from(!survey.safe)));
    }

    let mut reading = Report::default();
    let proposals = impact::Proposals::read(&flags.filename, &mut reading);
    if !reading.errors.is_empty() {
        return Ok(print(&reading, flags.output, UNUSABLE));
    }

    let impact = runtime.block_on(impact::run(proposals, flags))?;
    let status = match (impact.refuses_anything(), impact.is_complete()) {
        (true, _) => 1,
        (false, true) => 0,
        (false, false) => UNUSABLE,
    };
    Ok(print(&impact, flags.output, status))
}

fn print(report: &(impl Display + Serialize), output: Output, status: u8) -> ExitCode {
    match output::print(report, output) {
        Ok(()) => status.into(),
        Err(error) => {
            output::complain(&error);
            UNUSABLE.into()
        }
    }
}

fn check(flags: &CheckFlags) -> Report {
    let mut report = Report::default();
    let mut manifests = input::read(&flags.filename, &mut report);
    schema::conform(&mut manifests, &mut report);
    // A verdict that lacks a Tenant or a class would mislead, so there is none until all is read.
    if report.errors.is_empty()
        && let Some(cluster) = Cluster::of(&mut manifests, flags, &mut report)
    {
        verdict::judge_all(cluster, &manifests, &mut report);
    }
    report
}
