//! The flags of leader election.

use std::time::Duration;

use anyhow::Context;
use clap::{ArgAction, Args};
use tenantgate_controller::leader::{Election, Timings};

use super::pflag::values;

#[derive(Args)]
#[command(next_help_heading = "Leader election")]
pub struct ElectionFlags {
    /// Reconcile only while holding the Lease; with false, always
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    enable_leader_election: bool,
    /// How long the other replicas wait for a leader that has fallen silent
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = values::duration)]
    leader_election_lease_duration: Duration,
    /// How long a leader goes on without renewing
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = values::duration)]
    leader_election_renew_deadline: Duration,
    /// The pause between tries to take or renew the Lease
    #[arg(long, value_name = "DURATION", default_value = "2s", value_parser = values::duration)]
    leader_election_retry_period: Duration,
}

impl ElectionFlags {
    pub fn election(
        &self,
        client: kube::Client,
        namespace: &str,
    ) -> anyhow::Result<Option<Election>> {
        let timings = Timings::new(
            self.leader_election_lease_duration,
            self.leader_election_renew_deadline,
            self.leader_election_retry_period,
        );
        let timings = timings.context("the --leader-election-* flags are out of order")?;
        Ok(self.enable_leader_election.then(|| Election::new(client, namespace, timings)))
    }
}
