//! A Pod's quality-of-service class, computed from its spec as Kubernetes does. `status.qosClass`
//! is never read: a caller can send any.

use serde_json::Value;
use tenantgate_api::{PodPart, WorkloadKind, quantity::Quantity};

use super::{Policy, Workload, amount};
use crate::{
    admit::{Findings, defaults, fields::items},
    rules::{Applied, Candidate, decide},
};

pub(super) const CLASSES: [&str; 3] = [GUARANTEED, BURSTABLE, BEST_EFFORT];
const GUARANTEED: &str = "Guaranteed";
const BURSTABLE: &str = "Burstable";
const BEST_EFFORT: &str = "BestEffort";

/// `spec` has its defaults. Pod-level resources, where the field is there at all, decide alone.
pub fn class_of(spec: &Value) -> &'static str {
    let holders: Vec<_> = match spec["resources"].is_object() {
        true => vec![spec],
        false => [PodPart::InitContainers, PodPart::Containers]
            .iter()
            .flat_map(|part| items(&spec[part.field()]).map(|(_, container)| container))
            .collect(),
    };
    let pairs = holders.iter().flat_map(|holder| {
        let positive =
            |list, name| amount(&holder["resources"][list][name]).filter(|it| *it > Quantity::ZERO);
        defaults::QOS_RESOURCES
            .map(|name: &str| (positive("requests", name), positive("limits", name)))
    });
    // Kubernetes compares sums, which comes to the same since no request may exceed its limit.
    if pairs.clone().all(|pair| pair == (None, None)) {
        BEST_EFFORT
    } else if pairs.clone().all(|(request, limit)| limit.is_some() && request == limit) {
        GUARANTEED
    } else {
        BURSTABLE
    }
}

pub(super) fn check(rules: &[Applied<&Policy>], workload: &Workload<'_>, findings: &mut Findings) {
    let rules: Vec<_> = rules.iter().map(|rule| rule.map(|it| it.qos_classes.as_slice())).collect();
    if rules.iter().all(|rule| rule.policy.is_empty()) {
        return;
    }
    let mut spec = workload.spec.clone();
    if workload.kind != WorkloadKind::Pod {
        defaults::fill_in_requests(&mut spec);
    }
    let value = class_of(&spec);
    let candidate = Candidate { field: "the QoS class", value, reason: "ForbiddenPodQoSClass" };
    decide(&rules, &candidate, |listed| *listed == value, findings);
}
