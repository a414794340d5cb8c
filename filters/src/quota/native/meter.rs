//! Measures objects for one ResourceQuotaSpec, as the evaluators of Kubernetes 1.34 do.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tenantgate_api::quantity::Quantity;

use super::{
    claims, pods,
    resources::{DEVICE_CLAIMS, PODS, SERVICES, Use, VOLUME_CLAIMS, user},
    scopes::Requirement,
    spec::PLACES,
};
use crate::{
    admit::fields::items,
    quota::{Amounts, Counted, Measure, Meter, Named, ObjectKind, fingerprint},
};

#[derive(Debug)]
pub(super) struct Native {
    resources: BTreeSet<String>,
    scopes: BTreeSet<Requirement>,
    counted: Vec<Counted>,
}

/// The name of the field that is not a quantity.
pub(super) type Unreadable = &'static str;

impl Native {
    pub fn new(resources: impl Iterator<Item = String>, scopes: BTreeSet<Requirement>) -> Self {
        let resources: BTreeSet<_> = resources.collect();
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for (kind, how) in resources.iter().filter_map(|name| user(name)) {
            if scopes.iter().all(|scope| scope.kind() == kind) {
                uses.entry(kind).or_default().push(how);
            }
        }
        let counted = uses.into_iter().map(|((group, plural), uses)| Counted {
            group: group.into(),
            version: None,
            named: Named::Plural(plural.into()),
            reads_content: !scopes.is_empty() || uses.iter().any(|it| *it != Use::Count),
            can_grow: uses.contains(&Use::Changing) || scopes.iter().any(|it| it.can_be_entered()),
        });
        let counted = counted.collect();
        Self { resources, scopes, counted }
    }

    pub fn basis(&self) -> String {
        fingerprint(&(&self.resources, &self.scopes))
    }

    fn selects(&self, kind: &ObjectKind, object: &Value) -> bool {
        self.counted.iter().any(|it| it.is(kind)) && self.scopes.iter().all(|it| it.holds(object))
    }
}

impl Meter for Native {
    fn counted(&self) -> &[Counted] {
        &self.counted
    }

    fn measure(&self, kind: &ObjectKind, object: &Value, now: Timestamp) -> Measure {
        let mut measure = Measure::default();
        if !self.selects(kind, object) {
            return measure;
        }
        let kind = (kind.group.as_str(), kind.plural.as_str());
        let content = match kind {
            PODS if pods::has_ended(object, now) => Ok(Amounts::default()),
            PODS => pods::usage(object),
            SERVICES => Ok(service(&object["spec"])),
            VOLUME_CLAIMS => claims::storage(object),
            DEVICE_CLAIMS => Ok(claims::devices(object)),
            _ => Ok(Amounts::default()),
        };
        measure.fault =
            content.as_ref().err().map(|it| format!("{it} holds what is not a quantity"));
        let content = content.unwrap_or_default();
        for name in &self.resources {
            if user(name) == Some((kind, Use::Count)) {
                measure.amounts.add(name, 1.into());
            } else if content.has(name) {
                measure.amounts.add(name, content.get(name));
                measure.until = pods::end_of_grace(object).filter(|_| kind == PODS);
            }
        }
        measure
    }

    fn objection(&self, kind: &ObjectKind, object: &Value) -> Option<String> {
        let is_pod = (kind.group.as_str(), kind.plural.as_str()) == PODS;
        (is_pod && self.selects(kind, object)).then(|| pods::unstated(object, &self.resources))?
    }
}

/// A map of quantities, which may be absent.
pub(super) fn amounts(list: &Value, field: Unreadable) -> Result<Amounts, Unreadable> {
    let amount = |(name, written): (&String, &Value)| {
        let parsed = match written {
            Value::String(text) => text.trim().parse::<Quantity>(),
            Value::Null => Ok(Quantity::ZERO),
            number => number.to_string().parse(),
        };
        Ok((name.clone(), parsed.map_err(|_| field)?.max(Quantity::ZERO).rounded_up(PLACES)))
    };
    list.as_object().into_iter().flatten().map(amount).collect()
}

/// For each resource, the more that either has.
pub(super) fn most(one: &Amounts, other: &Amounts) -> Amounts {
    let larger = other.iter().filter(|(name, it)| !one.has(name) || *it > one.get(name));
    one.iter().chain(larger).map(|(name, amount)| (name.into(), amount)).collect()
}

fn service(spec: &Value) -> Amounts {
    let is_balanced = spec["type"] == "LoadBalancer";
    let allocates = match is_balanced {
        true => spec["allocateLoadBalancerNodePorts"] != false,
        false => spec["type"] == "NodePort",
    };
    let asks = |port: &Value| is_balanced && port["nodePort"].as_i64().is_some_and(|it| it != 0);
    let ports = items(&spec["ports"]).filter(|(_, port)| allocates || asks(port));
    let mut used = Amounts::of("services.loadbalancers", i64::from(is_balanced).into());
    used.add("services.nodeports", ports.map(|_| 1).sum::<i64>().into());
    used
}
