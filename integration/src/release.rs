//! The Helm chart, installed into a control plane. No kubelet runs, so a gate stands in for a Pod.

use anyhow::Result;
use serde_json::{Value, json};

use crate::{Actor, ControlPlane, Gate, GateBuilder, Outcome, wait_until};

pub struct Release<'a> {
    control_plane: &'a ControlPlane,
}

impl<'a> Release<'a> {
    pub const CHART: &'static str = concat!(env!("CARGO_MANIFEST_DIR"), "/../chart");
    pub const NAME: &'static str = "tenantgate";
    pub const NAMESPACE: &'static str = "capsule-system";

    /// `values` is YAML.
    pub fn install(control_plane: &'a ControlPlane, values: &str) -> Result<Self> {
        let release = Self { control_plane };
        release.helm(&["install", "--create-namespace"], values).result()?;
        Ok(release)
    }

    /// Helm 4 would apply the chart's CRDs over those that were kept.
    pub fn reinstall(&self, values: &str) -> Outcome {
        self.helm(&["install", "--skip-crds"], values)
    }

    pub fn upgrade(&self, values: &str) -> Outcome {
        self.helm(&["upgrade"], values)
    }

    /// Lends a ClusterRole to the process, as an administrator does under `strict`.
    pub fn aggregate(&self, role: &str) -> Result<()> {
        let admin = self.control_plane.admin();
        let labels = json!({"projectcapsule.dev/aggregate-to-controller": "true"});
        let patch = json!({"metadata": {"labels": labels}}).to_string();
        let request = admin.request("PATCH", &format!("{ROLES}/{role}"));
        request.body("application/merge-patch+json", patch).try_send()?.result()?;
        let rules = |name: &str| admin.get(&format!("{ROLES}/{name}")).json()["rules"].take();
        wait_until("the role is aggregated", || {
            let (lent, held) = (rules(role), rules(&format!("{}:aggregated", Self::NAME)));
            let held = held.as_array()?;
            lent.as_array()?.iter().all(|rule| held.contains(rule)).then_some(())
        });
        Ok(())
    }

    /// With the Deployment's account and arguments, but for the addresses and ports.
    pub fn replica(&self, gate: GateBuilder) -> GateBuilder {
        let path =
            format!("/apis/apps/v1/namespaces/{}/deployments/{}", Self::NAMESPACE, Self::NAME);
        let (account, mut arguments) =
            self.pod_of(&self.control_plane.admin().get(&path).ok().json());
        let has_webhook = arguments.iter().any(|it| it.starts_with("--webhook-service="));
        arguments.retain(|it| !ADDRESSES.iter().any(|flag| it.starts_with(flag)));
        let gate = gate.kubeconfig(account.kubeconfig()).flags(arguments.as_slice());
        if has_webhook { gate.webhook() } else { gate }
    }

    /// The account and the arguments of a Deployment's or a Job's Pods.
    pub fn pod_of(&self, workload: &Value) -> (Actor, Vec<String>) {
        let pod = &workload["spec"]["template"]["spec"];
        let account = pod["serviceAccountName"].as_str().expect("the Pod names its account");
        let token = self.control_plane.service_account_token(Self::NAMESPACE, account);
        let arguments = serde_json::from_value(pod["containers"][0]["args"].clone());
        (self.control_plane.actor(&token), arguments.expect("the container has arguments"))
    }

    /// Asserts that the log quotes no refusal of the chart's accounts by RBAC.
    #[track_caller]
    pub fn assert_never_refused(gate: &Gate) {
        let account = format!(r#"ser \"system:serviceaccount:{}:{}"#, Self::NAMESPACE, Self::NAME);
        let log = gate.log();
        let is_refusal = |line: &&str| line.contains("is forbidden") && line.contains(&account);
        let refusals: Vec<_> = log.lines().filter(is_refusal).take(5).collect();
        assert!(refusals.is_empty(), "the chart's RBAC lacks a right:\n{}", refusals.join("\n"));
    }

    fn helm(&self, command: &[&str], values: &str) -> Outcome {
        let target = [Self::NAME, Self::CHART, "--namespace", Self::NAMESPACE, "--values", "-"];
        self.control_plane.admin().helm_with_stdin([command, &target].concat().as_slice(), values)
    }
}

const ROLES: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
const ADDRESSES: [&str; 5] = [
    "--listening-port=",
    "--health-addr=",
    "--metrics-addr=",
    "--webhook-port=",
    "--webhook-service=",
];
