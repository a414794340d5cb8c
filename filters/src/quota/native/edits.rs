//! Refuses an edit that takes from a GlobalResourceQuota, or a rule's quota, what is in use.

use serde::Deserialize;
use serde_json::Value;
use tenantgate_api::{GlobalResourceQuotaSpec, Tenant, quantity::Quantity};

use super::{rule_quotas, spec};
use crate::{
    admit::{
        Context, Coverage, Family, Findings, Hook, Violation,
        validation::{GLOBAL_RESOURCE_QUOTAS, TENANTS, Validation},
    },
    index::Settings,
    quota::{Amounts, QuotaId},
    rules::At,
};

pub struct Edits {
    name: &'static str,
    beside: &'static Validation,
    quotas: fn(&Value) -> Option<Vec<Written>>,
}

pub const GLOBAL_EDITS: Edits = Edits {
    name: "globalresourcequota-edits",
    beside: &GLOBAL_RESOURCE_QUOTAS,
    quotas: |object| {
        let spec = GlobalResourceQuotaSpec::deserialize(&object["spec"]).ok()?;
        let name = object["metadata"]["name"].as_str()?.into();
        Some(vec![Written { name, path: "spec.quota".into(), spec }])
    },
};

pub const RULE_EDITS: Edits = Edits {
    name: "rule-quota-edits",
    beside: &TENANTS,
    quotas: |object| {
        let (metadata, spec) =
            (Context::metadata(object), Deserialize::deserialize(&object["spec"]));
        let all = rule_quotas(&Tenant { metadata, spec: spec.ok()?, status: None }).into_iter();
        Some(all.map(|it| Written { name: it.name, path: it.path, spec: it.spec }).collect())
    },
};

struct Written {
    name: String,
    path: String,
    spec: GlobalResourceQuotaSpec,
}

impl Family for Edits {
    fn name(&self) -> &'static str {
        self.name
    }

    fn hook(&self) -> Hook {
        self.beside.hook()
    }

    fn cluster_coverage(&self, settings: &Settings) -> Vec<Coverage> {
        self.beside.cluster_coverage(settings)
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let (Some(old), Some(new)) = (context.write.old, new) else { return };
        // We only carry out what a Tenant says, and that was judged when it was written.
        let is_ours = context.write.by_controller && !new["metadata"]["ownerReferences"].is_null();
        if is_ours || old["spec"] == new["spec"] {
            return;
        }
        let [before, after] = [old, new].map(|it| (self.quotas)(it).unwrap_or_default());
        for after in &after {
            let Some(before) = before.iter().find(|it| it.name == after.name) else { continue };
            let held = || {
                let id = QuotaId::GlobalResource(after.name.clone());
                let quota = context.snapshot.quotas().get(&id)?;
                // A rule whose name is taken has no quota, and another's use is not its own.
                let reach = super::reach(&before.spec, &At::default());
                context.held(quota).filter(|_| quota.reach == reach)
            };
            for (resource, problem) in refusals(&before.spec, &after.spec, held) {
                let field = format!("{}.hard[{resource:?}]", after.path);
                findings.refuse(Violation::new("QuotaInUse", "", &field, problem));
            }
        }
    }
}

/// By resource. `held` is what is used or reserved, and is asked only if a limit is cut.
pub(super) fn refusals(
    before: &GlobalResourceQuotaSpec,
    after: &GlobalResourceQuotaSpec,
    held: impl FnOnce() -> Option<Amounts>,
) -> Vec<(String, String)> {
    let (old, old_faults) = At::collect(|root| spec::compile(&before.quota, root).0);
    let (new, new_faults) = At::collect(|root| spec::compile(&after.quota, root).0);
    let cut = Vec::from_iter(old.iter().filter(|(name, it)| !new.has(name) || new.get(name) < *it));
    // A faulty quota must stay correctable, and a faulty edit is refused for its faults.
    if cut.is_empty() || !old_faults.is_empty() || !new_faults.is_empty() {
        return Vec::new();
    }
    let is_reselected = before.namespace_selectors != after.namespace_selectors;
    let held = (!is_reselected).then(held).flatten().unwrap_or_default();
    let refusal = |(name, _): (&str, Quantity)| {
        let (limit, held) = (new.get(name), held.get(name));
        let edit = if new.has(name) { format!("lowered to {limit}") } else { "removed".into() };
        let cause = match is_reselected {
            true => "the namespaces' selector changes too: change that first".into(),
            false if held > limit => format!("{held} is used or reserved"),
            false => return None,
        };
        Some((name.into(), format!("cannot be {edit} while {cause}")))
    };
    cut.into_iter().filter_map(refusal).collect()
}
