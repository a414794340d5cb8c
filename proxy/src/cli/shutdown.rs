//! The flags of shutting down, and the signals that start it.

use std::time::Duration;

use clap::Args;
use tokio::signal::unix::{SignalKind, signal};

use super::pflag::values;
use crate::server::Shutdown;

#[derive(Args)]
#[command(next_help_heading = "Shutdown")]
pub struct ShutdownFlags {
    /// How long to go on serving after a signal, with /readyz failing; a second signal ends it
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = values::duration)]
    shutdown_delay: Duration,
    /// How long open requests get once the ports have closed
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = values::duration)]
    drain_timeout: Duration,
}

impl ShutdownFlags {
    pub fn on_signal(&self) -> std::io::Result<Shutdown> {
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        let shutdown = Shutdown { drain_limit: self.drain_timeout, ..Shutdown::default() };
        let (stages, delay) = (shutdown.clone(), self.shutdown_delay);
        tokio::spawn(async move {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            stages.announced.cancel();
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
                () = tokio::time::sleep(delay) => {}
            }
            stages.closing.cancel();
        });
        Ok(shutdown)
    }
}
