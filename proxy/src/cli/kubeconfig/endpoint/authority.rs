//! The CA that goes into the kubeconfig.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Config, ResourceExt};
use tenantgate_certs::trust::{self, certificates_only};

use super::{NAME_THE_CA, installation::Installation};
use crate::{
    cli::kubeconfig::{
        cluster::{Answer, Cluster},
        flags::EndpointFlags,
    },
    server::certificates::{CA_SECRET, KEYS_SECRET},
};

pub struct Authority {
    /// `None` leaves it to the system's roots.
    pub pem: Option<String>,
    pub origin: String,
}

pub fn read_authority(path: &Path) -> anyhow::Result<String> {
    let file = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    certificates_only(&file).with_context(|| format!("cannot use {} as a CA", path.display()))
}

impl Authority {
    pub(super) fn given(flags: &EndpointFlags) -> anyhow::Result<Option<Self>> {
        let Some(path) = &flags.certificate_authority else {
            return Ok(flags.system_roots.then(Self::system_roots));
        };
        Ok(Some(Self { pem: Some(read_authority(path)?), origin: path.display().to_string() }))
    }

    /// For a caller who is talking to the proxy.
    pub(super) fn of_caller(config: &Config) -> anyhow::Result<Self> {
        ensure!(
            !config.accept_invalid_certs,
            "your kubeconfig does not verify the proxy; {NAME_THE_CA}"
        );
        Ok(match &config.root_cert {
            Some(roots) => {
                Self { pem: Some(trust::bundle(roots)), origin: "your kubeconfig".into() }
            }
            None => Self::system_roots(),
        })
    }

    /// With the proxy's own certificate, if that is in the same Secret.
    pub(super) async fn of_proxy(
        namespace: &str,
        installation: &Installation,
        cluster: &Cluster,
    ) -> anyhow::Result<(Self, Option<Vec<u8>>)> {
        ensure!(
            !installation.is_plain(),
            "the proxy serves no TLS itself; for what does, {NAME_THE_CA}"
        );
        let secret = secret(namespace, installation, cluster).await?;
        let origin = format!("Secret {namespace}/{}", secret.name_any());

        let mut data = secret.data.unwrap_or_default();
        let file =
            ["ca.crt", "ca"].iter().find_map(|key| data.remove(*key).filter(|it| !it.0.is_empty()));
        let file = file.with_context(|| format!("the {origin} has no ca.crt; {NAME_THE_CA}"))?;
        let pem = certificates_only(&file.0)
            .with_context(|| format!("cannot use the CA in the {origin}"))?;
        Ok((Self { pem: Some(pem), origin }, data.remove("tls.crt").map(|it| it.0)))
    }

    fn system_roots() -> Self {
        Self { pem: None, origin: "the system's roots".into() }
    }
}

/// The one that the chart mounts, or else the self-issued one, or else its public part.
async fn secret(
    namespace: &str,
    installation: &Installation,
    cluster: &Cluster,
) -> anyhow::Result<Secret> {
    let api = Api::<Secret>::namespaced(cluster.client.clone(), namespace);
    let mounted = installation.mounted_secret();
    let name = mounted.unwrap_or(KEYS_SECRET);
    let cause = match cluster.ask(api.get(name)).await? {
        Answer::Found(secret) => return Ok(secret),
        Answer::Missing => format!("there is no Secret {namespace}/{name}"),
        Answer::Forbidden(cause) => cause,
    };

    // One of that name that is not ours may be left from capsule-proxy, with another CA.
    let is_ours = |it: &Secret| {
        it.labels().get("app.kubernetes.io/managed-by").is_some_and(|it| it == "tenantgate")
    };
    if mounted.is_none()
        && let Some(public) = cluster.ask(api.get(CA_SECRET)).await?.found().filter(is_ours)
    {
        return Ok(public);
    }
    bail!(
        "cannot find the proxy's CA: {cause}; {NAME_THE_CA}, or the --proxy-namespace that has it"
    )
}
