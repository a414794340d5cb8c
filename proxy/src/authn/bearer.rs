//! Takes a bearer token off a request: from `Authorization`, or from a browser's WebSocket subprotocol.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use http::{
    HeaderMap, HeaderValue,
    header::{AUTHORIZATION, SEC_WEBSOCKET_PROTOCOL, UPGRADE},
};

const SUBPROTOCOL: &[u8] = b"base64url.bearer.authorization.k8s.io.";

/// An `Authorization` header that holds a bearer token.
#[derive(Clone)]
pub struct Bearer(HeaderValue);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SubprotocolError {
    #[error("more than one WebSocket subprotocol holds a token")]
    Several,
    #[error("the WebSocket subprotocol does not hold a token in base64url without padding")]
    Encoding,
    #[error("the WebSocket subprotocol that holds the token needs a real one beside it")]
    Alone,
}

impl Bearer {
    /// Removes both forms. `Authorization` wins.
    pub fn take(headers: &mut HeaderMap) -> Option<Result<Self, SubprotocolError>> {
        let offered = take_subprotocols(headers);
        let header = headers.remove(AUTHORIZATION).map(Self::new);
        if let Some(bearer) = header.filter(|bearer| !bearer.token().is_empty()) {
            return Some(Ok(bearer));
        }
        headers.get(UPGRADE).filter(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"))?;
        Some(match offered.as_slice() {
            [] => return None,
            [_] if !headers.contains_key(SEC_WEBSOCKET_PROTOCOL) => Err(SubprotocolError::Alone),
            [encoded] => Self::decode(encoded).ok_or(SubprotocolError::Encoding),
            _ => Err(SubprotocolError::Several),
        })
    }

    /// The second word, as the API server reads it.
    pub fn token(&self) -> &str {
        let mut words = self.0.to_str().unwrap_or_default().split(' ');
        let scheme = words.next().filter(|scheme| scheme.eq_ignore_ascii_case("bearer"));
        scheme.and(words.next()).unwrap_or_default()
    }

    pub fn header(&self) -> HeaderValue {
        self.0.clone()
    }

    fn new(mut header: HeaderValue) -> Self {
        header.set_sensitive(true);
        Self(header)
    }

    fn decode(encoded: &[u8]) -> Option<Self> {
        let token = BASE64_URL_SAFE_NO_PAD.decode(encoded).ok();
        let token = token.filter(|it| !it.is_empty() && it.iter().all(u8::is_ascii_graphic))?;
        HeaderValue::from_bytes(&[b"Bearer ", &token[..]].concat()).ok().map(Self::new)
    }
}

/// Even when unused, a token must not travel on to a kubelet or a Pod.
fn take_subprotocols(headers: &mut HeaderMap) -> Vec<Vec<u8>> {
    let (mut tokens, mut real) = (Vec::new(), Vec::new());
    for line in headers.get_all(SEC_WEBSOCKET_PROTOCOL) {
        for protocol in line.as_bytes().split(|byte| *byte == b',').map(<[u8]>::trim_ascii) {
            // Anywhere in the entry: the API server trims Unicode's blanks before it looks.
            match protocol.windows(SUBPROTOCOL.len()).position(|part| part == SUBPROTOCOL) {
                Some(at) => tokens.push(protocol[at + SUBPROTOCOL.len()..].to_vec()),
                None if protocol.is_empty() => {}
                None => real.push(protocol),
            }
        }
    }
    if !tokens.is_empty() {
        match HeaderValue::from_bytes(&real.join(&b", "[..])) {
            Ok(real) if !real.is_empty() => headers.insert(SEC_WEBSOCKET_PROTOCOL, real),
            _ => headers.remove(SEC_WEBSOCKET_PROTOCOL),
        };
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::{SubprotocolError::*, *};

    #[test]
    fn a_token_is_found_in_either_form_and_left_in_neither() {
        // `@` stands for the subprotocol's prefix; `b2Fr` is "oak" and `byBr` is "o k".
        let rows: [(_, _, &[&str], _, _); 13] = [
            ("bEARER elm more", "", &[], Some(Ok("elm")), None),
            ("Basic elm", "", &[], None, None),
            ("Bearer", "", &[], None, None),
            ("", "WebSocket", &["v4,@b2Fr , v5"], Some(Ok("oak")), Some("v4, v5")),
            ("", "websocket", &["@b2Fr", "v5"], Some(Ok("oak")), Some("v5")),
            ("Bearer elm", "websocket", &["@b2Fr, v5"], Some(Ok("elm")), Some("v5")),
            ("Bearer elm", "websocket", &["v5,\u{a0}@b2Fr"], Some(Ok("elm")), Some("v5")),
            ("", "SPDY/3.1", &["@b2Fr, v5"], None, Some("v5")),
            ("", "websocket", &["v4,v5"], None, Some("v4,v5")),
            ("", "websocket", &["@b2Fr,"], Some(Err(Alone)), None),
            ("", "websocket", &["@b2Fr, v5", "@b2Fr"], Some(Err(Several)), Some("v5")),
            ("", "websocket", &["@b2E=, v5"], Some(Err(Encoding)), Some("v5")),
            ("", "websocket", &["@byBr, v5"], Some(Err(Encoding)), Some("v5")),
        ];
        for (authorization, upgrade, protocols, expected, left) in rows {
            let mut headers = HeaderMap::new();
            headers.insert(AUTHORIZATION, authorization.parse().unwrap());
            headers.insert(UPGRADE, upgrade.parse().unwrap());
            for line in protocols {
                let line = line.replace('@', str::from_utf8(SUBPROTOCOL).unwrap());
                let line = HeaderValue::from_bytes(line.as_bytes()).unwrap();
                headers.append(SEC_WEBSOCKET_PROTOCOL, line);
            }
            let found = Bearer::take(&mut headers).map(|it| it.map(|it| it.token().to_owned()));
            assert_eq!(found, expected.map(|it| it.map(String::from)), "{protocols:?}");
            let kept: Vec<_> = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().collect();
            assert_eq!(kept, left.as_slice(), "{protocols:?}");
            assert!(!headers.contains_key(AUTHORIZATION));
        }
    }
}
