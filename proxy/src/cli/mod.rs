//! The command line: with no subcommand, it serves, unless it is run as a kubectl plugin.

mod access;
mod admission;
mod authn;
mod check;
mod cluster;
mod crds;
mod election;
mod essentials;
mod feature_gates;
mod flags;
mod help;
mod ineffective;
mod kubeconfig;
mod layers;
mod limits;
mod logging;
mod output;
mod pflag;
mod plugin;
mod proxy_only;
#[cfg(test)]
mod reference;
mod replication;
mod serve;
mod shutdown;
mod start;
mod status;
mod table;
mod tls;
mod traces;
mod uninstall;

use std::{ffi::OsString, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use self::plugin::Role;

#[derive(Parser)]
#[command(name = "tenantgate", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: flags::Flags,
}

#[derive(Parser)]
#[command(name = "kubectl-tenantgate", bin_name = Role::Plugin.name(), version)]
struct Plugin {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print what a user sees through the proxy, or who has rights in a Tenant, and why
    Access(access::AccessFlags),
    /// Validate Tenants and judge manifests by them, or survey a cluster before a move from Capsule
    Check(check::CheckFlags),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the CustomResourceDefinitions as YAML
    Crds,
    /// Write a kubeconfig that reaches a Tenant through the proxy
    Kubeconfig(Box<kubeconfig::KubeconfigFlags>),
    /// Print your tenant's namespaces, classes and rules, and what is left of its quotas
    Status(status::StatusFlags),
    /// Once no replica runs, remove their webhooks and cluster-wide grants; no tenant data is deleted
    Uninstall(uninstall::UninstallFlags),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    match Role::current() {
        Role::Program => {
            let (cli, matches) = Cli::read(std::env::args_os()).unwrap_or_else(|it| it.exit());
            cli.command.map_or_else(|| conclude(serve::run(cli.flags, &matches)), Command::run)
        }
        Role::Plugin => {
            let plugin = Plugin::from_arg_matches(&Plugin::definition().get_matches());
            match plugin.unwrap_or_else(|error| error.exit()).command {
                Some(command) => command.run(),
                None => conclude(output::write(&Plugin::definition().render_help().to_string())),
            }
        }
        Role::Completer => {
            let words = Vec::from_iter(std::env::args_os().skip(1));
            conclude(output::write(&plugin::complete(Plugin::definition(), &words)))
        }
    }
}

impl Command {
    fn run(self) -> ExitCode {
        conclude(match self {
            Self::Access(flags) => access::run(&flags),
            Self::Check(flags) => return check::run(&flags),
            Self::Completions { shell } => help::completions(shell, Cli::definition()),
            Self::Crds => crds::run(),
            Self::Kubeconfig(flags) => kubeconfig::run(&flags),
            Self::Status(flags) => status::run(&flags),
            Self::Uninstall(flags) => uninstall::run(&flags),
        })
    }
}

fn conclude(outcome: anyhow::Result<()>) -> ExitCode {
    outcome.inspect_err(output::complain).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

impl Plugin {
    fn definition() -> clap::Command {
        help::describe_plugin(Self::command())
    }
}

impl Cli {
    fn definition() -> clap::Command {
        help::describe(Self::command().args(ineffective::flags()))
    }

    fn read(words: impl IntoIterator<Item = OsString>) -> Result<(Self, ArgMatches), clap::Error> {
        let matches = pflag::parse(Self::definition(), words)?;
        Ok((Self::from_arg_matches(&matches)?, matches))
    }
}
