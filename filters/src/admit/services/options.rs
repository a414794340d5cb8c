//! The options `allowedServices` and `externalIPs`.

use ipnet::IpNet;
use serde_json::Value;
use tenantgate_api::{AllowedServices, Tenant};

use super::{CLUSTER_IP, EXTERNAL_NAME, LOAD_BALANCER, NODE_PORT, address, type_of};
use crate::{
    admit::{Findings, Violation, fields::items},
    rules::At,
};

const TYPES: &str = "spec.serviceOptions.allowedServices";
const EXTERNAL_IPS: &str = "spec.serviceOptions.externalIPs.allowed";

#[derive(Default)]
pub struct ServiceOptions {
    types: AllowedServices,
    /// `None` allows any.
    external_ips: Option<Vec<IpNet>>,
}

impl ServiceOptions {
    pub fn compile(tenant: &Tenant, root: &At) -> Self {
        let Some(spec) = &tenant.spec.service_options else { return Self::default() };
        Self {
            types: spec.allowed_services.clone().unwrap_or_default(),
            external_ips: spec.external_ips.as_ref().map(|it| {
                root.field(EXTERNAL_IPS).each(&it.allowed, |text, at| address::compile(text, at))
            }),
        }
    }

    pub(super) fn check(&self, service: &Value, findings: &mut Findings) {
        self.check_type(type_of(service), findings);
        let Some(allowed) = &self.external_ips else { return };
        let listed: Vec<_> = allowed.iter().map(ToString::to_string).collect();
        let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        for (index, ip) in items(&service["spec"]["externalIPs"]) {
            let ip = ip.as_str().unwrap_or_default();
            if !address::parse(ip).is_some_and(|ip| allowed.iter().any(|net| net.contains(&ip))) {
                let field = format!("spec.externalIPs[{index}]");
                let problem = format!("is not allowed; allowed: {listed}");
                let reason = "ForbiddenExternalServiceIP";
                findings.refuse(Violation::new(reason, EXTERNAL_IPS, &field, problem).of_value(ip));
            }
        }
    }

    fn check_type(&self, kind: &str, findings: &mut Findings) {
        let switches = [
            (CLUSTER_IP, true, ""),
            (NODE_PORT, self.types.node_port, "ForbiddenNodePort"),
            (LOAD_BALANCER, self.types.load_balancer, "ForbiddenLoadBalancer"),
            (EXTERNAL_NAME, self.types.external_name, "ForbiddenExternalName"),
        ];
        if let Some((_, _, reason)) = switches.iter().find(|(name, on, _)| *name == kind && !on) {
            let allowed: Vec<_> = switches.iter().filter(|it| it.1).map(|it| it.0).collect();
            let problem = format!("is not allowed; allowed: {}", allowed.join(", "));
            findings.refuse(Violation::new(reason, TYPES, "spec.type", problem).of_value(kind));
        }
    }
}
