//! The one body type that requests and responses carry, and the ways to make and read one.

use bytes::Bytes;
use futures::{SinkExt, Stream, StreamExt, TryStreamExt, channel::mpsc};
use http::{HeaderValue, StatusCode, header::CONTENT_TYPE};
use http_body::{Body as _, Frame};
use http_body_util::{BodyExt, Full, StreamBody};
use tokio_util::task::AbortOnDropHandle;
use tower::BoxError;

use crate::{
    buffer::{Buffer, Overflow},
    lanes,
    status::Refusal,
};

pub type Body = http_body_util::combinators::BoxBody<Bytes, BoxError>;
pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;

pub const JSON: HeaderValue = HeaderValue::from_static("application/json");
/// The API server's own limit on a write.
pub const WRITE_LIMIT: usize = 3 * 1024 * 1024;

/// Where a task writes the chunks of a response. It waits while the client is not reading.
pub struct Chunks(mpsc::Sender<Result<Bytes, Refusal>>);

pub fn boxed<B>(body: B) -> Body
where
    B: http_body::Body<Data = Bytes, Error: Into<BoxError>> + Send + Sync + 'static,
{
    body.map_err(Into::into).boxed()
}

pub fn full(content: impl Into<Bytes>) -> Body {
    boxed(Full::new(content.into()))
}

pub fn empty() -> Body {
    full(Bytes::new())
}

/// An error in the stream cuts the response off, so that a client cannot take it for whole.
pub fn streamed(
    chunks: impl Stream<Item = Result<Bytes, Refusal>> + Send + Sync + 'static,
) -> Body {
    boxed(StreamBody::new(chunks.map_ok(Frame::data)))
}

pub fn json_response(status: StatusCode, body: Body) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, JSON);
    response
}

/// Runs `produce` as a task that ends when the returned stream is dropped.
pub fn produced<F>(
    produce: impl FnOnce(Chunks) -> F,
) -> impl Stream<Item = Result<Bytes, Refusal>> + Send + Sync + Unpin + 'static
where
    F: Future<Output = Result<(), Refusal>> + Send + 'static,
{
    let (mut sender, receiver) = mpsc::channel(0);
    let work = produce(Chunks(sender.clone()));
    let task = AbortOnDropHandle::new(lanes::aside(async move {
        if let Err(refusal) = work.await {
            // If nobody listens, there is nobody to tell.
            let _ = sender.send(Err(refusal)).await;
        }
    }));
    receiver.inspect(move |_| {
        let _keep_running = &task;
    })
}

impl Chunks {
    pub async fn send(&mut self, chunk: impl Into<Bytes>) -> Result<(), Refusal> {
        let sent = self.0.send(Ok(chunk.into())).await;
        sent.map_err(|_| Refusal::unavailable("the client has gone"))
    }
}

/// Reads a write's body whole, refusing one that is too large as soon as that is known.
pub async fn read_write(body: Body) -> Result<Bytes, Refusal> {
    read_within(body, WRITE_LIMIT).await
}

/// Each frame is let go as it arrives, so that the content is held only once.
pub async fn read_within(mut body: Body, limit: usize) -> Result<Bytes, Refusal> {
    let refuse = |overflow| match overflow {
        Overflow::Limit(_) => Refusal::too_large(overflow.to_string()),
        Overflow::Memory(_) => Refusal::unavailable(overflow),
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(refuse(Overflow::Limit(limit)));
    }

    let mut buffer = Buffer::new(limit);
    while let Some(frame) = body.frame().await {
        let unreadable = |error| Refusal::bad_request(format!("the body cannot be read: {error}"));
        if let Some(piece) = frame.map_err(unreadable)?.data_ref() {
            buffer.push(piece).map_err(refuse)?;
        }
    }
    Ok(buffer.into_bytes())
}

/// Reads an answer of the API server whole.
pub async fn read_answer(body: Body) -> Result<Bytes, Refusal> {
    let collected = body.collect().await.map_err(|error| Refusal::bad_gateway(&*error))?;
    Ok(collected.to_bytes())
}
