//! The keys that Capsule's controllers own. Rules that name them are ignored.

use super::{Key, Section};
use crate::{authorship, labels};

const LABELS: &[&str] = &[
    labels::TENANT,
    labels::PROJECT_TENANT,
    labels::LEGACY_TENANT,
    labels::MANAGED_BY,
    labels::ROLE_BINDING,
    "capsule.clastix.io/limit-range",
    "capsule.clastix.io/network-policy",
    "capsule.clastix.io/resource-quota",
    "capsule.clastix.io/resources",
    "owner.projectcapsule.dev/promote",
    labels::CORDONED,
    "projectcapsule.dev/created-by",
    "projectcapsule.dev/freeze",
    "projectcapsule.dev/global-resource-quota",
    "projectcapsule.dev/name",
    "projectcapsule.dev/pool",
    "projectcapsule.dev/promote",
    "projectcapsule.dev/rule-quota",
];

const ANNOTATION_PREFIXES: &[&str] = &[
    authorship::ANNOTATION,
    "capsule.clastix.io/allowed-registries",
    "capsule.clastix.io/forbidden-namespace-",
    "capsule.clastix.io/ingress-classes",
    "capsule.clastix.io/protected",
    "capsule.clastix.io/storage-classes",
    "projectcapsule.dev/release",
    "quota.capsule.clastix.io/",
    "quota.resources.capsule.clastix.io/",
    "reconcile.projectcapsule.dev/",
    "used.resources.capsule.clastix.io/",
];

pub fn is_reserved(key: &Key) -> bool {
    match key.section {
        Section::Labels => LABELS.contains(&key.name.as_str()),
        Section::Annotations => ANNOTATION_PREFIXES.iter().any(|it| key.name.starts_with(it)),
    }
}
