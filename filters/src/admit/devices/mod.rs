//! `enforce.devices.classes`: a verdict on each DeviceClass that a new claim or template names.

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, fmt};

use serde_json::Value;
use tenantgate_api::{
    self as api, Action, DeviceClassMatcher, Enforcement, Selector, names::is_dns_subdomain,
};

use super::{
    Context, Coverage, Family, Findings, Found, Hook, Operation, Violation,
    classes::{Choice, DEVICE},
};
use crate::rules::{Applied, At, Candidate, Matcher, decide};

const MOST_MATCHERS: usize = 64;

pub struct DeviceRules;

/// Matches a class by name or by labels.
pub struct ClassMatcher {
    name: Option<Matcher>,
    selector: Option<Selector>,
}

impl Family for DeviceRules {
    fn name(&self) -> &'static str {
        "device-rules"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/devices/mutating", validating: DEVICE.validating_hook }
    }

    /// Only creates, since the spec of both kinds is immutable.
    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        if rule.enforce.as_ref().is_none_or(|enforce| enforce.devices.is_empty()) {
            return Vec::new();
        }
        let (group, kinds) = DEVICE.users;
        let creates =
            |kind| Coverage { operations: &[Operation::Create], ..Coverage::of(group, kind) };
        kinds.iter().copied().map(creates).collect()
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let rules = context.enforcing(object, findings, |rule| {
            Some(rule.device_classes.as_slice()).filter(|matchers| !matchers.is_empty())
        });
        let selecting =
            |rule: &&Applied<&[ClassMatcher]>| rule.policy.iter().any(|it| it.selector.is_some());
        let reads_labels = rules.iter().any(|rule| selecting(&rule));
        let needs_class = rules.iter().filter(selecting).find(|rule| rule.action != Action::Audit);
        for Choice { field, name } in DEVICE.choices(object) {
            let found = reads_labels.then(|| DEVICE.look_up(context, name));
            let labels = match (found, needs_class) {
                (Some(Found::Objects([class, ..])), _) => {
                    Some(Context::metadata(class).labels.unwrap_or_default())
                }
                (Some(Found::Unknown), Some(_)) => continue,
                // It could be created later, with labels that a deny would have caught.
                (_, Some(rule)) => {
                    let problem =
                        "does not exist, and must since classes are judged by their labels";
                    let violation = Violation::new(DEVICE.forbidden, &rule.source, &field, problem);
                    findings.refuse(violation.of_value(name));
                    None
                }
                (_, None) => None,
            };
            // A missing class is refused once, and still audited.
            let is_refused = labels.is_none() && needs_class.is_some();
            let judging = rules.iter().filter(|rule| !is_refused || rule.action == Action::Audit);
            let judging: Vec<_> = judging.cloned().collect();
            let candidate = Candidate { field: &field, value: name, reason: DEVICE.forbidden };
            decide(&judging, &candidate, |it| it.matches(name, labels.as_ref()), findings);
        }
    }
}

impl ClassMatcher {
    /// `at` is the `enforce` block.
    pub fn compile_all(enforce: &Enforcement, at: &At) -> Vec<Self> {
        let at = at.field("devices");
        let Some(classes) = &at.known(&enforce.devices).classes else { return Vec::new() };
        let at = at.field("classes");
        if classes.is_empty() {
            at.fault("needs at least one entry");
        }
        at.at_most(MOST_MATCHERS, classes.len());
        at.each(classes, Self::compile)
    }

    fn compile(spec: &DeviceClassMatcher, at: &At) -> Option<Self> {
        at.unknown(spec.unknown.keys());
        let has_name = !spec.name.exact.is_empty() || spec.name.exp.is_some();
        if !has_name && spec.selector.is_none() {
            at.fault("needs exact, exp or selector");
        } else if !has_name && spec.name.negate {
            at.field("negate").fault("needs exact or exp, since it does not invert a selector");
        }
        for (index, name) in spec.name.exact.iter().enumerate() {
            if !is_dns_subdomain(name) {
                at.field("exact")
                    .index(index)
                    .fault(format!("{name:?} is not the name of a class"));
            }
        }
        let selector = spec.selector.as_ref().and_then(|selector| {
            let at = at.field("selector");
            at.ok(Selector::try_from(at.known(selector)))
        });
        Some(Self { name: has_name.then(|| Matcher::compile(&spec.name, at)).flatten(), selector })
    }

    /// `labels` is `None` for a class that does not exist.
    fn matches(&self, name: &str, labels: Option<&BTreeMap<String, String>>) -> bool {
        self.name.as_ref().is_some_and(|matcher| matcher.matches(name))
            || self.selector.as_ref().zip(labels).is_some_and(|(it, labels)| it.matches(labels))
    }
}

/// `a, /^b/, those labelled c=d`.
impl fmt::Display for ClassMatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let selected = self.selector.as_ref().map(|it| match *it == Selector::default() {
            true => "any class that exists".into(),
            false => format!("those labelled {it}"),
        });
        let ways: Vec<_> = self.name.iter().map(ToString::to_string).chain(selected).collect();
        f.write_str(&ways.join(", "))
    }
}
