//! A temporary directory and a process group that outlive neither their owner nor this process.
//!
//! Destructors do not run after a signal or for a `static`, but the kernel always closes pipes.
//! So two shells wait on a chain of them: when our end closes the first kills the group, itself
//! included, which tells the second to remove the directory.

use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::wait::{PATIENCE, wait_within};

pub(crate) struct Scratch {
    path: PathBuf,
    killer: Child,
    sweeper: Child,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        let directory = tempfile::Builder::new()
            .prefix("tenantgate-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in(parent)
            .with_context(|| format!("making a directory in {}", parent.display()))?;
        let (killer_gone, killer_alive) = std::io::pipe()?;
        // A process that is being killed may still create one more file, hence the second try.
        let sweeper = shell(r#"read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }"#)
            .arg(directory.path())
            .stdin(killer_gone)
            .spawn()
            .context("starting sh")?;
        let killer = shell("read -r _; kill -s KILL 0")
            .stdin(Stdio::piped())
            .stdout(killer_alive)
            .spawn()
            .context("starting sh")?;
        Ok(Self { path: directory.keep(), killer, sweeper })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path.join(name);
        std::fs::write(&path, content).with_context(|| format!("writing {}", path.display()))?;
        Ok(path)
    }

    /// A command that sees nothing of the user's kubeconfig, caches or proxy settings.
    pub fn command(&self, program: &Path) -> Command {
        let inherited = ["PATH", "RUST_LOG", "RUST_BACKTRACE", "LLVM_PROFILE_FILE", "GOGC"];
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(inherited.iter().filter_map(|name| Some((name, std::env::var_os(name)?))))
            .env("HOME", &self.path)
            .env("TMPDIR", &self.path)
            .stdin(Stdio::null());
        command
    }

    /// Starts `command` in the group.
    pub fn spawn(&self, command: &mut Command) -> Result<Child> {
        command.process_group(i32::try_from(self.killer.id())?);
        // A program that was just installed is busy while another thread's fork holds it open.
        let spawned = wait_within(PATIENCE, "a program can be run", || match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => Err(error),
            settled => Ok(settled),
        })?;
        spawned.with_context(|| format!("starting {}", command.get_program().display()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // `wait` closes the child's standard input first, which sets off the chain.
        let _ = self.killer.wait();
        let _ = self.sweeper.wait();
    }
}

/// Replaces `path` with a file that only its owner can read.
pub(crate) fn write_private(path: &Path, content: &[u8]) -> Result<()> {
    // Temporary files are born with mode 0600.
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(content)?;
    file.persist(path).with_context(|| format!("writing {}", path.display()))?;
    Ok(())
}

/// Each shell leads a group of its own, out of the reach of Ctrl-C.
fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    command
}
