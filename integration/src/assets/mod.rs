//! Finds the programs of a control plane, and installs those that are missing.

mod conda;
mod go;
mod releases;
mod tool;

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use self::{go::go_program, releases::Releases, tool::Tool};
use crate::{announce, scratch::Scratch};

/// Where each program is.
#[derive(Clone, Debug)]
pub struct Assets {
    /// In the order of [`Tool::ALL`].
    paths: Vec<PathBuf>,
    streaming_lists: bool,
}

/// Where programs are looked for and fetched from.
#[derive(Clone, Debug)]
pub struct AssetSources {
    /// A directory of the user's that holds some or all of them.
    pub provided: Option<PathBuf>,
    pub cache: PathBuf,
    /// Searched only for a recent etcd or Go and a conda client: a kubectl here may be of any age.
    pub path: Vec<PathBuf>,
    pub releases: Releases,
    pub require_streaming_lists: bool,
    /// Told what an install is doing.
    pub progress: fn(&str),
}

impl Assets {
    pub fn path(&self, tool: Tool) -> &Path {
        &self.paths[tool as usize]
    }

    /// Whether etcd is recent enough for the API server to honour `sendInitialEvents`.
    pub fn has_streaming_lists(&self) -> bool {
        self.streaming_lists
    }
}

impl AssetSources {
    pub fn from_env() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let cache = (variable("XDG_CACHE_HOME").map(PathBuf::from))
            .or_else(|| Some(std::env::home_dir()?.join(".cache")))
            .context("neither XDG_CACHE_HOME nor HOME is set")?;
        Ok(Self {
            provided: variable("KUBEBUILDER_ASSETS").map(std::path::absolute).transpose()?,
            cache: std::path::absolute(cache.join("tenantgate"))?,
            path: std::env::split_paths(&variable("PATH").unwrap_or_default()).collect(),
            releases: Releases::official(),
            require_streaming_lists: variable("CI").is_some_and(|value| value == "true"),
            progress: announce,
        })
    }

    pub fn resolve(&self) -> Result<Assets> {
        if !self.missing().is_empty() {
            self.install()?;
        }
        let locate = |tool: Tool| self.find(tool).with_context(|| format!("found no {tool}"));
        let paths = Tool::ALL.into_iter().map(locate).collect::<Result<Vec<_>>>()?;
        let etcd = &paths[Tool::Etcd as usize];
        let streaming_lists = tool::etcd_streams_lists(etcd);
        ensure!(
            streaming_lists || !self.require_streaming_lists,
            "CI skips no test, so it needs etcd 3.5.13 or newer, which {} is not: \
             run .ci/install-etcd",
            etcd.display()
        );
        Ok(Assets { paths, streaming_lists })
    }

    fn missing(&self) -> Vec<Tool> {
        Tool::ALL.into_iter().filter(|&tool| self.find(tool).is_none()).collect()
    }

    fn find(&self, tool: Tool) -> Option<PathBuf> {
        let provided = self.provided.iter().map(|directory| directory.join(tool.name()));
        let mut ours = provided.chain([tool.cached(&self.cache)]).filter(|path| path.is_file());
        if tool == Tool::Etcd {
            let mut all = ours.clone().chain(self.on_path(tool.name()));
            return all.find(|etcd| tool::etcd_streams_lists(etcd)).or_else(|| ours.next());
        }
        ours.next()
    }

    fn on_path(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.path.iter().map(move |directory| directory.join(name)).filter(|path| path.is_file())
    }

    fn conda_client(&self) -> Option<PathBuf> {
        conda::CLIENTS.iter().find_map(|name| self.on_path(name).next())
    }

    /// Programs enter the cache whole, by a rename, so an interrupted run leaves nothing to repair.
    fn install(&self) -> Result<()> {
        let _lock = self.lock().with_context(|| format!("locking {}", self.cache.display()))?;
        // Whoever held the lock may have done the work.
        let missing = self.missing();
        if missing.is_empty() {
            return Ok(());
        }
        let names = missing.iter().map(|tool| tool.name()).collect::<Vec<_>>().join(", ");
        ensure!(cfg!(target_os = "linux"), "put {names} in KUBEBUILDER_ASSETS: this is not Linux");
        (self.progress)(&format!("Installing {names} into {} (needed once)", self.cache.display()));

        let staging = Scratch::inside(&self.cache)?;
        let admit = |tool: Tool| -> Result<()> {
            let (staged, cached) = (staging.path().join(tool.name()), tool.cached(&self.cache));
            fs::set_permissions(&staged, PermissionsExt::from_mode(0o755))?;
            File::open(&staged)?.sync_all()?;
            fs::create_dir_all(cached.parent().unwrap_or(&self.cache))?;
            Ok(fs::rename(staged, cached)?)
        };
        match self.conda_client() {
            Some(client) => {
                conda::fetch(&client, &missing, &staging)?;
                missing.into_iter().try_for_each(admit)
            }
            None => missing.into_iter().try_for_each(|tool| {
                self.releases.fetch(tool, staging.path(), self.progress)?;
                admit(tool)
            }),
        }
    }

    fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.cache)?;
        let file = File::create(self.cache.join("lock"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            (self.progress)("Waiting for another run to finish installing");
        }
        file.lock()?;
        Ok(file)
    }
}
