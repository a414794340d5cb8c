//! The TLS flags of the proxy's port and the metrics port, and the certificates that they name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use anyhow::Context;
use clap::{ArgAction, Args};
use kube::Client;
use tenantgate_certs::serving::{ServingCertificate, renew};
use tokio_rustls::TlsAcceptor;

use super::{cluster::patiently, essentials::Essentials};
use crate::{
    observe::report_expiry,
    server::{certificates::ServingSource, tls},
};

#[derive(Args)]
#[command(next_help_heading = "TLS")]
pub struct TlsFlags {
    /// Serve HTTPS; with false, plain HTTP, for use behind something that ends TLS
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    pub enable_ssl: bool,
    /// The serving certificate [default: tls.crt in --ssl-directory, else a self-issued one]
    #[arg(long, value_name = "FILE")]
    ssl_cert_path: Option<PathBuf>,
    /// The serving certificate's key [default: tls.key in --ssl-directory]
    #[arg(long, value_name = "FILE")]
    ssl_key_path: Option<PathBuf>,
    /// Where the serving certificate and its key are looked for
    #[arg(long, value_name = "DIRECTORY", default_value = "/opt/capsule-proxy")]
    ssl_directory: PathBuf,
    /// More host names or addresses for the self-issued certificate
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    additional_sans: Vec<String>,

    /// Serve the metrics over HTTPS
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    metrics_secure: bool,
    /// The directory of the metrics port's certificate [default: it shares the proxy's]
    #[arg(long, value_name = "DIRECTORY")]
    metrics_cert_path: Option<PathBuf>,
    /// The certificate's file in that directory
    #[arg(long, value_name = "NAME", default_value = "tls.crt")]
    metrics_cert_name: String,
    /// The key's file in that directory
    #[arg(long, value_name = "NAME", default_value = "tls.key")]
    metrics_cert_key: String,
    /// Offer HTTP/2 on the metrics port; the proxy's port always does
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    enable_http2: bool,
}

/// How each port ends TLS, if it does.
pub struct Acceptors {
    pub proxy: Option<TlsAcceptor>,
    pub metrics: Option<TlsAcceptor>,
    pub unissued: Unissued,
}

/// The self-issued certificate, if one is needed. It has to wait for the cluster.
pub struct Unissued(Option<(ServingSource, Arc<ServingCertificate>)>);

impl TlsFlags {
    /// Reads the files and checks the names, without a word to the cluster.
    pub async fn acceptors(
        &self,
        client: Client,
        namespace: &str,
        essentials: &mut Essentials,
    ) -> anyhow::Result<Acceptors> {
        let (main, mut unissued) = (Arc::<ServingCertificate>::default(), Unissued(None));
        match self.files() {
            _ if !self.needs_main_certificate() => {}
            Some(files) => serve_from(files, main.clone(), essentials).await?,
            None => {
                let names = self.names(namespace);
                renew(None, &names, SystemTime::now())
                    .context("cannot issue a certificate for --additional-sans and --namespace")?;
                unissued.0 =
                    Some((ServingSource::self_issued(client, namespace, names), main.clone()));
            }
        }
        let mut for_metrics = main.clone();
        if let Some(directory) = self.metrics_cert_path.as_ref().filter(|_| self.metrics_secure) {
            for_metrics = Arc::default();
            let certificate = directory.join(&self.metrics_cert_name);
            let files =
                ServingSource::Files { certificate, key: directory.join(&self.metrics_cert_key) };
            serve_from(files, for_metrics.clone(), essentials).await?;
        }
        if self.enable_ssl {
            report_expiry("proxy", &main);
        }
        if self.metrics_secure {
            report_expiry("metrics", &for_metrics);
        }
        Ok(Acceptors {
            proxy: self.enable_ssl.then(|| tls::for_proxy(main)).transpose()?,
            metrics: (self
                .metrics_secure
                .then(|| tls::for_metrics(for_metrics, self.enable_http2)))
            .transpose()?,
            unissued,
        })
    }

    /// The flags that others leave without effect, and why.
    pub fn unused(&self) -> Vec<(&'static str, &'static str)> {
        let (plain, insecure) = (!self.needs_main_certificate(), !self.metrics_secure);
        let (files, shared) = (self.files().is_some(), self.metrics_cert_path.is_none());
        let rows = [
            ("ssl-cert-path ssl-key-path ssl-directory additional-sans", plain, "TLS is off"),
            ("additional-sans", !plain && files, "The serving certificate comes from files"),
            ("metrics-cert-path enable-http2", insecure, "It needs --metrics-secure"),
            (
                "metrics-cert-name metrics-cert-key",
                insecure || shared,
                "It needs --metrics-secure and --metrics-cert-path",
            ),
        ];
        let applying = rows.into_iter().filter(|(_, applies, _)| *applies);
        applying.flat_map(|(names, _, why)| names.split(' ').map(move |name| (name, why))).collect()
    }

    fn needs_main_certificate(&self) -> bool {
        self.enable_ssl || self.metrics_secure && self.metrics_cert_path.is_none()
    }

    /// Half a pair, or one that we may not look at, is an error and no reason to self-issue.
    fn files(&self) -> Option<ServingSource> {
        let named = self.ssl_cert_path.is_some() || self.ssl_key_path.is_some();
        let [certificate, key] =
            [(&self.ssl_cert_path, "tls.crt"), (&self.ssl_key_path, "tls.key")]
                .map(|(path, name)| path.clone().unwrap_or_else(|| self.ssl_directory.join(name)));
        let may_exist = |path: &Path| path.try_exists().unwrap_or(true);
        (named || may_exist(&certificate) || may_exist(&key))
            .then_some(ServingSource::Files { certificate, key })
    }

    fn names(&self, namespace: &str) -> Vec<String> {
        let mut names: Vec<_> = ["localhost", "127.0.0.1", "::1"].map(String::from).into();
        for service in ["tenantgate", "capsule-proxy"] {
            let domains = ["", ".svc", ".svc.cluster.local"];
            names.push(service.into());
            names.extend(domains.map(|domain| format!("{service}.{namespace}{domain}")));
        }
        names.extend(self.additional_sans.iter().filter(|name| !name.is_empty()).cloned());
        names
    }
}

impl Unissued {
    pub fn is_needed(&self) -> bool {
        self.0.is_some()
    }

    pub async fn issue(self, essentials: &mut Essentials) -> anyhow::Result<()> {
        if let Some((source, served)) = self.0 {
            served.replace(patiently(|| source.load()).await?);
            essentials.spawn("certificate renewer", source.follow(served));
        }
        Ok(())
    }
}

async fn serve_from(
    files: ServingSource,
    served: Arc<ServingCertificate>,
    essentials: &mut Essentials,
) -> anyhow::Result<()> {
    served.replace(files.load().await?);
    essentials.spawn("certificate reloader", files.follow(served));
    Ok(())
}
