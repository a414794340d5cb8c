//! The hostname options of `spec.ingressOptions`, which bear on Ingresses alone.

use serde_json::Value;
use tenantgate_api::{CollisionScope, IngressOptions, Tenant};

use super::{EMPTY, NOT_VALID, collisions, kinds::Host};
use crate::{
    admit::{Context, Findings, Violation},
    rules::{At, Matcher},
};

const ALLOWED: &str = "spec.ingressOptions.allowedHostnames";
const WILDCARDS: &str = "spec.ingressOptions.allowWildcardHostnames";

#[derive(Default)]
pub struct HostnameOptions {
    allowed: Option<Matcher>,
    refuses_wildcards: bool,
    collision_scope: CollisionScope,
}

/// Whether a Tenant's options restrict hostnames at all.
pub(super) fn restrict(tenant: &Tenant) -> bool {
    tenant.spec.ingress_options.as_ref().is_some_and(|it| {
        it.allowed_hostnames.is_some()
            || refuses_wildcards(it)
            || it.hostname_collision_scope != CollisionScope::Disabled
    })
}

impl HostnameOptions {
    pub fn compile(tenant: &Tenant, root: &At) -> Self {
        let Some(spec) = &tenant.spec.ingress_options else { return Self::default() };
        let at = root.field(ALLOWED).field("allowedRegex");
        Self {
            allowed: (spec.allowed_hostnames.as_ref())
                .map(|it| Matcher::of_option(&it.allowed, it.allowed_regex.as_deref(), &at)),
            refuses_wildcards: refuses_wildcards(spec),
            collision_scope: spec.hostname_collision_scope,
        }
    }

    pub(super) fn check(
        &self,
        context: &Context<'_>,
        ingress: &Value,
        hosts: &[Host<'_>],
        findings: &mut Findings,
    ) {
        for (field, host) in hosts {
            if findings.is_full() {
                return;
            }
            if let Some(host) = host.filter(|it| self.refuses_wildcards && it.starts_with('*')) {
                let problem = "is a wildcard, and only full hostnames are allowed";
                let violation = Violation::new("WildcardDenied", WILDCARDS, field, problem);
                findings.refuse(violation.of_value(host));
            }
            let Some(allowed) = &self.allowed else { continue };
            let refusal = |reason, problem| {
                let listed = if allowed.is_empty() { "none".into() } else { allowed.to_string() };
                Violation::new(reason, ALLOWED, field, format!("{problem}; allowed: {listed}"))
            };
            match host {
                Some(host) if !allowed.matches_host(host) => {
                    findings.refuse(refusal(NOT_VALID, "is not allowed").of_value(host));
                }
                // A TLS entry with no host serves the hosts of the rules, which are judged.
                None if field.starts_with("spec.rules") => {
                    findings.refuse(refusal(EMPTY, "must name a host, or it takes every host"));
                }
                _ => {}
            }
        }
        collisions::check(self.collision_scope, context, ingress, findings);
    }
}

fn refuses_wildcards(options: &IngressOptions) -> bool {
    options.allow_wildcard_hostnames == Some(false)
}
