//! The labels and annotations that a Tenant's options give to its namespaces, Services and Pods.

use std::collections::BTreeMap;

use serde_json::Value;
use tenantgate_api::{AdditionalMetadata, Selector, Tenant};

use super::{Entries, Key, Section};
use crate::{admit::Findings, index::NamespaceFacts, labels, rules::At, template::fast};

/// Read by the API server's PodNodeSelector plugin.
const NODE_SELECTOR: &str = "scheduler.alpha.kubernetes.io/node-selector";

/// In order: for one key, the last entry that selects the namespace wins.
#[derive(Default)]
pub struct Given {
    tenant: String,
    entries: Vec<Entry>,
}

struct Entry {
    source: String,
    selector: Selector,
    values: Entries,
}

impl Given {
    /// `additionalMetadata`, then `additionalMetadataList`, then the node selector.
    pub(super) fn to_namespaces(tenant: &Tenant, root: &At) -> Self {
        let (options, at) = (&tenant.spec.namespace_options, root.field("spec.namespaceOptions"));
        let for_all = options.as_ref().and_then(|it| it.additional_metadata.as_ref());
        let mut given = Self::compile(tenant, for_all, &at);
        for (index, spec) in options.iter().flat_map(|it| &it.additional_metadata_list).enumerate()
        {
            let at = at.field("additionalMetadataList").index(index);
            let selector = spec.namespace_selector.as_ref().map(Selector::try_from).transpose();
            let entry = Entry::compile([&spec.labels, &spec.annotations], &at);
            if let Some(selector) = at.field("namespaceSelector").ok(selector) {
                given.entries.push(Entry { selector: selector.unwrap_or_default(), ..entry });
            }
        }
        // The webhook selects cordoned namespaces by this label, so the Tenant's cordon comes first.
        if tenant.spec.cordoned {
            let cordon = Section::Labels.key(labels::CORDONED);
            for entry in &mut given.entries {
                entry.values.retain(|key, value| *key != cordon || value.as_str() == "true");
            }
        }
        if !tenant.spec.node_selector.is_empty() {
            let at = root.field("spec.nodeSelector");
            let pairs = tenant.spec.node_selector.iter().map(|(name, value)| {
                check(&Section::Labels.key(name), value, &at.key(name));
                format!("{name}={value}")
            });
            let selector = pairs.collect::<Vec<_>>().join(",");
            let values = [(Section::Annotations.key(NODE_SELECTOR), selector)].into();
            given.entries.push(Entry { source: at.path(), selector: Selector::default(), values });
        }
        given
    }

    /// The `additionalMetadata` of the options at `at`.
    pub(super) fn compile(tenant: &Tenant, spec: Option<&AdditionalMetadata>, at: &At) -> Self {
        let at = at.field("additionalMetadata");
        let entry = spec.map(|it| Entry::compile([&it.labels, &it.annotations], &at));
        Self {
            tenant: tenant.metadata.name.clone().unwrap_or_default(),
            entries: Vec::from_iter(entry),
        }
    }

    /// What this namespace, or an object in it, must carry.
    pub fn of(&self, namespace: &NamespaceFacts) -> Entries {
        self.with_sources(namespace).into_iter().map(|(key, (value, _))| (key, value)).collect()
    }

    /// For the writes that are not mutated, and for what a later webhook may have undone.
    pub(super) fn check(
        &self,
        namespace: &NamespaceFacts,
        object: &Value,
        findings: &mut Findings,
    ) {
        for (key, (value, source)) in self.with_sources(namespace) {
            if key.get(object) != Some(&value) {
                let problem = format!("is set by the Tenant, and must be {value:?}");
                findings.refuse(key.violation(source, object, &problem));
            }
        }
    }

    fn with_sources(&self, namespace: &NamespaceFacts) -> BTreeMap<Key, (String, &str)> {
        let render = |text: &str| fast::render(text, &self.tenant, &namespace.name);
        let mut all = BTreeMap::new();
        for entry in self.entries.iter().filter(|it| it.selector.matches(&namespace.labels)) {
            for (key, value) in &entry.values {
                all.insert(key.section.key(&render(&key.name)), (render(value), &*entry.source));
            }
        }
        // The controller keeps these at the Tenant's name, and would fight any other value for ever.
        let tenant_labels =
            [labels::TENANT, labels::PROJECT_TENANT].map(|it| Section::Labels.key(it));
        all.retain(|key, (value, _)| !tenant_labels.contains(key) || *value == self.tenant);
        all
    }
}

impl Entry {
    fn compile(sections: [&BTreeMap<String, String>; 2], at: &At) -> Self {
        let mut values = Entries::new();
        for (section, entries) in Section::BOTH.into_iter().zip(sections) {
            for (name, value) in entries {
                check(&section.key(name), value, &at.field(section.as_str()).key(name));
                values.insert(section.key(name), value.clone());
            }
        }
        Self { source: at.path(), selector: Selector::default(), values }
    }
}

/// The shortest names stand in for the placeholders.
fn check(key: &Key, value: &str, at: &At) {
    if at.ok(fast::check(&key.name).and(fast::check(value))).is_some() {
        let key = key.section.key(&fast::render(&key.name, "t", "n"));
        key.check(at);
        key.check_value(&fast::render(value, "t", "n"), at);
    }
}
