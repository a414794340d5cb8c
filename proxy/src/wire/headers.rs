//! The headers that must not cross the proxy.

use std::collections::HashSet;

use http::{
    HeaderMap, HeaderName, HeaderValue,
    header::{
        AUTHORIZATION, CONNECTION, EXPECT, HOST, PROXY_AUTHENTICATE, PROXY_AUTHORIZATION, TE,
        TRAILER, TRANSFER_ENCODING, UPGRADE,
    },
};

use super::impersonation;

pub const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

/// With `X-Forwarded-For`, the headers by which a proxy shows that a request is someone else's.
pub const RELAY_MARKS: [&str; 5] =
    ["forwarded", "via", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];
const FORWARDED_CERTIFICATE: &str = "x-forwarded-client-cert";

/// Removes what was meant for one hop, and whatever `Connection` names. An upgrade is kept, and so
/// is what a proxy says of its client, whose `Connection` the proxy may have passed on.
pub fn strip_hop_by_hop(headers: &mut HeaderMap) {
    let named: HashSet<HeaderName> = (headers.get_all(CONNECTION).iter())
        .flat_map(|value| value.as_bytes().split(|byte| *byte == b','))
        .filter_map(|name| HeaderName::from_bytes(name.trim_ascii()).ok())
        .filter(|name| !is_from_proxy(name))
        .collect();
    let upgrade = headers.get(UPGRADE).filter(|_| named.contains(&UPGRADE)).cloned();
    remove_where(headers, |name| {
        [CONNECTION, UPGRADE, TE, TRAILER, TRANSFER_ENCODING].contains(name)
            || [PROXY_AUTHENTICATE, PROXY_AUTHORIZATION].contains(name)
            || matches!(name.as_str(), "keep-alive" | "proxy-connection")
            || named.contains(name)
    });
    if let Some(protocol) = upgrade {
        headers.insert(CONNECTION, HeaderValue::from_static("Upgrade"));
        headers.insert(UPGRADE, protocol);
    }
}

/// Removes every claim to an identity, and what the next hop sets for itself.
pub fn strip_identity(headers: &mut HeaderMap) {
    remove_where(headers, |name| {
        let text = name.as_str();
        [AUTHORIZATION, HOST, EXPECT].contains(name)
            || text.starts_with(impersonation::PREFIX)
            || text.starts_with("x-remote-")
            || text == FORWARDED_CERTIFICATE
    });
}

/// Adds the peer to the addresses that the API server's audit log shows. It reads only one line.
pub fn add_forwarded_for(headers: &mut HeaderMap, peer: &HeaderValue) {
    let mut combined = None;
    if headers.contains_key(FORWARDED_FOR) {
        let hops = headers.get_all(FORWARDED_FOR).into_iter().chain([peer]);
        let hops = hops.map(HeaderValue::as_bytes).collect::<Vec<_>>().join(&b", "[..]);
        combined = HeaderValue::from_bytes(&hops).ok();
    }
    headers.insert(FORWARDED_FOR, combined.unwrap_or_else(|| peer.clone()));
}

fn is_from_proxy(name: &HeaderName) -> bool {
    name == FORWARDED_FOR || name == FORWARDED_CERTIFICATE || RELAY_MARKS.contains(&name.as_str())
}

fn remove_where(headers: &mut HeaderMap, unwanted: impl Fn(&HeaderName) -> bool) {
    let names: Vec<_> = headers.keys().filter(|name| unwanted(name)).cloned().collect();
    for name in names {
        headers.remove(name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(strip: fn(&mut HeaderMap), lines: &[(&'static str, &'static str)]) -> Vec<String> {
        let mut headers = HeaderMap::new();
        for (name, value) in lines {
            headers.append(*name, HeaderValue::from_static(value));
        }
        strip(&mut headers);
        let mut kept: Vec<_> =
            headers.iter().map(|(name, value)| format!("{name}={value:?}")).collect();
        kept.sort();
        kept
    }

    #[test]
    fn what_connection_names_is_removed_and_an_upgrade_is_kept() {
        let lines = [
            ("connection", "X-One , upgrade"),
            ("connection", "impersonate-user"),
            ("upgrade", "SPDY/3.1"),
            ("x-one", "1"),
            ("impersonate-user", "a"),
            ("te", "trailers"),
            ("accept", "*/*"),
        ];
        let expected = [r#"accept="*/*""#, r#"connection="Upgrade""#, r#"upgrade="SPDY/3.1""#];
        assert_eq!(after(strip_hop_by_hop, &lines), expected);
        assert!(after(strip_hop_by_hop, &[("upgrade", "websocket")]).is_empty());
    }

    #[test]
    fn connection_cannot_hide_that_a_request_was_relayed() {
        for name in RELAY_MARKS.into_iter().chain(["x-forwarded-for", FORWARDED_CERTIFICATE]) {
            let kept = after(strip_hop_by_hop, &[("connection", name), (name, "1")]);
            assert_eq!(kept, [format!(r#"{name}="1""#)]);
        }
    }

    #[test]
    fn no_claim_to_an_identity_is_relayed() {
        let lines = [
            ("authorization", "Bearer x"),
            ("impersonate-extra-a", "b"),
            ("x-remote-user", "a"),
            ("x-remote-extra-a", "b"),
            ("x-forwarded-client-cert", "Cert=x"),
            ("user-agent", "k"),
        ];
        assert_eq!(after(strip_identity, &lines), [r#"user-agent="k""#]);
    }
}
