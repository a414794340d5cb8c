//! The hostnames of Ingresses, Gateways and routes, by rule and by option.

mod collisions;
mod kinds;
mod options;
#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::{self as api, Action, IngressType, Tenant};

use self::kinds::{GATEWAY_API, KINDS, Kind};
pub use self::options::HostnameOptions;
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Violation},
    rules::{At, Candidate, Matcher, decide, enforced_by},
};

const NOT_VALID: &str = "IngressHostnameNotValid";
const EMPTY: &str = "IngressHostnameEmpty";

/// Capsule has one hook for the Gateway API and another for the rest, so there are two families.
pub struct Hostnames {
    name: &'static str,
    hook: Hook,
    of_gateway_api: bool,
}

pub const INGRESSES: Hostnames = Hostnames {
    name: "ingress-hostnames",
    hook: Hook { mutating: "/ingresses/mutating", validating: "/ingresses/validating" },
    of_gateway_api: false,
};

pub const GATEWAYS: Hostnames = Hostnames {
    name: "gateway-hostnames",
    hook: Hook { mutating: "/gateways/mutating", validating: "/gateways/validating" },
    of_gateway_api: true,
};

/// A rule's `enforce.ingress`.
pub struct HostnameRule {
    types: Vec<IngressType>,
    hostnames: Vec<Matcher>,
}

impl HostnameRule {
    pub fn compile(enforce: &api::Enforcement, at: &At) -> Option<Self> {
        let (spec, at) = (enforce.ingress.as_ref()?, at.field("ingress"));
        // Either alone would match nothing, and silently.
        if spec.types.is_empty() != spec.hostnames.is_empty() {
            let missing = if spec.types.is_empty() { "types" } else { "hostnames" };
            at.field(missing).fault("needs at least one entry");
        }
        let hostnames = at.field("hostnames").each(&spec.hostnames, Matcher::compile);
        Some(Self { types: spec.types.clone(), hostnames })
    }
}

impl Hostnames {
    fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        KINDS.iter().filter(|kind| (kind.group == GATEWAY_API) == self.of_gateway_api)
    }

    fn coverage(&self, is_covered: impl Fn(IngressType) -> bool) -> Vec<Coverage> {
        let covered = self.kinds().filter(|kind| is_covered(kind.id));
        covered.map(|kind| Coverage::of(kind.group, kind.name)).collect()
    }
}

impl Family for Hostnames {
    fn name(&self) -> &'static str {
        self.name
    }

    fn hook(&self) -> Hook {
        self.hook
    }

    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        self.coverage(|id| id == IngressType::Ingress && options::restrict(tenant))
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let spec = rule.enforce.as_ref().and_then(|enforce| enforce.ingress.as_ref());
        // With no types, the rule is broken, and might have been meant for any.
        let is_for = |spec: &api::IngressRule, id| {
            spec.types.contains(&id) || spec.types.is_empty() && !spec.hostnames.is_empty()
        };
        self.coverage(|id| spec.is_some_and(|spec| is_for(spec, id)))
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let Some(kind) = self.kinds().find(|it| context.write.is(it.group, it.name)) else {
            return;
        };
        let hosts = kind.hosts(object);
        if let Some(options) = context.options().filter(|_| kind.id == IngressType::Ingress) {
            options.hostnames.check(context, object, &hosts, findings);
        }
        let rules = context.enforcing(object, findings, |rule| {
            let rule = rule.hostnames.as_ref().filter(|it| it.types.contains(&kind.id))?;
            Some(&rule.hostnames[..])
        });
        let enforcing = enforced_by(&rules);
        for (field, host) in &hosts {
            if let Some(value) = *host {
                let candidate = Candidate { field, value, reason: NOT_VALID };
                decide(&rules, &candidate, |matcher| matcher.matches_host(value), findings);
                continue;
            }
            for rule in rules.iter().filter(|rule| rule.action == Action::Audit) {
                findings.audit(&Violation::new(EMPTY, &rule.source, field, "names no host"));
            }
            if let Some(source) = &enforcing {
                let problem =
                    format!("must name a host, since those of {} are restricted", kind.name);
                findings.refuse(Violation::new(EMPTY, source, field, problem));
            }
        }
    }
}
