//! `tenantgate uninstall`: removes the webhooks and cluster-wide grants that the replicas made.

use std::{io::Write, path::PathBuf};

use anyhow::anyhow;
use clap::Args;
use tenantgate_controller::{describe, install::removal};

use super::cluster::load_config;
use crate::upstream::Upstream;

#[derive(Args)]
pub struct UninstallFlags {
    /// An administrator's kubeconfig [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

pub fn run(flags: &UninstallFlags) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let client = Upstream::new(&load_config(flags.kubeconfig.as_deref()).await?)?.client();
        // A closed output must not stop the removal halfway.
        let report = |line| drop(writeln!(std::io::stdout(), "{line}"));
        let removed = removal::remove(&client, report).await;
        removed.map_err(|error| anyhow!("the removal is not complete: {}", describe(&error)))
    })
}
