//! A rule's `enforce.network`, compiled.

use std::collections::HashSet;

use ipnet::IpNet;
use tenantgate_api::{self as api, Open, PeerRule};

use super::{addresses::Addresses, grants::Direction};
use crate::{admit::services::address, rules::At};

const MOST_PREFIXES: usize = 64;

pub struct NetworkRule {
    ingress: Prefixes,
    egress: Prefixes,
}

#[derive(Default)]
pub(super) struct Prefixes {
    pub listed: Vec<IpNet>,
    pub addresses: Addresses,
}

impl NetworkRule {
    pub fn compile(enforce: &api::Enforcement, at: &At) -> Option<Self> {
        let at = at.field("network");
        let spec = at.known(at.read(enforce.network.as_ref()?)?);

        let at = at.field("policies");
        let policies = at.known(spec.policies.as_ref()?);
        Some(Self {
            ingress: Prefixes::compile(policies.ingress.as_ref(), &at.field("ingress")),
            egress: Prefixes::compile(policies.egress.as_ref(), &at.field("egress")),
        })
    }

    /// `None` where it does not constrain this direction.
    pub(super) fn towards(&self, direction: Direction) -> Option<&Prefixes> {
        let prefixes = match direction {
            Direction::Ingress => &self.ingress,
            Direction::Egress => &self.egress,
        };
        Some(prefixes).filter(|it| !it.listed.is_empty())
    }
}

impl Prefixes {
    fn compile(spec: Option<&Open<PeerRule>>, at: &At) -> Self {
        let cidrs = spec.and_then(|it| at.known(it).cidrs.as_deref()).unwrap_or_default();
        let at = at.field("cidrs");
        at.at_most(MOST_PREFIXES, cidrs.len());

        let listed = at.each(cidrs, |text, at| at.ok(prefix(text)));
        // By their text, as the API server would tell the items of a set apart.
        let mut seen = HashSet::new();
        for (index, text) in cidrs.iter().enumerate().filter(|(_, text)| !seen.insert(*text)) {
            at.index(index).fault(format!("{text:?} is listed twice"));
        }

        Self { addresses: listed.iter().copied().collect(), listed }
    }
}

fn prefix(text: &str) -> Result<IpNet, String> {
    let net = address::parse_range(text)
        .ok_or_else(|| format!("{text:?} is not a CIDR range, such as 192.0.2.0/24"))?;
    match address::is_standard(text) {
        true => Ok(net),
        false => Err(format!("{text:?} {}", address::ambiguity(net))),
    }
}
