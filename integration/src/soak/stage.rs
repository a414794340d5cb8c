//! The servers of a soak, and what its lanes share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::{Actor, ControlPlane, Gate, GateBuilder, TENANT_GROUP, wait_within};

pub const REPLICAS: usize = 2;

/// Outlasts the longest lag that is documented: two minutes, for a quota's reservation.
pub const LONGEST_LAG: Duration = Duration::from_secs(150);

pub struct Stage {
    pub gates: [Gate; REPLICAS],
    pub control_plane: ControlPlane,
    counts: Mutex<BTreeMap<&'static str, u64>>,
    stopped: AtomicBool,
}

/// A tenant user, with a client for each server.
pub struct User {
    pub name: String,
    pub through: [Actor; REPLICAS],
    pub direct: Actor,
}

impl Stage {
    /// The API server reads its tokens once, so all who will have one are named here.
    pub fn start(gate: GateBuilder, token_users: impl Iterator<Item = String>) -> Result<Self> {
        let control_plane = token_users
            .fold(ControlPlane::builder(), |all, user| all.token_user(&user, &[TENANT_GROUP]))
            .start()?;
        // On a starved machine the Lease would move, and the reconcilers' tasks with it.
        let gate = gate
            .webhook()
            .flags("--leader-election-renew-deadline=100s --leader-election-lease-duration=150s");
        let first = gate.start(&control_plane)?;
        let newcomer = control_plane.actor(&control_plane.certificate("newcomer", &[TENANT_GROUP]));
        wait_within(LONGEST_LAG, "the webhook judges a tenant user's namespace", || {
            let namespace = json!({"metadata": {"name": "newcomer"}});
            let reply =
                newcomer.request("POST", "/api/v1/namespaces").json(&namespace).try_send()?;
            ensure!(reply.text().contains("owns no Tenant"), "{reply}");
            Ok(())
        })?;
        let gates = [first, gate.start(&control_plane)?];
        Ok(Self { gates, control_plane, counts: Mutex::default(), stopped: false.into() })
    }

    pub fn admin(&self) -> &Actor {
        self.control_plane.admin()
    }

    pub fn user(&self, name: String, has_token: bool) -> User {
        let credential = match has_token {
            true => self.control_plane.token(&name),
            false => self.control_plane.certificate(&name, &[TENANT_GROUP]),
        };
        let through = self.gates.each_ref().map(|gate| gate.actor(&credential));
        User { name, through, direct: self.control_plane.actor(&credential) }
    }

    pub fn count(&self, what: &'static str) {
        *self.counts().entry(what).or_default() += 1;
    }

    pub fn counts(&self) -> MutexGuard<'_, BTreeMap<&'static str, u64>> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Repeats `probe` while it gives the answer of a server that lags. Unlike in `wait_within`,
    /// an error is final.
    pub fn await_lag(&self, wanted: &str, mut probe: impl FnMut() -> Result<Seen>) -> Result<()> {
        wait_within(LONGEST_LAG, wanted, || match probe() {
            Ok(Seen::Lagging(answer)) => {
                self.count("answers that lagged");
                Err(answer)
            }
            last => Ok(last.map(drop)),
        })?
    }
}

/// An answer that is not wrong.
pub enum Seen {
    Current,
    Lagging(String),
}
