//! The v1beta2 options that v1beta1 has as Capsule's annotations.

use serde_json::Value;

use super::{Annotations, merge, nested, take};

const PREFIX: &str = "capsule.clastix.io/";

#[derive(Clone, Copy)]
enum Form {
    Switch,
    /// A switch that says the opposite of its field.
    Inverse,
    /// True with any text.
    Presence,
    List,
    Text,
}

const OPTIONS: [(&str, &str, Form); 7] = [
    ("cordon", "spec.cordoned", Form::Switch),
    ("protected", "spec.preventDeletion", Form::Presence),
    ("deny-wildcard", "spec.ingressOptions.allowWildcardHostnames", Form::Inverse),
    ("forbidden-namespace-labels", "spec.namespaceOptions.forbiddenLabels.denied", Form::List),
    (
        "forbidden-namespace-labels-regexp",
        "spec.namespaceOptions.forbiddenLabels.deniedRegex",
        Form::Text,
    ),
    (
        "forbidden-namespace-annotations",
        "spec.namespaceOptions.forbiddenAnnotations.denied",
        Form::List,
    ),
    (
        "forbidden-namespace-annotations-regexp",
        "spec.namespaceOptions.forbiddenAnnotations.deniedRegex",
        Form::Text,
    ),
];

pub fn reads(key: &str) -> bool {
    key.strip_prefix(PREFIX).is_some_and(|key| OPTIONS.iter().any(|(name, ..)| *name == key))
}

/// Moves each option that its annotation can say exactly.
pub fn write(tenant: &mut Value, annotations: &mut Annotations) {
    for (name, path, form) in OPTIONS {
        let path: Vec<_> = path.split('.').collect();
        let at = |tenant: &Value, path: &[&str]| path.iter().fold(tenant, |it, at| &it[at]).clone();
        let text = match (form, at(tenant, &path)) {
            (Form::Switch, Value::Bool(is_on)) => is_on.to_string(),
            (Form::Inverse, Value::Bool(is_on)) => (!is_on).to_string(),
            (Form::Presence, Value::Bool(true)) => "true".into(),
            (Form::Text, Value::String(text)) => text,
            (Form::List, list) if let Some(text) = joined(&list) => text,
            _ => continue,
        };
        annotations.insert(format!("{PREFIX}{name}"), text);
        take(tenant, &path);
        // Or the emptied map would be carried, and outlive the annotation.
        let parent = &path[..path.len() - 1];
        if matches!(form, Form::List | Form::Text) && at(tenant, parent) == serde_json::json!({}) {
            take(tenant, parent);
        }
    }
}

/// A malformed annotation stays where it is, as under Capsule.
pub fn read(tenant: &mut Value, annotations: &mut Annotations, faults: &mut Vec<String>) {
    for (name, path, form) in OPTIONS {
        let key = format!("{PREFIX}{name}");
        let Some(text) = annotations.get(&key) else { continue };
        let value = match (form, switch(text)) {
            (Form::Switch, Some(is_on)) => is_on.into(),
            (Form::Inverse, Some(is_on)) => (!is_on).into(),
            (Form::Switch | Form::Inverse, None) => {
                faults.push(format!("the annotation {key} must be true or false, not {text:?}"));
                continue;
            }
            (Form::Presence, _) => true.into(),
            (Form::List, _) => list(text),
            (Form::Text, _) => text.as_str().into(),
        };
        merge(tenant, nested(&path.split('.').collect::<Vec<_>>(), value));
        annotations.remove(&key);
    }
}

/// `None` unless [`list`] gives the same back.
pub fn joined(items: &Value) -> Option<String> {
    let texts: Option<Vec<_>> = items.as_array()?.iter().map(Value::as_str).collect();
    Some(texts?.join(",")).filter(|text| !text.is_empty() && list(text) == *items)
}

pub fn list(text: &str) -> Value {
    text.split(',').filter(|item| !item.is_empty()).collect()
}

/// As Go reads a boolean.
fn switch(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
