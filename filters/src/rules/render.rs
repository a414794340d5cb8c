//! The Go templates in a rule's strings and map keys, rendered for one namespace.

use std::collections::HashMap;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};
use tenantgate_api::{self as api, Tenant};

use super::At;
use crate::{
    index::NamespaceFacts,
    template::{MissingKey, Template},
};

/// The rest of a rule decides where it applies, or is rendered by whoever distributes it.
const RENDERED_FIELDS: [&str; 3] = ["audience", "enforce", "mutate"];

/// The templates of one rule or binding, by their text.
#[derive(Default)]
pub struct Templates {
    parsed: HashMap<String, Template>,
}

impl Templates {
    /// Also gives the place of each template, where a fault may only be the template's doing.
    pub fn parse(rule: &api::Rule, at: &At) -> (Self, Vec<At>) {
        Self::parse_by(|rewrite| rewrite_rule(rule, at, rewrite))
    }

    /// As [`Self::parse`], for something that is rendered throughout.
    pub fn parse_all(spec: &impl Serialize, at: &At) -> (Self, Vec<At>) {
        Self::parse_by(|rewrite| rewrite_all(spec, at, rewrite))
    }

    fn parse_by(walk: impl FnOnce(&mut Rewrite<'_>) -> Value) -> (Self, Vec<At>) {
        let (mut templates, mut places) = (Self::default(), Vec::new());
        walk(&mut |text, at| {
            places.push(at.clone());
            templates
                .parsed
                .extend(at.ok(Template::parse_repeatable(text)).map(|it| (text.into(), it)));
            None
        });
        (templates, places)
    }

    pub fn is_empty(&self) -> bool {
        self.parsed.is_empty()
    }

    pub fn render(
        &self,
        rule: &api::Rule,
        tenant: &Tenant,
        namespace: &NamespaceFacts,
        at: &At,
    ) -> Option<api::Rule> {
        self.render_by(
            |rewrite| rewrite_rule(rule, at, rewrite),
            &Self::data(tenant, namespace),
            at,
        )
    }

    pub fn render_all<T>(&self, spec: &T, data: &Value, at: &At) -> Option<T>
    where
        T: Serialize + DeserializeOwned,
    {
        self.render_by(|rewrite| rewrite_all(spec, at, rewrite), data, at)
    }

    /// What a template reads.
    pub fn data(tenant: &Tenant, namespace: &NamespaceFacts) -> Value {
        let metadata = json!({
            "name": namespace.name, "uid": namespace.uid,
            "labels": namespace.labels, "annotations": namespace.annotations,
        });
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        json!({"tenant": tenant, "namespace": namespace})
    }

    fn render_by<T: DeserializeOwned>(
        &self,
        walk: impl FnOnce(&mut Rewrite<'_>) -> Value,
        data: &Value,
        at: &At,
    ) -> Option<T> {
        let mut is_whole = true;
        let rendered = walk(&mut |text, at| {
            let rendered = at.ok(self.parsed.get(text)?.render(data, MissingKey::Error));
            is_whole &= rendered.is_some();
            rendered
        });
        // Compiling a template's own text would only add faults that mislead.
        if !is_whole {
            return None;
        }
        at.ok(serde_json::from_value(rendered))
    }
}

type Rewrite<'a> = dyn FnMut(&str, &At) -> Option<String> + 'a;

fn rewrite_rule(rule: &api::Rule, at: &At, rewrite: &mut Rewrite<'_>) -> Value {
    let mut rule = json!(rule);
    for name in RENDERED_FIELDS {
        if let Some(field) = rule.get_mut(name) {
            rewrite_value(field, &at.field(name), rewrite);
        }
    }
    rule
}

fn rewrite_all(spec: &impl Serialize, at: &At, rewrite: &mut Rewrite<'_>) -> Value {
    let mut value = json!(spec);
    rewrite_value(&mut value, at, rewrite);
    value
}

/// Each string is rendered alone, so what a namespace's labels hold can never add a field.
fn rewrite_value(value: &mut Value, at: &At, rewrite: &mut Rewrite<'_>) {
    match value {
        Value::String(text) if text.contains("{{") => {
            if let Some(rendered) = rewrite(text, at) {
                *text = rendered;
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                rewrite_value(item, &at.index(index), rewrite);
            }
        }
        Value::Object(fields) => {
            let mut rewritten = Map::new();
            for (key, mut field) in std::mem::take(fields) {
                let is_field = key.bytes().all(|byte| byte.is_ascii_alphanumeric());
                let at = if is_field { at.field(&key) } else { at.key(&key) };
                rewrite_value(&mut field, &at, rewrite);
                let key = key.contains("{{").then(|| rewrite(&key, &at)).flatten().unwrap_or(key);
                if rewritten.insert(key.clone(), field).is_some() {
                    at.fault(format!("the key {key:?} occurs twice once it is rendered"));
                }
            }
            *fields = rewritten;
        }
        _ => {}
    }
}
