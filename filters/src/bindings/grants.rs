//! What a Tenant grants to others than its owners: `additionalRoleBindings`, and the bindings and
//! promotions of its rules. An entry with a fault grants nothing.

use std::collections::{BTreeMap, BTreeSet};

use tenantgate_api::{AdditionalRoleBinding, Selector, SubjectKind, Tenant, TenantSpec};

use super::object::subject;
use crate::{
    admit::validation::fields,
    index::{NamespaceFacts, TenantFacts},
    rules::{At, Fault, Templates},
    user::Principal,
};

#[derive(Default)]
pub struct Grants {
    /// What is wrong whatever the namespace.
    pub faults: Vec<Fault>,
    bindings: Vec<Binding>,
    promotions: Vec<Promotion>,
}

/// What the grants come to in one namespace.
#[derive(Debug, Default, PartialEq)]
pub struct Granted {
    pub entries: Vec<AdditionalRoleBinding>,
    /// Each promoted account with a role that it has here. `entries` holds their bindings.
    pub promotions: BTreeSet<(String, String)>,
    /// Of the templates that give nothing usable here.
    pub faults: Vec<Fault>,
}

struct Binding {
    place: Place,
    namespaces: Selector,
    spec: AdditionalRoleBinding,
    templates: Templates,
}

/// Where an entry is written: in a rule, or else in `additionalRoleBindings`.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub rule: Option<usize>,
    pub position: usize,
}

struct Promotion {
    place: Place,
    namespaces: Selector,
    accounts: Selector,
    roles: Vec<String>,
}

impl Grants {
    pub fn compile(spec: &TenantSpec) -> Self {
        let mut grants = Self::default();
        grants.add_bindings(&spec.additional_role_bindings, None, Some(&Selector::default()));
        for (index, rule) in spec.rules.iter().enumerate() {
            let Some(permissions) = &rule.permissions else { continue };
            // The rule reports a selector that is not valid. Here it selects no namespace.
            let namespaces = rule.namespace_selector.as_ref().map(Selector::try_from).transpose();
            let namespaces = namespaces.ok().map(Option::unwrap_or_default);
            grants.add_bindings(&permissions.bindings, Some(index), namespaces.as_ref());
            for (position, spec) in permissions.promotions.iter().enumerate() {
                let (accounts, faults) = At::collect(|root| {
                    let at = in_rule(root, index).field("promotions").index(position);
                    fields::role_names(&spec.cluster_roles, &at.field("clusterRoles"));
                    let selector = spec.selector.as_ref().map(Selector::try_from).transpose();
                    at.field("selector").ok(selector).flatten().unwrap_or_default()
                });
                if let Some(namespaces) = namespaces.clone().filter(|_| faults.is_empty()) {
                    let roles = spec.cluster_roles.clone();
                    let place = Place { rule: Some(index), position };
                    grants.promotions.push(Promotion { place, namespaces, accounts, roles });
                }
                grants.faults.extend(faults);
            }
        }
        grants
    }

    /// The roles that are named outright, whether or not anyone has them now.
    pub fn roles(&self) -> impl Iterator<Item = &String> {
        let bound = self.bindings.iter().map(|it| &it.spec.cluster_role_name);
        let promoted = self.promotions.iter().flat_map(|it| &it.roles);
        bound.filter(|name| !name.contains("{{")).chain(promoted)
    }

    /// Whether a binding names a ServiceAccount of this namespace, or their group, outright.
    pub fn binds_accounts_of(&self, namespace: &str) -> bool {
        let subjects = self.bindings.iter().flat_map(|it| &it.spec.subjects);
        subjects
            .filter_map(|it| Principal::of_binding(it, ""))
            .any(|it| it.is_account_of(namespace))
    }

    /// The positions of the promotions that select a ServiceAccount with these labels.
    pub fn promotions_of(&self, labels: &BTreeMap<String, String>) -> BTreeSet<usize> {
        let all = self.promotions.iter().enumerate();
        all.filter(|(_, it)| it.accounts.matches(labels)).map(|(position, _)| position).collect()
    }

    pub(crate) fn granted(&self, tenant: &TenantFacts, namespace: &NamespaceFacts) -> Granted {
        let (bindings, faults) = self.bindings_in(tenant, namespace);
        let promotions = self.promotions_in(tenant, namespace);
        let mut granted = Granted {
            entries: bindings.into_iter().map(|(_, entry)| entry).collect(),
            promotions: promotions.map(|(_, user, role)| (user.clone(), role.clone())).collect(),
            faults,
        };
        granted.entries.extend(granted.promotions.iter().map(|(account, role)| {
            AdditionalRoleBinding {
                cluster_role_name: role.clone(),
                subjects: vec![subject(SubjectKind::ServiceAccount, account)],
                labels: BTreeMap::new(),
                annotations: BTreeMap::new(),
            }
        }));
        granted
    }

    /// Those that hold in a namespace, rendered, and the faults of those that cannot be.
    pub(crate) fn bindings_in(
        &self,
        tenant: &TenantFacts,
        namespace: &NamespaceFacts,
    ) -> (Vec<(Place, AdditionalRoleBinding)>, Vec<Fault>) {
        let (mut entries, mut all_faults, mut data) = (Vec::new(), Vec::new(), None);
        for binding in self.bindings.iter().filter(|it| it.namespaces.matches(&namespace.labels)) {
            if binding.templates.is_empty() {
                entries.push((binding.place, binding.spec.clone()));
                continue;
            }
            let data = data.get_or_insert_with(|| Templates::data(&settled(tenant), namespace));
            let (entry, faults) = At::collect(|root| {
                let at = binding.place.at(root);
                let entry = binding.templates.render_all(&binding.spec, data, &at);
                entry.inspect(|entry| fields::binding(entry, &at))
            });
            entries.extend(entry.filter(|_| faults.is_empty()).map(|it| (binding.place, it)));
            all_faults.extend(faults);
        }
        (entries, all_faults)
    }

    /// Each promoted account with each role that it has in a namespace.
    pub(crate) fn promotions_in<'a>(
        &'a self,
        tenant: &'a TenantFacts,
        namespace: &'a NamespaceFacts,
    ) -> impl Iterator<Item = (Place, &'a String, &'a String)> {
        let rules = self.promotions.iter().filter(|it| it.namespaces.matches(&namespace.labels));
        rules.flat_map(move |rule| {
            let accounts = tenant.promoted.iter().filter(|it| rule.accounts.matches(&it.labels));
            accounts.flat_map(|it| rule.roles.iter().map(|role| (rule.place, &it.user, role)))
        })
    }

    fn add_bindings(
        &mut self,
        specs: &[AdditionalRoleBinding],
        rule: Option<usize>,
        namespaces: Option<&Selector>,
    ) {
        for (position, spec) in specs.iter().enumerate() {
            let place = Place { rule, position };
            let ((templates, places), mut faults) =
                At::collect(|root| Templates::parse_all(spec, &place.at(root)));
            // What a template stands in is checked once it is rendered.
            let ((), unrendered) = At::collect(|root| fields::binding(spec, &place.at(root)));
            let is_certain = |fault: &Fault| !places.iter().any(|at| at.overlaps(fault));
            faults.extend(unrendered.into_iter().filter(is_certain));
            if let Some(namespaces) = namespaces.filter(|_| faults.is_empty()).cloned() {
                self.bindings.push(Binding { place, namespaces, spec: spec.clone(), templates });
            }
            self.faults.extend(faults);
        }
    }
}

impl Granted {
    pub(crate) fn principals(&self, namespace: &str) -> impl Iterator<Item = Principal> {
        let subjects = self.entries.iter().flat_map(|entry| &entry.subjects);
        subjects.filter_map(move |subject| Principal::of_binding(subject, namespace))
    }
}

impl Place {
    fn at(self, root: &At) -> At {
        let list = match self.rule {
            Some(rule) => in_rule(root, rule).field("bindings"),
            None => root.field("spec.additionalRoleBindings"),
        };
        list.index(self.position)
    }
}

fn in_rule(root: &At, rule: usize) -> At {
    root.field("spec.rules").index(rule).field("permissions")
}

/// Without what our own writes change: a binding that read it could be rewritten for ever.
fn settled(tenant: &TenantFacts) -> Tenant {
    let mut settled = Tenant::new(&tenant.reference.name, tenant.object.spec.clone());
    settled.metadata.uid = Some(tenant.reference.uid.clone());
    settled.metadata.labels.clone_from(&tenant.object.metadata.labels);
    settled.metadata.annotations.clone_from(&tenant.object.metadata.annotations);
    settled
}
