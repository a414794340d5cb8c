//! The programs that we run, and what we know about each.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{Process, read_log};
use crate::scratch::Scratch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Etcd,
    ApiServer,
    ControllerManager,
    Kubectl,
    Helm,
}

impl Tool {
    pub const ALL: [Self; 5] =
        [Self::Etcd, Self::ApiServer, Self::ControllerManager, Self::Kubectl, Self::Helm];

    pub fn name(self) -> &'static str {
        match self {
            Self::Etcd => "etcd",
            Self::ApiServer => "kube-apiserver",
            Self::ControllerManager => "kube-controller-manager",
            Self::Kubectl => "kubectl",
            Self::Helm => "helm",
        }
    }

    /// `.ci/install-etcd` writes to etcd's place too.
    pub(super) fn cached(self, cache: &Path) -> PathBuf {
        match self {
            Self::Etcd | Self::Helm => cache.join(self.name()),
            _ => cache.join(format!("kubernetes-{KUBERNETES_SERIES}")).join(self.name()),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

pub(super) const KUBERNETES_SERIES: &str = "1.34";

/// The API server relies on watch progress requests, which it trusts from etcd 3.5.13 on.
pub(super) fn etcd_streams_lists(etcd: &Path) -> bool {
    etcd_version(etcd).is_ok_and(|version| version.as_slice() >= [3, 5, 13].as_slice())
}

fn etcd_version(etcd: &Path) -> Result<Vec<u32>> {
    let scratch = Scratch::new()?;
    Process::start(&scratch, "etcd", scratch.command(etcd).arg("--version"))?.wait_exit()?;
    let output = read_log(&Process::log_path(&scratch, "etcd"));
    let version = output.lines().find_map(|line| line.strip_prefix("etcd Version: "));
    Ok(version.unwrap_or_default().split(['.', '-']).map_while(|part| part.parse().ok()).collect())
}
