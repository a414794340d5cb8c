//! The words for placement matchers. One entry of a Pod must meet all that stands in one pair of
//! brackets.

use tenantgate_api::{
    AffinityMatcher, Bounds, DurationBounds, Matcher, NodeSelectorMatcher, Open,
    RequirementMatcher, SelectorMatcher, SpreadMatcher, TolerationMatcher,
};

use super::phrases::{listed, names, open_matcher};

/// What a matcher asks of each field that it sets.
#[derive(Default)]
pub(super) struct Terms(Vec<String>);

pub(super) fn each<T>(matchers: &[Open<T>], describe: fn(&T) -> Terms) -> Vec<String> {
    matchers.iter().map(|it| describe(&it.known).finish()).collect()
}

pub(super) fn node_label(NodeSelectorMatcher { key, values }: &NodeSelectorMatcher) -> Terms {
    Terms::default().matching("key", key).matching("value", values)
}

pub(super) fn toleration(matcher: &TolerationMatcher) -> Terms {
    let TolerationMatcher { key, values, operators, effects, toleration_seconds } = matcher;
    let seconds = toleration_seconds.as_ref().map(|it| {
        let DurationBounds { min, max, allow_unlimited } = it.known;
        let unlimited = if allow_unlimited == Some(false) { "but not" } else { "or" };
        format!("{} {unlimited} unlimited", range(min, max))
    });

    Terms::default()
        .matching("key", key)
        .matching("value", values)
        .one_of("operator", operators)
        .one_of("effect", effects)
        .with("seconds", seconds)
}

pub(super) fn spread(matcher: &SpreadMatcher) -> Terms {
    let SpreadMatcher {
        topology_key,
        when_unsatisfiable,
        max_skew,
        min_domains,
        node_affinity_policy,
        node_taints_policy,
        label_selector,
    } = matcher;

    Terms::default()
        .matching("topologyKey", topology_key)
        .one_of("whenUnsatisfiable", when_unsatisfiable)
        .within("maxSkew", max_skew)
        .within("minDomains", min_domains)
        .one_of("nodeAffinityPolicy", node_affinity_policy)
        .one_of("nodeTaintsPolicy", node_taints_policy)
        .selecting("labelSelector", label_selector)
}

pub(super) fn affinity(matcher: &AffinityMatcher) -> Terms {
    let AffinityMatcher {
        types,
        modes,
        weight,
        requirements,
        field_requirements,
        topology_key,
        namespaces,
        label_selector,
        namespace_selector,
        namespace_scope,
    } = matcher;

    Terms::default()
        .one_of("type", types)
        .one_of("mode", modes)
        .within("weight", weight)
        .with("matchExpressions", among(requirements))
        .with("matchFields", among(field_requirements))
        .matching("topologyKey", topology_key)
        .matching("namespaces", namespaces)
        .selecting("labelSelector", label_selector)
        .selecting("namespaceSelector", namespace_selector)
        .with("scope", namespace_scope.clone())
}

fn among(requirements: &[Open<RequirementMatcher>]) -> Option<String> {
    let one = |RequirementMatcher { key, values, operators }: &RequirementMatcher| {
        let terms = Terms::default().matching("key", key).one_of("operator", operators);
        terms.matching("values", values)
    };
    (!requirements.is_empty()).then(|| format!("among {}", listed(each(requirements, one))))
}

fn range(min: Option<i64>, max: Option<i64>) -> String {
    match (min, max) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "any".into(),
    }
}

impl Terms {
    fn with(mut self, field: &str, words: Option<String>) -> Self {
        self.0.extend(words.map(|words| format!("{field} {words}")));
        self
    }

    fn matching(self, field: &str, matcher: &Option<Open<Matcher>>) -> Self {
        self.with(field, matcher.as_ref().map(open_matcher))
    }

    fn one_of(self, field: &str, values: &[String]) -> Self {
        self.with(field, (!values.is_empty()).then(|| names(values, None).join(" or ")))
    }

    fn within(self, field: &str, bounds: &Option<Open<Bounds>>) -> Self {
        let words = |Bounds { min, max }: &Bounds| range(*min, *max);
        self.with(field, bounds.as_ref().map(|it| words(&it.known)))
    }

    fn selecting(self, field: &str, selector: &Option<Open<SelectorMatcher>>) -> Self {
        let Some(selector) = selector else { return self };
        let SelectorMatcher { required, requirements } = &selector.known;

        self.with(field, (*required == Some(true)).then(|| "not empty".into()))
            .with(field, among(requirements))
    }

    fn finish(self) -> String {
        if self.0.is_empty() { "any".into() } else { format!("[{}]", self.0.join("; ")) }
    }
}
