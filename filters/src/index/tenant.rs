//! A Tenant with its owners resolved, and its policy and grants compiled.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::{Arc, OnceLock},
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use tenantgate_api::{Tenant, TenantOwner, TenantSpec, selector::Selector};

use super::{AccountFacts, OwnerFacts};
use crate::{
    admit::validation, bindings::Grants, labels, quota::native::USED_PREFIX, rules::Policy,
    user::User,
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
    /// The ServiceAccounts that the rules' promotions may select.
    pub promoted: Vec<Arc<AccountFacts>>,
    /// The names of those that it selects.
    pub(super) tenant_owners: BTreeSet<String>,
    /// False when only the metadata could be read. What was made for it is then left alone.
    pub readable: bool,
    /// What `object` does not show: why it cannot be read, or the faults of its TenantOwners.
    pub(super) outside_faults: Vec<String>,
    owner_selectors: Vec<Selector>,
    policy: LazyPolicy,
}

/// Compiled on first use, and shared by the versions of a Tenant that differ only in status.
#[derive(Clone, Default)]
struct LazyPolicy(Arc<OnceLock<Policy>>, Arc<OnceLock<Grants>>);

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

    /// Whether the user is an owner, and not a ServiceAccount that has been promoted to one.
    pub fn is_owned_outright_by(&self, user: &User) -> bool {
        self.is_owned_by(user) && !self.owners.iter().any(|it| it.promoted && it.name == user.name)
    }

    pub fn grants(&self) -> &Grants {
        self.policy.1.get_or_init(|| Grants::compile(&self.object.spec))
    }

    pub fn policy(&self) -> &Policy {
        self.policy.0.get_or_init(|| match self.readable {
            true => Policy::compile(&self.object),
            false => Policy::closed(&self.outside_faults.join("; ")),
        })
    }

    /// What is wrong with the Tenant, for its status.
    pub fn faults(&self) -> Vec<String> {
        let own = self
            .readable
            .then(|| validation::compiled_tenant(&self.object, self.policy(), self.grants()));
        own.iter().flatten().map(ToString::to_string).chain(self.outside_faults.clone()).collect()
    }

    pub fn is_terminating(&self) -> bool {
        self.object.metadata.deletion_timestamp.is_some()
    }

    pub fn namespace_quota(&self) -> Option<usize> {
        let quota = self.object.spec.namespace_options.as_ref()?.quota?;
        Some(usize::try_from(quota).unwrap_or(0))
    }

    /// With no owners yet.
    pub(super) fn new(object: Arc<Tenant>) -> Self {
        let selectors = object.spec.permissions.iter().flat_map(|granted| &granted.match_owners);
        // A selector that is not valid selects nobody.
        let owner_selectors = selectors.filter_map(|it| Selector::try_from(it).ok()).collect();
        Self { owner_selectors, ..Self::bare(object) }
    }

    /// The ClusterRoles that it names, but for those that templates give.
    pub(super) fn roles(&self) -> impl Iterator<Item = &String> {
        self.owners.iter().flat_map(|owner| &owner.cluster_roles).chain(self.grants().roles())
    }

    /// Whether each of its namespaces is owed the same as under `other`.
    pub(super) fn demands_the_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.object, &other.object);
        (&self.reference, &self.owners, &self.promoted, self.readable)
            == (&other.reference, &other.owners, &other.promoted, other.readable)
            // A delete changes the generation too, and the status waits for each namespace to have it.
            && ours.metadata.generation == theirs.metadata.generation
            && (&ours.spec, &ours.metadata.labels) == (&theirs.spec, &theirs.metadata.labels)
            && given_annotations(ours).eq(given_annotations(theirs))
    }

    pub(super) fn unreadable(metadata: ObjectMeta, cause: String) -> Self {
        let object = Arc::new(Tenant { metadata, spec: TenantSpec::default(), status: None });
        let outside_faults = vec![format!("the Tenant cannot be read: {cause}")];
        Self { readable: false, outside_faults, ..Self::bare(object) }
    }

    pub(super) fn inherit_policy(&mut self, previous: &Self) {
        let (ours, theirs) = (&self.object, &previous.object);
        if (self.readable, &ours.spec) == (previous.readable, &theirs.spec)
            && given_annotations(ours).eq(given_annotations(theirs))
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
            promoted: Vec::new(),
            tenant_owners: BTreeSet::new(),
            outside_faults: Vec::new(),
            readable: true,
            owner_selectors: Vec::new(),
            policy: LazyPolicy::default(),
        }
    }
}

/// All but those in which we report use, which are status in all but name.
fn given_annotations(tenant: &Tenant) -> impl Iterator<Item = (&String, &String)> {
    tenant.metadata.annotations.iter().flatten().filter(|(key, _)| !key.starts_with(USED_PREFIX))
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
