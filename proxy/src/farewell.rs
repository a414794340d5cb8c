//! Ends each watch between two events when the port closes, so that its client resumes elsewhere.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use futures::{FutureExt, future::Fuse};
use http::StatusCode;
use http_body::Frame;
use tenantgate_filters::request::Verb;
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tower::BoxError;

use crate::{
    body::{self, Body},
    call::Call,
    middleware::{Middleware, Next},
    status::Outcome,
    wire::boundary::{Boundary, Framing},
};

/// A WebSocket's closing frame, with the code for "going away".
const GOING_AWAY: &[u8] = &[0x88, 2, 0x03, 0xe9];

/// The layer. It is also put on the request of a watch, for the tunnel that may come of it.
#[derive(Clone)]
pub struct Farewell(pub CancellationToken);

/// The body of a watch, or the API server's side of its WebSocket.
pub struct Ending<S> {
    source: S,
    boundary: Boundary,
    closing: Pin<Box<Fuse<WaitForCancellationFutureOwned>>>,
    is_closing: bool,
    last_words: &'static [u8],
}

impl Middleware for Farewell {
    type In = Call;
    type Out = Call;

    async fn handle(&self, mut call: Call, next: impl Next<Call>) -> Outcome {
        if call.info.verb != Verb::Watch {
            return next.run(call).await;
        }
        call.request.extensions_mut().insert(self.clone());
        let response = next.run(call).await?;
        Ok(match Framing::of(response.headers()).filter(|_| response.status() == StatusCode::OK) {
            Some(framing) => response.map(|events| body::boxed(self.ending(events, framing))),
            None => response,
        })
    }
}

impl Farewell {
    pub fn ending<S>(&self, source: S, framing: Framing) -> Ending<S> {
        // A token of its own, so that busy watches do not meet at one lock.
        let closing = Box::pin(self.0.child_token().cancelled_owned().fuse());
        let boundary = Boundary::new(framing);
        Ending { source, boundary, closing, is_closing: false, last_words: GOING_AWAY }
    }
}

impl<S> Ending<S> {
    fn has_ended(&mut self, context: &mut Context<'_>) -> bool {
        self.is_closing |= self.closing.poll_unpin(context).is_ready();
        self.is_closing && self.boundary.is_reached()
    }
}

impl http_body::Body for Ending<Body> {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let this = self.get_mut();
        if this.has_ended(context) {
            return Poll::Ready(None);
        }
        let frame = ready!(Pin::new(&mut this.source).poll_frame(context));
        let cut = |chunk: Bytes| chunk.slice(..this.boundary.pass(&chunk, this.is_closing));
        Poll::Ready(frame.map(|frame| Ok(frame?.map_data(cut))))
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Ending<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let this = self.get_mut();
        if this.has_ended(context) {
            return Pin::new(&mut this.last_words).poll_read(context, buffer);
        }
        let start = buffer.filled().len();
        ready!(Pin::new(&mut this.source).poll_read(context, buffer))?;
        let passed = this.boundary.pass(&buffer.filled()[start..], this.is_closing);
        buffer.set_filled(start + passed);
        Poll::Ready(Ok(()))
    }
}
