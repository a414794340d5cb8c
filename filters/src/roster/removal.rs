//! Warns of what still names the owners whom a change of a Tenant removes.

use std::{collections::BTreeSet, sync::Arc};

use k8s_openapi::api::rbac::v1::ClusterRoleBinding;
use tenantgate_api::Tenant;

use super::{Grant, Source, cluster_grants, grants};
use crate::{
    advice::wording::LONGEST_WARNING, index::Snapshot, replication::Replications, user::Principal,
};

const LONGEST_NAME: usize = 64;
const MOST_OWNERS: usize = 4;

/// A change after which some subjects own a Tenant no longer, in any way.
pub struct Removal {
    tenant: String,
    removed: BTreeSet<Principal>,
    after: Snapshot,
}

impl Removal {
    /// `None` when every owner stays one.
    pub fn of(old: &Tenant, new: &Tenant, snapshot: &Snapshot) -> Option<Self> {
        let (before, now) = (&old.spec, &new.spec);
        if (&before.owners, &before.permissions) == (&now.owners, &now.permissions) {
            return None;
        }

        // The index may be behind the old Tenant, or already have the new one.
        let (tenant, mut after) = (old.metadata.name.clone()?, snapshot.clone());
        let [former, current] = [old, new].map(|version| {
            let mut version = version.clone();
            version.metadata.uid.clone_from(&old.metadata.uid);
            after.set_tenant(&tenant, Some(Arc::new(version)));
            let owners = after.tenant(&tenant).into_iter().flat_map(|it| &it.owners);
            BTreeSet::from_iter(owners.map(|owner| owner.principal.clone()))
        });

        let removed = &former - &current;
        (!removed.is_empty()).then_some(Self { tenant, removed, after })
    }

    /// One for each removed owner whom something names.
    pub fn warnings(
        &self,
        replications: &Replications,
        cluster: &[ClusterRoleBinding],
    ) -> Vec<String> {
        let Some(tenant) = self.after.tenant(&self.tenant) else { return Vec::new() };
        let mut within = grants(tenant, &self.after, replications);
        within.retain(|it| !matches!(it.source, Source::Withdrawn(_)));
        // What nobody may have thought of comes first.
        within.sort_by_key(|it| !it.source.is_tenant_made());
        let across = cluster_grants(cluster, &self.after);

        let mut warnings = Vec::new();
        for owner in &self.removed {
            let within = within.iter().filter(|it| it.subject == *owner).flat_map(mentions);
            let across = across.iter().filter(|it| it.subject == *owner);
            let across =
                across.map(|it| format!("ClusterRoleBinding {} ({})", it.binding, it.role));
            let mentions = Vec::from_iter(within.chain(across));
            if !mentions.is_empty() {
                warnings.push(self.warning(owner, &mentions));
            }
        }

        if warnings.len() > MOST_OWNERS + 1 {
            let others = warnings.drain(MOST_OWNERS..).len();
            warnings.push(format!("{others} more removed owners are still named{}", self.hint()));
        }
        warnings
    }

    /// With as many of the mentions as fit.
    fn warning(&self, owner: &Principal, mentions: &[String]) -> String {
        let owner = short(&owner.to_string());
        let with = |shown: usize| {
            let mut list =
                Vec::from_iter(mentions[..shown].iter().map(|it| escaped(it))).join(", ");
            match (shown, mentions.len() - shown) {
                (_, 0) => {}
                (0, 1) => list += "1 binding",
                (0, all) => list += &format!("{all} bindings"),
                (_, more) => list += &format!(" and {more} more"),
            }
            format!("{owner} is no longer an owner, but is still named by {list}{}", self.hint())
        };

        let longer = (1..=mentions.len()).map(with);
        longer.take_while(|it| it.len() <= LONGEST_WARNING).last().unwrap_or_else(|| with(0))
    }

    fn hint(&self) -> String {
        format!("; see tenantgate access --tenant {}", self.tenant)
    }
}

/// A RoleBinding's name stands for one object in each namespace.
fn mentions(grant: &Grant) -> Vec<String> {
    let roles = match grant.roles.is_empty() {
        true => String::new(),
        false => format!(" ({})", grant.roles.join(", ")),
    };
    match &grant.source {
        Source::RoleBinding(name) => {
            grant.namespaces.iter().map(|it| format!("RoleBinding {it}/{name}{roles}")).collect()
        }
        source => vec![format!("{source}{roles}")],
    }
}

/// The API server drops a warning that has a control character, which a binding's name could hide
/// behind.
fn escaped(text: &str) -> String {
    text.escape_debug().to_string()
}

fn short(text: &str) -> String {
    let text = escaped(text);
    match text.len() > LONGEST_NAME {
        true => format!("{}...", &text[..text.floor_char_boundary(LONGEST_NAME)]),
        false => text,
    }
}
