//! The roles that a Tenant asks for, each with the entry that asks.

use tenantgate_api::SubjectKind;

use super::{Holding, Source};
use crate::{
    bindings::EDITOR,
    index::{NamespaceFacts, Snapshot, TenantFacts},
    user::Principal,
};

/// They hold in every namespace.
pub(super) fn owners(tenant: &TenantFacts, snapshot: &Snapshot) -> Vec<Holding> {
    let (settings, mut holdings) = (snapshot.settings(), Vec::new());
    let editor = snapshot.cluster_role(EDITOR).map(|_| EDITOR);

    for (source, kind, name, roles) in entries(tenant, snapshot) {
        // The index has the last word on who is an owner, and on which roles are bound.
        let owner = tenant.owners.iter().find(|it| it.kind == kind && it.name == name);
        let Some(owner) = owner else { continue };
        let roles = roles.iter().map(|role| settings.current_name(role));
        let bound = roles.filter(|role| owner.cluster_roles.iter().any(|it| it == role));

        let mut roles = Vec::from_iter(bound.chain(editor).map(|role| Some(role.to_owned())));
        if roles.is_empty() {
            roles.push(None);
        }
        let holding =
            |role| Holding { subject: owner.principal.clone(), source: source.clone(), role };
        holdings.extend(roles.into_iter().map(holding));
    }
    holdings
}

pub(super) fn members(tenant: &TenantFacts, namespace: &NamespaceFacts) -> Vec<Holding> {
    let mut holdings = Vec::new();

    for (place, entry) in tenant.grants().bindings_in(tenant, namespace).0 {
        let source = match place.rule {
            Some(rule) => Source::RuleBinding { rule, position: place.position },
            None => Source::AdditionalRoleBinding(place.position),
        };
        let subjects = entry.subjects.iter();
        for subject in subjects.filter_map(|it| Principal::of_binding(it, &namespace.name)) {
            let role = Some(entry.cluster_role_name.clone());
            holdings.push(Holding { subject, source: source.clone(), role });
        }
    }

    for (place, account, role) in tenant.grants().promotions_in(tenant, namespace) {
        let (rule, position) = (place.rule.unwrap_or_default(), place.position);
        holdings.push(Holding {
            subject: Principal::User(account.clone()),
            source: Source::RulePromotion { rule, position },
            role: Some(role.clone()),
        });
    }
    holdings
}

/// Each entry that makes an owner, with its subject and the roles that it lists.
fn entries<'a>(
    tenant: &'a TenantFacts,
    snapshot: &'a Snapshot,
) -> Vec<(Source, SubjectKind, &'a str, &'a [String])> {
    let (settings, mut entries) = (snapshot.settings(), Vec::<(_, _, &str, &[String])>::new());

    for (position, owner) in tenant.object.spec.owners.iter().enumerate() {
        entries.push((Source::Owner(position), owner.kind, &owner.name, &owner.cluster_roles));
    }
    for owner in snapshot.tenant_owners() {
        let (name, spec) = (owner.metadata.name.clone().unwrap_or_default(), &owner.spec);
        if snapshot.tenants_selecting(&name).any(|it| *it == tenant.reference.name) {
            entries.push((Source::TenantOwner(name), spec.kind, &spec.name, &spec.cluster_roles));
        }
    }
    for subject in &settings.spec.administrators {
        let roles = &settings.roles.administration_cluster_roles;
        entries.push((Source::Administrators, subject.kind, &subject.name, roles));
    }
    for account in tenant.owners.iter().filter(|owner| owner.promoted) {
        let roles = &settings.roles.promotion_cluster_roles;
        entries.push((Source::OwnerPromotion, account.kind, &account.name, roles));
    }
    entries
}
