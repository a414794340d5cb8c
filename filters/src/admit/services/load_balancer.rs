//! The address that a LoadBalancer Service asks for, and the ranges that it opens itself to.

use std::fmt;

use ipnet::IpNet;
use serde_json::Value;
use tenantgate_api::Action;

use super::address;
use crate::{
    admit::{
        Findings, Violation,
        fields::{items, text},
    },
    rules::{Applied, At, Candidate, decide, enforced_by},
};

const REASON: &str = "ForbiddenLoadBalancerCIDR";
/// Kubernetes reads it when `spec.loadBalancerSourceRanges` is empty.
const RANGES_ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub struct Range {
    net: IpNet,
    /// An allow matches only what lies inside it. A deny or an audit also matches what holds it.
    by_overlap: bool,
}

impl Range {
    pub fn compile(cidr: &str, action: Action, at: &At) -> Option<Self> {
        Some(Self { net: address::compile(cidr, at)?, by_overlap: action != Action::Allow })
    }

    fn matches(&self, asked: IpNet) -> bool {
        self.net.contains(&asked) || self.by_overlap && asked.contains(&self.net)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.net.fmt(f)
    }
}

pub fn check(rules: &[Applied<&[Range]>], service: &Value, findings: &mut Findings) {
    let (spec, enforcing) = (&service["spec"], enforced_by(rules));
    let mut asked: Vec<_> = items(&spec["loadBalancerSourceRanges"])
        .map(|(index, range)| {
            (format!("spec.loadBalancerSourceRanges[{index}]"), range.as_str().unwrap_or_default())
        })
        .collect();
    let annotated = text(&service["metadata"]["annotations"][RANGES_ANNOTATION]);
    let annotated = annotated.filter(|ranges| asked.is_empty() && !ranges.trim().is_empty());
    asked.extend(text(&spec["loadBalancerIP"]).map(|ip| ("spec.loadBalancerIP".into(), ip)));
    if let Some(source) = enforcing.as_ref().filter(|_| asked.is_empty()) {
        let field = "spec.loadBalancerIP or spec.loadBalancerSourceRanges";
        let problem = "must be set, since load balancer addresses are restricted";
        findings.refuse(Violation::new(REASON, source, field, problem));
    }
    let annotated = annotated.into_iter().flat_map(|ranges| ranges.split(','));
    asked.extend(annotated.map(|it| (format!("metadata.annotations[{RANGES_ANNOTATION:?}]"), it)));

    for (field, value) in &asked {
        match (address::parse(value.trim()), &enforcing) {
            (Some(net), _) => {
                let candidate = Candidate { field, value, reason: REASON };
                decide(rules, &candidate, |range| range.matches(net), findings);
            }
            // The API server stores any text as a loadBalancerIP.
            (None, Some(source)) => {
                let problem = "is not an IP address or a CIDR range";
                findings.refuse(Violation::new(REASON, source, field, problem).of_value(value));
            }
            (None, None) => {}
        }
    }
}
