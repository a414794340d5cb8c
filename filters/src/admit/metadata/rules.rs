//! `enforce.metadata`: defaults, managed values, required keys and verdicts on values.

use std::{collections::BTreeMap, slice};

use serde_json::Value;
use tenantgate_api::{self as api, Action};

use super::{
    Entries, Key,
    key::may_change_keys,
    policy::{KeyPolicy, kinds},
};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Violation, Write, managed},
    index::Settings,
    rules::{Applied, At, Candidate, Matcher, decide},
};

const REASON: &str = "ForbiddenMetadata";

pub struct MetadataRules;

/// What the rules say of one key, in their order.
type Policies<'r> = Vec<Applied<&'r KeyPolicy>>;

impl Family for MetadataRules {
    fn name(&self) -> &'static str {
        "metadata-rules"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/rules/generic/mutating", validating: "/rules/generic/validating" }
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        Coverage::of("", "Namespace").mutating(true).with_status()
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let of_entry = |spec: &api::MetadataRule| {
            let mut policies = spec.labels.values().chain(spec.annotations.values());
            let mutates = policies.any(|it| it.default.is_some() || it.managed.is_some());
            kinds(spec).into_iter().flat_map(move |(it, _)| it.mutating(mutates).with_status())
        };
        rule.enforce.iter().flat_map(|enforce| &enforce.metadata).flat_map(of_entry).collect()
    }

    fn reads_only_metadata(&self) -> bool {
        true
    }

    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        may_change_keys(write, object) && !managed::is_ours(write, object)
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        if !context.write.is_to_terminating() {
            for (key, value) in supplied(context, context.before_rules(object), object, findings) {
                key.set(object, &value);
            }
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        if is_furnished_by_kubernetes(context.write, object) {
            return;
        }
        for (key, policies) in by_key(context, object, findings) {
            judge(&key.field(), key.get(object), &policies, findings);
        }
    }
}

/// Kubernetes puts these two in every namespace, and no Pod starts without them.
fn is_furnished_by_kubernetes(write: &Write<'_>, object: &Value) -> bool {
    let account = write.user.name.strip_prefix("system:serviceaccount:kube-system:");
    let maker = match object["metadata"]["name"].as_str() {
        Some("default") if write.is("", "ServiceAccount") => "service-account-controller",
        Some("kube-root-ca.crt") if write.is("", "ConfigMap") => "root-ca-cert-publisher",
        _ => return false,
    };
    account == Some(maker) || write.user.name == "system:kube-controller-manager"
}

/// The managed values for `object`, and the defaults for the keys that `having` lacks.
pub(super) fn supplied(
    context: &Context<'_>,
    object: &Value,
    having: &Value,
    findings: &mut Findings,
) -> Entries {
    let value = |(key, policies): (&Key, Policies<'_>)| {
        let last_first = || policies.iter().rev().map(|it| it.policy);
        let default = last_first().find_map(|it| it.default.clone());
        let managed = last_first().find_map(|it| it.managed.clone());
        Some((key.clone(), managed.or(default.filter(|_| key.get(having).is_none()))?))
    };
    by_key(context, object, findings).into_iter().filter_map(value).collect()
}

fn by_key<'r>(
    context: &'r Context<'_>,
    object: &Value,
    findings: &mut Findings,
) -> BTreeMap<&'r Key, Policies<'r>> {
    let rules = context.enforcing(object, findings, |rule| {
        let entries = rule.metadata.iter().filter(|entry| entry.covers(context.write));
        Some(entries.flat_map(|entry| &entry.keys).collect::<Vec<_>>()).filter(|it| !it.is_empty())
    });
    let mut all = BTreeMap::<_, Policies<'r>>::new();
    for Applied { source, action, policy: keys } in rules {
        for (key, policy) in keys {
            all.entry(key).or_default().push(Applied { source: source.clone(), action, policy });
        }
    }
    all
}

fn judge(field: &str, value: Option<&str>, policies: &Policies<'_>, findings: &mut Findings) {
    let mut rules: Vec<_> = policies.iter().map(|it| it.map(|it| it.values.as_slice())).collect();
    let mut last_first = policies.iter().enumerate().rev();
    let own_value;
    if let Some((position, rule, managed)) =
        last_first.find_map(|(position, it)| Some((position, it, it.policy.managed.as_ref()?)))
    {
        if value != Some(managed) {
            let problem = format!("is managed, and must be {managed:?}");
            let mut violation = Violation::new(REASON, &rule.source, field, problem);
            violation.value = value.map(Into::into);
            return findings.refuse(violation);
        }
        // A rule allows the value that it sets itself, whatever its action and its `values`.
        own_value = Matcher::of_option(slice::from_ref(managed), None, &At::default());
        let (source, policy) = (rule.source.clone(), slice::from_ref(&own_value));
        rules.insert(position + 1, Applied { source, action: Action::Allow, policy });
    }
    if let Some(value) = value {
        let candidate = Candidate { field, value, reason: REASON };
        decide(&rules, &candidate, |matcher| matcher.matches(value), findings);
    } else if let Some(rule) =
        policies.iter().rfind(|it| it.action == Action::Allow && it.policy.required)
    {
        let allowed = rules.iter().filter(|it| it.action == Action::Allow).flat_map(|it| it.policy);
        let problem = match allowed.map(ToString::to_string).collect::<Vec<_>>().join(", ") {
            allowed if allowed.is_empty() => "is required".into(),
            allowed => format!("is required; allowed: {allowed}"),
        };
        findings.refuse(Violation::new(REASON, &rule.source, field, problem));
    }
}
