//! The faults of a CapsuleConfiguration: those that compiling it finds, and the rest.

use std::collections::BTreeSet;

use tenantgate_api::{
    CapsuleConfiguration, CapsuleConfigurationSpec, Webhook, WebhookRegistration, names,
};

use super::fields::{self, each, one_of};
use crate::{
    index::Settings,
    rules::{At, Fault},
};

/// The webhook paths that end in their phase: Capsule's, and those of ours.
const PHASED_PATHS: &[&str] = &[
    "namespaces",
    "tenants",
    "tenantowners",
    "tenantresources",
    "globalresourcequotas",
    "config",
    "rulestatus",
    "pods",
    "services",
    "ingresses",
    "gateways",
    "networkpolicies",
    "devices",
    "nodes",
    "serviceaccounts",
    "persistentvolumeclaims",
    "resourcepools",
    "resourcepools/claim",
    "rules/generic",
    "custom-quotas/namespaced",
    "custom-quotas/cluster",
];
const OTHER_PATHS: [&str; 8] = [
    "custom-quotas/calculations",
    "resourcequotas/calculations",
    "defaults",
    "generic/cordoning",
    "generic/managed",
    "generic/replications",
    "generic/customresources",
    "generic/metadata",
];

pub fn configuration(configuration: &CapsuleConfiguration) -> Vec<Fault> {
    let spec = &configuration.spec;
    let ((), mut faults) = At::collect(|root| {
        let at = root.field("spec");
        for (name, subjects) in [("users", &spec.users), ("administrators", &spec.administrators)] {
            each(subjects, &at.field(name), |it, at| fields::subject(it.kind, &it.name, at));
        }
        object_names(spec, &at);
        hooks(spec, &at.field("admission"));
    });
    faults.extend(Settings::from(spec).faults);
    faults
}

fn object_names(spec: &CapsuleConfigurationSpec, at: &At) {
    let CapsuleConfigurationSpec { rbac, overrides, events, .. } = spec;
    for (name, roles) in [
        ("rbac.administrationClusterRoles", &rbac.administration_cluster_roles),
        ("rbac.promotionClusterRoles", &rbac.promotion_cluster_roles),
    ] {
        fields::role_names(roles, &at.field(name));
    }
    for (field, name) in [
        ("TLSSecretName", &overrides.tls_secret_name),
        ("mutatingWebhookConfigurationName", &overrides.mutating_webhook_configuration_name),
        ("validatingWebhookConfigurationName", &overrides.validating_webhook_configuration_name),
    ] {
        fields::object_name(name, &at.field("overrides").field(field));
    }
    fields::namespace_name(&events.namespace, &at.field("events.namespace"));
}

fn hooks(spec: &CapsuleConfigurationSpec, at: &At) {
    let Some(admission) = &spec.admission else { return };
    if let Some(mutating) = &admission.mutating {
        registration(mutating, |it| &it.webhook, "mutating", at);
        each(&mutating.webhooks, &at.field("mutating.webhooks"), |entry, at| {
            let policy = entry.reinvocation_policy.as_deref();
            one_of(policy, &["Never", "IfNeeded"], &at.field("reinvocationPolicy"));
        });
    }
    if let Some(validating) = &admission.validating {
        registration(validating, |it| it, "validating", at);
    }
}

fn registration<W>(spec: &WebhookRegistration<W>, entry: fn(&W) -> &Webhook, phase: &str, at: &At) {
    let at = at.field(phase);
    if let Some(name) = spec.name.as_deref().filter(|name| !name.is_empty()) {
        fields::object_name(name, &at.field("name"));
    }
    fields::metadata(&spec.labels, &spec.annotations, &at);
    each(&spec.webhooks, &at.field("webhooks"), |it, at| hook(entry(it), phase, at));
}

fn hook(hook: &Webhook, phase: &str, at: &At) {
    let is_known = |path: &str| {
        let path = path.trim_matches('/');
        let phased = path.rsplit_once('/').filter(|(_, end)| *end == phase);
        OTHER_PATHS.contains(&path) || phased.is_some_and(|(it, _)| PHASED_PATHS.contains(&it))
    };
    let known = format!("the path of a {phase} hook, such as /pods/{phase}");
    fields::require(&hook.path, is_known, &known, &at.field("path"));
    one_of(hook.failure_policy.as_deref(), &["Fail", "Ignore"], &at.field("failurePolicy"));
    one_of(hook.match_policy.as_deref(), &["Exact", "Equivalent"], &at.field("matchPolicy"));
    one_of(Some(&hook.side_effects), &["None", "NoneOnDryRun"], &at.field("sideEffects"));
    if let Some(seconds) = hook.timeout_seconds.filter(|it| !(1..=30).contains(it)) {
        at.field("timeoutSeconds").fault(format!("{seconds} is not between 1 and 30"));
    }
    let mut seen = BTreeSet::new();
    for (index, condition) in hook.match_conditions.iter().enumerate() {
        let (name, at) = (&condition.name, at.field("matchConditions").index(index).field("name"));
        fields::require(name, names::is_label_key, "a valid name for a condition", &at);
        if !seen.insert(name) {
            at.fault(format!("{name:?} is used twice"));
        }
    }
}
