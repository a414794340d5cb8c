//! Reads from a NetworkPolicy the addresses that it lets traffic come from or go to.

use serde_json::Value;

use super::addresses::Addresses;
use crate::admit::{fields::items, services::address};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Ingress,
    Egress,
}

/// A peer that is not a selector, or a rule that has no peers.
pub struct Grant<'a> {
    /// Its path in the object.
    pub field: String,
    /// Without an `ipBlock`, it grants every address.
    pub block: Option<&'a Value>,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Ingress, Self::Egress];

    pub fn field(self) -> String {
        format!("spec.{}", self.names().1)
    }

    /// None, if the policy's types leave this direction out.
    pub fn grants(self, policy: &Value) -> Vec<Grant<'_>> {
        let (spec, (policy_type, rules, peers)) = (&policy["spec"], self.names());
        // The default for no types takes in each direction that has a rule.
        let mut types = items(&spec["policyTypes"]).peekable();
        if types.peek().is_some() && !types.any(|(_, it)| it == policy_type) {
            return Vec::new();
        }

        let mut grants = Vec::new();
        for (index, rule) in items(&spec[rules]) {
            let field = format!("spec.{rules}[{index}]");
            if items(&rule[peers]).next().is_none() {
                grants.push(Grant { field, block: None });
                continue;
            }

            for (index, peer) in items(&rule[peers]) {
                let block = Some(&peer["ipBlock"]).filter(|it| !it.is_null());
                let selects =
                    peer["podSelector"].is_object() || peer["namespaceSelector"].is_object();
                if block.is_some() || !selects {
                    grants.push(Grant { field: format!("{field}.{peers}[{index}]"), block });
                }
            }
        }
        grants
    }

    /// In `policyTypes`, of the list of rules, and of each rule's list of peers.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Ingress => ("Ingress", "ingress", "from"),
            Self::Egress => ("Egress", "egress", "to"),
        }
    }
}

impl<'a> Grant<'a> {
    pub fn cidr(&self) -> Option<&'a str> {
        self.block.map(|block| block["cidr"].as_str().unwrap_or_default())
    }

    /// Each entry of `except`, with its position.
    pub fn exceptions(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let listed = self.block.into_iter().flat_map(|block| items(&block["except"]));
        listed.map(|(index, it)| (index, it.as_str().unwrap_or_default()))
    }

    /// As Kubernetes reads them. Text that is no range counts for nothing, and is refused apart.
    pub fn addresses(&self) -> Addresses {
        let Some(cidr) = self.cidr() else { return Addresses::all() };
        let excepted = self.exceptions().filter_map(|(_, it)| address::parse_range(it)).collect();
        Addresses::from_iter(address::parse_range(cidr)).without(&excepted)
    }
}
