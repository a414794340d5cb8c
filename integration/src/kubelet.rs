//! A stand-in for a node, which answers for every Pod on it. `tools/kubelet` lists what they can do.

use anyhow::Result;
use serde_json::{Value, json};

use crate::process::{Process, read_log};
use crate::scratch::Scratch;
use crate::{Actor, Authority, ControlPlane, ControlPlaneBuilder, go_program, wait_until};

/// Killed when it is dropped or this process ends.
pub struct Kubelet {
    admin: Actor,
    _process: Process,
    _scratch: Scratch,
}

impl Kubelet {
    pub const NODE: &str = "stand-in";

    /// Starts a control plane too, whose API server sends the stand-in all that is meant for nodes,
    /// Pods and Services.
    pub fn start(builder: ControlPlaneBuilder) -> Result<(Self, ControlPlane)> {
        let scratch = Scratch::new()?;
        let socket = scratch.path().join("egress");
        let (certificate, key) = Authority::new("kubelet-ca")?.serving()?;
        let mut command = scratch.command(&go_program(NAME)?);
        command.arg(&socket).arg(scratch.write("serving.pem", certificate + &key)?);
        let mut process = Process::start(&scratch, NAME, &mut command)?;
        process
            .wait_ready(|| read_log(&Process::log_path(&scratch, NAME)).contains("listening"))?;

        let connection =
            json!({"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": socket}}});
        let egress = json!({
            "apiVersion": "apiserver.k8s.io/v1beta1", "kind": "EgressSelectorConfiguration",
            "egressSelections": [{"name": "cluster", "connection": connection}],
        });
        let egress = scratch.write("egress.json", egress.to_string())?;
        let flag = format!("--egress-selector-config-file={}", egress.display());
        let control_plane = builder.api_server_flag(flag).start()?;

        let admin = control_plane.admin().clone();
        let node = json!({"metadata": {"name": Self::NODE}, "status": {
            "addresses": [{"type": "InternalIP", "address": ADDRESS}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
        }});
        admin.request("POST", "/api/v1/nodes").json(&node).try_send()?.result()?;
        Ok((Self { admin, _process: process, _scratch: scratch }, control_plane))
    }

    /// Makes a Pod that is running and ready, with the label `app=<name>`.
    #[track_caller]
    pub fn run_pod(&self, namespace: &str, name: &str) {
        let pods = format!("/api/v1/namespaces/{namespace}/pods");
        let pod = json!({
            "metadata": {"name": name, "labels": {"app": name}},
            "spec": {
                "nodeName": Self::NODE,
                "containers": [{"name": "main", "image": "none", "stdin": true}],
            },
        });
        let mut pod: Value = wait_until("the namespace has its ServiceAccount", || {
            self.admin.request("POST", &pods).json(&pod).send().result()
        })
        .json();
        pod["status"] = json!({
            "phase": "Running", "podIP": ADDRESS,
            "conditions": [{"type": "Ready", "status": "True"}],
        });
        pod["metadata"]["resourceVersion"].take();
        self.admin.request("PUT", &format!("{pods}/{name}/status")).json(&pod).send().ok();
    }
}

const NAME: &str = "kubelet";
/// Reserved for documentation. The API server only ever names it to the stand-in.
const ADDRESS: &str = "192.0.2.1";
