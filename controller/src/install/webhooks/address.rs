//! How the API server reaches the webhook, and the path that tells us which webhook it called.

use std::fmt;

use http::Uri;
use k8s_openapi::{
    ByteString,
    api::admissionregistration::v1::{ServiceReference, WebhookClientConfig},
};
use tenantgate_api::{WebhookClient, names::is_dns_label};
use tenantgate_filters::admit::Phase;

const SERVICE_PORT: u16 = 443;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Url(String),
    Service { namespace: String, name: String, port: u16, path: String },
}

/// `/<phase>/<digest of the registration>/<webhook>`, after whatever path the address has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route<'a> {
    pub phase: Phase,
    pub digest: &'a str,
    /// A position in the registration, the probe's token, or the adviser's pass.
    pub webhook: &'a str,
}

/// Where the API server has been seen to reach some replica, and the CA that it trusted.
#[derive(Clone, PartialEq)]
pub struct Reached {
    pub(super) address: Address,
    pub(super) ca: Option<Vec<u8>>,
}

impl Reached {
    pub fn client(&self, path: &str) -> WebhookClientConfig {
        self.address.client(path, self.ca.as_deref())
    }
}

impl Address {
    pub fn url(text: &str) -> Result<Self, String> {
        let is_plain = |uri: Uri| uri.scheme_str() == Some("https") && uri.host().is_some();
        match text.parse().is_ok_and(is_plain) && !text.contains(['@', '?', '#']) {
            true => Ok(Self::Url(text.trim_end_matches('/').into())),
            false => Err("expected https://HOST[:PORT][/PATH]".into()),
        }
    }

    /// Reads `[NAMESPACE/]NAME[:PORT]`.
    pub fn service(text: &str, own_namespace: &str) -> Result<Self, String> {
        let (namespace, rest) = text.split_once('/').unwrap_or((own_namespace, text));
        let (name, port) =
            rest.split_once(':').map_or((rest, Ok(SERVICE_PORT)), |(name, it)| (name, it.parse()));
        match port {
            Ok(port @ 1..) if is_dns_label(namespace) && is_dns_label(name) => {
                let (namespace, name) = (namespace.into(), name.into());
                Ok(Self::Service { namespace, name, port, path: String::new() })
            }
            _ => Err("expected [NAMESPACE/]NAME[:PORT]".into()),
        }
    }

    /// `None` when the configuration's `client` names neither a URL nor a Service.
    pub fn configured(client: &WebhookClient) -> Option<Result<Self, String>> {
        let Some(service) = &client.service else { return client.url.as_deref().map(Self::url) };
        let port = service.port.unwrap_or(SERVICE_PORT.into());
        let mut address = Self::service(&format!("{}:{port}", service.name), &service.namespace);
        if let (Ok(Self::Service { path, .. }), Some(prefix)) = (&mut address, &service.path) {
            *path = prefix.trim_end_matches('/').into();
        }
        Some(address)
    }

    /// The name that the API server verifies the certificate for.
    pub fn host(&self) -> String {
        match self {
            Self::Url(url) => {
                let uri: Uri = url.parse().unwrap_or_default();
                uri.host().unwrap_or_default().trim_matches(['[', ']']).into()
            }
            Self::Service { namespace, name, .. } => format!("{name}.{namespace}.svc"),
        }
    }

    pub(super) fn client(
        &self,
        route: impl fmt::Display,
        ca: Option<&[u8]>,
    ) -> WebhookClientConfig {
        let ca_bundle = ca.map(|pem| ByteString(pem.to_vec()));
        match self.clone() {
            Self::Url(url) => {
                WebhookClientConfig { url: Some(format!("{url}{route}")), service: None, ca_bundle }
            }
            Self::Service { namespace, name, port, path } => {
                let (path, port) = (Some(format!("{path}{route}")), Some(port.into()));
                let service = Some(ServiceReference { namespace, name, path, port });
                WebhookClientConfig { url: None, service, ca_bundle }
            }
        }
    }

    /// The reverse of `client`.
    pub(super) fn of_client(client: &WebhookClientConfig) -> Option<(Self, Route<'_>)> {
        let Some(service) = &client.service else {
            let (url, route) = Route::split(client.url.as_ref()?)?;
            return Some((Self::Url(url.into()), route));
        };
        let (path, route) = Route::split(service.path.as_ref()?)?;
        let (namespace, name) = (service.namespace.clone(), service.name.clone());
        let port = service.port?.try_into().ok()?;
        Some((Self::Service { namespace, name, port, path: path.into() }, route))
    }
}

impl<'a> Route<'a> {
    pub(super) const PROBE: &'static str = "probe-";
    pub(super) const PASS: &'static str = "pass-";

    /// What precedes the route, and the route.
    pub fn split(path: &'a str) -> Option<(&'a str, Self)> {
        let mut parts = path.rsplitn(4, '/');
        let (webhook, digest, phase) = (parts.next()?, parts.next()?, parts.next()?);
        let phase = Phase::BOTH.into_iter().find(|it| it.as_str() == phase)?;
        Some((parts.next()?, Self { phase, digest, webhook }))
    }

    pub fn is_probe(&self) -> bool {
        self.webhook.starts_with(Self::PROBE)
    }

    pub fn is_for_advice(&self) -> bool {
        self.webhook.starts_with(Self::PASS)
    }
}

impl fmt::Display for Route<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}/{}/{}", self.phase.as_str(), self.digest, self.webhook)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url(url) => f.write_str(url),
            Self::Service { port, path, .. } => write!(f, "https://{}:{port}{path}", self.host()),
        }
    }
}
