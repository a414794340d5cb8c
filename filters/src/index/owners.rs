//! Who owns a Tenant: those that it lists, the TenantOwners that it selects, the administrators,
//! and its promoted ServiceAccounts.

use std::collections::BTreeMap;

use tenantgate_api::{Permissions, SubjectKind};

use super::{Promotion, Snapshot, TenantFacts};
use crate::{admit::validation, user::Principal};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnerFacts {
    pub kind: SubjectKind,
    pub name: String,
    pub principal: Principal,
    /// Those to bind in each namespace.
    pub cluster_roles: Vec<String>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    /// Whether it is a ServiceAccount promoted to owner, whatever else makes it one.
    pub promoted: bool,
}

impl Snapshot {
    /// `candidates` are names of TenantOwners, among them all that the Tenant selects.
    pub(super) fn find_owners<'a>(
        &self,
        tenant: &mut TenantFacts,
        candidates: impl Iterator<Item = &'a String>,
    ) {
        let (object, settings) = (tenant.object.clone(), self.settings());
        let mut owners = Owners { snapshot: self, by_subject: BTreeMap::new() };
        for listed in &object.spec.owners {
            if let Some(owner) = owners.add(listed.kind, &listed.name, &listed.cluster_roles) {
                owner.labels.extend(listed.labels.clone());
                owner.annotations.extend(listed.annotations.clone());
            }
        }
        for name in candidates {
            if let Some(selected) = self.tenant_owner(name).filter(|it| tenant.selects(it)) {
                owners.add(selected.spec.kind, &selected.spec.name, &selected.spec.cluster_roles);
                let faults = validation::tenant_owner(selected).into_iter();
                tenant.outside_faults.extend(faults.map(|it| format!("TenantOwner {name}: {it}")));
                tenant.tenant_owners.insert(name.clone());
            }
        }
        for subject in &settings.spec.administrators {
            owners.add(subject.kind, &subject.name, &settings.roles.administration_cluster_roles);
        }
        if object.spec.permissions.as_ref().is_none_or(Permissions::allows_owner_promotion) {
            let roles = &settings.roles.promotion_cluster_roles;
            for account in self.promoted(&tenant.reference, Promotion::ToOwner) {
                if let Some(owner) = owners.add(SubjectKind::ServiceAccount, &account.user, roles) {
                    owner.promoted = true;
                }
            }
        }
        tenant.promoted = self.promoted(&tenant.reference, Promotion::ByRules).cloned().collect();
        tenant.owners = owners.by_subject.into_values().collect();
    }
}

struct Owners<'a> {
    snapshot: &'a Snapshot,
    by_subject: BTreeMap<(String, String), OwnerFacts>,
}

impl Owners<'_> {
    fn add(&mut self, kind: SubjectKind, name: &str, roles: &[String]) -> Option<&mut OwnerFacts> {
        let principal = Principal::of_subject(kind, name)?;
        let owner = self.by_subject.entry((kind.to_string(), name.into())).or_insert(OwnerFacts {
            kind,
            name: name.into(),
            principal,
            cluster_roles: Vec::new(),
            labels: BTreeMap::new(),
            annotations: BTreeMap::new(),
            promoted: false,
        });
        let settings = self.snapshot.settings();
        for role in roles.iter().map(|role| settings.current_name(role)) {
            // Creating namespaces is no right within one. And where the provisioner is still
            // Capsule's role, a binding to it would let the owner edit the namespace unjudged.
            if role != settings.roles.provisioner
                && !owner.cluster_roles.iter().any(|it| it == role)
            {
                owner.cluster_roles.push(role.into());
            }
        }
        Some(owner)
    }
}
