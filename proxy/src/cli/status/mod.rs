//! `tenantgate status`: what a tenant's user may use, and how much is left.
//!
//! It asks the proxy with their own kubeconfig, so it tells nothing that kubectl could not.

mod classes;
mod cluster;
mod report;
mod text;

use std::{path::PathBuf, time::Duration};

use clap::{Args, builder::NonEmptyStringValueParser};

use self::{cluster::Cluster, report::Report};
use super::{
    output::{self, Output},
    pflag::values,
};

#[derive(Args)]
pub struct StatusFlags {
    /// Report on this Tenant alone [default: all of yours]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    tenant: Option<String>,
    /// Report on what holds in this namespace alone
    #[arg(short, long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// The form of the report
    #[arg(short, long, value_enum, default_value = "text")]
    output: Output,
    /// Your kubeconfig, which points at the proxy [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    context: Option<String>,
    /// How long each request may take
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = values::duration)]
    timeout: Duration,
}

pub fn run(flags: &StatusFlags) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let report =
        runtime.block_on(async { Report::of(flags, &Cluster::connect(flags).await?).await })?;
    output::print(&report, flags.output)
}
