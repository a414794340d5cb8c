//! A control plane and a gate with the example tenants, for trying things by hand.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::scratch::write_private;
use crate::wait::{PATIENCE, wait_within};
use crate::{Actor, ControlPlane, Credential, Gate, GateBuilder, TENANT_GROUP, Tool, announce};

/// Dropping it stops everything and removes the files that it wrote.
pub struct Sandbox {
    gate: Gate,
    control_plane: ControlPlane,
    directory: PathBuf,
    written: Vec<PathBuf>,
    _lock: File,
}

impl Sandbox {
    /// Writes the kubeconfigs, and links to kubectl and helm, into `directory`.
    pub fn start(gate: &GateBuilder, directory: &Path) -> Result<Self> {
        let name = directory.display();
        fs::create_dir_all(directory).with_context(|| format!("creating {name}"))?;
        let lock = File::open(directory)?;
        lock.try_lock().with_context(|| format!("another sandbox is running in {name}"))?;

        announce("Starting etcd, kube-apiserver and kube-controller-manager");
        let control_plane =
            ControlPlane::builder().token_user("search-owner", &[TENANT_GROUP]).start()?;
        if !control_plane.has_streaming_lists() {
            announce(OLD_ETCD);
        }
        announce("Starting tenantgate");
        let (program, gate) = (gate.program.canonicalize()?, gate.start(&control_plane)?);
        let directory = directory.canonicalize()?;
        let mut sandbox = Self { gate, control_plane, directory, written: Vec::new(), _lock: lock };
        announce("Creating the example tenants");
        sandbox.populate(program)?;
        Ok(sandbox)
    }

    /// What is running and what to try. The lines that are indented can be pasted into a shell.
    pub fn instructions(&self) -> String {
        let directory = self.directory.to_string_lossy();
        format!(
            "\
tenantgate is serving at {proxy}, in front of kube-apiserver at {api_server}.
Its log is {log}

The tenant payments has an owner with a client certificate, and search one with a token.
In another terminal, try:

  cd {directory}
  ./kubectl --kubeconfig payments.kubeconfig get namespaces
  ./kubectl --kubeconfig payments.kubeconfig create namespace payments-staging
  ./kubectl --kubeconfig search.kubeconfig get deployments,services --all-namespaces
  ./kubectl --kubeconfig admin.kubeconfig get tenants
  ./kubectl-tenantgate status --kubeconfig payments.kubeconfig

There are no nodes, so Pods stay Pending. Ctrl-C stops the sandbox and discards its data.",
            proxy = self.gate.endpoint().url(),
            api_server = self.control_plane.endpoint().url(),
            log = self.gate.log_path().display(),
            directory = shlex::try_quote(&directory).unwrap_or_default(),
        )
    }

    /// Fails, quoting the log, if any of its servers has exited.
    pub fn ensure_running(&mut self) -> Result<()> {
        self.control_plane.ensure_running()?;
        self.gate.ensure_running()
    }

    fn populate(&mut self, program: PathBuf) -> Result<()> {
        let admin = self.control_plane.admin().clone();
        admin.apply(include_str!("../manifests/tenants.yaml")).result()?;
        admin.kubectl("wait --for=condition=Ready tenants --all --timeout=2m").result()?;
        self.publish("admin", &admin)?;

        let owner = self.control_plane.client_ca().client("payments-owner", &[TENANT_GROUP])?;
        self.move_in("payments", &owner, include_str!("../manifests/payments.yaml"))?;
        let owner = self.control_plane.token("search-owner");
        self.move_in("search", &owner, include_str!("../manifests/search.yaml"))?;

        let assets = self.control_plane.assets();
        let clients = [Tool::Kubectl, Tool::Helm].map(|it| (it.name(), assets.path(it).to_owned()));
        for (name, target) in clients.into_iter().chain([("kubectl-tenantgate", program)]) {
            let link = self.directory.join(name);
            // One that a killed sandbox left behind may point elsewhere.
            if link.is_symlink() {
                fs::remove_file(&link)?;
            }
            std::os::unix::fs::symlink(target, &link)
                .with_context(|| format!("creating {}", link.display()))?;
            self.written.push(link);
        }
        Ok(())
    }

    fn move_in(&mut self, tenant: &str, owner: &Credential, manifests: &str) -> Result<()> {
        let owner = Actor::new(self.gate.endpoint(), owner)?;
        let path = format!("/apis/capsule.clastix.io/v1beta2/tenants/{tenant}");
        wait_within(PATIENCE, "the proxy shows the owner their Tenant", || {
            owner.request("GET", &path).try_send()?.result()
        })?;
        owner.apply(manifests).result()?;
        self.publish(tenant, &owner)
    }

    fn publish(&mut self, name: &str, actor: &Actor) -> Result<()> {
        let path = self.directory.join(format!("{name}.kubeconfig"));
        write_private(&path, &fs::read(actor.kubeconfig())?)?;
        self.written.push(path);
        Ok(())
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        for path in &self.written {
            let _ = fs::remove_file(path);
        }
    }
}

const OLD_ETCD: &str = "\
Note: this etcd is older than 3.5.13, so the API server has no streaming lists (sendInitialEvents)
and reads lists from etcd instead of its cache. All else works. Put a newer etcd on PATH to get them.";
