//! The rules for `spec.externalIPs`, which any type of Service may have.

use std::fmt;

use ipnet::IpNet;
use serde_json::Value;
use tenantgate_api::{Action, ExternalIpRule};

use super::address;
use crate::{
    admit::{Findings, Violation, fields::items},
    rules::{Applied, At, Candidate, decide, enforced_by},
};

const REASON: &str = "ForbiddenExternalServiceIP";

pub enum ExternalIps {
    Within(IpNet),
    All,
}

impl ExternalIps {
    pub fn compile_all(spec: &ExternalIpRule, action: Action, at: &At) -> Vec<Self> {
        let within = |cidr: &String, at: &At| address::compile(cidr.trim(), at).map(Self::Within);
        match spec.cidrs.as_deref().unwrap_or_default() {
            [] if action == Action::Deny => vec![Self::All],
            cidrs => at.field("cidrs").each(cidrs, within),
        }
    }

    fn matches(&self, ip: IpNet) -> bool {
        match self {
            Self::Within(net) => net.contains(&ip),
            Self::All => true,
        }
    }
}

impl fmt::Display for ExternalIps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Within(net) => net.fmt(f),
            Self::All => f.write_str("a rule for all external IPs"),
        }
    }
}

pub fn check(rules: &[Applied<&[ExternalIps]>], service: &Value, findings: &mut Findings) {
    let enforcing = enforced_by(rules);
    for (index, value) in items(&service["spec"]["externalIPs"]) {
        let (field, value) =
            (format!("spec.externalIPs[{index}]"), value.as_str().unwrap_or_default());
        let ip = address::parse(value).filter(|_| !value.contains('/'));
        if let Some(ip) = ip {
            let candidate = Candidate { field: &field, value, reason: REASON };
            decide(rules, &candidate, |it| it.matches(ip), findings);
        }

        let problem = match ip {
            Some(_) if address::is_standard(value) => continue,
            Some(ip) => address::ambiguity(ip.addr()),
            None => "is not an IP address".into(),
        };
        if let Some(source) = &enforcing {
            findings.refuse(Violation::new(REASON, source, &field, problem).of_value(value));
        }
    }
}
