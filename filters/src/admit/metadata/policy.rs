//! One entry of a rule's `enforce.metadata`, compiled.

use std::collections::BTreeMap;

use tenantgate_api as api;

use super::{Key, Section, reserved::is_reserved};
use crate::{
    admit::{Coverage, Write, glob},
    rules::{At, Matcher},
};

pub struct MetadataPolicy {
    pub(super) kinds: Vec<(Coverage, String)>,
    pub(super) keys: BTreeMap<Key, KeyPolicy>,
}

pub(super) struct KeyPolicy {
    pub required: bool,
    pub values: Vec<Matcher>,
    pub default: Option<String>,
    pub managed: Option<String>,
}

impl MetadataPolicy {
    pub fn compile(spec: &api::MetadataRule, at: &At) -> Option<Self> {
        if spec.kinds.is_empty() {
            at.field("kinds").fault("needs at least one kind");
        }
        let mut keys = BTreeMap::new();
        for (section, policies) in Section::BOTH.into_iter().zip([&spec.labels, &spec.annotations])
        {
            for (name, policy) in policies {
                let key = section.key(name);
                let policy =
                    KeyPolicy::compile(&key, policy, &at.field(section.as_str()).key(name));
                if !is_reserved(&key) {
                    keys.insert(key, policy);
                }
            }
        }
        Some(Self { kinds: kinds(spec), keys })
    }

    pub(super) fn covers(&self, write: &Write<'_>) -> bool {
        self.kinds.iter().any(|(coverage, version)| {
            coverage.covers_kind(&write.resource.group, write.kind)
                && glob(version, &write.resource.version)
        })
    }
}

impl KeyPolicy {
    fn compile(key: &Key, spec: &api::KeyPolicy, at: &At) -> Self {
        key.check(at);
        for (field, value) in [("default", &spec.default), ("managed", &spec.managed)] {
            value.iter().for_each(|value| key.check_value(value, &at.field(field)));
        }
        Self {
            required: spec.required,
            values: at.field("values").each(&spec.values, Matcher::compile),
            default: spec.default.clone(),
            managed: spec.managed.clone(),
        }
    }
}

/// Each group with each kind, beside the pattern for its version.
pub(super) fn kinds(spec: &api::MetadataRule) -> Vec<(Coverage, String)> {
    let core = spec.api_groups.is_empty().then_some("");
    let groups = spec.api_groups.iter().map(String::as_str).chain(core).map(|it| match it {
        "" | "v1" => ("", "v1"),
        _ if it.contains("{{") => ("*", "*"),
        _ => it.split_once('/').unwrap_or((it, "*")),
    });
    let with_kinds = |(group, version): (_, &str)| {
        let all = spec.kinds.iter().map(|kind| (Coverage::of(group, kind), version.to_owned()));
        all.collect::<Vec<_>>()
    };
    groups.flat_map(with_kinds).collect()
}
