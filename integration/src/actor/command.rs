//! Runs kubectl and helm as an actor.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Command;

use anyhow::Result;

use super::{Actor, Lines, Outcome};
use crate::Tool;
use crate::wait::{PATIENCE, wait_within};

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

    pub fn helm(&self, arguments: impl Arguments) -> Outcome {
        self.run(Tool::Helm, arguments, b"")
    }

    pub fn helm_with_stdin(&self, arguments: impl Arguments, stdin: impl AsRef<[u8]>) -> Outcome {
        self.run(Tool::Helm, arguments, stdin.as_ref())
    }

    /// Leaves kubectl running, as for `-w`, until the result is dropped. Errors are lines too.
    #[track_caller]
    pub fn kubectl_lines(&self, arguments: impl Arguments) -> Lines {
        let (mut command, line) = self.command(Tool::Kubectl, arguments);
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
        let mut command = self.endpoint.scratch.command(self.endpoint.assets.path(tool));
        command.args(&words).env("HOME", &self.home).env("KUBECONFIG", &self.kubeconfig);
        (command, format!("{tool} {}", words.join(" ")))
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
