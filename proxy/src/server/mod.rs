//! A port: accepts connections, ends TLS, and drains on shutdown.

pub mod certificates;
mod exchange;
pub mod held;
pub mod listen;
pub mod probes;
mod socket;
pub mod tls;
mod unread;

use std::{net::IpAddr, sync::Arc, time::Duration};

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::BoxError;

use crate::{
    call::Connection,
    lanes::Lanes,
    limits::{ConnectionLimits, Handshakes, Limit, Place},
    observe::Metrics,
    stack::Stack,
};

/// Finds the clients that have vanished, whose watches would count against their user.
const KEEPALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(30)).with_interval(Duration::from_secs(10));

pub struct Server {
    stack: Stack,
    tls: Option<TlsAcceptor>,
    limits: ConnectionLimits,
    metrics: Arc<Metrics>,
    handshakes: Handshakes,
    connections: TaskTracker,
    /// With none, connections run on the shared threads.
    lanes: Option<Lanes>,
}

/// The stages of shutting down. The default never begins.
#[derive(Clone, Default)]
pub struct Shutdown {
    /// Readiness fails, and clients are asked not to use their connections again.
    pub announced: CancellationToken,
    /// The ports close, and watches end.
    pub closing: CancellationToken,
    /// How long requests in flight then get to finish. Log streams and tunnels are cut after it.
    pub drain_limit: Duration,
}

impl Shutdown {
    /// For one connection, which can then be closed by itself.
    fn child(&self) -> Self {
        let (announced, closing) = (self.announced.child_token(), self.closing.child_token());
        Self { announced, closing, drain_limit: self.drain_limit }
    }
}

impl Server {
    pub fn new(
        stack: Stack,
        tls: Option<TlsAcceptor>,
        limits: ConnectionLimits,
        metrics: Arc<Metrics>,
    ) -> Self {
        let handshakes = Handshakes::new(limits.handshakes);
        Self {
            stack,
            tls,
            limits,
            metrics,
            handshakes,
            connections: TaskTracker::new(),
            lanes: None,
        }
    }

    pub fn on(self, lanes: Lanes) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    /// Returns once shutdown has been asked for and the connections have drained.
    pub async fn run(self, listener: TcpListener, shutdown: Shutdown) {
        let server = Arc::new(self);
        let connections = &server.connections;
        while let Some((stream, peer)) =
            shutdown.closing.run_until_cancelled(listen::accept(&listener)).await
        {
            let (own, shutdown) = (server.clone(), shutdown.child());
            let tls = server.tls.clone().map(|tls| (tls, server.handshakes.enter(peer)));
            let serving = connections.track_future(async move {
                if let Err(error) = own.connection(stream, peer, tls, shutdown).await {
                    tracing::debug!(%peer, %error, "a connection failed");
                }
            });
            match &server.lanes {
                Some(lanes) => lanes.spawn(serving),
                None => drop(tokio::spawn(serving)),
            }
        }
        drop(listener);
        connections.close();
        if tokio::time::timeout(shutdown.drain_limit, connections.wait()).await.is_err() {
            tracing::info!("cutting what is still open");
        }
    }

    async fn connection(
        &self,
        stream: TcpStream,
        peer: IpAddr,
        tls: Option<(TlsAcceptor, Place)>,
        shutdown: Shutdown,
    ) -> Result<(), BoxError> {
        // Until now, the thread that accepted it would be the one to hear from it.
        let stream = TcpStream::from_std(stream.into_std()?)?;
        stream.set_nodelay(true)?;
        SockRef::from(&stream).set_tcp_keepalive(&KEEPALIVE)?;
        let Some((tls, place)) = tls else {
            return self.exchange(stream, Connection::new(peer, None), shutdown).await;
        };
        let handshake = tokio::time::timeout(self.limits.head_time, tls.accept(stream));
        match self.handshakes.run(place, handshake).await {
            Some(Ok(stream)) => {
                let stream = stream?;
                let connection = Connection::new(peer, stream.get_ref().1.peer_certificates());
                return self.exchange(stream, connection, shutdown).await;
            }
            Some(Err(_)) => self.metrics.reached(Limit::HeadTime),
            None => self.metrics.reached(Limit::Handshakes),
        }
        Ok(())
    }
}
