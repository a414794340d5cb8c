//! Services: their types, addresses, external names and node ports, by rule and by option.

pub(super) mod address;
mod external_ips;
mod load_balancer;
pub mod node_ports;
mod options;
#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{self as api, Action, ServiceType, Tenant};

pub use self::options::ServiceOptions;
use self::{external_ips::ExternalIps, load_balancer::Range, node_ports::Ports};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, fields::text},
    rules::{Applied, At, Candidate, Matcher, decide},
};

const CLUSTER_IP: &str = "ClusterIP";
const NODE_PORT: &str = "NodePort";
const LOAD_BALANCER: &str = "LoadBalancer";
const EXTERNAL_NAME: &str = "ExternalName";

pub struct Services;

/// A rule's `enforce.services`.
pub struct ServiceRule {
    types: Vec<&'static str>,
    ranges: Vec<Range>,
    external_ips: Vec<ExternalIps>,
    external_names: Vec<Matcher>,
    ports: Vec<Ports>,
}

impl ServiceRule {
    pub fn compile(enforce: &api::Enforcement, at: &At) -> Option<Self> {
        let (spec, at) = (enforce.services.as_ref()?, at.field("services"));
        let cidrs = spec.load_balancers.as_ref().map_or(&[][..], |it| &it.cidrs);
        let hostnames = spec.external_names.as_ref().map_or(&[][..], |it| &it.hostnames);
        let ports = spec.node_ports.as_ref().map_or(&[][..], |it| &it.ports);
        let range = |cidr: &String, at: &At| Range::compile(cidr, enforce.action, at);
        let external_ips = spec.external_ips.as_ref().and_then(|spec| {
            let at = at.field("externalIPs");
            Some(ExternalIps::compile_all(at.known(at.read(spec)?), enforce.action, &at))
        });

        Some(Self {
            types: spec.types.iter().copied().map(type_name).collect(),
            ranges: at.field("loadBalancers.cidrs").each(cidrs, range),
            external_ips: external_ips.unwrap_or_default(),
            external_names: at.field("externalNames.hostnames").each(hostnames, Matcher::compile),
            ports: at.field("nodePorts.ports").each(ports, Ports::compile),
        })
    }
}

impl Family for Services {
    fn name(&self) -> &'static str {
        "services"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/services/mutating", validating: "/services/validating" }
    }

    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        let restricts = |options: &&api::ServiceOptions| {
            options.external_ips.is_some()
                || options.allowed_services.as_ref().is_some_and(|it| *it != Default::default())
        };
        let options = tenant.spec.service_options.iter().filter(restricts);
        options.map(|_| Coverage::of("", "Service")).collect()
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let coverage = |enforce: &api::Enforcement| {
            let has_ports = enforce.services.as_ref()?.node_ports.is_some();
            Some(Coverage::of("", "Service").mutating(has_ports && enforce.action != Action::Audit))
        };
        rule.enforce.iter().filter_map(coverage).collect()
    }

    /// Changes nothing. Only this phase can tell that a node port was left to the API server.
    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        let old = context.write.old;
        let omitted = node_ports::omitted(old, object);
        if omitted.is_empty() {
            return;
        }
        let rules = context.enforcing(object, findings, |rule| {
            rule.services.as_ref().map(|it| &it.ports[..]).filter(|ports| !ports.is_empty())
        });
        // A refusal here ends the write, so it lists the rest too, where none could be excused.
        if node_ports::require(&rules, &omitted, findings) && old.is_none() {
            self.check(context, object, findings);
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let (spec, kind) = (&object["spec"], type_of(object));
        context.options().iter().for_each(|options| options.services.check(object, findings));
        let rules = context.enforcing(object, findings, |rule| rule.services.as_ref());

        let candidate =
            Candidate { field: "spec.type", value: kind, reason: "ForbiddenServiceType" };
        decide(&part(&rules, |it| &it.types), &candidate, |it| *it == kind, findings);
        if kind == LOAD_BALANCER {
            load_balancer::check(&part(&rules, |it| &it.ranges), object, findings);
        }
        if kind == EXTERNAL_NAME {
            let value = spec["externalName"].as_str().unwrap_or_default();
            let candidate =
                Candidate { field: "spec.externalName", value, reason: "ForbiddenExternalName" };
            let rules = part(&rules, |it| &it.external_names);
            decide(&rules, &candidate, |it| it.matches_host(value), findings);
        }
        external_ips::check(&part(&rules, |it| &it.external_ips), object, findings);
        node_ports::check(&part(&rules, |it| &it.ports), object, findings);
    }
}

fn part<'a, M>(
    rules: &[Applied<&'a ServiceRule>],
    pick: impl Fn(&'a ServiceRule) -> &'a Vec<M>,
) -> Vec<Applied<&'a [M]>> {
    rules.iter().map(|rule| rule.map(|policy| &pick(policy)[..])).collect()
}

fn type_of(service: &Value) -> &str {
    text(&service["spec"]["type"]).unwrap_or(CLUSTER_IP)
}

fn type_name(kind: ServiceType) -> &'static str {
    match kind {
        ServiceType::ClusterIp => CLUSTER_IP,
        ServiceType::NodePort => NODE_PORT,
        ServiceType::LoadBalancer => LOAD_BALANCER,
        ServiceType::ExternalName => EXTERNAL_NAME,
    }
}
