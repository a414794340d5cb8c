//! Finds or installs Go, and builds our Go programs with it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};

use super::{AssetSources, conda};
use crate::process::{Process, quote_log, read_log};
use crate::scratch::Scratch;

/// The static executable of `integration/tools/<name>`, built on this process's first call.
pub fn go_program(name: &str) -> Result<PathBuf> {
    // A failure is kept, so that every test reports its cause and none tries again.
    static BUILT: Mutex<BTreeMap<String, Result<PathBuf>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = built.entry(name.to_owned()).or_insert_with(|| build(name));
    outcome.as_ref().cloned().map_err(|error| anyhow!("building tools/{name}: {error:#}"))
}

impl AssetSources {
    /// The `go` command, which is installed if none is recent enough.
    pub fn go(&self) -> Result<PathBuf> {
        if let Some(go) = self.find_go() {
            return Ok(go);
        }
        let _lock = self.lock().with_context(|| format!("locking {}", self.cache.display()))?;
        // Whoever held the lock may have done the work.
        if self.find_go().is_none() {
            self.install_go()?;
        }
        self.find_go().context("the Go that was installed does not run")
    }

    /// `.ci/run` looks in the same order.
    fn find_go(&self) -> Option<PathBuf> {
        let cached = Some(self.cache.join("go/bin/go")).filter(|path| path.is_file());
        let mut all = cached.into_iter().chain(self.on_path("go").take(1));
        all.find(|go| version(go).is_ok_and(|version| version.as_slice() >= OLDEST_GO.as_slice()))
    }

    fn install_go(&self) -> Result<()> {
        (self.progress)(&format!("Installing Go into {} (needed once)", self.cache.display()));
        let staging = Scratch::inside(&self.cache)?;
        match self.conda_client() {
            Some(client) => conda::fetch_go(&client, &staging)?,
            None => self.releases.fetch_go(staging.path(), self.progress)?,
        }
        let root = self.cache.join("go");
        if root.exists() {
            fs::rename(&root, staging.path().join("outdated"))?;
        }
        Ok(fs::rename(staging.path().join("go"), root)?)
    }
}

/// What client-go and our `go.mod` files ask for.
pub(super) const OLDEST_GO: [u32; 2] = [1, 24];

/// Go's own cache decides what to compile, and it leaves a program that is up to date alone.
fn build(name: &str) -> Result<PathBuf> {
    let go = AssetSources::from_env()?.go()?;
    let program = std::env::current_exe()?.with_file_name("go").join(name);
    let scratch = Scratch::new()?;
    let log_path = Process::log_path(&scratch, "go");
    let log = fs::File::create(&log_path)?;
    // The user's environment is kept, for it holds their caches and module proxy.
    let mut command = Command::new(go);
    command
        .args(["build", "-buildvcs=false", "-o"])
        .arg(&program)
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tools").join(name))
        .env("CGO_ENABLED", "0")
        // It may be that of a Go that is too old.
        .env_remove("GOROOT")
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log);
    let status = scratch.spawn(&mut command)?.wait()?;
    ensure!(status.success(), "go build failed ({status})\n{}", quote_log(&log_path));
    Ok(program)
}

fn version(go: &Path) -> Result<Vec<u32>> {
    let scratch = Scratch::new()?;
    Process::start(&scratch, "go", scratch.command(go).arg("version"))?.wait_exit()?;
    let output = read_log(&Process::log_path(&scratch, "go"));
    let version = output.lines().find_map(|line| line.strip_prefix("go version go"));
    let parts = version.unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    Ok(parts.map_while(|part| part.parse().ok()).collect())
}
