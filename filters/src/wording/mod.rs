//! A Tenant's options and rules in plain words, for those who work under them.
//!
//! Every type of the API is taken apart here without `..`, so a new field does not compile until
//! it has its sentence. The `unknown` maps need none: they make a rule one that cannot be used.

mod disruption;
mod enforce;
mod mutate;
mod options;
mod phrases;
mod placement;
mod resources;
#[cfg(test)]
mod tests;
mod workloads;

use std::collections::BTreeMap;

use serde::Serialize;
use tenantgate_api::{self as api, Audience, AudienceKind, Tenant};

use self::phrases::{listed, selected};
pub use self::{options::options, phrases::pairs};
use crate::{index::NamespaceFacts, rules::Policy};

/// How the sentences of several rules add up.
pub const PRECEDENCE: &str = "For each value, the last rule that allows or denies it decides. \
    Once a rule allows some values, those that no rule allows are refused. An audit only warns. \
    Changes come before checks, and no rule lifts an option.";

/// One entry of `spec.rules`, as it reads in some namespaces.
#[derive(Debug, Serialize)]
pub struct RuleWords {
    /// Its path in the Tenant, as refusals name it.
    pub source: String,
    pub namespaces: Vec<String>,
    /// Whose writes it changes and judges.
    pub audience: String,
    pub clauses: Vec<Clause>,
}

/// Sentences that hold under the same conditions.
#[derive(Debug, PartialEq, Serialize)]
pub struct Clause {
    /// CEL expressions that must all be true.
    pub conditions: Vec<String>,
    pub sentences: Vec<String>,
}

/// A fault in a rule or an option. The writes that it would have judged are refused.
#[derive(Debug, Serialize)]
pub struct Unusable {
    pub fault: String,
    pub namespaces: Vec<String>,
}

/// The rules in the Tenant's order, rendered as admission renders them. One whose templates come
/// out differently is there once for each reading.
pub fn rules(
    tenant: &Tenant,
    policy: &Policy,
    namespaces: &[NamespaceFacts],
) -> (Vec<RuleWords>, Vec<Unusable>) {
    let mut readings = BTreeMap::<String, Vec<RuleWords>>::new();
    let mut faults = BTreeMap::<String, Vec<String>>::new();

    for namespace in namespaces {
        let effective = policy.effective(tenant, namespace);
        for fault in effective.broken.iter().flat_map(|broken| &broken.faults) {
            faults.entry(fault.to_string()).or_default().push(namespace.name.clone());
        }

        for rule in &effective.rules {
            let (source, (audience, clauses)) = (rule.source.to_string(), words(&rule.spec));
            let known = readings.entry(source.clone()).or_default();
            match known.iter_mut().find(|it| it.audience == audience && it.clauses == clauses) {
                Some(same) => same.namespaces.push(namespace.name.clone()),
                None if clauses.is_empty() => {}
                None => {
                    let namespaces = vec![namespace.name.clone()];
                    known.push(RuleWords { source, namespaces, audience, clauses });
                }
            }
        }
    }

    let mut rules = Vec::from_iter(readings.into_values().flatten());
    // The shorter path has the smaller index: `spec.rules[9]` goes before `spec.rules[10]`.
    rules.sort_by_key(|rule| rule.source.len());
    let unusable = faults.into_iter().map(|(fault, namespaces)| Unusable { fault, namespaces });
    (rules, unusable.collect())
}

fn words(rule: &api::Rule) -> (String, Vec<Clause>) {
    // The selector shows in the namespaces, and a rule's quotas are listed with the others.
    let api::Rule {
        namespace_selector: _,
        audience,
        mutate,
        enforce,
        permissions,
        quota: _,
        unknown: _,
    } = rule;

    let mut clauses = Vec::from_iter(mutate.iter().map(mutate::clause));
    clauses.extend(enforce.iter().map(enforce::clause));
    clauses.extend(permissions.iter().map(grants));
    clauses.retain(|clause| !clause.sentences.is_empty());

    let audience = match audience.is_empty() {
        true => "everyone".into(),
        false => listed(audience.iter().map(hearer)),
    };
    (audience, clauses)
}

fn hearer(Audience { kind, name }: &Audience) -> String {
    match (kind, name.as_str()) {
        (AudienceKind::User, _) => format!("the user {name}"),
        (AudienceKind::Group, _) => format!("the group {name}"),
        (AudienceKind::ServiceAccount, _) => name.clone(),
        (AudienceKind::Custom, "CapsuleUser") => "tenant users".into(),
        (AudienceKind::Custom, "Administrator") => "administrators".into(),
        (AudienceKind::Custom, "TenantOwner") => "the tenant's owners".into(),
        (AudienceKind::Custom, "Controller") => "Tenantgate itself".into(),
        (AudienceKind::Custom, _) => name.clone(),
    }
}

fn grants(api::RulePermissions { bindings, promotions }: &api::RulePermissions) -> Clause {
    let bound = bindings.iter().map(|binding| {
        let api::AdditionalRoleBinding { cluster_role_name, subjects, labels: _, annotations: _ } =
            binding;
        let subjects = listed(subjects.iter().map(|it| format!("{} {}", it.kind, it.name)));
        format!("Gives the role {cluster_role_name} to {subjects}")
    });
    let promoted = promotions.iter().map(|api::Promotion { cluster_roles, selector }| {
        let accounts = selected("promoted ServiceAccounts", selector.as_ref());
        format!("Gives the roles {} to {accounts}", listed(cluster_roles))
    });
    Clause::new(&[], bound.chain(promoted).collect())
}

impl Clause {
    fn new(conditions: &[api::RuleCondition], sentences: Vec<String>) -> Self {
        let condition = |api::RuleCondition { name, expression }: &api::RuleCondition| {
            let named = name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            format!("{}{named}", expression.trim())
        };
        Self { conditions: conditions.iter().map(condition).collect(), sentences }
    }
}
