//! What the rows of one run share: its sizes, the program, and clusters that are made on first use.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};

use super::cargo;
use super::cluster::Cluster;
use super::rivals;
use super::rows::{Loaded, pods_in_view};
use crate::{AssetSources, Gate, Tool};

pub struct Lab {
    pub rounds: usize,
    pub quick: bool,
    program: PathBuf,
    shared: Once<Cluster>,
    pods: Once<()>,
    large: Once<Loaded>,
}

/// A failure is kept, so that no later row spends the time again.
type Once<T> = Option<Result<Rc<T>, String>>;

impl Lab {
    pub fn new(rounds: usize, quick: bool) -> Self {
        Self { rounds, quick, program: PathBuf::new(), shared: None, pods: None, large: None }
    }

    /// Finds or builds the programs, and describes them and the machine.
    pub fn prepare(&mut self) -> Result<Vec<(&'static str, String)>> {
        let assets = AssetSources::from_env()?.resolve()?;
        ensure!(
            assets.has_streaming_lists(),
            "{} is older than etcd 3.5.13, which distorts lists: run .ci/install-etcd, or put a \
             newer one on PATH",
            assets.path(Tool::Etcd).display()
        );
        self.program = cargo::gate_program()?;
        let cores = std::thread::available_parallelism()?;
        let processors = std::fs::read_to_string("/proc/cpuinfo")?;
        let model = processors.lines().find_map(|line| line.strip_prefix("model name\t: "));
        Ok(vec![
            ("tenantgate", self.program.display().to_string()),
            ("machine", format!("{cores} cores, {}", model.unwrap_or(std::env::consts::ARCH))),
            ("kube-apiserver", version(assets.path(Tool::ApiServer), "--version")),
            ("etcd", version(assets.path(Tool::Etcd), "--version")),
            ("nginx", rivals::nginx_program().map_or("none".into(), |it| version(&it, "-v"))),
        ])
    }

    pub fn size(&self, full: usize, quick: usize) -> usize {
        if self.quick { quick } else { full }
    }

    /// For rows whose every round starts servers anew.
    pub fn costly_rounds(&self) -> usize {
        self.rounds.min(self.size(3, 1))
    }

    pub fn new_cluster(&self) -> Result<Cluster> {
        Cluster::start(Gate::builder(&self.program))
    }

    pub fn shared_cluster(&mut self) -> Result<Rc<Cluster>> {
        self.once(|lab| &mut lab.shared, |lab| lab.new_cluster())
    }

    /// The shared cluster, holding the Pods that are listed.
    pub fn cluster_with_pods(&mut self) -> Result<Rc<Cluster>> {
        let cluster = self.shared_cluster()?;
        self.once(|lab| &mut lab.pods, |lab| pods_in_view::create(lab, &cluster))?;
        Ok(cluster)
    }

    /// Stops the shared cluster, so that it takes no CPU from the rows that have their own.
    pub fn release_shared(&mut self) {
        (self.shared, self.pods) = (None, None);
    }

    pub fn large_cluster(&mut self) -> Result<Rc<Loaded>> {
        self.release_shared();
        self.once(|lab| &mut lab.large, |lab| Loaded::by_us(lab, lab.size(1000, 20)))
    }

    fn once<T>(
        &mut self,
        slot: fn(&mut Self) -> &mut Once<T>,
        make: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Rc<T>> {
        if slot(self).is_none() {
            *slot(self) = Some(make(self).map(Rc::new).map_err(|error| format!("{error:#}")));
        }
        slot(self).clone().context("it was just made")?.map_err(|error| anyhow!(error))
    }
}

fn version(program: &Path, flag: &str) -> String {
    let output = Command::new(program).arg(flag).output();
    let text = output.map(|it| [it.stdout, it.stderr].concat()).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    text.lines().next().and_then(|line| line.rsplit([' ', '/']).next()).unwrap_or("unknown").into()
}
