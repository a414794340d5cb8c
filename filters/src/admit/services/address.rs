//! Addresses and CIDR ranges as Kubernetes reads them: leading zeros are decimal, bits beyond the
//! prefix are dropped, and an IPv4 address written inside IPv6 is that IPv4 address.

use std::{fmt::Display, net::IpAddr};

use ipnet::IpNet;

use crate::rules::At;

/// The length of `::ffff:0:0/96`, which holds all of IPv4.
const MAPPED_PREFIX: u8 = 96;

/// A single address is a range of one.
pub fn parse(text: &str) -> Option<IpNet> {
    let plain: String = text.split_inclusive(['.', ':', '/']).map(without_leading_zeros).collect();
    let net = match plain.split_once('/') {
        None => IpNet::from(plain.parse::<IpAddr>().ok()?),
        Some((_, length)) if length.starts_with('+') => return None,
        Some((address, length)) => IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()?,
    };
    match (net.network(), net.network().to_canonical()) {
        (IpAddr::V6(_), mapped @ IpAddr::V4(_)) => {
            IpNet::new(mapped, net.prefix_len().checked_sub(MAPPED_PREFIX)?).ok()
        }
        _ => Some(net.trunc()),
    }
}

/// As [`parse`], where the length is required.
pub fn parse_range(text: &str) -> Option<IpNet> {
    parse(text).filter(|_| text.contains('/'))
}

/// Whether all software reads alike what [`parse`] accepts. To libc a leading zero means octal,
/// and an IPv4 address inside IPv6 is of either family.
pub fn is_standard(text: &str) -> bool {
    let (address, length) = text.split_once('/').unwrap_or((text, ""));
    address.parse::<IpAddr>().is_ok_and(|it| it == it.to_canonical())
        && without_leading_zeros(length) == length
}

/// What to tell whoever wrote `plain` in a way that has another reading too.
pub fn ambiguity(plain: impl Display) -> String {
    format!("can be read in more than one way; write {plain}")
}

pub fn compile(text: &str, at: &At) -> Option<IpNet> {
    at.ok(parse(text).ok_or_else(|| format!("{text:?} is not an IP address or a CIDR range")))
}

fn without_leading_zeros(mut piece: &str) -> &str {
    let is_followed_by_digit = |rest: &&str| rest.starts_with(|it: char| it.is_ascii_hexdigit());
    while let Some(rest) = piece.strip_prefix('0').filter(is_followed_by_digit) {
        piece = rest;
    }
    piece
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_has_one_meaning_however_it_is_spelt() {
        let table = [
            ("192.0.2.10", Some("192.0.2.10/32")),
            ("192.000.02.010", Some("192.0.2.10/32")),
            ("192.0.2.77/024", Some("192.0.2.0/24")),
            ("::ffff:192.0.2.10", Some("192.0.2.10/32")),
            ("::FFFF:c000:20a/120", Some("192.0.2.0/24")),
            ("::ffff:192.0.2.10/64", Some("::/64")),
            ("2001:00db8::1", Some("2001:db8::1/128")),
            ("192.0.2", None),
            ("192.0.2.256", None),
            ("0xc0.0.2.1", None),
            ("192.0.2.0/33", None),
            ("192.0.2.0/+8", None),
            ("fe80::1%eth0", None),
            ("", None),
        ];
        for (text, expected) in table {
            assert_eq!(super::parse(text).map(|it| it.to_string()).as_deref(), expected, "{text}");
        }
    }
}
