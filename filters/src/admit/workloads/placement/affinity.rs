//! Matches the terms of node affinity, Pod affinity and Pod anti-affinity, from one list.

use serde_json::Value;
use tenantgate_api::AffinityMatcher;

use super::{
    EntryMatcher, Pod,
    criteria::{OneOf, Range, Text},
    selector::{Requirements, Selectors},
    term::{Content, PREFERRED, PodTerm, REQUIRED, TYPES, Term},
};
use crate::rules::At;

const SAME_NAMESPACE: &str = "SameNamespace";

pub struct Affinity {
    types: OneOf,
    modes: OneOf,
    weight: Range,
    fields: Fields,
}

/// The fields that are set say which kind of term can match.
enum Fields {
    None,
    Node { labels: Selectors, fields: Selectors },
    Pod(Box<PodFields>),
}

struct PodFields {
    topology_key: Text,
    pods: Selectors,
    namespaces: Text,
    namespace_selector: Selectors,
    same_namespace: bool,
}

impl EntryMatcher for Affinity {
    const FIELD: &str = "affinity";
    type Spec = AffinityMatcher;
    type Entry<'a> = Term<'a>;

    fn compile(spec: &Self::Spec, at: &At) -> Self {
        let modes = OneOf::compile(&[REQUIRED, PREFERRED], &spec.modes, &at.field("modes"));
        // Read as written, since a mode may be a template that is yet to be rendered.
        let may_be_required = spec.modes.is_empty() || spec.modes.iter().any(|it| it == REQUIRED);
        if spec.weight.is_some() && may_be_required {
            at.field("weight").fault("needs modes: [preferred]");
        }
        Self {
            types: OneOf::compile(&TYPES, &spec.types, &at.field("types")),
            modes,
            weight: Range::compile(&spec.weight, 1..=100, &at.field("weight")),
            fields: Fields::compile(spec, at),
        }
    }

    fn entries<'a>(affinity: &'a Value, pod: Pod<'a>) -> Vec<(String, Term<'a>)> {
        Term::all(affinity, pod)
    }

    fn matches(&self, term: &Term<'_>) -> bool {
        self.types.accepts(term.kind)
            && self.modes.accepts(if term.weight.is_some() { PREFERRED } else { REQUIRED })
            && term.weight.is_none_or(|weight| self.weight.accepts(weight))
            && self.fields.accept(&term.content)
    }
}

impl Fields {
    fn compile(spec: &AffinityMatcher, at: &At) -> Self {
        let labels = Selectors::of_nodes(&spec.requirements, &at.field("requirements"));
        let fields = Selectors::of_nodes(&spec.field_requirements, &at.field("fieldRequirements"));
        let pod = PodFields::compile(spec, at);
        let for_nodes = labels.lists_any() || fields.lists_any();
        let for_pods = spec.topology_key.is_some()
            || spec.namespaces.is_some()
            || spec.label_selector.is_some()
            || spec.namespace_selector.is_some()
            || spec.namespace_scope.is_some();
        let (compiled, wrong_types, meant) = match (for_nodes, for_pods) {
            (false, false) => return Self::None,
            (true, false) => (Self::Node { labels, fields }, &TYPES[1..], "node"),
            (false, true) => (Self::Pod(pod.into()), &TYPES[..1], "Pod"),
            (true, true) => {
                let name = if labels.lists_any() { "requirements" } else { "fieldRequirements" };
                at.field(name)
                    .fault("is for node terms, and cannot be beside fields for Pod terms");
                return Self::None;
            }
        };
        for (index, kind) in spec.types.iter().enumerate() {
            if wrong_types.contains(&kind.as_str()) {
                let problem =
                    format!("{kind} cannot match, as the other fields are for {meant} terms");
                at.field("types").index(index).fault(problem);
            }
        }
        compiled
    }

    fn accept(&self, content: &Content<'_>) -> bool {
        match (self, content) {
            (Self::None, _) => true,
            // Else a list of label requirements would let a term pick any node by its name.
            (
                Self::Node { labels, fields },
                Content::Node { labels: by_label, fields: by_field },
            ) => [(labels, by_label), (fields, by_field)].iter().all(|(listed, used)| {
                used.is_empty() || listed.lists_any() && listed.accepts(used)
            }),
            (Self::Pod(fields), Content::Pod(term)) => fields.accept(term),
            _ => false,
        }
    }
}

impl PodFields {
    fn compile(spec: &AffinityMatcher, at: &At) -> Self {
        let (scope, at_selector) = (spec.namespace_scope.as_deref(), at.field("namespaceSelector"));
        match scope {
            Some(SAME_NAMESPACE) if spec.namespace_selector.is_some() => {
                at_selector.fault("cannot be beside namespaceScope: SameNamespace");
            }
            None | Some(SAME_NAMESPACE | "Any") => {}
            Some(other) => {
                at.field("namespaceScope")
                    .fault(format!("{other:?} is not one of SameNamespace, Any"));
            }
        }
        Self {
            topology_key: Text::compile(&spec.topology_key, &at.field("topologyKey")),
            pods: Selectors::of_labels(&spec.label_selector, &at.field("labelSelector")),
            namespaces: Text::compile(&spec.namespaces, &at.field("namespaces")),
            namespace_selector: Selectors::of_labels(&spec.namespace_selector, &at_selector),
            same_namespace: scope == Some(SAME_NAMESPACE),
        }
    }

    fn accept(&self, term: &PodTerm<'_>) -> bool {
        let selector = term.namespace_selector.as_ref();
        let stays =
            selector.is_none() && term.namespaces.iter().all(|it| *it == term.own_namespace);
        self.topology_key.accepts(term.topology_key)
            && self.pods.accepts(&term.pods)
            && term.namespaces.iter().all(|name| self.namespaces.accepts(name))
            && self.namespace_selector.accepts(selector.unwrap_or(&Requirements::default()))
            && (stays || !self.same_namespace)
    }
}
