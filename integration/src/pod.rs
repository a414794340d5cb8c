//! Runs a static program with the settings that a Pod would find, under a root directory of its own.
//!
//! The machine's `/var/run/secrets` is out of its reach, and nothing is mounted. Root only changes
//! the root directory; any other user does so in a user namespace.

use std::fs;
use std::io::{PipeReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::scratch::Scratch;
use crate::{Credential, Endpoint};

/// A root directory with a program, a ServiceAccount's token and the authority to trust.
pub struct PodFiles {
    scratch: Scratch,
}

/// Killed on drop.
pub struct Container {
    child: Child,
}

impl PodFiles {
    /// Fails, with the reason, where this user may not have a user namespace.
    pub fn check_permitted() -> Result<()> {
        let scratch = Scratch::new()?;
        let output = with_root(&scratch, Path::new("/")).arg("true").output();
        let output = output.context("starting unshare, which is part of util-linux")?;
        let cause = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "this user cannot change the root directory: {cause}");
        Ok(())
    }

    pub fn new(program: &Path, account: &Credential, ca_pem: &str) -> Result<Self> {
        let scratch = Scratch::new()?;
        let token = account.token.as_ref().context("a Pod's credential is a token")?;
        fs::create_dir_all(scratch.path().join(SECRETS))?;
        scratch.write(&format!("{SECRETS}/token"), token)?;
        scratch.write(&format!("{SECRETS}/ca.crt"), ca_pem)?;
        fs::copy(program, scratch.path().join("program"))
            .with_context(|| format!("copying {}", program.display()))?;
        Ok(Self { scratch })
    }

    /// Also returns its standard output and standard error, as one.
    pub fn run(
        &self,
        server: &Endpoint,
        arguments: &[&str],
        environment: &[(&str, &str)],
    ) -> Result<(Container, PipeReader)> {
        let (output, input) = std::io::pipe()?;
        let mut command = with_root(&self.scratch, self.scratch.path());
        command
            .arg("/program")
            .args(arguments)
            .env("KUBERNETES_SERVICE_HOST", server.address.ip().to_string())
            .env("KUBERNETES_SERVICE_PORT", server.address.port().to_string())
            .envs(environment.iter().copied())
            .stdin(Stdio::piped())
            .stdout(input.try_clone()?)
            .stderr(input);
        Ok((Container { child: self.scratch.spawn(&mut command)? }, output))
    }
}

impl Container {
    /// Writes a line to its standard input.
    pub fn say(&mut self, line: &str) -> Result<()> {
        let input = self.child.stdin.as_mut().context("the program was killed")?;
        writeln!(input, "{line}").context("the program has exited")
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        self.kill();
    }
}

const SECRETS: &str = "var/run/secrets/kubernetes.io/serviceaccount";

fn with_root(scratch: &Scratch, root: &Path) -> Command {
    let mut command = scratch.command(Path::new("unshare"));
    // Root in a container is often refused a user namespace, and needs none.
    if !rustix::process::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    command.arg("--root").arg(root);
    command
}
