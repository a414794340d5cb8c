//! Serves a filtered watch over WebSocket, as browsers ask for it: one text message an event.

use futures::{SinkExt, StreamExt};
use http::{
    HeaderMap, HeaderValue, StatusCode,
    header::{
        CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL,
        SEC_WEBSOCKET_VERSION, UPGRADE,
    },
};
use http_body_util::BodyExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tenantgate_filters::request::Verb;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        handshake::derive_accept_key,
        protocol::{Role, WebSocketConfig},
    },
};
use tower::BoxError;

use crate::{
    body::{self, Body},
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

/// The client has nothing to say but ping and close.
const LONGEST_MESSAGE: usize = 4096;

pub struct WebSockets;

/// On a response whose body is ours, and has one event in each chunk. A forwarded watch is
/// upgraded by the API server.
#[derive(Clone)]
pub(super) struct Events;

impl Middleware for WebSockets {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let is_websocket = |to: &HeaderValue| to.as_bytes().eq_ignore_ascii_case(b"websocket");
        let headers = call.request.headers();
        if call.info.verb != Verb::Watch || !headers.get(UPGRADE).is_some_and(is_websocket) {
            return next.run(call).await;
        }
        let upgrade = call.request.extensions().get::<OnUpgrade>().cloned();
        let handshake = Box::new(answer(headers).zip(upgrade));
        let response = next.run(call).await?;
        if response.extensions().get::<Events>().is_none() {
            return Ok(response);
        }
        let (headers, upgrade) = handshake.ok_or_else(|| {
            Refusal::bad_request(
                "a WebSocket needs HTTP/1.1, Sec-WebSocket-Key and Sec-WebSocket-Version 13",
            )
        })?;
        let (mut head, events) = response.into_parts();
        (head.status, head.headers) = (StatusCode::SWITCHING_PROTOCOLS, headers);
        tokio::spawn(async {
            if let Err(error) = relay(events, upgrade).await {
                tracing::debug!(error, "a WebSocket watch broke");
            }
        });
        Ok(http::Response::from_parts(head, body::empty()))
    }
}

fn answer(request: &HeaderMap) -> Option<HeaderMap> {
    request.get(SEC_WEBSOCKET_VERSION).filter(|version| *version == "13")?;
    let key = derive_accept_key(request.get(SEC_WEBSOCKET_KEY)?.as_bytes());
    let mut headers = HeaderMap::from_iter([
        (CONNECTION, HeaderValue::from_static("Upgrade")),
        (UPGRADE, HeaderValue::from_static("websocket")),
        (SEC_WEBSOCKET_ACCEPT, key.try_into().ok()?),
    ]);
    // A browser that sends its token as a subprotocol has to offer another, and to see it chosen.
    let offered = request.get(SEC_WEBSOCKET_PROTOCOL).and_then(|it| it.to_str().ok());
    if let Some(first) = offered.and_then(|offered| offered.split(',').next()) {
        headers.insert(SEC_WEBSOCKET_PROTOCOL, first.trim().try_into().ok()?);
    }
    Some(headers)
}

async fn relay(mut events: Body, upgrade: OnUpgrade) -> Result<(), BoxError> {
    let limits = WebSocketConfig::default()
        .read_buffer_size(LONGEST_MESSAGE)
        .write_buffer_size(0)
        .max_frame_size(Some(LONGEST_MESSAGE))
        .max_message_size(Some(LONGEST_MESSAGE));
    let connection = TokioIo::new(upgrade.await?);
    let mut socket = WebSocketStream::from_raw_socket(connection, Role::Server, Some(limits)).await;
    loop {
        tokio::select! {
            frame = events.frame() => match frame.transpose()?.and_then(|it| it.into_data().ok()) {
                Some(event) => socket.send(Message::Text(event.try_into()?)).await?,
                None => return Ok(socket.close(None).await?),
            },
            message = socket.next() => match message.transpose()? {
                // Waiting for each answer to be taken keeps a flood of pings out of our memory.
                Some(_) => socket.flush().await?,
                None => return Ok(()),
            },
        }
    }
}
