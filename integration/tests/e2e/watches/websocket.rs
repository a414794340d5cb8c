//! A dashboard watches from the browser, with its token in a subprotocol.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use tungstenite::{ClientRequestBuilder, Message};

use super::*;
use crate::socket;

#[test]
fn a_filtered_watch_over_websocket_has_one_message_an_event() {
    let (neighbour, ours) =
        (Tenant::new("socket"), Tenant::builder("socket").token_owner().create());
    let (next_door, home) = (neighbour.namespace("a"), ours.namespace("a"));
    let [_, first] = [&next_door, &home].map(|namespace| config_map(namespace, "first"));
    let token = BASE64_URL_SAFE_NO_PAD.encode(ours.owner.credential().token.as_ref().unwrap());
    let open = |more: &str| {
        let url = format!("wss://localhost{CONFIG_MAPS}?{MADE}&watch=1{more}");
        let request = ClientRequestBuilder::new(url.parse().unwrap())
            .with_sub_protocol(format!("base64url.bearer.authorization.k8s.io.{token}"))
            .with_sub_protocol("base64.binary.k8s.io");
        let stream = socket::tls(shared::gate().endpoint(), &[]).unwrap();
        let (socket, answer) = tungstenite::client(request, stream).unwrap();
        assert_eq!(answer.headers()["sec-websocket-protocol"], "base64.binary.k8s.io");
        socket
    };
    let added = |object: &Value| json!({"type": "ADDED", "object": object});
    let event = |message: Message| message.to_text().unwrap().parse::<Value>().unwrap();

    let mut socket = open("");
    assert_eq!(event(socket.read().unwrap()), added(&first));
    socket.send(Message::Ping("there?".into())).unwrap();
    assert_eq!(socket.read().unwrap(), Message::Pong("there?".into()));
    let [_, second] = [&next_door, &home].map(|namespace| config_map(namespace, "second"));
    assert_eq!(event(socket.read().unwrap()), added(&second));

    let mut brief = open("&timeoutSeconds=1&fieldSelector=metadata.name=none");
    assert!(brief.read().unwrap().is_close());
}

#[test]
fn a_handshake_without_its_key_is_refused() {
    let owner = Tenant::new("keyless").owner;
    let request = owner.request("GET", &format!("{CONFIG_MAPS}?watch=1"));
    let reply = request.header("Connection", "Upgrade").header("Upgrade", "WebSocket").send();
    assert!(reply.expect_status(400).text().contains("Sec-WebSocket-Key"));
}
