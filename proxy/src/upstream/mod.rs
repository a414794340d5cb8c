//! The way to the API server: two pools of HTTP/1.1 connections, and who each request is sent as.
//!
//! A request has its connection to itself, so a client that stops reading delays no other.

mod connect;
mod credential;
mod forward;
mod forwarder;
mod pulse;
mod rules;
mod tunnel;

use std::{
    pin::pin,
    sync::{Arc, Weak},
    time::Duration,
};

use anyhow::Context;
use http::{HeaderValue, StatusCode, Uri, Version, header::AUTHORIZATION, uri::PathAndQuery};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use tenantgate_controller::impersonation::Endpoint;
use tenantgate_filters::{user::NAMESPACE_WRITERS, view::Permit};
use tower::BoxError;

use self::{
    connect::{Pool, Pools},
    credential::OwnToken,
    pulse::{Pulse, Silent},
};
pub use self::{
    forward::{Forward, Forwarded},
    forwarder::Forwarder,
};
use crate::{
    authn::Caller,
    body::{self, Request, Response},
    status::{Outcome, Refusal},
    wire::{headers, impersonation},
};

const REVIEW_LIMIT: Duration = Duration::from_secs(10);
const USER_AGENT: &str = concat!("tenantgate/", env!("CARGO_PKG_VERSION"));

pub struct Upstream {
    config: kube::Config,
    pools: Pools,
    own_token: OwnToken,
    /// With none, we impersonate with our own credential.
    forwarder: Option<Arc<Forwarder>>,
    pulse: Arc<Pulse>,
}

#[derive(Clone, Copy)]
pub enum Sender<'a> {
    Caller(&'a Caller),
    /// The caller with the right to write namespaces, for a write that admission has passed.
    NamespaceWriter(&'a Caller),
    Ourselves(Permit),
}

impl Upstream {
    pub fn new(config: &kube::Config) -> anyhow::Result<Arc<Self>> {
        Self::forwarding_as(config, None)
    }

    pub fn forwarding_as(
        config: &kube::Config,
        forwarder: Option<Arc<Forwarder>>,
    ) -> anyhow::Result<Arc<Self>> {
        let pools = connect::pools(config)?;
        let own_token = OwnToken::new(config)?;
        Ok(Arc::new_cyclic(|upstream: &Weak<Self>| {
            let upstream = upstream.clone();
            let pulse = Pulse::start(pulse::BEAT, move || Self::probe(upstream.clone()));
            Self { config: config.clone(), pools, own_token, forwarder, pulse }
        }))
    }

    pub fn forwarder(&self) -> Option<&Arc<Forwarder>> {
        self.forwarder.as_ref()
    }

    pub fn pulse(&self) -> &Pulse {
        &self.pulse
    }

    /// A client for what we do under our own name, on the same connections and credentials.
    pub fn client(self: &Arc<Self>) -> kube::Client {
        let upstream = self.clone();
        client_of(move |request| {
            let upstream = upstream.clone();
            async move { upstream.with_own_credential(request).await }
        })
    }

    /// The way to another address, with the same credential.
    pub fn redirected(&self, endpoint: &Endpoint) -> anyhow::Result<Arc<Self>> {
        let mut config = self.config.clone();
        config.cluster_url = endpoint.url.clone();
        config.accept_invalid_certs = endpoint.skip_tls_verify;
        config.tls_server_name = None;
        if let Some(pem) = &endpoint.ca {
            let roots: Result<Vec<_>, _> =
                CertificateDer::pem_slice_iter(pem).map(|it| it.map(|der| der.to_vec())).collect();
            let roots = roots.ok().filter(|roots| !roots.is_empty());
            config.root_cert = Some(roots.context("the CA is not a PEM certificate")?);
            config.root_cert_file = None;
        }
        Self::forwarding_as(&config, self.forwarder.clone())
    }

    pub async fn send(&self, sender: Sender<'_>, mut request: Request) -> Outcome {
        let headers = request.headers_mut();
        headers::strip_identity(headers);
        let answer = match sender {
            Sender::Caller(caller) if let Some(token) = caller.token() => {
                headers.insert(AUTHORIZATION, token.clone());
                self.through(&self.pools.bare, request).await
            }
            Sender::Caller(caller) | Sender::NamespaceWriter(caller) => {
                for (name, value) in caller.identity().impersonation_headers()? {
                    headers.append(name, value.clone());
                }
                if matches!(sender, Sender::NamespaceWriter(_)) {
                    headers
                        .append(impersonation::GROUP, HeaderValue::from_static(NAMESPACE_WRITERS));
                }
                match &self.forwarder {
                    Some(forwarder) => {
                        headers.insert(AUTHORIZATION, forwarder.header()?);
                        self.through(&self.pools.bare, request).await.inspect(|response| {
                            if response.status() == StatusCode::UNAUTHORIZED {
                                forwarder.doubt();
                            }
                        })
                    }
                    None => self.with_own_credential(request).await,
                }
            }
            Sender::Ourselves(_permit) => self.with_own_credential(request).await,
        };
        let mut response = answer.map_err(|error| match error.is::<Silent>() {
            true => Refusal::timeout(error),
            false => Refusal::bad_gateway(&*error),
        })?;
        headers::strip_hop_by_hop(response.headers_mut());
        Ok(response)
    }

    async fn with_own_credential(&self, mut request: Request) -> Result<Response, BoxError> {
        if let Some(token) = self.own_token.header().await? {
            request.headers_mut().insert(AUTHORIZATION, token);
        }
        self.through(&self.pools.own, request).await
    }

    async fn through(&self, pool: &Pool, request: Request) -> Result<Response, BoxError> {
        self.pulse.wait_for(pin!(self.exchange(pool, request))).await?
    }

    /// Any answer will do, a refusal too. Priority and fairness never queue this path.
    async fn probe(upstream: Weak<Self>) -> bool {
        let Some(upstream) = upstream.upgrade() else { return false };
        let mut request = Request::new(body::empty());
        *request.uri_mut() = Uri::from_static("/livez?exclude=etcd");
        upstream.exchange(&upstream.pools.fresh, request).await.is_ok()
    }

    async fn exchange(&self, pool: &Pool, mut request: Request) -> Result<Response, BoxError> {
        let target = request.uri().path_and_query().ok_or("the request has no path")?;
        let server = &self.config.cluster_url;
        let mut parts = server.clone().into_parts();
        // The server's URL may have a path of its own, as behind Rancher.
        parts.path_and_query = Some(match server.path().trim_end_matches('/') {
            "" => target.clone(),
            prefix => PathAndQuery::try_from(format!("{prefix}{target}"))?,
        });
        *request.uri_mut() = Uri::from_parts(parts)?;
        *request.version_mut() = Version::HTTP_11;
        Ok(pool.request(request).await?.map(body::boxed))
    }
}

/// A client whose requests are answered by `send`.
pub fn client_of<F>(send: impl Fn(Request) -> F + Clone + Send + 'static) -> kube::Client
where
    F: Future<Output = Result<Response, BoxError>> + Send + 'static,
{
    let service = tower::service_fn(move |request: http::Request<kube::client::Body>| {
        let send = send.clone();
        async move {
            let (mut head, content) = request.into_parts();
            head.headers.insert(http::header::USER_AGENT, HeaderValue::from_static(USER_AGENT));
            let content = body::full(content.collect_bytes().await?);
            send(Request::from_parts(head, content)).await
        }
    });
    kube::Client::new(service, "default")
}

/// Bounds a question that a request waits on.
pub async fn within_review_limit<T>(
    question: impl Future<Output = kube::Result<T>>,
) -> Result<T, Refusal> {
    let answer = tokio::time::timeout(REVIEW_LIMIT, question).await;
    Ok(answer.map_err(|_| Refusal::timeout("the API server did not answer a review in time"))??)
}
