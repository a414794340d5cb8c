//! A child process that logs to a file, which is quoted when the process fails.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use rustix::process::{Pid, Signal, kill_process};

use crate::scratch::Scratch;
use crate::wait::{Progress, wait_within};

/// Killed on drop.
pub(crate) struct Process {
    name: &'static str,
    child: Child,
    log: PathBuf,
}

impl Process {
    pub fn start(scratch: &Scratch, name: &'static str, command: &mut Command) -> Result<Self> {
        let log = Self::log_path(scratch, name);
        let file = File::create(&log)?;
        let child = scratch.spawn(command.stdout(file.try_clone()?).stderr(file))?;
        Ok(Self { name, child, log })
    }

    pub fn log_path(scratch: &Scratch, name: &str) -> PathBuf {
        scratch.path().join(format!("{name}.log"))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Polls `probe`, and gives up at once if the process exits.
    pub fn wait_ready<P: Progress>(&mut self, mut probe: impl FnMut() -> P) -> Result<P::Value> {
        let description = format!("{} is ready", self.name);
        wait_within(LIMIT, &description, || match self.ensure_running() {
            Ok(()) => probe().into_result().map(Ok),
            Err(exited) => Ok(Err(exited)),
        })
        .map_err(|timeout| anyhow!("{timeout}\n{}", quote_log(&self.log)))?
    }

    pub fn ensure_running(&mut self) -> Result<()> {
        match self.child.try_wait()? {
            Some(status) => bail!("{} stopped ({status})\n{}", self.name, quote_log(&self.log)),
            None => Ok(()),
        }
    }

    pub fn terminate(&mut self) -> Result<()> {
        self.signal(Signal::TERM)
    }

    pub fn signal(&mut self, signal: Signal) -> Result<()> {
        // Once it has been reaped, its ID may be another process's.
        self.ensure_running()?;
        Ok(kill_process(Pid::from_child(&self.child), signal)?)
    }

    pub fn wait_exit(&mut self) -> Result<ExitStatus> {
        let description = format!("{} exits", self.name);
        Ok(wait_within(LIMIT, &description, || self.child.try_wait().transpose())??)
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(crate) fn read_log(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

/// The end of a log, for an error message: the file itself is gone by the time that is read.
pub(crate) fn quote_log(path: &Path) -> String {
    let log = read_log(path);
    let lines: Vec<_> = log.lines().collect();
    let tail = lines[lines.len().saturating_sub(25)..].join("\n");
    format!("--- end of {} ---\n{tail}", path.file_name().unwrap_or_default().display())
}

/// Several control planes may be starting at once on two cores.
const LIMIT: Duration = Duration::from_secs(120);
