//! The proxy's port: accepts connections, ends TLS, and drains on shutdown.

pub mod certificates;
pub mod listen;
pub mod probes;
mod unread;

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use hyper::body::Incoming;
use hyper_util::{
    rt::{TokioExecutor, TokioIo, TokioTimer},
    server::conn::auto,
    service::TowerToHyperService,
};
use rustls::ServerConfig;
use tenantgate_certs::{client::AnyClientCertificate, serving::ServingCertificate};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::{BoxError, ServiceExt};
use tower_http::catch_panic::CatchPanic;

use crate::{
    body::{self, Response},
    call::{Connection, Inbound},
    stack::Stack,
    status::Refusal,
    wire::headers,
};

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// How long requests in flight get to finish. Watches and tunnels are cut after it.
const DRAIN_LIMIT: Duration = Duration::from_secs(5);

pub struct Server {
    pub stack: Stack,
    pub tls: Option<TlsAcceptor>,
    pub shutdown: CancellationToken,
}

pub fn tls_acceptor(certificate: Arc<ServingCertificate>) -> Result<TlsAcceptor, rustls::Error> {
    let mut config = ServerConfig::builder_with_provider(tenantgate_certs::provider())
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(Arc::new(AnyClientCertificate::new()))
        .with_cert_resolver(certificate);
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(TlsAcceptor::from(Arc::new(config)))
}

impl Server {
    /// Returns once shutdown has been asked for and the connections have drained.
    pub async fn run(self, listener: TcpListener) {
        let (server, connections) = (Arc::new(self), TaskTracker::new());
        while let Some((stream, peer)) =
            server.shutdown.run_until_cancelled(listen::accept(&listener)).await
        {
            let server = server.clone();
            connections.spawn(async move {
                if let Err(error) = server.connection(stream, peer).await {
                    tracing::debug!(%peer, error, "a connection failed");
                }
            });
        }
        drop(listener);
        connections.close();
        if tokio::time::timeout(DRAIN_LIMIT, connections.wait()).await.is_err() {
            tracing::info!(connections = connections.len(), "cutting what is still open");
        }
    }

    async fn connection(&self, stream: TcpStream, peer: IpAddr) -> Result<(), BoxError> {
        stream.set_nodelay(true)?;
        let Some(tls) = &self.tls else {
            return self.http(stream, Connection::new(peer, None)).await;
        };
        let stream = tokio::time::timeout(HANDSHAKE_LIMIT, tls.accept(stream)).await??;
        let connection = Connection::new(peer, stream.get_ref().1.peer_certificates());
        self.http(stream, connection).await
    }

    /// Not an `async fn`: the compiler cannot prove that one which holds these types is `Send`.
    fn http<S>(&self, stream: S, connection: Connection) -> BoxFuture<'static, Result<(), BoxError>>
    where
        S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
    {
        let (stack, connection) = (self.stack.clone(), Arc::new(connection));
        let entry = tower::service_fn(move |request| enter(&stack, &connection, request));
        let fault: fn(_) -> _ = |_| Refusal::internal("a fault in tenantgate").into_response();
        let service = TowerToHyperService::new(CatchPanic::custom(entry, fault));
        let mut builder = auto::Builder::new(TokioExecutor::new());
        builder.http1().timer(TokioTimer::new());
        let serving = builder.serve_connection_with_upgrades(TokioIo::new(stream), service);
        let mut serving = Box::pin(serving.into_owned());
        let mut shutdown = Box::pin(self.shutdown.child_token().cancelled_owned().fuse());
        Box::pin(std::future::poll_fn(move |context| {
            if shutdown.poll_unpin(context).is_ready() {
                serving.as_mut().graceful_shutdown();
            }
            serving.poll_unpin(context)
        }))
    }
}

fn enter(
    stack: &Stack,
    connection: &Arc<Connection>,
    request: http::Request<Incoming>,
) -> BoxFuture<'static, Result<Response, Infallible>> {
    if request.uri().path() == "/_healthz" {
        return std::future::ready(Ok(Response::new(body::full("ok")))).boxed();
    }
    let mut request = unread::discarded_on_drop(request);
    // Before any layer reads a header, so that `Connection` cannot remove one that was judged.
    headers::strip_hop_by_hop(request.headers_mut());
    headers::add_forwarded_for(request.headers_mut(), &connection.peer_header);
    let inbound = Inbound { request, connection: connection.clone(), trail: Arc::default() };
    let outcome = stack.clone().oneshot(inbound);
    outcome.map(|outcome| Ok(outcome.unwrap_or_else(Refusal::into_response))).boxed()
}
