//! Keys that tenants may not use on namespaces, Services or nodes.

use std::collections::BTreeMap;

use serde_json::Value;
use tenantgate_api::ForbiddenKeys;

use super::{Key, Section};
use crate::{
    admit::{Violation, glob},
    rules::{At, Matcher},
};

#[derive(Default)]
pub struct Forbidden(Vec<List>);

struct List {
    section: Section,
    source: String,
    keys: Matcher,
}

impl Forbidden {
    /// The `forbiddenLabels` and `forbiddenAnnotations` of the options at `at`.
    pub(super) fn compile(specs: [&Option<ForbiddenKeys>; 2], at: &At) -> Self {
        let fields = ["forbiddenLabels", "forbiddenAnnotations"];
        let mut forbidden = Self::default();
        for ((section, field), spec) in Section::BOTH.into_iter().zip(fields).zip(specs) {
            if let Some(ForbiddenKeys { denied, denied_regex }) = spec {
                let at = at.field(field);
                let keys =
                    Matcher::of_option(denied, denied_regex.as_deref(), &at.field("deniedRegex"));
                forbidden.add(section, keys, &at);
            }
        }
        forbidden
    }

    /// The older form for namespaces: a Tenant's annotations, with a list or a pattern each.
    pub(super) fn add_annotated(&mut self, annotations: &BTreeMap<String, String>, at: &At) {
        for section in Section::BOTH {
            let listing = format!("capsule.clastix.io/forbidden-namespace-{}", section.as_str());
            if let Some(list) = annotations.get(&listing) {
                let names: Vec<_> = list.split(',').map(|name| name.trim().to_owned()).collect();
                self.add(section, Matcher::of_option(&names, None, at), &at.key(&listing));
            }
            let matching = format!("{listing}-regexp");
            let (pattern, at) = (annotations.get(&matching), at.key(&matching));
            self.add(section, Matcher::of_option(&[], pattern.map(String::as_str), &at), &at);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// If the key is forbidden, the violation of setting it as `object` has it, or of removing it.
    pub(super) fn violation(&self, key: &Key, object: &Value) -> Option<Violation> {
        // No key can hold a `*`, so an entry that does is meant as a wildcard.
        let has_key = |list: &List| list.keys.matches_by(&key.name, |it| glob(it, &key.name));
        let list = self.0.iter().find(|it| it.section == key.section && has_key(it))?;
        let verb = if key.get(object).is_some() { "set" } else { "removed" };
        let problem = format!("may not be {verb}; forbidden keys: {}", list.keys);
        Some(key.violation(&list.source, object, &problem))
    }

    fn add(&mut self, section: Section, keys: Matcher, at: &At) {
        if !keys.is_empty() {
            self.0.push(List { section, source: at.path(), keys });
        }
    }
}
