//! The label keys that Capsule's users and tools know.

/// Names the Tenant of a namespace or of an object that we manage. Never proof of ownership.
pub const TENANT: &str = "capsule.clastix.io/tenant";
/// The newer spelling of [`TENANT`]. On a TenantOwner, it names the Tenant to own.
pub const PROJECT_TENANT: &str = "projectcapsule.dev/tenant";
/// The older spelling of [`PROJECT_TENANT`] on the objects in a namespace.
pub const LEGACY_TENANT: &str = "capsule.clastix.io/managed-by";
/// Marks a RoleBinding that we keep, with the hash of its role and subjects.
pub const ROLE_BINDING: &str = "capsule.clastix.io/role-binding";
/// Marks an object that we keep, with the value [`CONTROLLER`].
pub const MANAGED_BY: &str = "projectcapsule.dev/managed-by";
pub const CONTROLLER: &str = "controller";
/// The value of [`MANAGED_BY`] and [`CREATED_BY`] on what a replication keeps.
pub const REPLICATION: &str = "resources";
/// What Capsule 0.13 writes in place of [`REPLICATION`]. Our first apply replaces it.
pub const CAPSULES_REPLICATION: &str = "replications";
/// Tells an object that a replication created from one that it adopted.
pub const CREATED_BY: &str = "projectcapsule.dev/created-by";
/// With the value `true`, freezes a namespace for tenant users.
pub const CORDONED: &str = "projectcapsule.dev/cordoned";
/// Repeats an object's name, so that a label selector can pick it.
pub const NAME: &str = "kubernetes.io/metadata.name";
/// With the value `true` on a RoleBinding, counts its namespace in its subjects' `-A` lists.
pub const REFLECTION: &str = "reflection.proxy.projectcapsule.dev/enabled";
