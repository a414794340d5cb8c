//! A user as `Impersonate-*` headers, in both directions.

use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode_byte};
use tenantgate_filters::user::User;

pub const PREFIX: &str = "impersonate-";
pub const GROUP: HeaderName = HeaderName::from_static("impersonate-group");
const USER: HeaderName = HeaderName::from_static("impersonate-user");
const UID: HeaderName = HeaderName::from_static("impersonate-uid");
const EXTRA_PREFIX: &str = "impersonate-extra-";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImpersonationError {
    #[error("groups, extras or a UID can be impersonated only together with a user")]
    NoUser,
    #[error("the header {0} is not UTF-8")]
    NotText(HeaderName),
    #[error("{0:?} cannot be sent to the API server unchanged in a header")]
    Unsendable(String),
}

/// `None` when the request impersonates nobody.
pub fn decode(headers: &HeaderMap) -> Result<Option<User>, ImpersonationError> {
    let mut user = User::default();
    for (name, value) in headers.iter().filter(|(name, _)| name.as_str().starts_with(PREFIX)) {
        let text = str::from_utf8(value.as_bytes()).map(String::from);
        let text = text.map_err(|_| ImpersonationError::NotText(name.clone()))?;
        let is_first = || headers.get(name) == Some(value);
        if let Some(key) = name.as_str().strip_prefix(EXTRA_PREFIX) {
            let key = percent_decode_str(key).decode_utf8_lossy().into_owned();
            user.extra.entry(key).or_default().push(text);
        } else if name == GROUP {
            user.groups.push(text);
        } else if name == USER && is_first() {
            user.name = text;
        } else if name == UID && is_first() && !text.is_empty() {
            user.uid = Some(text);
        }
    }
    match (user.name.is_empty(), user == User::default()) {
        (_, true) => Ok(None),
        (true, false) => Err(ImpersonationError::NoUser),
        (false, false) => Ok(Some(user)),
    }
}

pub fn encode(user: &User) -> Result<HeaderMap, ImpersonationError> {
    // With no user header, the request would run as us.
    if user.name.is_empty() {
        return Err(ImpersonationError::NoUser);
    }
    let mut headers = HeaderMap::new();
    headers.insert(USER, value(&user.name)?);
    if let Some(uid) = &user.uid {
        headers.insert(UID, value(uid)?);
    }
    for group in &user.groups {
        headers.append(GROUP, value(group)?);
    }
    for (key, values) in &user.extra {
        let unsendable = || ImpersonationError::Unsendable(key.clone());
        let name = HeaderName::try_from(extra_header(key)).map_err(|_| unsendable())?;
        for text in values {
            headers.try_append(name.clone(), value(text)?).map_err(|_| unsendable())?;
        }
    }
    Ok(headers)
}

/// HTTP drops the blanks around a value, which would turn `"admin "` into `"admin"`.
fn value(text: &str) -> Result<HeaderValue, ImpersonationError> {
    (HeaderValue::from_bytes(text.as_bytes()).ok())
        .filter(|_| text.trim_matches([' ', '\t']) == text)
        .ok_or_else(|| ImpersonationError::Unsendable(text.into()))
}

/// The API server lowers the name and then decodes it, so capitals are escaped too.
fn extra_header(key: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    let mut name = String::from(EXTRA_PREFIX);
    for byte in key.bytes() {
        match byte.is_ascii_uppercase() {
            true => name.push_str(percent_encode_byte(byte)),
            false => name.extend(percent_encoding::percent_encode(&[byte], ESCAPED)),
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_survives_the_trip_through_headers() {
        let user = User {
            name: "Zoë, of \"oak\"".into(),
            uid: Some("7".into()),
            groups: vec!["a,b".into(), "c".into()],
            extra: [("example.org/Scope %".into(), vec!["x".into(), "y".into()])].into(),
        };
        assert_eq!(decode(&encode(&user).unwrap()), Ok(Some(user)));
    }

    #[test]
    fn a_name_that_a_header_would_change_is_refused() {
        for name in ["admin ", "\tadmin", "a\r\nImpersonate-Group: system:masters", ""] {
            assert!(encode(&User { name: name.into(), ..User::default() }).is_err(), "{name:?}");
        }
    }
}
