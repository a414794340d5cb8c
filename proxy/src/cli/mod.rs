//! The command line: with no subcommand, it serves.

mod admission;
mod authn;
mod cluster;
mod crds;
mod essentials;
mod flags;
mod layers;
mod serve;
mod start;
mod tls;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Makes a Kubernetes cluster safe to share: an authenticating proxy that shows each tenant only
/// their own, admits their namespaces, and keeps their access in place.
#[derive(Parser)]
#[command(
    name = "tenantgate",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: flags::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Print the CustomResourceDefinitions as YAML
    Crds,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        Some(Command::Crds) => crds::run(),
        None => serve::run(cli.flags),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("tenantgate: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
