//! `tenantgate check`: the admission engine with files in place of a cluster.
//!
//! ```text
//! input ─manifests→ schema ─→ cluster ←asks─ verdict ─→ report
//! ```
//!
//! With `--cluster` it is a `survey` of what a cluster stores.

mod cluster;
mod doubts;
mod input;
mod manifest;
mod placement;
mod report;
mod schema;
mod survey;
mod trial;
mod verdict;
mod workload;

use std::{fmt::Display, path::PathBuf, process::ExitCode};

use clap::Args;
use serde::Serialize;

use self::{cluster::Cluster, report::Report};
use super::output::{self, Output};

const UNUSABLE: u8 = 2;

#[derive(Args)]
#[command(after_help = "Exits with 0 if nothing is refused, 1 if something is, and 2 if the \
                        input cannot be used. With --cluster: 0 if the move is safe, 1 if \
                        something blocks it, and 2 if the cluster cannot be read.")]
pub struct CheckFlags {
    /// Files or folders with Tenants and manifests; - is standard input
    #[arg(short, long, value_name = "FILE", required_unless_present = "cluster", num_args = 1..)]
    filename: Vec<PathBuf>,
    /// The user who applies the manifests [default: the Tenant's first owner]
    #[arg(long = "as", value_name = "USER")]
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
    survey: survey::SurveyFlags,
}

pub fn run(flags: &CheckFlags) -> ExitCode {
    if flags.survey.cluster {
        return match survey::run(&flags.survey) {
            Ok(survey) => print(&survey, flags.output, u8::from(!survey.safe)),
            Err(error) => {
                output::complain(&error);
                UNUSABLE.into()
            }
        };
    }
    let report = check(flags);
    let is_refused = report.count(report::Verdict::Refused) > 0;
    print(
        &report,
        flags.output,
        if report.errors.is_empty() { is_refused.into() } else { UNUSABLE },
    )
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
