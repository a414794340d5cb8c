//! `tenantgate check`: the admission engine with files in place of a cluster.
//!
//! ```text
//! input ─manifests→ schema ─→ cluster ←asks─ verdict ─→ report
//! ```

mod cluster;
mod input;
mod manifest;
mod placement;
mod report;
mod schema;
mod trial;
mod verdict;
mod workload;

use std::{
    io::{ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{Args, ValueEnum};

use self::{cluster::Cluster, report::Report};

const UNUSABLE: u8 = 2;

#[derive(Args)]
#[command(after_help = "Exits with 0 if nothing is refused, 1 if something is, and 2 if the \
                        input cannot be used.")]
pub struct CheckFlags {
    /// Files or folders with Tenants and manifests; - is standard input
    #[arg(short, long, value_name = "FILE", required = true, num_args = 1..)]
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
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Output {
    Text,
    Json,
}

pub fn run(flags: &CheckFlags) -> ExitCode {
    let report = check(flags);
    let text = match flags.output {
        Output::Text => report.to_string(),
        Output::Json => format!("{:#}\n", serde_json::json!(report)),
    };
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("tenantgate: cannot write the report: {error}");
            UNUSABLE.into()
        }
        _ if !report.errors.is_empty() => UNUSABLE.into(),
        _ if report.count(report::Verdict::Refused) > 0 => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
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
