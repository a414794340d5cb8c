//! What the index keeps of a namespace and of the RoleBindings in it.

use std::collections::BTreeMap;

use k8s_openapi::{api::rbac::v1::RoleBinding, apimachinery::pkg::apis::meta::v1::ObjectMeta};

use super::TenantRef;
use crate::{bindings, labels, user::Principal};

/// A copy of the whole object, which is not worth keeping for every namespace.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamespaceFacts {
    pub name: String,
    pub uid: String,
    /// From the owner reference alone: a label proves nothing.
    pub tenant: Option<TenantRef>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    pub terminating: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BindingFacts {
    pub principals: Vec<Principal>,
    /// A ClusterRole's name, or `Role/<name>`. No name of either can hold a slash.
    pub role: Box<str>,
    /// Whether it has the reflection label.
    pub reflects_contents: bool,
    /// As JSON, which takes a third of the memory.
    managed: Option<Box<str>>,
}

impl BindingFacts {
    /// The whole object, for the bindings that we keep and must compare with what we want.
    pub fn managed(&self) -> Option<RoleBinding> {
        serde_json::from_str(self.managed.as_ref()?).ok()
    }
}

impl From<&ObjectMeta> for NamespaceFacts {
    fn from(metadata: &ObjectMeta) -> Self {
        Self {
            name: metadata.name.clone().unwrap_or_default(),
            uid: metadata.uid.clone().unwrap_or_default(),
            tenant: metadata.owner_references.iter().flatten().find_map(TenantRef::of_reference),
            labels: metadata.labels.clone().unwrap_or_default(),
            annotations: (metadata.annotations.iter().flatten())
                .filter(|(key, _)| *key != LAST_APPLIED)
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
            terminating: metadata.deletion_timestamp.is_some(),
        }
    }
}

impl From<RoleBinding> for BindingFacts {
    fn from(mut binding: RoleBinding) -> Self {
        let namespace = binding.metadata.namespace.as_deref().unwrap_or_default();
        let subjects = binding.subjects.iter().flatten();
        let principals =
            subjects.filter_map(|subject| Principal::of_binding(subject, namespace)).collect();
        binding.metadata.managed_fields = None;
        let label = binding.metadata.labels.as_ref().and_then(|all| all.get(labels::REFLECTION));
        let reflects_contents = label.is_some_and(|value| value == "true");
        let managed = bindings::is_managed(&binding).then(|| serde_json::to_string(&binding));
        let role = match binding.role_ref.kind.as_str() {
            "ClusterRole" => binding.role_ref.name.as_str().into(),
            kind => format!("{kind}/{}", binding.role_ref.name).into(),
        };
        Self {
            principals,
            role,
            reflects_contents,
            managed: managed.and_then(Result::ok).map(Into::into),
        }
    }
}
