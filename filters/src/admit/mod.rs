//! The admission engine, which both doors and `tenantgate check` run: a pure function of the write
//! and a snapshot. `engine/` holds what is common, and each other module is one guarded family.

pub mod defaults;
mod engine;
pub mod namespace;
pub mod unenforced;
pub mod validation;

pub use engine::*;

/// In the order in which they mutate.
pub static FAMILIES: &[&dyn Family] = &[
    &namespace::Namespaces,
    &validation::TENANTS,
    &validation::TENANT_OWNERS,
    &validation::CONFIGURATIONS,
];
