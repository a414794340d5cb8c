//! Registers the webhook for the rules in force, and knows what it covers at any moment.
//!
//! ```text
//! index → Demand → Plan → the two configurations → watched as Registrations → probed → in force
//! ```

mod address;
mod adviser;
mod areas;
mod conditions;
mod in_force;
mod pace;
mod plan;
mod plurals;
mod probe;
mod registrar;
mod registration;
mod rights;
#[cfg(test)]
mod tests;

pub(crate) use self::rights::{EDITOR, RIGHT, editor_bindings};
pub(super) use self::{
    address::Reached,
    pace::{Dispute, Pace},
};
pub use self::{
    address::{Address, Route},
    in_force::{Turn, Webhooks},
    plan::Installation,
    registrar::Registrar,
};

const DOMAIN: &str = "tenantgate.projectcapsule.dev";
/// With the value `FIELD_MANAGER`, tells our objects from a Capsule's of the same name.
pub(super) const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

fn digest(value: &impl serde::Serialize) -> String {
    let mut hasher = fnv::FnvHasher::default();
    std::hash::Hasher::write(&mut hasher, &serde_json::to_vec(value).unwrap_or_default());
    format!("{:x}", std::hash::Hasher::finish(&hasher))
}
