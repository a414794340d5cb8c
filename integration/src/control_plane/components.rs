//! The command line of each component, and how to tell that it is ready.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::process::{Process, read_log};
use crate::{Actor, Endpoint, Port, Tool};

pub(super) fn etcd(endpoint: &Endpoint, client: &Port, peer: &Port) -> Result<Process> {
    let [client, peer] = [client, peer].map(|port| format!("http://{}", port.address()));
    let mut command = command(endpoint, Tool::Etcd);
    command
        .args(["--data-dir=etcd", "--unsafe-no-fsync", "--name=only"])
        .args(["--listen-client-urls", &client, "--advertise-client-urls", &client])
        .args(["--listen-peer-urls", &peer, "--initial-advertise-peer-urls", &peer])
        .arg(format!("--initial-cluster=only={peer}"));
    if cfg!(target_arch = "aarch64") {
        // etcd 3.4 refuses to run on Arm without this.
        command.env("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    let mut process = Process::start(&endpoint.scratch, Tool::Etcd.name(), &mut command)?;
    // An answer on the port could come from a program that beat us to it; the log cannot.
    let log = Process::log_path(&endpoint.scratch, Tool::Etcd.name());
    process.wait_ready(|| read_log(&log).contains("ready to serve client requests"))?;
    Ok(process)
}

pub(super) fn api_server(admin: &Actor, flags: &[String]) -> Result<Process> {
    let endpoint = admin.endpoint();
    let mut command = command(endpoint, Tool::ApiServer);
    command
        .args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            // The `kubernetes` Service may not point at loopback.
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--tls-cert-file=serving.crt",
            "--tls-private-key-file=serving.key",
            "--client-ca-file=client-ca.crt",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=service-accounts.pub",
            "--service-account-signing-key-file=service-accounts.key",
            "--allow-privileged=true",
        ])
        .args(flags);
    let mut process = Process::start(&endpoint.scratch, Tool::ApiServer.name(), &mut command)?;
    process.wait_ready(|| admin.request("GET", "/readyz").try_send()?.result())?;
    Ok(process)
}

pub(super) fn controller_manager(identity: &Actor) -> Result<Process> {
    let endpoint = identity.endpoint();
    let mut command = command(endpoint, Tool::ControllerManager);
    command.arg("--kubeconfig").arg(identity.kubeconfig()).args([
        "--secure-port=0",
        "--leader-elect=false",
        // No kubelet reports in, so this one would taint the Nodes that tests make.
        "--controllers=*,-node-lifecycle-controller",
        // As in a real cluster, admission sees each controller's own ServiceAccount.
        "--use-service-account-credentials=true",
        "--service-account-private-key-file=service-accounts.key",
        "--root-ca-file=server-ca.crt",
        "--cluster-signing-cert-file=client-ca.crt",
        "--cluster-signing-key-file=client-ca.key",
        // The default is a system directory, which it would create.
        "--flex-volume-plugin-dir=volume-plugins",
        "--kube-api-qps=200",
        "--kube-api-burst=400",
    ]);
    let name = Tool::ControllerManager.name();
    let mut process = Process::start(&endpoint.scratch, name, &mut command)?;
    process.wait_ready(|| controllers_work(identity))?;
    Ok(process)
}

/// Owners are bound to `admin`, which grants nothing until `view` has reached it through `edit`.
fn controllers_work(actor: &Actor) -> Result<()> {
    let get = |path| actor.request("GET", path).try_send()?.result();
    get("/api/v1/namespaces/default/serviceaccounts/default")?;
    let role = get("/apis/rbac.authorization.k8s.io/v1/clusterroles/admin")?;
    let role: Value = serde_json::from_slice(&role.body)?;
    let lists = |values: &Value, wanted| {
        values.as_array().is_some_and(|all| all.iter().any(|v| v == wanted))
    };
    let grants = |verb, resource| {
        let mut rules = role["rules"].as_array().into_iter().flatten();
        rules.any(|rule| lists(&rule["verbs"], verb) && lists(&rule["resources"], resource))
    };
    ensure!(
        grants("list", "pods") && grants("create", "pods") && grants("create", "rolebindings"),
        "the ClusterRole admin has not been aggregated"
    );
    Ok(())
}

/// File names in the flags are relative to the control plane's directory.
fn command(endpoint: &Endpoint, tool: Tool) -> Command {
    let mut command = endpoint.scratch.command(endpoint.assets.path(tool));
    command.current_dir(endpoint.scratch.path());
    command
}
