//! A Tenant with its owners resolved: those that it lists, merged with the TenantOwners it selects.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use tenantgate_api::{SubjectKind, Tenant, TenantOwner, TenantSpec, selector::Selector};

use crate::{
    admit::validation,
    labels,
    rules::Policy,
    user::{Principal, User},
};

const GROUP: &str = "capsule.clastix.io";
const KIND: &str = "Tenant";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TenantRef {
    pub name: String,
    pub uid: String,
}

#[derive(Debug, PartialEq)]
pub struct TenantFacts {
    pub reference: TenantRef,
    pub object: Arc<Tenant>,
    /// In order of kind and name.
    pub owners: Vec<OwnerFacts>,
    /// False when only the metadata could be read. What was made for it is then left alone.
    pub readable: bool,
    /// What `object` does not show: why it cannot be read, or the faults of its TenantOwners.
    outside_faults: Vec<String>,
    owner_selectors: Vec<Selector>,
    policy: LazyPolicy,
}

/// Compiled on first use, and shared by the versions of a Tenant that differ only in status.
#[derive(Clone, Default)]
struct LazyPolicy(Arc<OnceLock<Policy>>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnerFacts {
    pub kind: SubjectKind,
    pub name: String,
    pub principal: Principal,
    pub cluster_roles: Vec<String>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
}

impl TenantRef {
    pub fn of(metadata: &ObjectMeta) -> Self {
        Self {
            name: metadata.name.clone().unwrap_or_default(),
            uid: metadata.uid.clone().unwrap_or_default(),
        }
    }

    /// Any version of the group counts, since older releases of Capsule wrote theirs.
    pub fn of_reference(reference: &OwnerReference) -> Option<Self> {
        let group = reference.api_version.split('/').next();
        (group == Some(GROUP) && reference.kind.eq_ignore_ascii_case(KIND))
            .then(|| Self { name: reference.name.clone(), uid: reference.uid.clone() })
    }

    pub fn owner_reference(&self) -> OwnerReference {
        OwnerReference {
            api_version: format!("{GROUP}/v1beta2"),
            kind: KIND.into(),
            name: self.name.clone(),
            uid: self.uid.clone(),
            ..OwnerReference::default()
        }
    }
}

impl TenantFacts {
    pub fn is_owned_by(&self, user: &User) -> bool {
        self.owners.iter().any(|owner| owner.principal.names(user))
    }

    pub fn policy(&self) -> &Policy {
        self.policy.0.get_or_init(|| match self.readable {
            true => Policy::compile(&self.object),
            false => Policy::closed(&self.outside_faults.join("; ")),
        })
    }

    /// What is wrong with the Tenant, for its status.
    pub fn faults(&self) -> Vec<String> {
        let own = self.readable.then(|| validation::compiled_tenant(&self.object, self.policy()));
        own.iter().flatten().map(ToString::to_string).chain(self.outside_faults.clone()).collect()
    }

    pub fn is_terminating(&self) -> bool {
        self.object.metadata.deletion_timestamp.is_some()
    }

    pub fn namespace_quota(&self) -> Option<usize> {
        let quota = self.object.spec.namespace_options.as_ref()?.quota?;
        Some(usize::try_from(quota).unwrap_or(0))
    }

    pub(super) fn new<'a>(
        object: Arc<Tenant>,
        tenant_owners: impl Iterator<Item = &'a Arc<TenantOwner>>,
    ) -> Self {
        let mut facts = Self::bare(object.clone());
        let selectors = object.spec.permissions.iter().flat_map(|granted| &granted.match_owners);
        // A selector that is not valid selects nobody.
        facts.owner_selectors = selectors.filter_map(|it| Selector::try_from(it).ok()).collect();
        for listed in &object.spec.owners {
            if let Some(owner) = facts.add_owner(listed.kind, &listed.name, &listed.cluster_roles) {
                owner.labels.extend(listed.labels.clone());
                owner.annotations.extend(listed.annotations.clone());
            }
        }
        for candidate in tenant_owners {
            if facts.selects(candidate) {
                let spec = &candidate.spec;
                facts.add_owner(spec.kind, &spec.name, &spec.cluster_roles);
                let name = candidate.metadata.name.as_deref().unwrap_or_default();
                let faults = validation::tenant_owner(candidate).into_iter();
                facts.outside_faults.extend(faults.map(|it| format!("TenantOwner {name}: {it}")));
            }
        }
        facts.owners.sort_by_cached_key(|owner| (owner.kind.to_string(), owner.name.clone()));
        facts
    }

    pub(super) fn unreadable(metadata: ObjectMeta, cause: String) -> Self {
        let object = Arc::new(Tenant { metadata, spec: TenantSpec::default(), status: None });
        let outside_faults = vec![format!("the Tenant cannot be read: {cause}")];
        Self { readable: false, outside_faults, ..Self::bare(object) }
    }

    pub(super) fn inherit_policy(&mut self, previous: &Self) {
        let (ours, theirs) = (&self.object, &previous.object);
        if (self.readable, &ours.spec, &ours.metadata.annotations)
            == (previous.readable, &theirs.spec, &theirs.metadata.annotations)
        {
            self.policy = previous.policy.clone();
        }
    }

    pub(super) fn selects(&self, owner: &TenantOwner) -> bool {
        let none = BTreeMap::new();
        let owner_labels = owner.metadata.labels.as_ref().unwrap_or(&none);
        self.readable
            && (owner_labels.get(labels::PROJECT_TENANT) == Some(&self.reference.name)
                || self.owner_selectors.iter().any(|selector| selector.matches(owner_labels)))
    }

    fn bare(object: Arc<Tenant>) -> Self {
        Self {
            reference: TenantRef::of(&object.metadata),
            object,
            owners: Vec::new(),
            outside_faults: Vec::new(),
            readable: true,
            owner_selectors: Vec::new(),
            policy: LazyPolicy::default(),
        }
    }

    fn add_owner(
        &mut self,
        kind: SubjectKind,
        name: &str,
        roles: &[String],
    ) -> Option<&mut OwnerFacts> {
        let principal = Principal::of_subject(kind, name)?;
        let is_same = |owner: &OwnerFacts| owner.kind == kind && owner.name == name;
        if !self.owners.iter().any(is_same) {
            self.owners.push(OwnerFacts {
                kind,
                name: name.into(),
                principal,
                cluster_roles: Vec::new(),
                labels: BTreeMap::new(),
                annotations: BTreeMap::new(),
            });
        }
        let owner = self.owners.iter_mut().find(|owner| is_same(owner))?;
        for role in roles {
            if !owner.cluster_roles.contains(role) {
                owner.cluster_roles.push(role.clone());
            }
        }
        Some(owner)
    }
}

/// It follows from the Tenant, so it adds nothing to a comparison or a log.
impl PartialEq for LazyPolicy {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for LazyPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
