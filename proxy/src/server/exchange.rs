//! Speaks HTTP/1.1 or HTTP/2 on one connection, until it ends, passes a limit or is drained.

use std::{
    convert::Infallible,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::{FutureExt, future::BoxFuture};
use http::{HeaderValue, StatusCode, Version, header::CONNECTION};
use hyper::body::Incoming;
use hyper_util::{
    rt::{TokioExecutor, TokioIo},
    server::conn::auto,
    service::TowerToHyperService,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use tower::BoxError;
use tower_http::catch_panic::CatchPanic;

use super::{
    Server, Shutdown,
    held::{self, Held, HoldingBody},
    socket::Socket,
    unread,
};
use crate::{
    body::{self, Response},
    call::{Connection, Inbound},
    limits::{Activity, Limit},
    middleware::Next,
    stack::Stack,
    status::Refusal,
};

/// How long a connection that was asked to close may stay quiet before it is cut.
const CLOSING_TIME: Duration = Duration::from_secs(1);

impl Server {
    /// Not an `async fn`: the compiler cannot prove that one which holds these types is `Send`.
    pub(super) fn exchange<S>(
        &self,
        stream: S,
        connection: Connection,
        Shutdown { announced, closing, .. }: Shutdown,
    ) -> BoxFuture<'static, Result<(), BoxError>>
    where
        S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
    {
        let (activity, tunnel) = (Activity::start(), Arc::<OnceLock<Held>>::default());
        let socket = Socket {
            stream,
            activity: activity.clone(),
            _tunnel: tunnel.clone(),
            _drain: self.connections.token(),
        };
        let mut overstayed = self.overstay(activity.clone(), closing.clone()).boxed();
        let entry = Arc::new(Entry {
            stack: self.stack.clone(),
            connection: Arc::new(connection),
            activity,
            tunnel,
            announced,
            is_used: AtomicBool::new(false),
        });
        let mut shutdown = Box::pin(entry.clone().closed_by(closing).fuse());
        let entry = tower::service_fn(move |request| entry.clone().enter(request));
        let fault: fn(_) -> _ = |_| Refusal::internal("a fault in tenantgate").into_response();
        let service = TowerToHyperService::new(CatchPanic::custom(entry, fault));

        let builder = self.protocols();
        let serving = builder.serve_connection_with_upgrades(TokioIo::new(socket), service);
        let mut serving = Box::pin(serving.into_owned());
        Box::pin(std::future::poll_fn(move |context| {
            if shutdown.poll_unpin(context).is_ready() {
                serving.as_mut().graceful_shutdown();
            }
            match serving.poll_unpin(context) {
                std::task::Poll::Pending => overstayed.poll_unpin(context).map(Ok),
                ended => ended,
            }
        }))
    }

    fn protocols(&self) -> auto::Builder<TokioExecutor> {
        let (mut builder, outer) =
            (auto::Builder::new(TokioExecutor::new()), self.limits.head.outer());
        (builder.http1().header_read_timeout(None))
            .max_buf_size(outer.bytes as usize)
            .max_headers(outer.headers as usize);
        (builder.http2().max_header_list_size(outer.bytes))
            .max_concurrent_streams(self.limits.streams.get());
        builder
    }

    /// Ends when the connection is to be cut. An idle one is first asked to close, so that a
    /// request that is just on its way is answered.
    fn overstay(
        &self,
        activity: Arc<Activity>,
        close: CancellationToken,
    ) -> impl Future<Output = ()> + use<> {
        let (limits, metrics) = (self.limits, self.metrics.clone());
        async move {
            let limit = activity.overdue(limits.head_time, limits.idle_time).await;
            metrics.reached(limit);
            if limit == Limit::IdleTime {
                close.cancel();
                tokio::time::sleep(CLOSING_TIME).await;
                activity.overdue(limits.head_time, limits.idle_time).await;
            }
        }
    }
}

/// Where one connection's requests enter the stack.
struct Entry {
    stack: Stack,
    connection: Arc<Connection>,
    activity: Arc<Activity>,
    tunnel: Arc<OnceLock<Held>>,
    announced: CancellationToken,
    is_used: AtomicBool,
}

impl Entry {
    /// A new connection has its first request on the way, which no client would send again.
    async fn closed_by(self: Arc<Self>, closing: CancellationToken) {
        closing.cancelled().await;
        if !self.is_used.load(Relaxed) {
            tokio::time::sleep(CLOSING_TIME).await;
        }
    }

    fn enter(
        self: Arc<Self>,
        request: http::Request<Incoming>,
    ) -> impl Future<Output = Result<http::Response<HoldingBody>, Infallible>> + Send {
        let open = self.activity.request_arrived(request.version());
        let is_http1 = request.version() < Version::HTTP_2;
        self.is_used.store(true, Relaxed);
        let outcome = if request.uri().path() == "/_healthz" {
            std::future::ready(Ok(Response::new(body::full("ok")))).boxed()
        } else {
            let (request, connection) =
                (unread::discarded_on_drop(request), self.connection.clone());
            self.stack.clone().run(Inbound { request, connection, trail: Arc::default() })
        };
        outcome.map(move |outcome| {
            let mut response = outcome.unwrap_or_else(Refusal::into_response);
            // HTTP/1.1 has no other way to close a connection without losing its next request.
            if is_http1
                && self.announced.is_cancelled()
                && response.status() != StatusCode::SWITCHING_PROTOCOLS
            {
                response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            }
            Ok(held::attach(response, open, &self.tunnel))
        })
    }
}
