//! What only the proxy gives: the sight of a Tenant or its namespaces, and owners' `proxySettings`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Grant, Source};
use crate::{
    index::{Snapshot, TenantFacts},
    user::Principal,
    view::{NAMESPACES, TENANTS},
};

const SEES_TENANT: &str = "sees the Tenant";
const SEES_NAMESPACES: &str = "sees namespaces";

pub(super) fn grants(tenant: &TenantFacts, snapshot: &Snapshot) -> Vec<Grant> {
    let mut sights = Sights::new();
    of_owners(tenant, &mut sights);
    shared(tenant, snapshot, &mut sights);
    selected(tenant, snapshot, &mut sights);

    let grants = sights.into_iter().map(|((subject, source), sight)| Grant {
        subject,
        source,
        roles: Vec::new(),
        through_proxy: Vec::from_iter(sight.rights),
        namespaces: Vec::from_iter(sight.namespaces),
        unbound: Vec::new(),
    });
    grants.collect()
}

type Sights = BTreeMap<(Principal, Source), Sight>;

#[derive(Default)]
struct Sight {
    rights: BTreeSet<String>,
    namespaces: BTreeSet<String>,
}

fn of_owners(tenant: &TenantFacts, sights: &mut Sights) {
    for (position, owner) in tenant.object.spec.owners.iter().enumerate() {
        let Some(subject) = Principal::of_subject(owner.kind, &owner.name) else { continue };
        for setting in owner.proxy_settings.iter().filter(|it| !it.operations.is_empty()) {
            let operations = Vec::from_iter(setting.operations.iter().map(|it| format!("{it:?}")));
            let sight = sights.entry((subject.clone(), Source::OwnerProxySettings(position)));
            let right = format!("{:?}: {}", setting.kind, operations.join(", "));
            sight.or_default().rights.insert(right);
        }
    }
}

/// By the ProxySettings in its namespaces.
fn shared(tenant: &TenantFacts, snapshot: &Snapshot, sights: &mut Sights) {
    let namespaces = || snapshot.namespaces_of(&tenant.reference).map(|it| &it.name);
    for namespace in namespaces().filter(|_| tenant.readable) {
        for (name, setting) in snapshot.proxy_settings_in(namespace) {
            let source = Source::ProxySetting { namespace: namespace.clone(), name: name.clone() };
            let subjects = setting.spec.subjects.iter();
            for subject in subjects.filter_map(|it| Principal::of_subject(it.kind, &it.name)) {
                let sight = sights.entry((subject, source.clone())).or_default();
                sight.rights.extend([SEES_TENANT, SEES_NAMESPACES].map(String::from));
                sight.namespaces.extend(namespaces().cloned());
            }
        }
    }
}

/// By GlobalProxySettings.
fn selected(tenant: &TenantFacts, snapshot: &Snapshot, sights: &mut Sights) {
    let labels = tenant.object.metadata.labels.clone().unwrap_or_default();
    for (name, grant) in snapshot.all_global_grants() {
        let (selection, selector) = (&grant.selection, &grant.selection.selector);
        let shows_tenant =
            selection.covers(TENANTS.group, TENANTS.plural) && selector.matches(&labels);
        let covers_namespaces = selection.covers(NAMESPACES.group, NAMESPACES.plural);
        let namespaces = snapshot.namespaces_of(&tenant.reference);
        let shown = namespaces.filter(|it| covers_namespaces && selector.matches(&it.labels));
        let shown = Vec::from_iter(shown.map(|it| it.name.clone()));
        if !shows_tenant && shown.is_empty() {
            continue;
        }

        let source = Source::GlobalProxySettings { name: name.clone(), rule: grant.rule };
        for subject in grant.subjects.iter() {
            let sight = sights.entry((subject, source.clone())).or_default();
            sight.rights.extend(shows_tenant.then(|| SEES_TENANT.into()));
            sight.rights.extend((!shown.is_empty()).then(|| SEES_NAMESPACES.into()));
            sight.namespaces.extend(shown.iter().cloned());
        }
    }
}
