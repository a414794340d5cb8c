//! The gate outlasts an API server that goes away, its own restart, and clients that misbehave.

mod balancer;
mod crowds;
mod outage;
mod oversized;
mod shutdown;
mod stalled;
mod wide;

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Gate, ProcessStats, wait_until};

use crate::shared;
use crate::socket::{self, Tls};
use crate::tenancy::{NAMESPACES, Tenant};
use crate::views::*;

const MEGABYTE: u64 = 1_000_000;
/// What no crowd of clients may add to a gate's memory.
const MOST_GROWTH: u64 = 30 * MEGABYTE;

/// A gate that serves one test alone, and a tenant whose owner talks to it with a token.
struct Scene {
    gate: Gate,
    ours: Tenant,
    home: String,
}

impl Scene {
    fn new(stem: &str, flags: &str) -> Self {
        let gate = shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap();
        let ours = Tenant::builder(stem).token_owner().gate(&gate).create();
        let home = ours.namespace("a");
        Self { gate, ours, home }
    }

    fn stats(&self) -> ProcessStats {
        ProcessStats::read(self.gate.pid()).unwrap()
    }

    /// The gate's resident memory, from which its peak is then counted anew. Code is left out: how
    /// much of an unoptimised program has been paged in says nothing of a load.
    fn baseline(&self) -> ProcessStats {
        std::fs::write(format!("/proc/{}/clear_refs", self.gate.pid()), "5").unwrap();
        self.stats()
    }

    #[track_caller]
    fn assert_bounded(&self, baseline: ProcessStats, load: &str) {
        self.ensure_bounded(baseline, load).unwrap();
    }

    fn ensure_bounded(&self, baseline: ProcessStats, load: &str) -> anyhow::Result<()> {
        let stats = self.stats();
        // The kernel may have dropped code that the peak still counts.
        let code = stats.file_bytes.max(baseline.file_bytes);
        let before = baseline.resident_bytes - baseline.file_bytes;
        let growth = stats.peak_resident_bytes.saturating_sub(code + before);
        println!("{load}: {} kB", growth / 1000);
        anyhow::ensure!(growth < MOST_GROWTH, "{load} grew the gate by {} MB", growth / MEGABYTE);
        Ok(())
    }

    /// Watches of what `store` writes: one that is filtered, and one that is forwarded.
    fn watch_paths(&self) -> [String; 2] {
        [CONFIG_MAPS, &in_namespace(&self.home, "configmaps")]
            .map(|path| format!("{path}?watch=1&labelSelector=made={}", self.ours.name))
    }

    /// Creates or replaces a ConfigMap at the API server, and returns its new version.
    fn store(&self, name: &str, text: &str) -> String {
        let labels = json!({"made": self.ours.name});
        // Spliced, since an unoptimised build is slow to escape a long text.
        let metadata = json!({"name": name, "labels": labels});
        let object = format!(r#"{{"metadata":{metadata},"data":{{"text":"{text}"}}}}"#);
        let send = |method, path: &str| {
            let request = admin().request(method, &in_namespace(&self.home, path));
            request.header("Accept", METADATA).body("application/json", &*object).send()
        };
        let replaced = Some(send("PUT", &format!("configmaps/{name}")));
        let stored = replaced.filter(|it| it.status != 404);
        let stored = stored.unwrap_or_else(|| send("POST", "configmaps")).ok().json();
        stored["metadata"]["resourceVersion"].as_str().unwrap().into()
    }

    /// Sends a request's head as the owner, without the empty line that ends it.
    fn begin(&self, method: &str, path: &str, headers: &str) -> Tls {
        let token = self.ours.owner.credential().token.as_ref().unwrap();
        let mut stream = socket::tls(self.gate.endpoint(), &[]).unwrap();
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n{headers}"
        );
        // A gate that refuses a head may do so before its end.
        let _ = stream.write_all(head.as_bytes());
        stream
    }

    /// A create of which the gate has asked for the body and got the first half. Returns the rest.
    fn half_create(&self, name: &str) -> (Tls, String) {
        let mut object =
            json!({"metadata": {"name": name}, "data": {"text": "x".repeat(2000)}}).to_string();
        let headers = format!(
            "Content-Type: application/json\r\nContent-Length: {}\r\nExpect: 100-continue\r\n\r\n",
            object.len()
        );
        let mut stream = self.begin("POST", &in_namespace(&self.home, "configmaps"), &headers);
        assert_eq!(status(&mut stream), 100);
        let rest = object.split_off(object.len() / 2);
        stream.write_all(object.as_bytes()).unwrap();
        (stream, rest)
    }
}

const METADATA: &str = "application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io";

/// Reads the head of a response.
#[track_caller]
fn status(stream: impl Read) -> u16 {
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    head.first().expect("an answer").split(' ').nth(1).unwrap().parse().unwrap()
}

/// A get, a list, a write and a watch all work.
#[track_caller]
fn assert_served(owner: &Actor, home: &str) {
    let name = crate::tenancy::unique("served");
    let mut watch = owner
        .request("GET", &format!("{CONFIG_MAPS}?watch=1&fieldSelector=metadata.name={name}"))
        .lines();
    let object = json!({"metadata": {"name": name}});
    owner.request("POST", &in_namespace(home, "configmaps")).json(&object).send().ok();
    watch.wait_for(&name);
    owner.get(&in_namespace(home, &format!("configmaps/{name}"))).ok();
    assert!(keys(&owner.get(NAMESPACES).json()).iter().any(|it| it == home));
}
