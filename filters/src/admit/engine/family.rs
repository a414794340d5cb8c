//! What a family of checks offers to the engine.

use serde_json::Value;
use tenantgate_api::{Rule, Tenant};

use super::{Context, Coverage, Findings, Hook, Write};
use crate::index::Settings;

/// A family runs only on writes that it has declared a coverage for. Coverage is read from the
/// Tenant as written, so that it holds even when a rule is templated or does not compile.
pub trait Family: Sync {
    /// Unique among the families.
    fn name(&self) -> &'static str;

    /// The entry of `CapsuleConfiguration.spec.admission` that tunes it.
    fn hook(&self) -> Hook;

    /// The cluster-scoped kinds that it looks at, whatever Tenants there are.
    fn cluster_coverage(&self, _settings: &Settings) -> Vec<Coverage> {
        Vec::new()
    }

    /// The namespaced kinds that it looks at in every namespace, of a Tenant or not.
    fn everywhere_coverage(&self) -> Vec<Coverage> {
        Vec::new()
    }

    /// What it looks at for a Tenant, because of its options or always.
    fn tenant_coverage(&self, _tenant: &Tenant) -> Vec<Coverage> {
        Vec::new()
    }

    /// What it looks at because of one rule.
    fn rule_coverage(&self, _rule: &Rule) -> Vec<Coverage> {
        Vec::new()
    }

    /// Whether it reads no more of an object than its metadata, a rule's conditions aside. A scan
    /// of live objects then fetches no more.
    fn reads_only_metadata(&self) -> bool {
        false
    }

    /// Narrows the coverage by what only the objects can tell. `object` is `None` for a delete.
    fn concerns(&self, _write: &Write<'_>, _object: Option<&Value>) -> bool {
        true
    }

    /// Runs only under a coverage that `mutates`.
    /// Must give the same object when it runs again on its own result. It may refuse what can only
    /// be told before the API server fills things in.
    fn mutate(&self, _context: &Context<'_>, _object: &mut Value, _findings: &mut Findings) {}

    /// Judges one object alone. On an update it also runs on the stored object, and a violation
    /// that was there already becomes a warning.
    fn check(&self, _context: &Context<'_>, _object: &Value, _findings: &mut Findings) {}

    /// Judges the change from `context.write.old` to `new`, or a delete. Nothing is excused.
    fn guard(&self, _context: &Context<'_>, _new: Option<&Value>, _findings: &mut Findings) {}
}
