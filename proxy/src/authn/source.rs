//! Where a request comes from: the check on its TCP peer, and what proxies say of earlier hops.

use std::net::{IpAddr, SocketAddr};

use http::{HeaderMap, StatusCode};
use ipnet::IpNet;

use crate::{
    call::Inbound,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    wire::headers::{FORWARDED_FOR, RELAY_MARKS},
};

pub struct CheckSource {
    /// When empty, every peer is admitted.
    pub trusted: Vec<IpNet>,
}

impl Middleware for CheckSource {
    type In = Inbound;
    type Out = Inbound;

    async fn handle(&self, input: Inbound, next: impl Next<Inbound>) -> Outcome {
        let peer = input.connection.peer;
        if !self.trusted.is_empty() && !self.trusted.iter().any(|range| range.contains(&peer)) {
            let message = format!("the address {peer} is not in --trusted-proxy-cidrs");
            return Err(Refusal::new(StatusCode::FORBIDDEN, "Forbidden", message));
        }
        next.run(input).await
    }
}

/// Whether the request shows that the peer sent it for someone else.
pub(super) fn was_relayed(headers: &HeaderMap) -> bool {
    hop_before_peer(headers).is_some() || RELAY_MARKS.iter().any(|mark| headers.contains_key(*mark))
}

/// The peer's own client, on the peer's word. Some proxies add the client's port.
pub(super) fn forwarded_client(headers: &HeaderMap) -> Option<IpAddr> {
    let hop = str::from_utf8(hop_before_peer(headers)?).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

/// The server has already made the header one line that ends with the peer.
fn hop_before_peer(headers: &HeaderMap) -> Option<&[u8]> {
    headers.get(FORWARDED_FOR)?.as_bytes().rsplit(|byte| *byte == b',').nth(1)
}
