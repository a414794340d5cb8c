//! A CapsuleConfiguration, compiled for the questions that requests ask of it.

use std::{sync::LazyLock, time::Duration};

use tenantgate_api::{CapsuleConfigurationSpec, RbacConfiguration, Subject, duration};

use crate::{
    admit::{Hooks, metadata::NodeOptions, validation::fields},
    rules::{At, Fault, Pattern},
    user::{Principal, Principals},
};

/// The group of tenant users when the configuration names none.
pub const DEFAULT_USER_GROUP: &str = "projectcapsule.dev";

const SHORTEST_RESYNC: Duration = Duration::from_secs(1);
const DEFAULT_RESYNC: Duration = Duration::from_secs(24 * 3600);
/// The ClusterRoles that we make and nobody configures have names that start with this.
const OWN_ROLES: &str = "tenantgate:";
static DEFAULT_ROLES: LazyLock<RbacConfiguration> = LazyLock::new(RbacConfiguration::default);

pub struct Settings {
    pub spec: CapsuleConfigurationSpec,
    /// What compiling it found. `validation::configuration` has these and the rest.
    pub faults: Vec<Fault>,
    pub administrators: Principals,
    pub hooks: Hooks,
    pub node_metadata: NodeOptions,
    pub users: Principals,
    /// The configured administrators and the ignored groups.
    pub exempt: Principals,
    pub force_tenant_prefix: bool,
    /// A pattern that does not compile is kept as its error, and then protects every name.
    pub protected_namespaces: Option<Result<Pattern, Fault>>,
    /// With the default names, if the configured ones have a fault.
    pub roles: RbacConfiguration,
    /// How often every object is looked at again.
    pub resync: Duration,
}

impl Settings {
    /// The schemas write the default names of our roles into every owner that lists none, so those
    /// names go on standing for the roles once they are renamed.
    pub fn current_name<'a>(&'a self, role: &'a str) -> &'a str {
        match role {
            _ if role == DEFAULT_ROLES.deleter => &self.roles.deleter,
            _ if role == DEFAULT_ROLES.provisioner => &self.roles.provisioner,
            _ => role,
        }
    }

    pub(super) fn makes_the_same_owners(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.spec, &other.spec);
        (&self.roles, &ours.administrators, ours.allow_service_account_promotion)
            == (&other.roles, &theirs.administrators, theirs.allow_service_account_promotion)
    }
}

impl From<&CapsuleConfigurationSpec> for Settings {
    fn from(spec: &CapsuleConfigurationSpec) -> Self {
        let mut users: Vec<_> = principals(&spec.users)
            .chain(spec.user_names.iter().cloned().map(Principal::User))
            .chain(spec.user_groups.iter().cloned().map(Principal::Group))
            .collect();
        if users.is_empty() {
            users.push(Principal::Group(DEFAULT_USER_GROUP.into()));
        }
        let ignored = spec.ignore_user_with_groups.iter().cloned().map(Principal::Group);
        let pattern = spec.protected_namespace_regex.as_deref().filter(|text| !text.is_empty());
        let (hooks, mut faults) = At::collect(|root| {
            Hooks::compile(spec.admission.as_ref(), &root.field("spec.admission"))
        });
        let (protected, unusable) = At::collect(|root| {
            Pattern::compile(pattern?, &root.field("spec.protectedNamespaceRegex"))
        });
        let protected_namespaces = unusable.first().cloned().map(Err).or(protected.map(Ok));
        faults.extend(unusable);
        let (resync, unusable) = At::collect(|root| resync(spec, root));
        faults.extend(unusable);
        let ((), unusable) = At::collect(|root| role_names(&spec.rbac, &root.field("spec.rbac")));
        let mut roles = spec.rbac.clone();
        if !unusable.is_empty() {
            roles.deleter.clone_from(&DEFAULT_ROLES.deleter);
            roles.provisioner.clone_from(&DEFAULT_ROLES.provisioner);
        }
        faults.extend(unusable);
        let node_metadata = NodeOptions::compile(spec);
        Self {
            spec: spec.clone(),
            faults: [faults, node_metadata.faults.clone()].concat(),
            node_metadata,
            hooks,
            administrators: principals(&spec.administrators).collect(),
            users: users.into_iter().collect(),
            exempt: principals(&spec.administrators).chain(ignored).collect(),
            force_tenant_prefix: spec.force_tenant_prefix,
            protected_namespaces,
            roles,
            resync: resync.unwrap_or(DEFAULT_RESYNC),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::from(&CapsuleConfigurationSpec::default())
    }
}

fn resync(spec: &CapsuleConfigurationSpec, root: &At) -> Option<Duration> {
    let text = &spec.cache_invalidation;
    let period = duration::parse(text).ok().filter(|period| *period >= SHORTEST_RESYNC);
    let problem = || format!("{text:?} is not a duration of at least 1s, such as 1h30m");
    root.field("spec.cacheInvalidation").ok(period.ok_or_else(problem))
}

/// Two of our roles under one name would give the holders of one the rights of the other.
fn role_names(rbac: &RbacConfiguration, at: &At) {
    let table = [
        ("deleter", &rbac.deleter, [&rbac.provisioner, &DEFAULT_ROLES.provisioner]),
        ("provisioner", &rbac.provisioner, [&rbac.deleter, &DEFAULT_ROLES.deleter]),
    ];
    for (field, name, taken) in table {
        fields::role_name(name, &at.field(field));
        if name.starts_with(OWN_ROLES) || taken.contains(&name) {
            at.field(field).fault(format!("{name:?} is kept for another of Tenantgate's roles"));
        }
    }
}

fn principals(subjects: &[Subject]) -> impl Iterator<Item = Principal> {
    subjects.iter().filter_map(|subject| Principal::of_subject(subject.kind, &subject.name))
}
