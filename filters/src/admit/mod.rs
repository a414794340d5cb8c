//! The admission engine, which both doors and `tenantgate check` run: a pure function of the write
//! and a snapshot. `engine/` holds what is common, and each other module is one guarded family.

pub mod classes;
mod cordon;
pub mod defaults;
pub mod devices;
mod engine;
pub mod forecast;
pub mod hostnames;
mod managed;
pub mod metadata;
pub mod namespace;
pub mod network;
mod pools;
pub mod promotion;
mod protection;
pub mod quotas;
mod replication;
pub mod services;
mod unbuilt;
pub mod unenforced;
pub mod validation;
pub mod volumes;
pub mod workloads;

pub use engine::*;

/// In the order in which they mutate.
pub static FAMILIES: &[&dyn Family] = &[
    &namespace::Namespaces,
    &cordon::CordonedNamespaces,
    &cordon::CordonedContents,
    &protection::ProtectedTenants,
    &services::Services,
    &hostnames::INGRESSES,
    &hostnames::GATEWAYS,
    &network::NetworkPolicies,
    &validation::TENANTS,
    &workloads::Deprecation,
    &validation::TENANT_OWNERS,
    &validation::CONFIGURATIONS,
    &validation::GLOBAL_SETTINGS,
    &validation::GLOBAL_RESOURCE_QUOTAS,
    &crate::quota::native::GLOBAL_EDITS,
    &crate::quota::native::RULE_EDITS,
    &validation::GLOBAL_TENANT_RESOURCES,
    &validation::TENANT_RESOURCES,
    &validation::CUSTOM_QUOTAS,
    &validation::GLOBAL_CUSTOM_QUOTAS,
    &pools::Pools,
    &pools::Claims,
    &metadata::NamespaceMetadata,
    &metadata::SERVICES,
    &metadata::PODS,
    &metadata::MetadataRules,
    &workloads::resources::Resources,
    &metadata::NodeMetadata,
    &metadata::TenantLabels,
    &managed::ManagedObjects,
    &replication::Copies,
    &promotion::Promotions,
    &classes::PRIORITY,
    &classes::RUNTIME,
    &classes::STORAGE,
    &classes::INGRESS,
    &classes::GATEWAY,
    &classes::DEVICE,
    &crate::mutate::PodMutations,
    &crate::mutate::DeviceMutations,
    &crate::mutate::ListenerSetMutations,
    &devices::DeviceRules,
    &volumes::Volumes,
    &unbuilt::Unbuilt,
    &workloads::Workloads,
    &workloads::budgets::DisruptionBudgets,
    &replication::Authors,
    &quotas::NATIVE,
    &quotas::CUSTOM,
    &quotas::COUNTS,
    &forecast::Forecast,
];
