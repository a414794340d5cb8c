//! The families that read and write labels and annotations.

mod forbidden;
mod given;
mod key;
mod namespaces;
mod nodes;
mod objects;
mod policy;
mod reserved;
mod rules;
mod tenant_labels;
#[cfg(test)]
mod tests;
pub mod upkeep;

pub use self::{
    forbidden::Forbidden,
    given::Given,
    key::{Entries, Key, Section},
    namespaces::{NamespaceMetadata, NamespaceOptions},
    nodes::{NodeMetadata, NodeOptions},
    objects::{ObjectMetadata, ObjectOptions, PODS, SERVICES},
    policy::MetadataPolicy,
    reserved::is_reserved,
    rules::MetadataRules,
    tenant_labels::TenantLabels,
};
