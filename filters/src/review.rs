//! Reads and amends the questions and rules of self-reviews, which spell verbs and resources as text.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::authorization::v1::{ResourceAttributes, ResourceRule};

use crate::{
    pairs::Budget,
    request::{Resource, Verb},
};

pub const ANY: &str = "*";
/// Most kinds allow 253 bytes, and those of RBAC set no limit.
const LONGEST_NAME: usize = 4096;
const VERBS: [Verb; 8] = [
    Verb::Get,
    Verb::List,
    Verb::Watch,
    Verb::Create,
    Verb::Update,
    Verb::Patch,
    Verb::Delete,
    Verb::DeleteCollection,
];

/// `*`, and a verb that no request has, such as `bind`, are [`Verb::Other`].
pub fn verb(text: &str) -> Verb {
    VERBS.into_iter().chain([Verb::Proxy]).find(|it| it.as_str() == text).unwrap_or(Verb::Other)
}

/// Whether a request could have this name in its path. A review may hold any text.
pub fn is_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && !matches!(text, "" | "." | "..") && !text.contains('/')
}

/// The verb and the resource that an access review asks about.
pub fn question(asked: ResourceAttributes) -> (String, Resource) {
    let given = |text: Option<String>| text.filter(|it| !it.is_empty());
    let resource = Resource {
        group: asked.group.unwrap_or_default(),
        version: asked.version.unwrap_or_default(),
        plural: asked.resource.unwrap_or_default(),
        namespace: given(asked.namespace),
        name: given(asked.name),
        subresource: given(asked.subresource),
    };
    (asked.verb.unwrap_or_default(), resource)
}

/// A cluster-scoped resource as a request would have it. kubectl sends its current namespace with
/// every question, which only for a Namespace with no name can mean the object.
pub fn at_cluster_scope(verb: Verb, mut resource: Resource) -> Resource {
    let namespace = resource.namespace.take();
    if resource.is_namespaces() && verb != Verb::Create {
        let is_edit = matches!(verb, Verb::Update | Verb::Patch | Verb::Delete);
        resource.name = resource.name.or(namespace.filter(|_| is_edit));
        resource.namespace.clone_from(&resource.name);
    }
    resource
}

pub fn rule(verbs: &[Verb], group: &str, plural: &str) -> ResourceRule {
    ResourceRule {
        verbs: verbs.iter().map(ToString::to_string).collect(),
        api_groups: Some(vec![group.into()]),
        resources: Some(vec![plural.into()]),
        resource_names: None,
    }
}

/// The rules less what is refused, and whether each was examined. One that loses nothing stays as
/// it was written, and so does one that is over the budget.
pub fn without(
    rules: Vec<ResourceRule>,
    is_refused: impl Fn(Verb, &Resource) -> bool,
) -> (Vec<ResourceRule>, bool) {
    let (mut budget, mut left, mut is_complete) = (Budget::default(), Vec::new(), true);
    for rule in rules {
        if budget.take(&rule) {
            left.extend(narrowed(rule, &is_refused));
        } else {
            is_complete = false;
            left.push(rule);
        }
    }
    (left, is_complete)
}

fn narrowed(
    rule: ResourceRule,
    is_refused: &impl Fn(Verb, &Resource) -> bool,
) -> Vec<ResourceRule> {
    let distinct =
        |names: &Option<Vec<String>>| BTreeSet::from_iter(names.clone().unwrap_or_default());
    let (groups, resources) = (distinct(&rule.api_groups), distinct(&rule.resources));
    let mut left = BTreeMap::<_, Vec<String>>::new();
    let mut is_whole = true;
    for (group, text) in groups.iter().flat_map(|group| resources.iter().map(move |it| (group, it)))
    {
        let (plural, part) =
            text.split_once('/').map_or((&**text, None), |(it, part)| (it, Some(part)));
        let resource = Resource {
            group: group.clone(),
            plural: plural.into(),
            subresource: part.map(Into::into),
            ..Resource::default()
        };
        let mut verbs = rule.verbs.clone();
        if verbs.iter().any(|it| it == ANY) && VERBS.iter().any(|it| is_refused(*it, &resource)) {
            verbs = VERBS.map(|it| it.to_string()).into();
        }
        verbs.retain(|it| !is_refused(verb(it), &resource));
        is_whole &= verbs == rule.verbs;
        if !verbs.is_empty() {
            left.entry((group, verbs)).or_default().push(text.clone());
        }
    }
    if is_whole {
        return vec![rule];
    }
    let part = |((group, verbs), resources): ((&String, _), _)| ResourceRule {
        verbs,
        api_groups: Some(vec![group.clone()]),
        resources: Some(resources),
        resource_names: rule.resource_names.clone(),
    };
    left.into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{confinement::Bar, pairs::tests::wide};

    /// `verbs group resources`, each with commas.
    fn written(text: &str) -> ResourceRule {
        let mut lists = text.split(' ').map(|list| list.split(',').map(Into::into).collect());
        let verbs = lists.next().unwrap();
        ResourceRule {
            verbs,
            api_groups: lists.next(),
            resources: lists.next(),
            resource_names: None,
        }
    }

    #[test]
    fn a_rule_loses_what_is_refused_and_no_more() {
        let table: [(&str, &[&str]); 5] = [
            ("get,list ,apps pods,nodes", &["get,list ,apps pods,nodes"]),
            ("get  nodes,nodes/proxy,pods", &["get  nodes,pods"]),
            ("*  nodes/proxy", &[]),
            (
                "* capsule.clastix.io tenantowners",
                &["get,list,watch capsule.clastix.io tenantowners"],
            ),
            (
                "delete,deletecollection  namespaces,pods",
                &["delete  namespaces", "delete,deletecollection  pods"],
            ),
        ];
        for (before, after) in table {
            let left = without(vec![written(before)], |verb, it| Bar::of(verb, it).is_some());
            assert_eq!(left, (after.iter().copied().map(written).collect(), true), "{before}");
        }
    }

    #[test]
    fn a_rule_over_the_budget_stays_whole_and_the_answer_says_so() {
        let (huge, large) = (wide(20_000, 20_000), wide(100, 150));
        let rules = vec![huge.clone(), large.clone(), large.clone(), wide(1, 1)];
        assert!(without(rules, |_, _| true) == (vec![huge, large], false));
    }

    #[test]
    fn the_current_namespace_counts_only_for_an_edit_of_an_unnamed_namespace() {
        let table = [
            (Verb::Delete, "namespaces", None, Some("current")),
            (Verb::Delete, "namespaces", Some("named"), Some("named")),
            (Verb::Get, "namespaces", None, None),
            (Verb::Create, "namespaces", Some("named"), None),
            (Verb::Delete, "nodes", Some("named"), None),
        ];
        for (verb, plural, name, expected) in table {
            let (namespace, name) = (Some("current".into()), name.map(Into::into));
            let asked = Resource { plural: plural.into(), namespace, name, ..Resource::default() };
            assert_eq!(
                at_cluster_scope(verb, asked).namespace.as_deref(),
                expected,
                "{verb} {plural}"
            );
        }
    }
}
