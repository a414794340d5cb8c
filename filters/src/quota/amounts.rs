//! Quantities by the name of a resource.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::api::resource::Quantity as Written;
use tenantgate_api::quantity::{Quantity, QuantityError};

/// A resource that is absent counts as zero. Sums saturate, far above any limit, and never wrap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts(BTreeMap<String, Quantity>);

impl Amounts {
    /// The name of the one resource of a quota that has a single limit.
    pub const SOLE: &str = "usage";

    pub fn of(resource: &str, amount: Quantity) -> Self {
        Self([(resource.into(), amount)].into())
    }

    /// The error names the resource whose quantity is not one.
    pub fn parse(written: &BTreeMap<String, Written>) -> Result<Self, (String, QuantityError)> {
        let parse = |(name, amount): (&String, &Written)| match amount.0.parse() {
            Ok(amount) => Ok((name.clone(), amount)),
            Err(error) => Err((name.clone(), error)),
        };
        written.iter().map(parse).collect()
    }

    pub fn written(&self) -> BTreeMap<String, Written> {
        self.iter().map(|(name, amount)| (name.into(), Written(amount.to_string()))).collect()
    }

    pub fn get(&self, resource: &str) -> Quantity {
        self.0.get(resource).copied().unwrap_or_default()
    }

    pub fn has(&self, resource: &str) -> bool {
        self.0.contains_key(resource)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Quantity)> {
        self.0.iter().map(|(name, amount)| (name.as_str(), *amount))
    }

    pub fn add(&mut self, resource: &str, amount: Quantity) {
        match self.0.get_mut(resource) {
            Some(sum) => *sum = sum.saturating_add(amount),
            None => drop(self.0.insert(resource.into(), amount)),
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        other.iter().for_each(|(resource, amount)| self.add(resource, amount));
    }

    /// For each resource of `self`, what remains after `used`, and never less than zero.
    #[must_use]
    pub fn left_after(&self, used: &Self) -> Self {
        let left = |name, amount: Quantity| amount.saturating_sub(used.get(name));
        self.iter().map(|(name, it)| (name.into(), left(name, it).max(Quantity::ZERO))).collect()
    }

    /// The resources of which `self` has more than `before`, and by how much.
    #[must_use]
    pub fn growth_since(&self, before: &Self) -> Self {
        let names = self.0.keys().chain(before.0.keys());
        let changes = names.map(|it| (it.clone(), self.get(it).saturating_sub(before.get(it))));
        changes.filter(|(_, change)| *change > Quantity::ZERO).collect()
    }

    /// Exactly the resources that `limits` has.
    #[must_use]
    pub fn under(&self, limits: &Self) -> Self {
        limits.iter().map(|(name, _)| (name.into(), self.get(name))).collect()
    }
}

impl FromIterator<(String, Quantity)> for Amounts {
    fn from_iter<I: IntoIterator<Item = (String, Quantity)>>(amounts: I) -> Self {
        Self(amounts.into_iter().collect())
    }
}
