//! Keeps values alive for as long as a response lasts: to the end of its body, or of its tunnel.

use std::{
    pin::Pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll},
};

use bytes::Bytes;
use http::StatusCode;
use http_body::{Frame, SizeHint};
use tower::BoxError;

use crate::{
    body::{Body, Response},
    limits::OpenRequest,
};

/// Drops `value` when the response has been sent, or when the client has gone.
pub fn hold(response: &mut Response, value: impl Send + Sync + 'static) {
    response.extensions_mut().get_or_insert_default::<Held>().0.push(Arc::new(value));
}

#[derive(Clone, Default)]
pub(super) struct Held(Vec<Arc<dyn Send + Sync>>);

pub(super) struct HoldingBody {
    body: Body,
    _held: Option<Held>,
    _request: OpenRequest,
}

/// Hands what was held to the body or, for an upgrade, to `tunnel`, which the socket owns.
pub(super) fn attach(
    mut response: Response,
    request: OpenRequest,
    tunnel: &OnceLock<Held>,
) -> http::Response<HoldingBody> {
    let mut held = response.extensions_mut().remove::<Held>();
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        tunnel.get_or_init(|| held.take().unwrap_or_default());
    }
    response.map(|body| HoldingBody { body, _held: held, _request: request })
}

impl http_body::Body for HoldingBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
