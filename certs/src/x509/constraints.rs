//! A CA's name constraints. As in Go they bind alternative names only, never the subject, so they
//! do not limit which users a CA may name.

use std::net::IpAddr;

use x509_parser::extensions::{GeneralName, GeneralSubtree, NameConstraints};

use super::names::{AltName, is_domain, mailbox};
use super::{Malformed, sequence};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Constraints {
    pub has_unknown_kinds: bool,
    permitted: Vec<Subtree>,
    excluded: Vec<Subtree>,
}

impl Constraints {
    pub fn parse(parsed: &NameConstraints, der: &[u8]) -> Result<Self, Malformed> {
        let lists = [&parsed.permitted_subtrees, &parsed.excluded_subtrees];
        // The parser reports a list that it could not read as absent.
        let present = lists.into_iter().flatten().count();
        if present == 0 || present != sequence(der)?.len() {
            return Err(INVALID);
        }
        let [permitted, excluded] = lists.map(|list| {
            let known = list.iter().flatten().filter_map(|it| Subtree::parse(it).transpose());
            known.collect::<Result<Vec<_>, _>>()
        });
        let (permitted, excluded) = (permitted?, excluded?);
        let listed = lists.into_iter().flatten().flatten().count();
        let has_unknown_kinds = listed > permitted.len() + excluded.len();
        Ok(Self { has_unknown_kinds, permitted, excluded })
    }

    pub fn count(&self) -> usize {
        self.permitted.len() + self.excluded.len()
    }

    pub fn allow(&self, name: &AltName) -> bool {
        let is_comparable = match name {
            AltName::Dns(name) => is_domain(name),
            AltName::Ip(_) => true,
            AltName::Email(address) => mailbox(address).is_some(),
            AltName::Uri { host } => host.as_ref().is_some_and(|it| it.parse::<IpAddr>().is_err()),
        };
        // A kind of name that no permitted subtree mentions is free.
        let mut verdicts = self.permitted.iter().filter_map(|it| it.contains(name)).peekable();
        let is_permitted = verdicts.peek().is_none() || verdicts.any(|inside| inside);
        is_comparable && is_permitted && !self.excluded.iter().any(|it| it.overlaps(name))
    }
}

const INVALID: Malformed = "its name constraints cannot be read";

#[derive(Clone, Debug, PartialEq, Eq)]
enum Subtree {
    Dns(String),
    Ip { network: Vec<u8>, mask: Vec<u8> },
    Email(String),
    Uri(String),
}

impl Subtree {
    fn parse(subtree: &GeneralSubtree) -> Result<Option<Self>, Malformed> {
        let is_zone = |it: &str| it.is_empty() || is_domain(it.strip_prefix('.').unwrap_or(it));
        Ok(Some(match subtree.base {
            GeneralName::DNSName(zone) if is_zone(zone) => Self::Dns(zone.into()),
            GeneralName::URI(zone) if is_zone(zone) && zone.parse::<IpAddr>().is_err() => {
                Self::Uri(zone.into())
            }
            GeneralName::RFC822Name(it)
                if mailbox(it).is_some() || (is_zone(it) && !it.contains('@')) =>
            {
                Self::Email(it.into())
            }
            GeneralName::IPAddress(octets) if matches!(octets.len(), 8 | 32) => {
                let (network, mask) = octets.split_at(octets.len() / 2);
                let bits = mask.iter().flat_map(|byte| (0..8).map(move |at| byte << at < 0x80));
                if !bits.is_sorted() {
                    return Err(INVALID);
                }
                Self::Ip { network: network.into(), mask: mask.into() }
            }
            GeneralName::DNSName(_)
            | GeneralName::URI(_)
            | GeneralName::RFC822Name(_)
            | GeneralName::IPAddress(_)
            | GeneralName::Invalid(..) => return Err(INVALID),
            _ => return Ok(None),
        }))
    }

    /// `None` when the name is of another kind.
    fn contains(&self, name: &AltName) -> Option<bool> {
        Some(match (self, name) {
            (Self::Dns(zone), AltName::Dns(host))
            | (Self::Uri(zone), AltName::Uri { host: Some(host) }) => in_zone(host, zone),
            (Self::Email(rule), AltName::Email(address)) => {
                mailbox(address).is_some_and(|(local, domain)| match mailbox(rule) {
                    Some((only, at)) => local == only && domain.eq_ignore_ascii_case(at),
                    None => in_zone(domain, rule),
                })
            }
            (Self::Ip { network, mask }, AltName::Ip(address)) => {
                let octets = match address {
                    IpAddr::V4(address) => &address.octets()[..],
                    IpAddr::V6(address) => &address.octets()[..],
                };
                octets.len() == network.len()
                    && octets
                        .iter()
                        .zip(network)
                        .zip(mask)
                        .all(|((a, b), mask)| (a ^ b) & mask == 0)
            }
            _ => return None,
        })
    }

    /// Like `contains`, but a wildcard counts when any name that it stands for is inside.
    fn overlaps(&self, name: &AltName) -> bool {
        let parent = |name: &str| name.split_once('.').map(|(_, it)| it.to_ascii_lowercase());
        self.contains(name) == Some(true)
            || matches!((self, name), (Self::Dns(zone), AltName::Dns(host))
                if host.starts_with('*') && parent(host).is_some() && parent(host) == parent(zone))
    }
}

/// A zone with a leading dot holds only what is below it; any other holds itself too.
fn in_zone(host: &str, zone: &str) -> bool {
    let Some(at) = host.len().checked_sub(zone.len()) else { return false };
    let (head, tail) = host.as_bytes().split_at(at);
    let on_boundary = matches!(head, [] | [.., b'.']) || matches!(tail, [] | [b'.', ..]);
    on_boundary && tail.eq_ignore_ascii_case(zone.as_bytes())
}
