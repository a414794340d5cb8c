//! A body that ends when a task does.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use bytes::Bytes;
use futures::FutureExt;
use http_body::Frame;
use tokio_util::task::AbortOnDropHandle;
use tower::BoxError;

use crate::body::Body;

/// It ends cleanly, since after an error an informer would list again where it can resume.
pub(super) struct Until(Option<(AbortOnDropHandle<()>, Body)>);

impl Until {
    pub fn new(task: AbortOnDropHandle<()>, body: Body) -> Self {
        Self(Some((task, body)))
    }
}

impl http_body::Body for Until {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        // The task is asked first, however busy the body. One that panicked has ended too.
        if let Some((task, body)) = &mut self.0
            && task.poll_unpin(context).is_pending()
        {
            return Pin::new(body).poll_frame(context);
        }
        self.0 = None;
        Poll::Ready(None)
    }
}
