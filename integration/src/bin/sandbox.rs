//! `cargo sandbox`. Under the name `tenantgate`, or that of its kubectl plugin, it is the product,
//! so that one build gives both.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, Subcommand};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tenantgate_integration::{Gate, Sandbox, bench, soak, wait_within};

/// Runs a Kubernetes control plane and tenantgate with two example tenants, until Ctrl-C.
#[derive(Parser)]
#[command(bin_name = "cargo sandbox", args_conflicts_with_subcommands = true)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// Where to write the kubeconfigs [default: .sandbox in the repository]
    #[arg(long)]
    directory: Option<PathBuf>,
    /// Turn the admission webhook on, so that writes which bypass the proxy are judged too
    #[arg(long)]
    webhook: bool,
}

/// Other jobs share this binary, because each further one would take long to link.
#[derive(Subcommand)]
enum Command {
    /// Runs mixed traffic and tenant churn, and fails on a wrong answer or a leak
    #[command(override_usage = "cargo soak [OPTIONS]")]
    Soak(soak::Options),
    /// Measures the release build on a real control plane, beside nginx, against its targets
    #[command(bin_name = "cargo bench-proxy")]
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let program = std::env::args_os().next().unwrap_or_default();
    if program.to_string_lossy().ends_with("tenantgate") {
        return tenantgate::main();
    }
    let options = Options::parse();
    let outcome = match options.command {
        Some(Command::Soak(options)) => soak::run(&options),
        Some(Command::Bench(options)) => bench::run(&options),
        None => run(options).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<()> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(".sandbox");
    let gate = Gate::builder(std::env::current_exe()?);
    let gate = if options.webhook { gate.webhook() } else { gate };
    let (starting, stop) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // During start-up a signal ends us at once, and the watchdogs clean up. That takes a
        // handler, because a script's background job inherits an ignored SIGINT.
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&starting))?;
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    let mut sandbox = Sandbox::start(&gate, &options.directory.unwrap_or_else(default))?;
    starting.store(false, Ordering::Relaxed);

    println!("\n{}", sandbox.instructions());
    wait_within(Duration::MAX, "the sandbox is stopped", || match sandbox.ensure_running() {
        Ok(()) => stop.load(Ordering::Relaxed).then_some(Ok(())),
        exited => Some(exited),
    })?
}
