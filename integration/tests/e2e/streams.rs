//! Logs, exec, attach, cp, port-forward and `proxy`, through the API server to a stand-in kubelet.

mod limits;
mod proxy;
mod sessions;

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, Gate, Kubelet, Lines, TENANT_GROUP};

use crate::tenancy::{Tenant, unique};
use crate::{shared, socket};

const TOKEN_OWNER: &str = "token-owner";

/// A Tenant with two owners, on a control plane that has a node.
struct Cluster {
    kubelet: Kubelet,
    plane: ControlPlane,
    gate: Gate,
    audit: PathBuf,
    tenant: Tenant,
    home: String,
}

/// One way to reach a Pod: a credential, and the protocol that kubectl is told to use.
struct Way {
    actor: Actor,
    authentication: &'static str,
    /// kubectl opens a WebSocket with GET, and SPDY with POST.
    method: &'static str,
}

fn cluster() -> &'static Cluster {
    static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
        let proxies = json!({"resources": ["pods/proxy", "services/proxy", "nodes/proxy"]});
        let policy = json!({
            "apiVersion": "audit.k8s.io/v1", "kind": "Policy",
            "rules": [{"level": "Metadata", "resources": [proxies]}],
        });
        let policy_file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&policy_file, policy.to_string()).unwrap();
        let builder = ControlPlane::builder()
            .token_user(TOKEN_OWNER, &[TENANT_GROUP])
            .api_server_flag(format!("--audit-policy-file={}", policy_file.path().display()))
            .api_server_flag("--audit-log-path=audit.log");
        let (kubelet, plane) = Kubelet::start(builder).unwrap();
        let audit = plane.directory().join("gate-audit.log");
        let builder = shared::gate_builder().flags(format!("--audit-log-path={}", audit.display()));
        let gate = builder.start(&plane).unwrap();
        let owners = json!({"owners": [{"kind": "User", "name": TOKEN_OWNER}]});
        let tenant =
            Tenant::builder("streaming").spec(owners).control_plane(&plane).gate(&gate).create();
        Cluster { home: tenant.namespace("a"), kubelet, plane, gate, audit, tenant }
    });
    &CLUSTER
}

impl Cluster {
    /// A new Pod of the Tenant's.
    fn pod(&self, stem: &str) -> String {
        let name = unique(stem);
        self.kubelet.run_pod(&self.home, &name);
        name
    }

    /// With a certificate and with a token, each over WebSocket and over SPDY.
    fn ways(&self, gate: &Gate) -> Vec<Way> {
        let token = self.plane.token(TOKEN_OWNER);
        let mut ways = Vec::new();
        for (credential, authentication) in
            [(self.tenant.owner.credential(), "certificate"), (&token, "token")]
        {
            for (websockets, method) in [("true", "GET"), ("false", "POST")] {
                let actor = (gate.actor(credential))
                    .with_env("KUBECTL_REMOTE_COMMAND_WEBSOCKETS", websockets)
                    .with_env("KUBECTL_PORT_FORWARD_WEBSOCKETS", websockets);
                actor
                    .kubectl(format!("config set-context --current --namespace {}", self.home))
                    .ok();
                ways.push(Way { actor, authentication, method });
            }
        }
        ways
    }

    /// The whole audit lines about one subresource of a Pod.
    fn audited(&self, pod: &str, subresource: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(&self.audit).unwrap();
        let lines = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["name"] == pod && line["subresource"] == subresource).collect()
    }
}

/// kubectl, and a connection to the Pod's port 7 through it.
fn port_forward(actor: &Actor, pod: &str) -> (Lines, TcpStream) {
    let mut kubectl = actor.kubectl_lines(format!("port-forward --address 127.0.0.1 {pod} :7"));
    let line = kubectl.wait_for("Forwarding from");
    (kubectl, socket::tcp(line.split(' ').nth(2).unwrap().parse().unwrap()))
}

/// Sends `bytes`, closes that direction, and returns all that comes back.
fn send_and_finish(mut stream: &TcpStream, bytes: &[u8]) -> Vec<u8> {
    std::thread::scope(|scope| {
        scope.spawn(move || {
            stream.write_all(bytes).unwrap();
            stream.shutdown(Shutdown::Write).unwrap();
        });
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        answer
    })
}
