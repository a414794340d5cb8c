//! The family that attaches a ListenerSet to the Gateway that a rule names.

use serde_json::{Value, json};
use tenantgate_api::{self as api, MutationAction, ParentReference, names};

use super::{
    Mutation,
    shape::{OBJECT_NAME, Shape},
};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, fields::map_mut},
    rules::At,
};

const PATH: &str = "ingress.listenerSets.parentRef";
const LONGEST_TEMPLATE: usize = 4096;
/// As the Gateway API has it.
const PARENT: Shape = Shape::Object(
    &[("name", OBJECT_NAME)],
    &[
        ("namespace", Shape::Text(names::is_dns_label, "a DNS label")),
        ("group", Shape::Text(is_group, "empty or a DNS subdomain")),
        ("kind", Shape::Text(is_kind, "the name of a kind")),
    ],
);

pub struct ListenerSetMutations;

impl Family for ListenerSetMutations {
    fn name(&self) -> &'static str {
        "listener-set-mutations"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/gateways/mutating", validating: "/gateways/validating" }
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let coverage = || Coverage::of("gateway.networking.k8s.io", "ListenerSet").mutating(true);
        Vec::from_iter(rule.mutate.iter().any(|it| it.ingress.is_some()).then(coverage))
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        if context.write.resource.version != "v1" {
            return;
        }
        for entry in Mutation::all(context) {
            if let Some(parent) = &entry.parent_ref
                && context.holds(&entry.conditions, &entry.source, object, findings)
                && (entry.action == MutationAction::Replace
                    || object["spec"]["parentRef"].is_null())
                && let Some(spec) = map_mut(object, &["spec"])
            {
                spec.insert("parentRef".into(), parent.clone());
            }
        }
    }
}

/// The reference that an entry sets, with its defaults. `at` is the entry.
pub(super) fn compile(entry: &api::Mutation, at: &At) -> Option<Value> {
    let spec = at.field("ingress").read(entry.ingress.as_ref()?)?.known.parent_ref()?;

    let mut parent = json!(spec);
    parent["group"] = spec.group().into();
    parent["kind"] = spec.kind().into();
    PARENT.check(&parent, &at.field(PATH));
    Some(parent)
}

/// The one limit that holds before rendering.
pub(super) fn check_templates(entry: &api::Mutation, at: &At) {
    let spec = entry.ingress.as_ref().and_then(|it| it.get()?.known.parent_ref());
    let Some(ParentReference { name, namespace, group, kind }) = spec else { return };

    for (field, text) in
        [("name", name), ("namespace", namespace), ("group", group), ("kind", kind)]
    {
        if text
            .as_ref()
            .is_some_and(|it| it.contains("{{") && it.chars().count() > LONGEST_TEMPLATE)
        {
            at.field(PATH)
                .field(field)
                .fault(format!("is longer than {LONGEST_TEMPLATE} characters"));
        }
    }
}

fn is_group(text: &str) -> bool {
    text.is_empty() || names::is_dns_subdomain(text)
}

fn is_kind(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic())
        && names::is_dns_label(&text.to_ascii_lowercase())
}
