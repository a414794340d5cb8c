//! Reads the terms out of a Pod's `affinity`, whatever their type and mode.

use std::{collections::BTreeSet, fmt};

use serde_json::Value;

use super::{Pod, criteria::string, selector::Requirements};
use crate::admit::fields::items;

const NODE: &str = "nodeAffinity";
pub const TYPES: [&str; 3] = [NODE, "podAffinity", "podAntiAffinity"];
pub const REQUIRED: &str = "required";
pub const PREFERRED: &str = "preferred";

pub struct Term<'a> {
    pub kind: &'static str,
    /// `None` for a required term.
    pub weight: Option<i64>,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Node { labels: Requirements<'a>, fields: Requirements<'a> },
    Pod(PodTerm<'a>),
}

pub struct PodTerm<'a> {
    pub topology_key: &'a str,
    pub pods: Requirements<'a>,
    pub namespaces: BTreeSet<&'a str>,
    /// An empty one selects every namespace.
    pub namespace_selector: Option<Requirements<'a>>,
    pub own_namespace: &'a str,
}

impl<'a> Term<'a> {
    /// Each with its path from `affinity`.
    pub(super) fn all(affinity: &'a Value, pod: Pod<'a>) -> Vec<(String, Self)> {
        let mut terms = Vec::new();
        for kind in TYPES.into_iter().filter(|kind| !affinity[kind].is_null()) {
            let [required, preferred] = [REQUIRED, PREFERRED]
                .map(|mode| format!("{mode}DuringSchedulingIgnoredDuringExecution"));
            let (required, weighted) = match kind {
                NODE => (format!("{required}.nodeSelectorTerms"), "preference"),
                _ => (required, "podAffinityTerm"),
            };
            let term =
                |term, weight| Term { kind, weight, content: Content::read(kind, term, pod) };
            let list = required.split('.').fold(&affinity[kind], |value, name| &value[name]);
            for (index, entry) in items(list) {
                terms.push((format!(".{kind}.{required}[{index}]"), term(entry, None)));
            }
            for (index, entry) in items(&affinity[kind][&preferred]) {
                let weight = Some(entry["weight"].as_i64().unwrap_or_default());
                terms.push((
                    format!(".{kind}.{preferred}[{index}]"),
                    term(&entry[weighted], weight),
                ));
            }
        }
        terms
    }
}

impl<'a> Content<'a> {
    fn read(kind: &str, term: &'a Value, pod: Pod<'a>) -> Self {
        if kind == NODE {
            let [labels, fields] =
                ["matchExpressions", "matchFields"].map(|it| Requirements::of_list(&term[it]));
            return Self::Node { labels, fields };
        }
        let selector = Some(&term["namespaceSelector"]).filter(|selector| !selector.is_null());
        Self::Pod(PodTerm {
            topology_key: string(&term["topologyKey"]),
            pods: Requirements::of_pods(term, pod),
            namespaces: items(&term["namespaces"]).map(|(_, name)| string(name)).collect(),
            namespace_selector: selector.map(Requirements::of_selector),
            own_namespace: pod.namespace,
        })
    }
}

/// `nodes [disk In (ssd)], weight 5`, or `Pods [app In (web)] by zone`.
impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Node { labels, fields } if fields.is_empty() => write!(f, "nodes {labels}")?,
            Content::Node { labels, fields } => write!(f, "nodes {labels}, fields {fields}")?,
            Content::Pod(PodTerm {
                topology_key, pods, namespaces, namespace_selector, ..
            }) => {
                write!(f, "Pods {pods} by {topology_key}")?;
                namespaces.iter().try_for_each(|name| write!(f, ", in {name}"))?;
                namespace_selector.iter().try_for_each(|it| write!(f, ", in namespaces {it}"))?;
            }
        }
        self.weight.map_or(Ok(()), |weight| write!(f, ", weight {weight}"))
    }
}
