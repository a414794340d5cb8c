//! GlobalProxySettings and ProxySettings by their subjects, and the namespaces that they select.

use std::{collections::BTreeSet, sync::Arc};

use imbl::{OrdMap, OrdSet};
use tenantgate_api::{GlobalProxySettings, ProxySetting};

use super::{
    ByPrincipal, Change, Snapshot, differing,
    mentions::Mentions,
    update::{replace, replace_within},
};
use crate::{
    user::{Principal, User},
    view::{
        NAMESPACES,
        settings::{self, GlobalGrant},
    },
};

#[derive(Clone, Default)]
pub(super) struct ProxySettings {
    global: OrdMap<String, Arc<GlobalProxySettings>>,
    grants: OrdMap<String, Arc<[GlobalGrant]>>,
    global_by_subject: ByPrincipal,
    /// For each grant that covers Namespaces, by its settings and its place among their grants.
    selected: OrdMap<(String, usize), OrdSet<String>>,
    /// By namespace, then name.
    local: OrdMap<String, OrdMap<String, Arc<ProxySetting>>>,
    local_by_subject: Mentions,
}

impl Snapshot {
    pub fn global_settings(&self, name: &str) -> Option<&GlobalProxySettings> {
        self.proxy_settings.global.get(name).map(|settings| &**settings)
    }

    pub fn proxy_setting(&self, namespace: &str, name: &str) -> Option<&ProxySetting> {
        self.proxy_settings.local.get(namespace)?.get(name).map(|setting| &**setting)
    }

    pub fn set_global_settings(&mut self, name: &str, new: Option<Arc<GlobalProxySettings>>) {
        let index = &mut self.proxy_settings;
        let old = replace(&mut index.global, name, new.clone());
        if old.as_ref().map(|it| &it.spec) == new.as_ref().map(|it| &it.spec) {
            return;
        }
        let new = new.map(|it| Arc::<[_]>::from(settings::compile(&it).0));
        let old = replace(&mut index.grants, name, new.clone());
        let [old, new] = [&old, &new].map(|grants| grants.as_deref().unwrap_or_default());
        // The grants of one rule share their subjects.
        let [former, current] = [old, new].map(|grants| {
            grants.chunk_by(|a, b| a.rule == b.rule).flat_map(|rule| rule[0].subjects.iter())
        });
        index.global_by_subject.replace(name, former, current);
        for place in 0..old.len() {
            index.selected.remove(&(name.to_owned(), place));
        }
        for (place, GlobalGrant { selection, .. }) in new.iter().enumerate() {
            if selection.covers(NAMESPACES.group, NAMESPACES.plural) {
                let all = self.namespaces.values();
                let selected = all.filter(|it| selection.selector.matches(&it.labels));
                let names = selected.map(|namespace| namespace.name.clone());
                index.selected.insert((name.into(), place), names.collect());
            }
        }
    }

    pub fn set_proxy_setting(
        &mut self,
        namespace: &str,
        name: &str,
        new: Option<Arc<ProxySetting>>,
    ) {
        let [former, current] = [self.proxy_setting(namespace, name), new.as_deref()].map(|it| {
            let subjects = it.iter().flat_map(|it| &it.spec.subjects);
            Vec::from_iter(subjects.filter_map(|it| Principal::of_subject(it.kind, &it.name)))
        });
        let index = &mut self.proxy_settings;
        index.local_by_subject.replace(namespace, name, &former, &current);
        replace_within(&mut index.local, namespace, name, new);
    }

    /// Whether GlobalProxySettings name a ServiceAccount of this namespace, or their group.
    pub fn shows_more_to_accounts_of(&self, namespace: &str) -> bool {
        self.proxy_settings.global_by_subject.mentioning_accounts_of(namespace).next().is_some()
    }

    /// Those that name the user, each with its settings' name and the namespaces that it selects.
    pub(crate) fn global_grants(&self, user: &User) -> Vec<(&str, &GlobalGrant, OrdSet<String>)> {
        let index = &self.proxy_settings;
        let mut found = Vec::new();
        for name in BTreeSet::from_iter(index.global_by_subject.mentioning(user)) {
            let grants = index.grants.get(name).into_iter().flat_map(|it| it.iter().enumerate());
            for (place, grant) in grants.filter(|(_, grant)| grant.subjects.name(user)) {
                let selected = index.selected.get(&(name.clone(), place)).cloned();
                found.push((name.as_str(), grant, selected.unwrap_or_default()));
            }
        }
        found
    }

    /// Whomever they name, each with its settings' name.
    pub(crate) fn all_global_grants(&self) -> impl Iterator<Item = (&String, &GlobalGrant)> {
        let by_name = self.proxy_settings.grants.iter();
        by_name.flat_map(|(name, grants)| grants.iter().map(move |grant| (name, grant)))
    }

    /// In order of name.
    pub(crate) fn proxy_settings_in(
        &self,
        namespace: &str,
    ) -> impl Iterator<Item = (&String, &Arc<ProxySetting>)> {
        self.proxy_settings.local.get(namespace).into_iter().flatten()
    }

    /// The namespaces and names of ProxySettings that name the user.
    pub fn proxy_settings_naming(&self, user: &User) -> Vec<(&str, &str)> {
        self.proxy_settings.local_by_subject.of(user)
    }

    pub(super) fn refresh_selections(&mut self, namespace: &str) {
        let labels = self.namespaces.get(namespace).map(|facts| &facts.labels);
        let index = &mut self.proxy_settings;
        for (key, selected) in &index.selected.clone() {
            let grant = index.grants.get(&key.0).and_then(|grants| grants.get(key.1));
            let selects =
                grant.zip(labels).is_some_and(|(it, on)| it.selection.selector.matches(on));
            let selected = match (selects, selected.contains(namespace)) {
                (true, false) => selected.update(namespace.into()),
                (false, true) => selected.without(namespace),
                _ => continue,
            };
            index.selected.insert(key.clone(), selected);
        }
    }
}

impl ProxySettings {
    /// A ProxySetting's status also depends on its namespace, which `others` may hold.
    pub(super) fn changes_since(&self, old: &Self, others: &BTreeSet<Change>) -> Vec<Change> {
        let global = differing(&old.global, &self.global).cloned();
        let mut changes = Vec::from_iter(global.map(Change::GlobalProxySettings));
        let none = OrdMap::new();
        let edited = differing(&old.local, &self.local)
            .map(|namespace| (namespace, old.local.get(namespace).unwrap_or(&none)));
        let revisited = others.iter().filter_map(|change| match change {
            Change::Namespace(namespace) => Some((namespace, &none)),
            _ => None,
        });
        for (namespace, before) in edited.chain(revisited) {
            let names = differing(before, self.local.get(namespace).unwrap_or(&none));
            changes.extend(names.map(|name| Change::ProxySetting(namespace.clone(), name.clone())));
        }
        changes
    }
}
