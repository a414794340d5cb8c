//! The end of the stack: sends a request on as its caller, and streams the answer back unread.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures::future::BoxFuture;
use http::{StatusCode, header::UPGRADE};
use tokio::task::AbortHandle;
use tower::Service;

use super::{Sender, Upstream, tunnel};
use crate::{
    body::Response,
    call::Call,
    farewell::Farewell,
    status::{Outcome, Refusal},
};

#[derive(Clone)]
pub struct Forward(pub Arc<Upstream>);

/// Marks a response as the API server's own answer to the caller.
#[derive(Clone)]
pub struct Forwarded {
    /// Cuts an upgraded connection.
    pub tunnel: Option<AbortHandle>,
}

impl Service<Call> for Forward {
    type Response = Response;
    type Error = Refusal;
    type Future = BoxFuture<'static, Outcome>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Refusal>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, Call { mut request, caller, .. }: Call) -> Self::Future {
        let upstream = self.0.clone();
        Box::pin(async move {
            let client =
                request.headers().contains_key(UPGRADE).then(|| hyper::upgrade::on(&mut request));
            let farewell = request.extensions_mut().remove::<Farewell>();
            let mut response = upstream.send(Sender::Caller(&caller), request).await?;
            let client = client.filter(|_| response.status() == StatusCode::SWITCHING_PROTOCOLS);
            let tunnel = client.map(|client| {
                let server = hyper::upgrade::on(&mut response);
                tokio::spawn(tunnel::run(client, server, farewell)).abort_handle()
            });
            response.extensions_mut().insert(Forwarded { tunnel });
            Ok(response)
        })
    }
}
