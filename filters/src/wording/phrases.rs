//! The pieces that sentences share: lists, matchers and selectors.

use std::fmt::Display;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use tenantgate_api::{Action, AllowedNames, Matcher, Open, Selector};

/// Collects sentences, and leaves out those that have nothing to list.
#[derive(Default)]
pub(super) struct Sentences(pub Vec<String>);

impl Sentences {
    pub fn say(&mut self, sentence: impl Into<String>) {
        self.0.push(sentence.into());
    }

    /// `lead: a, b`.
    pub fn list(&mut self, lead: impl Display, values: impl IntoIterator<Item: Display>) {
        let values = listed(values);
        if !values.is_empty() {
            self.say(format!("{lead}: {values}"));
        }
    }
}

/// `a=1, b=2`.
pub fn pairs(all: impl IntoIterator<Item = (impl Display, impl Display)>) -> String {
    listed(assignments(all))
}

pub(super) fn assignments(
    all: impl IntoIterator<Item = (impl Display, impl Display)>,
) -> Vec<String> {
    all.into_iter().map(|(key, value)| format!("{key}={value}")).collect()
}

pub(super) fn listed(values: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(values.into_iter().map(|it| it.to_string())).join(", ")
}

pub(super) fn verb(action: Action) -> &'static str {
    match action {
        Action::Allow => "Allows",
        Action::Deny => "Denies",
        Action::Audit => "Audits",
    }
}

/// As refusals write it: `a, b, /^c/`, or `anything but (a, b)`.
pub(super) fn matcher(Matcher { exact, exp, negate }: &Matcher) -> String {
    let values = listed(names(exact, exp.as_deref()));
    if *negate { format!("anything but ({values})") } else { values }
}

pub(super) fn open_matcher(Open { known, unknown: _ }: &Open<Matcher>) -> String {
    matcher(known)
}

pub(super) fn allowed_names(AllowedNames { allowed, allowed_regex }: &AllowedNames) -> String {
    or_none(names(allowed, allowed_regex.as_deref()))
}

pub(super) fn names(exact: &[String], pattern: Option<&str>) -> Vec<String> {
    let exact = exact.iter().map(|it| if it.is_empty() { "\"\"".into() } else { it.clone() });
    exact.chain(pattern.filter(|it| !it.is_empty()).map(|it| format!("/{it}/"))).collect()
}

pub(super) fn or_none(values: Vec<String>) -> String {
    if values.is_empty() { "none".into() } else { listed(values) }
}

/// `things labelled a=b`, or `all things`.
pub(super) fn selected(things: &str, selector: Option<&LabelSelector>) -> String {
    match selector.map(Selector::try_from) {
        Some(Ok(it)) if it != Selector::default() => format!("{things} labelled {it}"),
        Some(Err(_)) => format!("{things} under a selector that is not valid"),
        _ => format!("all {things}"),
    }
}

/// The name that a value of an enum has in a manifest.
pub(super) fn spelled(value: &impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
