//! A Tenant of a test's own, with an owner who works through a gate.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Credential, Gate, TENANT_GROUP, wait_until};

use crate::shared;

pub const NAMESPACES: &str = "/api/v1/namespaces";
pub const TENANTS: &str = "/apis/capsule.clastix.io/v1beta2/tenants";

pub struct Tenant {
    /// The stem and a number that no other test has.
    pub name: String,
    pub uid: String,
    pub owner_name: String,
    /// Talks to the gate.
    pub owner: Actor,
    admin: Actor,
}

#[must_use = "nothing is made before create()"]
pub struct TenantBuilder<'a> {
    name: String,
    spec: Value,
    owner: Option<(String, Credential)>,
    control_plane: Option<&'a ControlPlane>,
    gate: Option<&'a Gate>,
}

/// A name that no other test has.
pub fn unique(stem: &str) -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("{stem}{:03}", NEXT.fetch_add(1, Ordering::Relaxed))
}

impl Tenant {
    /// On the shared servers, with an owner who has a client certificate.
    pub fn new(stem: &str) -> Self {
        Self::builder(stem).create()
    }

    pub fn builder<'a>(stem: &str) -> TenantBuilder<'a> {
        let name = unique(stem);
        TenantBuilder { name, spec: json!({}), owner: None, control_plane: None, gate: None }
    }

    /// Creates `<tenant>-<suffix>` as the owner, and returns that name.
    #[track_caller]
    pub fn namespace(&self, suffix: &str) -> String {
        let name = format!("{}-{suffix}", self.name);
        let body = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        self.owner.request("POST", NAMESPACES).json(&body).send().expect_status(201);
        name
    }

    pub fn path(&self) -> String {
        format!("{TENANTS}/{}", self.name)
    }

    /// What puts a namespace in this Tenant.
    pub fn owner_reference(&self) -> Value {
        json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
            "name": self.name, "uid": self.uid,
        })
    }

    /// Merges `spec` into the Tenant's as the administrator, and does not wait for a gate.
    #[track_caller]
    pub fn patch(&self, spec: Value) {
        let patch = json!({"spec": spec}).to_string();
        let request = self.admin.request("PATCH", &self.path());
        request.body("application/merge-patch+json", patch).send().ok();
    }

    /// The owner at a gate, once that gate serves them this Tenant.
    #[track_caller]
    pub fn owner_at(&self, gate: &Gate) -> Actor {
        let owner = gate.actor(self.owner.credential());
        self.wait_served(&owner);
        owner
    }

    /// Waits until `actor` can get this Tenant.
    #[track_caller]
    pub fn wait_served(&self, actor: &Actor) {
        wait_until("the gate serves the Tenant", || actor.get(&self.path()).result());
    }
}

impl<'a> TenantBuilder<'a> {
    /// In place of the unique name, for a test that needs one name to begin with another.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The Tenant's own owner is put before any `owners` in it.
    pub fn spec(self, spec: Value) -> Self {
        Self { spec, ..self }
    }

    pub fn owner(self, name: &str, credential: &Credential) -> Self {
        Self { owner: Some((name.to_owned(), credential.clone())), ..self }
    }

    /// An owner with a bearer token of the shared control plane.
    pub fn token_owner(self) -> Self {
        Self { owner: Some(shared::token_user()), ..self }
    }

    pub fn control_plane(self, control_plane: &'a ControlPlane) -> Self {
        Self { control_plane: Some(control_plane), ..self }
    }

    pub fn gate(self, gate: &'a Gate) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// Returns once the gate serves the Tenant to its owner.
    #[track_caller]
    pub fn create(self) -> Tenant {
        let Self { name, mut spec, owner, control_plane, gate } = self;
        let control_plane = control_plane.unwrap_or_else(|| shared::control_plane());
        let gate = gate.unwrap_or_else(|| shared::gate());
        let (owner_name, credential) = owner.unwrap_or_else(|| {
            let owner_name = format!("{name}-owner");
            let credential = control_plane.certificate(&owner_name, &[TENANT_GROUP]);
            (owner_name, credential)
        });
        let mut owners = vec![json!({"kind": "User", "name": owner_name})];
        owners.extend(spec["owners"].as_array().into_iter().flatten().cloned());
        spec["owners"] = owners.into();

        let admin = control_plane.admin().clone();
        let body = json!({
            "apiVersion": "capsule.clastix.io/v1beta2", "kind": "Tenant",
            "metadata": {"name": name}, "spec": spec,
        });
        let stored = admin.request("POST", TENANTS).json(&body).send().expect_status(201).json();
        let uid = stored["metadata"]["uid"].as_str().unwrap().to_owned();
        let tenant = Tenant { name, uid, owner_name, owner: gate.actor(&credential), admin };
        tenant.wait_served(&tenant.owner);
        tenant
    }
}
