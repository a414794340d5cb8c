//! How a command ended, with assertions that quote everything when they fail.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::process::quote_log;

#[derive(Clone, Debug)]
#[must_use = "check it with ok(), fails() or the like"]
pub struct Outcome {
    /// `None` if the command could not be started, or hung and was killed.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub(super) command: String,
    pub(super) server_log: PathBuf,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// Standard output, or an error: the form for `wait_until`.
    pub fn result(&self) -> Result<String> {
        ensure!(self.succeeded(), "{self}");
        Ok(self.stdout.clone())
    }

    /// Asserts success, and returns standard output.
    #[track_caller]
    pub fn ok(&self) -> String {
        assert!(self.succeeded(), "expected success: {self}");
        self.stdout.clone()
    }

    /// Asserts that the command itself reported a failure, and returns standard error.
    #[track_caller]
    pub fn fails(&self) -> String {
        assert!(self.code.is_some_and(|code| code != 0), "expected a failure: {self}");
        self.stderr.clone()
    }

    #[track_caller]
    pub fn fails_with(&self, message: &str) {
        assert!(self.fails().contains(message), "expected the message {message:?}: {self}");
    }

    /// Asserts success, and returns the lines of standard output.
    #[track_caller]
    pub fn lines(&self) -> Vec<String> {
        self.ok().lines().map(str::to_owned).collect()
    }

    /// Asserts success, and parses standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.ok()) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}): {self}"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, stdout, stderr, .. } = self;
        match self.code {
            Some(code) => writeln!(formatter, "`{command}` exited with {code}")?,
            None => writeln!(formatter, "`{command}` did not finish")?,
        }
        writeln!(formatter, "--- stdout ---\n{stdout}\n--- stderr ---\n{stderr}")?;
        formatter.write_str(&quote_log(&self.server_log))
    }
}
