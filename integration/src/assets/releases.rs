//! Downloads programs from their makers' releases, and checks them against the published SHA-256.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use aws_lc_rs::digest;
use flate2::read::GzDecoder;

use super::tool::{KUBERNETES_SERIES, Tool};

/// The base URL of each project's releases.
#[derive(Clone, Debug)]
pub struct Releases {
    pub kubernetes: String,
    pub etcd: String,
    pub helm: String,
    pub go: String,
    /// The HTTP proxy to go through.
    pub proxy: Option<ureq::Proxy>,
}

impl Releases {
    pub fn official() -> Self {
        Self {
            kubernetes: "https://dl.k8s.io/release".to_owned(),
            etcd: "https://github.com/etcd-io/etcd/releases/download".to_owned(),
            helm: "https://get.helm.sh".to_owned(),
            go: "https://dl.google.com/go".to_owned(),
            proxy: ureq::Proxy::try_from_env(),
        }
    }

    /// Leaves `tool` in `directory`, under its own name.
    pub(super) fn fetch(&self, tool: Tool, directory: &Path, progress: fn(&str)) -> Result<()> {
        let (url, checksums_url) = self.urls(tool)?;
        let mut file = self.verified(&url, &checksums_url, directory, progress)?;
        let mut program = File::create(directory.join(tool.name()))?;
        if url.ends_with(".tar.gz") {
            return extract(file, tool, &mut program).with_context(|| format!("unpacking {url}"));
        }
        io::copy(&mut file, &mut program)?;
        Ok(())
    }

    /// Leaves Go's root in `directory`, as `go`.
    pub(super) fn fetch_go(&self, directory: &Path, progress: fn(&str)) -> Result<()> {
        let arch = architecture().context("put a recent Go on PATH")?;
        let url = format!("{}/{GO}.linux-{arch}.tar.gz", self.go);
        let file = self.verified(&url, &format!("{url}.sha256"), directory, progress)?;
        let mut archive = tar::Archive::new(GzDecoder::new(file));
        archive.unpack(directory).with_context(|| format!("unpacking {url}"))
    }

    /// A nameless file in `directory`, to be read from its start.
    fn verified(
        &self,
        url: &str,
        checksums_url: &str,
        directory: &Path,
        progress: fn(&str),
    ) -> Result<File> {
        let agent = ureq::Agent::config_builder()
            .proxy(self.proxy.clone())
            .timeout_connect(Some(STALL))
            .timeout_per_read(Some(STALL))
            .build()
            .new_agent();
        let checksums = (agent.get(checksums_url).call())
            .and_then(|mut response| response.body_mut().read_to_string())
            .with_context(|| format!("downloading {checksums_url}"))?;
        let expected = checksum_of(url, &checksums)
            .with_context(|| format!("{checksums_url} has no checksum for {url}"))?;

        let mut file = tempfile::tempfile_in(directory)?;
        let actual = download(&agent, url, &mut file, progress)
            .with_context(|| format!("downloading {url}"))?;
        ensure!(
            actual.eq_ignore_ascii_case(expected),
            "{url} has checksum {actual}, not {expected}"
        );

        file.rewind()?;
        Ok(file)
    }

    /// The file, and its checksums.
    fn urls(&self, tool: Tool) -> Result<(String, String)> {
        let arch = architecture().with_context(|| format!("put {tool} in KUBEBUILDER_ASSETS"))?;
        Ok(match tool {
            Tool::Etcd => {
                let base = format!("{}/{ETCD}", self.etcd);
                (format!("{base}/etcd-{ETCD}-linux-{arch}.tar.gz"), format!("{base}/SHA256SUMS"))
            }
            Tool::Helm => {
                let url = format!("{}/helm-{HELM}-linux-{arch}.tar.gz", self.helm);
                (url.clone(), url + ".sha256sum")
            }
            _ => {
                let version = format!("v{KUBERNETES_SERIES}.{KUBERNETES_PATCH}");
                let url = format!("{}/{version}/bin/linux/{arch}/{tool}", self.kubernetes);
                (url.clone(), url + ".sha256")
            }
        })
    }
}

const KUBERNETES_PATCH: u8 = 3;
const ETCD: &str = "v3.5.21";
const HELM: &str = "v4.2.0";
const GO: &str = "go1.26.3";
const STALL: Duration = Duration::from_secs(60);

fn architecture() -> Result<&'static str> {
    match std::env::consts::ARCH {
        "x86_64" => Ok("amd64"),
        "aarch64" => Ok("arm64"),
        other => bail!("no release is known for {other}"),
    }
}

/// Kubernetes and Go publish a bare digest; etcd and Helm publish the output of `sha256sum`.
fn checksum_of<'a>(url: &str, checksums: &'a str) -> Option<&'a str> {
    let wanted = url.rsplit('/').next()?;
    checksums.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let digest = words.next()?;
        words.next().is_none_or(|name| name.trim_start_matches('*') == wanted).then_some(digest)
    })
}

/// Returns the digest in hexadecimal.
fn download(agent: &ureq::Agent, url: &str, file: &mut File, progress: fn(&str)) -> Result<String> {
    progress(&format!("Downloading {url}"));
    let body = agent.get(url).call()?.into_body();
    let total = body.content_length().map(|bytes| format!(" of {}", bytes >> 20));
    let mut reader = body.into_reader();
    let mut hash = digest::Context::new(&digest::SHA256);
    let mut buffer = vec![0; 1 << 16];
    let (mut received, mut reported) = (0, Instant::now());
    while let length @ 1.. = reader.read(&mut buffer)? {
        hash.update(&buffer[..length]);
        file.write_all(&buffer[..length])?;
        received += length;
        if reported.elapsed() > Duration::from_secs(2) {
            progress(&format!("  {}{} MiB", received >> 20, total.as_deref().unwrap_or_default()));
            reported = Instant::now();
        }
    }
    Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}

fn extract(archive: File, tool: Tool, program: &mut File) -> Result<()> {
    for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
        let mut entry = entry?;
        if entry.header().entry_type().is_file() && entry.path()?.ends_with(tool.name()) {
            io::copy(&mut entry, program)?;
            return Ok(());
        }
    }
    bail!("the archive holds no {tool}")
}
