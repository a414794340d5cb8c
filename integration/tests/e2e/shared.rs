//! The control plane and gate that tests share, each started on first use.
//!
//! Tests run in parallel, so each uses names of its own. One that stops a server or changes
//! cluster-wide configuration starts its own `ControlPlane`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use std::time::Duration;

use anyhow::Result;
use tenantgate_integration::{
    ControlPlane, Credential, Gate, GateBuilder, Release, TENANT_GROUP, wait_until, wait_within,
};

/// A token user whose group is the one that the gate lends to admitted namespace writes.
pub const WRITERS_CLAIMANT: &str = "writers-claimant";

/// What a [`Gate`] runs.
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_sandbox");

pub fn control_plane() -> &'static ControlPlane {
    static SHARED: LazyLock<Result<ControlPlane>> = LazyLock::new(|| {
        let users = (0..TOKEN_USERS).map(token_user_name);
        users
            .fold(ControlPlane::builder(), |all, user| all.token_user(&user, &[TENANT_GROUP]))
            .token_user(WRITERS_CLAIMANT, &["system:tenantgate:namespace-writers"])
            .api_server_flag(BETA_DEVICE_APIS)
            .start()
    });
    started(&SHARED)
}

pub fn gate() -> &'static Gate {
    static SHARED: LazyLock<Result<Gate>> = LazyLock::new(|| {
        let gate = Gate::builder(PROGRAM).flags(PATIENT).start(control_plane())?;
        wait_within(Duration::from_secs(60), "it leads", || gate.log().contains("\"leading\""))?;
        Ok(gate)
    });
    started(&SHARED)
}

/// A second control plane, with the chart installed in `strict` mode. Its gate runs as the chart's
/// Pods would, so every test here also tests the chart's RBAC. A missing right fails all later tests.
pub fn with_webhook() -> (&'static ControlPlane, &'static Gate) {
    static SHARED: LazyLock<Result<(ControlPlane, Gate)>> = LazyLock::new(|| {
        let control_plane = ControlPlane::builder().api_server_flag(BETA_DEVICE_APIS).start()?;
        let release = Release::install(&control_plane, STRICT)?;
        release.aggregate("admin")?;
        let gate = release.replica(Gate::builder(PROGRAM)).flags(PATIENT).start(&control_plane)?;
        wait_for_webhook(&control_plane);
        Ok((control_plane, gate))
    });
    let (control_plane, gate) = started(&SHARED);
    Release::assert_never_refused(gate);
    (control_plane, gate)
}

/// Tenant users get their right to create namespaces last of all.
pub fn wait_for_webhook(control_plane: &ControlPlane) {
    let user = control_plane.actor(&control_plane.certificate("newcomer", &[TENANT_GROUP]));
    let namespace = serde_json::json!({"metadata": {"name": "newcomer"}});
    wait_until("the webhook judges a tenant user's namespace", || {
        let reply = user.request("POST", "/api/v1/namespaces").json(&namespace).send();
        anyhow::ensure!(reply.text().contains("owns no Tenant"), "{reply}");
        Ok(())
    });
}

/// For a second replica, or a gate with other flags. On the shared control plane it only follows.
pub fn gate_builder() -> GateBuilder {
    gate();
    Gate::builder(PROGRAM)
}

/// The name and bearer token of a tenant user whom no other test has.
pub fn token_user() -> (String, Credential) {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    assert!(number < TOKEN_USERS, "the pool is used up: raise TOKEN_USERS");
    let name = token_user_name(number);
    let token = control_plane().token(&name);
    (name, token)
}

/// Some Tenants of the tests bind `cluster-admin`; to hold it would hide every missing right. One has
/// managed metadata on a custom kind.
const STRICT: &str = "
manager:
  rbac:
    strict: true
    clusterRole:
      extraResources:
        - apiGroups: [rbac.authorization.k8s.io]
          resources: [clusterroles]
          resourceNames: [cluster-admin]
          verbs: [bind]
        - {apiGroups: ['*'], resources: [crates], verbs: [patch]}
";
/// On a starved machine, the defaults would cut warnings short and hand the Lease to a follower.
const PATIENT: &str =
    "--warning-timeout=8s --leader-election-lease-duration=1h --leader-election-renew-deadline=30m";
const TOKEN_USERS: usize = 1000;
const BETA_DEVICE_APIS: &str =
    "--runtime-config=resource.k8s.io/v1beta1=true,resource.k8s.io/v1beta2=true";

fn token_user_name(number: usize) -> String {
    format!("token-user-{number:03}")
}

/// A failure is kept, so that every test reports its cause and none tries again.
fn started<T>(server: &Result<T>) -> &T {
    server.as_ref().unwrap_or_else(|error| panic!("a shared server did not start: {error:#}"))
}
