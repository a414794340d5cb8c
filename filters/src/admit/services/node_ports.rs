//! Node ports. One that the API server picks cannot be held to a range, so a rule demands them all.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use serde_json::Value;
use tenantgate_api::{Action, PortRange};

use super::{LOAD_BALANCER, NODE_PORT, type_of};
use crate::{
    admit::{Findings, Violation, fields::items},
    rules::{Applied, At, Candidate, decide, enforced_by},
};

const REASON: &str = "ForbiddenNodePort";

pub(super) struct Ports(PortRange);

/// Each port of a Service with its position and its node port, if it has one.
pub fn ports(service: &Value) -> impl Iterator<Item = (usize, &Value, Option<i64>)> {
    items(&service["spec"]["ports"])
        .map(|(index, port)| (index, port, port["nodePort"].as_i64().filter(|it| *it != 0)))
}

/// The positions of the ports that the API server would pick a node port for. On an update it first
/// gives a port the stored node port of the same name, unless another port now has that number.
pub fn omitted(old: Option<&Value>, new: &Value) -> Vec<usize> {
    if !allocates(new) {
        return Vec::new();
    }
    let name = |port: &Value| port["name"].as_str().unwrap_or_default().to_owned();
    let stored = old.filter(|old| allocates(old)).into_iter().flat_map(ports);
    let stored: HashMap<_, _> =
        stored.filter_map(|(_, port, number)| Some((name(port), number?))).collect();
    let taken: HashSet<_> = ports(new).filter_map(|it| it.2).collect();
    let inherits = |port| stored.get(&name(port)).is_some_and(|number| !taken.contains(number));
    ports(new)
        .filter(|(_, port, number)| number.is_none() && !inherits(port))
        .map(|it| it.0)
        .collect()
}

/// Refuses the omitted node ports if a rule restricts any, and says whether it did.
pub(super) fn require(
    rules: &[Applied<&[Ports]>],
    omitted: &[usize],
    findings: &mut Findings,
) -> bool {
    let Some(source) = enforced_by(rules) else { return false };
    let allowing = rules.iter().filter(|rule| rule.action == Action::Allow);
    let allowed: Vec<_> = allowing.flat_map(|rule| rule.policy).map(ToString::to_string).collect();
    let mut problem = "must be set, since node ports are restricted".to_owned();
    if !allowed.is_empty() {
        problem += &format!("; allowed: {}", allowed.join(", "));
    }
    for &index in omitted {
        findings.refuse(Violation::new(REASON, &source, &field(index), &problem));
    }
    true
}

/// A LoadBalancer that allocates no node ports is still given those that it names.
pub(super) fn check(rules: &[Applied<&[Ports]>], service: &Value, findings: &mut Findings) {
    if ![NODE_PORT, LOAD_BALANCER].contains(&type_of(service)) {
        return;
    }
    for (index, number) in ports(service).filter_map(|(index, _, number)| Some((index, number?))) {
        let candidate =
            Candidate { field: &field(index), value: &number.to_string(), reason: REASON };
        let holds = |Ports(range): &Ports| (range.from.into()..=range.to.into()).contains(&number);
        decide(rules, &candidate, holds, findings);
    }
}

impl Ports {
    pub(super) fn compile(range: &PortRange, at: &At) -> Option<Self> {
        let is_valid = 1 <= range.from && range.from <= range.to && range.to <= u16::MAX.into();
        let fault = || format!("{} is not a rising range within 1-65535", Self(*range));
        at.ok(is_valid.then_some(Self(*range)).ok_or_else(fault))
    }
}

impl fmt::Display for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PortRange { from, to } = self.0;
        if from == to { write!(f, "{from}") } else { write!(f, "{from}-{to}") }
    }
}

fn allocates(service: &Value) -> bool {
    match type_of(service) {
        LOAD_BALANCER => service["spec"]["allocateLoadBalancerNodePorts"] != false,
        kind => kind == NODE_PORT,
    }
}

fn field(index: usize) -> String {
    format!("spec.ports[{index}].nodePort")
}
