//! A control plane that trusts an OIDC issuer, and whose audit log shows what a gate asks of it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tenantgate_integration::{
    ControlPlane, Gate, GateBuilder, IssuerKey, OidcIssuer, TENANT_GROUP,
};

use crate::{shared, tenancy::unique};

pub const CLAIM_FLAGS: [&str; 4] = [
    "--oidc-username-claim=email",
    "--oidc-groups-claim=teams",
    "--oidc-username-prefix=",
    "--oidc-signing-algs=RS256,ES256",
];
const AUDITED: [&str; 2] = ["system:masters", "audited"];

pub struct Cluster {
    pub plane: ControlPlane,
    pub issuer: OidcIssuer,
    pub rsa: IssuerKey,
    pub ec: IssuerKey,
}

/// A gate with a user of its own, so that its reviews can be counted.
pub struct CountedGate {
    pub gate: Gate,
    user: String,
}

pub fn cluster() -> &'static Cluster {
    static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
        let (rsa, ec) = (IssuerKey::rsa("rsa").unwrap(), IssuerKey::ec("ec").unwrap());
        let issuer = OidcIssuer::start(&[&rsa, &ec]).unwrap();
        // This stage is written before the request is answered.
        let policy = json!({
            "apiVersion": "audit.k8s.io/v1", "kind": "Policy",
            "omitStages": ["ResponseStarted", "ResponseComplete"],
            "rules": [{"level": "Metadata", "userGroups": [AUDITED[1]]}],
        });
        let policy_file = NamedTempFile::new().unwrap();
        std::fs::write(&policy_file, policy.to_string()).unwrap();
        let groups: Vec<_> = (1..300).map(|n| format!("department-of-long-names-{n}")).collect();
        let groups: Vec<_> = groups.iter().map(String::as_str).chain([TENANT_GROUP]).collect();
        let builder = ControlPlane::builder()
            .token_user("member-of-many", &groups)
            .token_user("regular", &[])
            .token_user("newcomer", &[])
            .token_user("gate-before", &AUDITED)
            .token_user("gate-after", &AUDITED)
            .api_server_flag(format!("--audit-policy-file={}", policy_file.path().display()))
            .api_server_flag("--audit-log-path=audit.log");
        let flags = issuer.flags().into_iter().chain(CLAIM_FLAGS.map(String::from));
        let plane = flags.fold(builder, |builder, flag| builder.api_server_flag(flag)).start();
        Cluster { plane: plane.unwrap(), issuer, rsa, ec }
    });
    &CLUSTER
}

impl Cluster {
    pub fn gate(&self, builder: GateBuilder) -> CountedGate {
        let user = unique("gate");
        let own = self.plane.actor(&self.plane.certificate(&user, &AUDITED));
        CountedGate { gate: builder.kubeconfig(own.kubeconfig()).start(&self.plane).unwrap(), user }
    }

    pub fn plain_gate(&self) -> CountedGate {
        self.gate(shared::gate_builder())
    }

    /// How many requests `user` has sent whose audit event contains `text`.
    pub fn requests(&self, user: &str, text: &str) -> usize {
        let log = std::fs::read(self.plane.directory().join("audit.log")).unwrap();
        let log = String::from_utf8_lossy(&log);
        let lines = log.lines().filter(|line| line.contains(text));
        let events = lines.filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["user"]["username"] == user).count()
    }
}

impl CountedGate {
    pub fn reviews(&self, plural: &str) -> usize {
        cluster().requests(&self.user, &format!("/{plural}"))
    }
}

/// How often something that happens once a period can have happened, however slow the machine.
pub fn once_every(seconds: u64, since: Instant) -> std::ops::RangeInclusive<usize> {
    1..=1 + since.elapsed().div_duration_f64(Duration::from_secs(seconds)) as usize
}
