//! Reads the rest of a request's body when the request is answered without it.
//!
//! hyper would close an HTTP/1.1 connection instead, unannounced, so that the client loses the
//! refusal or its next request.

use std::{
    pin::Pin,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use http::Version;
use http_body::{Body, Frame, SizeHint};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;

use crate::body::{self, Request};

/// Past either limit, the connection is closed after all.
const SIZE_LIMIT: usize = 4 * 1024 * 1024;
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub fn discarded_on_drop(request: http::Request<Incoming>) -> Request {
    if request.version() >= Version::HTTP_2 || request.body().is_end_stream() {
        return request.map(body::boxed);
    }
    request.map(|content| body::boxed(Unread(Some(content))))
}

/// `None` once it has ended.
struct Unread(Option<Incoming>);

impl Body for Unread {
    type Data = Bytes;
    type Error = hyper::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<hyper::Result<Frame<Bytes>>>> {
        let Some(content) = &mut self.0 else { return Poll::Ready(None) };
        let frame = ready!(Pin::new(content).poll_frame(context));
        if !matches!(frame, Some(Ok(_))) {
            self.0 = None;
        }
        Poll::Ready(frame)
    }

    fn is_end_stream(&self) -> bool {
        self.0.as_ref().is_none_or(Body::is_end_stream)
    }

    fn size_hint(&self) -> SizeHint {
        self.0.as_ref().map_or(SizeHint::with_exact(0), Body::size_hint)
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        if let Some(rest) = self.0.take().filter(|rest| !rest.is_end_stream()) {
            let mut rest = body::boxed(Limited::new(rest, SIZE_LIMIT));
            let discard = async move { while let Some(Ok(_)) = rest.frame().await {} };
            tokio::spawn(tokio::time::timeout(TIME_LIMIT, discard));
        }
    }
}
