//! The command line: with no subcommand, it serves.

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
mod layers;
mod limits;
mod logging;
mod output;
mod pflag;
mod proxy_only;
#[cfg(test)]
mod reference;
mod replication;
mod serve;
mod shutdown;
mod start;
mod table;
mod tls;
mod traces;
mod uninstall;

use std::{ffi::OsString, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "tenantgate", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: flags::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Print what a user sees through the proxy, and the grant behind each thing
    Access(access::AccessFlags),
    /// Validate Tenants and judge manifests by them, or survey a cluster before a move from Capsule
    Check(check::CheckFlags),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the CustomResourceDefinitions as YAML
    Crds,
    /// Once no replica runs, remove their webhooks and cluster-wide grants; no tenant data is deleted
    Uninstall(uninstall::UninstallFlags),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let (cli, matches) = Cli::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        Some(Command::Access(flags)) => access::run(&flags),
        Some(Command::Check(flags)) => return check::run(&flags),
        Some(Command::Completions { shell }) => help::completions(shell, Cli::definition()),
        Some(Command::Crds) => crds::run(),
        Some(Command::Uninstall(flags)) => uninstall::run(&flags),
        None => serve::run(cli.flags, &matches),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("tenantgate: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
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
