//! A control plane for the benchmark: its gates, its tenants and its metrics.

use std::ops::Deref;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::client::{Connection, JSON, Route};
use super::objects::{self, NAMESPACES, TENANTS};
use super::rounds::settle;
use crate::wait::PATIENCE;
use crate::{ControlPlane, Credential, Gate, GateBuilder, TENANT_GROUP, announce, wait_within};

pub struct Cluster {
    pub control_plane: ControlPlane,
    pub gates: GateBuilder,
    /// The administrator, at the API server.
    pub admin: Route,
}

/// A gate that holds the Lease, and hands it back when dropped so that the next need not wait.
pub struct Leader(Gate);

impl Cluster {
    pub fn start(gates: GateBuilder) -> Result<Self> {
        announce("  starting a control plane");
        let declare = |all: crate::ControlPlaneBuilder, tenant| {
            all.token_user(&objects::owner(tenant), &[TENANT_GROUP])
        };
        let builder = TENANTS_WITH_TOKENS.into_iter().fold(ControlPlane::builder(), declare);
        let mut control_plane = builder.start()?;
        // It has aggregated the roles. What it writes into each new namespace would be noise.
        control_plane.stop_controller_manager();
        let admin = Route::new(control_plane.endpoint(), control_plane.admin().credential())?;
        Ok(Self { control_plane, gates, admin })
    }

    pub fn gate(&self) -> Result<Leader> {
        self.lead(&self.gates)
    }

    pub fn lead(&self, builder: &GateBuilder) -> Result<Leader> {
        let gate = Leader(builder.start(&self.control_plane)?);
        wait_within(2 * PATIENCE, "the gate leads", || gate.log().contains("\"leading\""))?;
        self.settle(&gate);
        Ok(gate)
    }

    /// Lets the work that a fixture caused finish.
    pub fn settle(&self, gate: &Gate) {
        settle(gate.pid());
        settle(self.control_plane.api_server_pid());
    }

    pub fn owner_token(&self, tenant: &str) -> Credential {
        self.control_plane.token(&objects::owner(tenant))
    }

    pub fn owner_certificate(&self, tenant: &str) -> Result<Credential> {
        self.control_plane.client_ca().client(&objects::owner(tenant), &[TENANT_GROUP])
    }

    pub fn direct(&self, credential: &Credential) -> Result<Route> {
        Route::new(self.control_plane.endpoint(), credential)
    }

    /// Makes a Tenant with no rules, and waits until the running gate has made it Ready.
    pub fn add_tenant(&self, name: &str, namespaces: usize) -> Result<()> {
        let mut admin = self.admin.connect()?;
        write_tenant(&mut admin, name, &objects::tenant(name, "[]"), namespaces)?;
        wait_ready(&mut admin, name, namespaces)
    }

    /// The sum of the API server's series of this name for whose labels `counts` holds.
    pub fn metric(&self, name: &str, counts: impl Fn(&str) -> bool) -> Result<f64> {
        let mut admin = self.admin.connect()?;
        admin.get("/metrics", "text/plain")?;
        let (text, prefix) = (admin.text(), format!("{name}{{"));
        let all: Vec<_> = text.lines().filter_map(|line| line.strip_prefix(&prefix)).collect();
        ensure!(!all.is_empty(), "the API server has no metric {name}");
        let series = all.iter().filter_map(|line| line.rsplit_once("} "));
        series
            .filter(|(labels, _)| counts(labels))
            .map(|(_, value)| Ok(value.parse::<f64>()?))
            .sum()
    }
}

/// Writes a Tenant, and its namespaces `<name>-0` and so on.
pub fn write_tenant(admin: &mut Connection, name: &str, tenant: &str, size: usize) -> Result<()> {
    admin.create(TENANTS, tenant)?;
    let stored = admin.json()?;
    let uid = stored["metadata"]["uid"].as_str().context("a Tenant has no UID")?;
    (0..size).try_for_each(|index| {
        admin.create(NAMESPACES, &objects::tenant_namespace(&format!("{name}-{index}"), name, uid))
    })
}

pub fn wait_ready(admin: &mut Connection, tenant: &str, namespaces: usize) -> Result<()> {
    let path = format!("{TENANTS}/{tenant}");
    wait_within(Duration::from_secs(300), &format!("Tenant {tenant} is Ready"), || {
        let status = match admin.get(&path, JSON).and_then(|()| admin.json()) {
            Ok(mut tenant) => tenant["status"].take(),
            Err(error) => return Ok(Err(error)),
        };
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        let is_ready = conditions.any(|it| it["type"] == "Ready" && it["status"] == "True");
        ensure!(is_ready && status["size"] == namespaces, "it has {}", status["conditions"]);
        Ok(Ok(()))
    })?
}

impl Deref for Leader {
    type Target = Gate;

    fn deref(&self) -> &Gate {
        &self.0
    }
}

impl Drop for Leader {
    fn drop(&mut self) {
        let _ = self.0.terminate().and_then(|()| self.0.wait_exit());
    }
}

/// The API server reads its token file only at start-up.
const TENANTS_WITH_TOKENS: [&str; 4] = ["memory", "get", "list", "tenant0"];
