//! Fetches programs from conda-forge.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::go::OLDEST_GO;
use super::tool::{KUBERNETES_SERIES, Tool};
use crate::scratch::Scratch;

/// Fastest first.
pub(super) const CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];

/// Leaves each of `tools` in `staging`, under its own name.
pub(super) fn fetch(client: &Path, tools: &[Tool], staging: &Scratch) -> Result<()> {
    let packages = tools.iter().map(|&tool| package(tool)).collect();
    let prefix = create(client, packages, staging, "put the programs in KUBEBUILDER_ASSETS")?;
    // They are Go programs and need nothing else of the environment.
    for tool in tools {
        std::fs::copy(prefix.join("bin").join(tool.name()), staging.path().join(tool.name()))
            .with_context(|| format!("taking {tool} from conda-forge's package"))?;
    }
    Ok(())
}

/// Leaves Go's root in `staging`, as `go`. This build needs no C compiler, and may be moved.
pub(super) fn fetch_go(client: &Path, staging: &Scratch) -> Result<()> {
    let [major, minor] = OLDEST_GO;
    let packages = BTreeSet::from([format!("go-nocgo>={major}.{minor}")]);
    let prefix = create(client, packages, staging, "put a recent Go on PATH")?;
    std::fs::rename(prefix.join("go"), staging.path().join("go"))
        .context("taking Go from conda-forge's package")
}

/// Returns the prefix of a new environment.
fn create(
    client: &Path,
    packages: BTreeSet<String>,
    staging: &Scratch,
    alternative: &str,
) -> Result<PathBuf> {
    let prefix = staging.path().join("environment");
    // The user's environment is kept, for it holds their mirrors and proxies.
    let mut command = Command::new(client);
    command
        .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(packages)
        .stdin(Stdio::null())
        .stdout(std::io::stderr());
    let status = staging.spawn(&mut command)?.wait()?;
    let client = client.display();
    ensure!(status.success(), "{client} failed ({status}); to do without it, {alternative}");
    Ok(prefix)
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
