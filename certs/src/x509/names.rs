//! Subject alternative names of the four kinds that Go reads.

use std::net::IpAddr;

use x509_parser::extensions::GeneralName;

use super::Malformed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AltName {
    Dns(String),
    Ip(IpAddr),
    Email(String),
    /// Only the host of a URI is ever constrained.
    Uri {
        host: Option<String>,
    },
}

impl AltName {
    /// `None` for the kinds that Go skips.
    pub fn parse(name: &GeneralName) -> Result<Option<Self>, Malformed> {
        const INVALID: Malformed = "one of its alternative names cannot be read";
        Ok(Some(match *name {
            GeneralName::DNSName(name) if name.is_ascii() => Self::Dns(name.into()),
            GeneralName::RFC822Name(name) if name.is_ascii() => Self::Email(name.into()),
            GeneralName::IPAddress(octets) => Self::Ip(address(octets).ok_or(INVALID)?),
            GeneralName::URI(uri) => Self::Uri { host: uri_host(uri)?.map(String::from) },
            GeneralName::DNSName(_) | GeneralName::RFC822Name(_) | GeneralName::Invalid(..) => {
                return Err(INVALID);
            }
            _ => return Ok(None),
        }))
    }
}

/// Go's loose idea of a domain: visible ASCII in labels that are not empty.
pub(super) fn is_domain(name: &str) -> bool {
    name.split('.').all(is_visible)
}

/// Splits an address at its `@`. Quoting and escapes are refused: they let one mailbox be spelled
/// in two ways.
pub(super) fn mailbox(address: &str) -> Option<(&str, &str)> {
    let (local, domain) = address.split_once('@')?;
    let is_plain = is_domain(local) && !local.contains(|c| "\"(),:;<>[\\]".contains(c));
    (is_plain && is_domain(domain)).then_some((local, domain))
}

fn address(octets: &[u8]) -> Option<IpAddr> {
    let v4 = <[u8; 4]>::try_from(octets).map(IpAddr::from);
    v4.or_else(|_| <[u8; 16]>::try_from(octets).map(IpAddr::from)).ok()
}

/// URL parsers disagree on unusual authorities, so only `host[:port]` is let through.
fn uri_host(uri: &str) -> Result<Option<&str>, Malformed> {
    const UNUSUAL: Malformed = "it has a URI other than scheme:path or scheme://host[:port]/path";
    let made_of = |text: &str, marks: &str| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    let is_escape = |tail: &str| tail.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let (scheme, rest) = uri.split_once(':').ok_or(UNUSUAL)?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && made_of(scheme, "+-.");
    if !(is_scheme && is_visible(uri) && uri.split('%').skip(1).all(is_escape)) {
        return Err(UNUSUAL);
    }
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split(['/', '?', '#']).next());
    let Some(authority) = authority.filter(|it| !it.is_empty()) else { return Ok(None) };
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    if is_domain(host) && made_of(host, "-._") && port.bytes().all(|byte| byte.is_ascii_digit()) {
        Ok(Some(host))
    } else {
        Err(UNUSUAL)
    }
}

fn is_visible(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}
