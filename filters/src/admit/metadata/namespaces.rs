//! `namespaceOptions`: what a Tenant gives its namespaces, requires of them and forbids on them.

use serde_json::Value;
use tenantgate_api::{self as api, Tenant};

use super::{Forbidden, Given, Key, Section, key::may_change_keys, rules::supplied};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Write, namespace::Namespaces},
    index::{NamespaceFacts, Settings},
    labels,
    rules::{At, Pattern},
    view::Standing,
};

const OPTIONS: &str = "spec.namespaceOptions";

pub struct NamespaceMetadata;

pub struct NamespaceOptions {
    pub given: Given,
    pub(super) required: Vec<(Key, Pattern)>,
    forbidden: Forbidden,
    pub(super) managed_only: bool,
}

impl NamespaceOptions {
    pub fn compile(tenant: &Tenant, root: &At) -> Self {
        let none = api::NamespaceOptions::default();
        let (spec, at) =
            (tenant.spec.namespace_options.as_ref().unwrap_or(&none), root.field(OPTIONS));
        let mut required = Vec::new();
        let sections = spec.required_metadata.iter().flat_map(|it| [&it.labels, &it.annotations]);
        for (section, patterns) in Section::BOTH.into_iter().zip(sections) {
            for (name, pattern) in patterns {
                let at = at.field("requiredMetadata").field(section.as_str()).key(name);
                section.key(name).check(&at);
                required.extend(Pattern::compile(pattern, &at).map(|it| (section.key(name), it)));
            }
        }
        let mut forbidden =
            Forbidden::compile([&spec.forbidden_labels, &spec.forbidden_annotations], &at);
        if let Some(annotations) = &tenant.metadata.annotations {
            forbidden.add_annotated(annotations, &root.field("metadata.annotations"));
        }
        let (given, managed_only) =
            (Given::to_namespaces(tenant, root), spec.managed_metadata_only);
        Self { given, required, forbidden, managed_only }
    }

    /// Whether `managedMetadataOnly` leaves the key to the owner.
    fn is_open(&self, key: &Key, new: &Value) -> bool {
        !self.managed_only
            || self.required.iter().any(|(required, _)| required == key)
            || *key == Section::Labels.key(labels::CORDONED)
            || key.is_of_a_client(new)
    }
}

impl Family for NamespaceMetadata {
    fn name(&self) -> &'static str {
        "namespace-metadata"
    }

    fn hook(&self) -> Hook {
        Namespaces.hook()
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        coverage()
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        coverage()
    }

    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        may_change_keys(write, object)
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, _: &mut Findings) {
        let Some((options, namespace)) = subject(context) else { return };
        if context.write.is_to_terminating() {
            return;
        }
        let old = context.write.old.unwrap_or(&Value::Null);
        // Otherwise an owner could collect what each selector gives by passing through them all.
        for (key, value) in options.given.of(&facts(old)) {
            if key.get(old) == Some(&value) && key.get(object) == Some(&value) {
                key.remove(object);
            }
        }
        for (key, value) in options.given.of(namespace) {
            // Left as it was sent, so that the owner is told that the key is forbidden.
            let is_refused = context.write.standing == Standing::TenantUser
                && key.get(object).is_some_and(|sent| Some(sent) != key.get(old))
                && options.forbidden.violation(&key, object).is_some();
            if !is_refused {
                key.set(object, &value);
            }
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let Some((options, namespace)) = subject(context) else { return };
        options.given.check(namespace, object, findings);
        for (key, pattern) in &options.required {
            let problem = match key.get(object) {
                Some(value) if pattern.matches(value) => continue,
                Some(_) => "is not allowed",
                None => "is required",
            };
            let problem = format!("{problem}; allowed: /{}/", pattern.as_str());
            findings.refuse(key.violation(
                &format!("{OPTIONS}.requiredMetadata"),
                object,
                &problem,
            ));
        }
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let (Some((options, namespace)), Some(new)) = (subject(context), new) else { return };
        if context.write.standing != Standing::TenantUser {
            return;
        }
        let old = context.write.old.unwrap_or(&Value::Null);
        let mut ours = supplied(context, new, old, &mut Findings::default());
        ours.extend(options.given.of(namespace));
        let formerly_ours = options.given.of(&facts(old));
        for key in Key::changed(old, new).filter(|key| !is_guarded_elsewhere(key)) {
            let is_ours = match key.get(new) {
                Some(value) => ours.get(&key).is_some_and(|ours| ours == value),
                None => formerly_ours.get(&key).map(String::as_str) == key.get(old),
            };
            if is_ours {
                continue;
            }
            if let Some(violation) = options.forbidden.violation(&key, new) {
                findings.refuse(violation);
            } else if key.get(new).is_some() && !options.is_open(&key, new) {
                let problem = "may not be set; allowed is only what the Tenant gives or requires";
                let source = format!("{OPTIONS}.managedMetadataOnly");
                findings.refuse(key.violation(&source, new, problem));
            }
        }
    }
}

fn coverage() -> Vec<Coverage> {
    Coverage::of("", "Namespace").mutating(true).with_status()
}

fn subject<'a>(context: &'a Context<'_>) -> Option<(&'a NamespaceOptions, &'a NamespaceFacts)> {
    Some((&context.options()?.namespace_metadata, context.namespace.as_deref()?))
}

fn facts(namespace: &Value) -> NamespaceFacts {
    NamespaceFacts::from(&Context::metadata(namespace))
}

/// By the API server, or by the namespace guards.
pub(super) fn is_guarded_elsewhere(key: &Key) -> bool {
    key.section == Section::Labels
        && [labels::NAME, labels::TENANT, labels::PROJECT_TENANT].contains(&key.name.as_str())
}
