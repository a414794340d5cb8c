//! Fetches programs from conda-forge.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::tool::{KUBERNETES_SERIES, Tool};
use crate::scratch::Scratch;

/// Fastest first.
pub(super) const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// Leaves each of `tools` in `staging`, under its own name.
pub(super) fn fetch(client: &Path, tools: &[Tool], staging: &Scratch) -> Result<()> {
    let prefix = staging.path().join("environment");
    // The user's environment is kept, for it holds their mirrors and proxies.
    let mut command = Command::new(client);
    command
        .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(tools.iter().map(|&tool| package(tool)).collect::<BTreeSet<_>>())
        .stdin(Stdio::null())
        .stdout(std::io::stderr());
    let status = staging.spawn(&mut command)?.wait()?;
    ensure!(
        status.success(),
        "{} failed ({status}); to do without it, put the programs in KUBEBUILDER_ASSETS",
        client.display()
    );
    // They are Go programs and need nothing else of the environment.
    for tool in tools {
        std::fs::copy(prefix.join("bin").join(tool.name()), staging.path().join(tool.name()))
            .with_context(|| format!("taking {tool} from conda-forge's package"))?;
    }
    Ok(())
}

fn package(tool: Tool) -> String {
    match tool {
        Tool::Etcd => "etcd".to_owned(),
        Tool::Helm => "kubernetes-helm=4".to_owned(),
        Tool::Kubectl => format!("kubernetes-client={KUBERNETES_SERIES}"),
        Tool::ApiServer | Tool::ControllerManager => {
            format!("kubernetes-server={KUBERNETES_SERIES}")
        }
    }
}
