//! A CapsuleConfiguration, compiled for the questions that requests ask of it.

use tenantgate_api::{CapsuleConfigurationSpec, RbacConfiguration, Subject};

use crate::{
    admit::{Hooks, metadata::NodeOptions},
    rules::{At, Fault, Pattern},
    user::{Principal, Principals},
};

/// The group of tenant users when the configuration names none.
pub const DEFAULT_USER_GROUP: &str = "projectcapsule.dev";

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
    pub roles: RbacConfiguration,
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
            roles: spec.rbac.clone(),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::from(&CapsuleConfigurationSpec::default())
    }
}

fn principals(subjects: &[Subject]) -> impl Iterator<Item = Principal> {
    subjects.iter().filter_map(|subject| Principal::of_subject(subject.kind, &subject.name))
}
