//! The end of the stack: sends a request on as its caller, and streams the answer back unread.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use futures::future::BoxFuture;
use http::{StatusCode, header::UPGRADE};
use tower::Service;

use super::{Sender, Upstream, tunnel};
use crate::{
    body::Response,
    call::Call,
    status::{Outcome, Refusal},
};

#[derive(Clone)]
pub struct Forward(pub Arc<Upstream>);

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
            let mut response = upstream.send(Sender::Caller(&caller), request).await?;
            if let Some(client) =
                client.filter(|_| response.status() == StatusCode::SWITCHING_PROTOCOLS)
            {
                let server = hyper::upgrade::on(&mut response);
                tokio::spawn(tunnel::run(client, server));
            }
            Ok(response)
        })
    }
}
