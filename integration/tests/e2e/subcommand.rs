//! Runs a subcommand of `tenantgate` with an actor's kubeconfig, in that actor's home.

use std::{
    os::unix::process::CommandExt,
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tenantgate_integration::{Actor, Arguments};

use crate::shared;

#[derive(Debug)]
#[must_use]
pub struct Run {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(caller: &Actor, arguments: &str) -> Command {
    let mut command = Command::new(shared::PROGRAM);
    command.arg0("tenantgate").args(arguments.words()).current_dir(caller.home());
    command.env_clear().env("KUBECONFIG", caller.kubeconfig()).stdin(Stdio::null());
    command
}

pub fn run(caller: &Actor, arguments: &str) -> Run {
    command(caller, arguments).output().unwrap().into()
}

impl Run {
    /// Standard output, which must fit a terminal.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(self.succeeded, "{self:?}");
        let mut lines = self.stdout.lines().chain(self.stderr.lines());
        assert!(lines.all(|line| line.chars().count() <= 80), "{}{}", self.stdout, self.stderr);
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(self.succeeded, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Wherever its lines were broken.
    #[track_caller]
    pub fn says(&self, message: &str) {
        let said = Vec::from_iter(self.stderr.split_whitespace()).join(" ");
        assert!(said.contains(message), "expected the message {message:?}: {self:?}");
    }

    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(!self.succeeded, "expected a failure: {self:?}");
        self.says(message);
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { succeeded: output.status.success(), stdout, stderr }
    }
}
