//! Runs kubectl and helm as an actor.

use std::fs::File;
use std::io::{PipeWriter, Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Actor, Lines, Outcome};
use crate::Tool;
use crate::wait::{PATIENCE, wait_until, wait_within};

/// A string that is split into words as a shell would, or an array of words.
pub trait Arguments {
    fn words(&self) -> Vec<String>;
}

impl Actor {
    pub fn kubectl(&self, arguments: impl Arguments) -> Outcome {
        self.run(Tool::Kubectl, arguments, b"")
    }

    pub fn kubectl_with_stdin(
        &self,
        arguments: impl Arguments,
        stdin: impl AsRef<[u8]>,
    ) -> Outcome {
        self.run(Tool::Kubectl, arguments, stdin.as_ref())
    }

    /// `kubectl apply` of YAML text or a JSON value.
    pub fn apply(&self, manifest: impl ToString) -> Outcome {
        self.kubectl_with_stdin("apply -f -", manifest.to_string())
    }

    /// Discovery, by which kubectl finds a kind, lags behind the kind's definition.
    #[track_caller]
    pub fn wait_for_discovery(&self, group: &str, plurals: &[&str]) {
        wait_until("kubectl finds the kinds", || {
            let found = self.kubectl(format!("api-resources --api-group={group} -o name")).stdout;
            plurals.iter().all(|plural| found.lines().any(|it| it == format!("{plural}.{group}")))
        });
    }

    pub fn helm(&self, arguments: impl Arguments) -> Outcome {
        self.run(Tool::Helm, arguments, b"")
    }

    pub fn helm_with_stdin(&self, arguments: impl Arguments, stdin: impl AsRef<[u8]>) -> Outcome {
        self.run(Tool::Helm, arguments, stdin.as_ref())
    }

    /// Leaves kubectl running, as for `-w`, until the result is dropped. Errors are lines too.
    #[track_caller]
    pub fn kubectl_lines(&self, arguments: impl Arguments) -> Lines {
        let (command, line) = self.command(Tool::Kubectl, arguments);
        self.leave_running(command, line)
    }

    /// The same, with its standard input.
    #[track_caller]
    pub fn kubectl_session(&self, arguments: impl Arguments) -> (Lines, PipeWriter) {
        let (command, line) = self.command(Tool::Kubectl, arguments);
        self.converse(command, line)
    }

    /// The same, in a terminal that util-linux's `script` provides.
    #[track_caller]
    pub fn kubectl_in_terminal(
        &self,
        arguments: impl Arguments,
        columns: u16,
        rows: u16,
    ) -> (Lines, PipeWriter) {
        let kubectl = self.endpoint.assets.path(Tool::Kubectl).display().to_string();
        let words = [vec![kubectl], arguments.words()].concat();
        let line = shlex::try_join(words.iter().map(String::as_str)).expect("no word holds a NUL");
        let mut command = self.as_this_actor(Path::new("script"));
        let script = format!("stty cols {columns} rows {rows} && exec {line}");
        command.args(["--quiet", "--command", &script, "/dev/null"]);
        self.converse(command, line)
    }

    #[track_caller]
    fn converse(&self, mut command: Command, line: String) -> (Lines, PipeWriter) {
        let (theirs, ours) = std::io::pipe().expect("making a pipe");
        command.stdin(theirs);
        (self.leave_running(command, line), ours)
    }

    #[track_caller]
    fn leave_running(&self, mut command: Command, line: String) -> Lines {
        let mut start = || -> Result<_> {
            // Unlike a pipe, a socket has a read timeout.
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(PATIENCE))?;
            command.stdout(OwnedFd::from(theirs.try_clone()?)).stderr(OwnedFd::from(theirs));
            Ok((ours, self.endpoint.scratch.spawn(&mut command)?))
        };
        let (output, child) = start().expect("starting kubectl");
        Lines::new(line, output, Some(child), &self.endpoint)
    }

    fn run(&self, tool: Tool, arguments: impl Arguments, stdin: &[u8]) -> Outcome {
        let (mut command, line) = self.command(tool, arguments);
        let (code, stdout, stderr) = (self.capture(&mut command, stdin))
            .unwrap_or_else(|error| (None, String::new(), format!("{error:#}")));
        Outcome { code, stdout, stderr, command: line, server_log: self.endpoint.log.clone() }
    }

    /// Files in place of pipes, so that no amount of output can block the command.
    fn capture(
        &self,
        command: &mut Command,
        input: &[u8],
    ) -> Result<(Option<i32>, String, String)> {
        let file = || tempfile::tempfile_in(&self.home);
        let (mut stdin, stdout, stderr) = (file()?, file()?, file()?);
        stdin.write_all(input)?;
        stdin.rewind()?;
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = self.endpoint.scratch.spawn(command)?;
        if wait_within(3 * PATIENCE, "it exits", || child.try_wait().transpose()).is_err() {
            child.kill()?;
        }
        Ok((child.wait()?.code(), text(stdout)?, text(stderr)?))
    }

    /// The command, and how to name it in a message.
    fn command(&self, tool: Tool, arguments: impl Arguments) -> (Command, String) {
        let words = arguments.words();
        let mut command = self.as_this_actor(self.endpoint.assets.path(tool));
        command.args(&words);
        (command, format!("{tool} {}", words.join(" ")))
    }

    fn as_this_actor(&self, program: &Path) -> Command {
        let mut command = self.endpoint.scratch.command(program);
        command.env("HOME", &self.home).env("KUBECONFIG", &self.kubeconfig);
        command.envs(self.environment.iter().cloned());
        command
    }
}

fn text(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl Arguments for str {
    fn words(&self) -> Vec<String> {
        shlex::split(self).unwrap_or_else(|| panic!("unbalanced quotes in: {self}"))
    }
}

impl Arguments for String {
    fn words(&self) -> Vec<String> {
        self.as_str().words()
    }
}

impl<S: AsRef<str>> Arguments for [S] {
    fn words(&self) -> Vec<String> {
        self.iter().map(|word| word.as_ref().to_owned()).collect()
    }
}

impl<S: AsRef<str>, const N: usize> Arguments for [S; N] {
    fn words(&self) -> Vec<String> {
        self.as_slice().words()
    }
}

impl<A: Arguments + ?Sized> Arguments for &A {
    fn words(&self) -> Vec<String> {
        (**self).words()
    }
}
