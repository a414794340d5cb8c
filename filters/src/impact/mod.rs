//! Which live objects a Tenant would refuse if they were created again.
//!
//! ```text
//! Study ─site of each namespace→ reach: what to list ─each object→ recreation ─→ Tally
//! ```
//!
//! Nothing here names a rule. What is listed and run follows from the families' coverage.

mod kind;
mod live;
mod reach;
mod recreation;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::{Value, json};
use tenantgate_api::{Tenant, TenantSpec};

use self::recreation::Regime;
pub use self::{
    kind::Kind,
    reach::Reading,
    tally::{Objection, Refused, Tally, Verdict},
};
use crate::{
    admit::{
        Context, Lookups,
        metadata::upkeep::{Demands, Gifts, settle},
    },
    index::{NamespaceFacts, Snapshot, TenantFacts},
    labels,
    life::awaited_tenant,
    user::User,
};

/// One Tenant, to be held against what is in its namespaces.
pub struct Study {
    regime: Regime,
    /// For a proposed Tenant, the stored one that it would replace.
    replaced: Option<Regime>,
    is_proposal: bool,
    namespaces: Vec<Arc<NamespaceFacts>>,
}

/// One namespace of a study.
pub struct Site {
    /// Once it has the labels that the Tenant gives it, on which rules may select.
    settled: NamespaceFacts,
    stored: Arc<NamespaceFacts>,
}

impl Study {
    /// `None` if there is no such Tenant, or its spec cannot be read.
    pub fn of_stored(snapshot: &Snapshot, name: &str) -> Option<Self> {
        let regime = Regime::of(snapshot.clone(), name)?;
        let namespaces = living(snapshot.namespaces_of(&regime.tenant.reference));
        Some(Self { regime, replaced: None, is_proposal: false, namespaces })
    }

    /// As if `proposed` were written. It gets the UID and status of the Tenant of its name, so that
    /// the namespaces stay its own and templates render. `None` if it has no name.
    pub fn of_proposed(snapshot: &Snapshot, proposed: &Tenant) -> Option<Self> {
        let name = proposed.metadata.name.clone()?;
        let stored = snapshot.tenant(&name);

        let mut tenant = proposed.clone();
        tenant.metadata.uid = Some(stored.map_or(&name, |it| &it.reference.uid).clone());
        tenant.metadata.resource_version = None;
        tenant.metadata.labels.get_or_insert_default().insert(labels::NAME.into(), name.clone());
        tenant.status = stored.and_then(|it| it.object.status.clone());

        let mut future = snapshot.clone();
        // Otherwise the two would share a policy, and with it the rules that it has rendered.
        if stored.is_some_and(|it| it.object.spec == tenant.spec) {
            future.set_tenant(&name, None);
        }
        future.set_tenant(&name, Some(Arc::new(tenant)));
        let regime = Regime::of(future, &name)?;

        let namespaces = match stored {
            Some(stored) => living(snapshot.namespaces_of(&stored.reference)),
            None => living(snapshot.namespaces().filter(|it| awaited_tenant(it) == Some(&name))),
        };
        let replaced = Regime::of(snapshot.clone(), &name);
        Some(Self { regime, replaced, is_proposal: true, namespaces })
    }

    /// Judges as this user what would be judged as the Tenant's first owner.
    #[must_use]
    pub fn written_by(mut self, user: &User) -> Self {
        self.regime.writer.clone_from(user);
        self.replaced.iter_mut().for_each(|regime| regime.writer.clone_from(user));
        self
    }

    pub fn tenant(&self) -> &TenantFacts {
        &self.regime.tenant
    }

    /// Who is taken to create what none of Kubernetes' controllers makes.
    pub fn writer(&self) -> &User {
        &self.regime.writer
    }

    /// False for a change that no verdict depends on, such as a cordon or a quota.
    pub fn may_change_verdicts(&self) -> bool {
        let Some(replaced) = &self.replaced else { return true };
        let judging = |regime: &Regime| TenantSpec {
            owners: Vec::new(),
            additional_role_bindings: Vec::new(),
            cordoned: false,
            prevent_deletion: false,
            resource_quotas: None,
            network_policies: None,
            ..regime.tenant.object.spec.clone()
        };
        // A template can read any field, and an audience the owners.
        self.tenant().policy().has_templates()
            || self.has_audiences()
            || judging(replaced) != judging(&self.regime)
    }

    /// Whether a verdict may depend on who the writer is.
    pub fn has_audiences(&self) -> bool {
        self.tenant().object.spec.rules.iter().any(|rule| !rule.audience.is_empty())
    }

    /// In order of name, without those that are being deleted.
    pub fn namespaces(&self) -> &[Arc<NamespaceFacts>] {
        &self.namespaces
    }

    pub fn site(&self, namespace: &Arc<NamespaceFacts>) -> Site {
        let tenant = Some(self.tenant().reference.clone());
        let mut settled = NamespaceFacts { tenant, ..NamespaceFacts::clone(namespace) };

        if self.is_proposal {
            let (nobody, none) = (User::default(), Gifts::new());
            let given = |it: &Regime| Demands::of(namespace, &nobody, &it.snapshot).gifts(&none);
            let former = self.replaced.as_ref().map(given).unwrap_or_default();
            let outcome = settle(&as_object(&settled), &former, &nobody, &self.regime.snapshot);
            if let Ok((object, _)) = outcome {
                settled = NamespaceFacts::from(&Context::metadata(&object));
            }
        }
        Site { settled, stored: namespace.clone() }
    }

    /// Of the API groups in which [`Self::reading`] may want a kind. `*` stands for any run of
    /// characters. Empty when the Tenant asks nothing of any object.
    pub fn group_patterns(&self) -> Vec<String> {
        self.regime.reach.group_patterns()
    }

    /// How much of each object of this kind is judged there. `None` if there is no need to list it.
    pub fn reading(&self, site: &Site, kind: &Kind) -> Option<Reading> {
        let needed = self.regime.reach.reading(&site.settled, kind)?;
        let formerly = self.replaced.as_ref().and_then(|it| it.reach.reading(&site.stored, kind));
        Some(formerly.map_or(needed, |formerly| formerly.max(needed)))
    }

    /// The verdict is not final while `lookups` has anything unanswered.
    pub fn judge(&self, site: &Site, kind: &Kind, stored: &Value, lookups: &Lookups) -> Verdict {
        let Some(object) = live::as_created(kind, stored) else { return Verdict::PassedOver };
        let verdict = self.compare(site, kind, &object["metadata"]["name"], |regime, namespace| {
            regime.object(namespace, kind, &object, lookups)
        });

        // Only a refusal is worth the lookup.
        let is_stood_for = match verdict {
            Verdict::Refused(_) => live::is_current_revision(kind, &object, site.name(), lookups),
            _ => live::is_revision(kind, &object),
        };
        if is_stood_for { Verdict::PassedOver } else { verdict }
    }

    /// The same for the Namespace itself, which takes no request.
    pub fn judge_namespace(&self, site: &Site, lookups: &Lookups) -> Verdict {
        let kind = Kind::namespaces();
        self.compare(site, &kind, &json!(site.name()), |regime, namespace| {
            regime.namespace(&kind, as_object(namespace), lookups)
        })
    }

    fn compare(
        &self,
        site: &Site,
        kind: &Kind,
        name: &Value,
        objections_of: impl Fn(&Regime, &NamespaceFacts) -> Vec<Objection>,
    ) -> Verdict {
        let objections = objections_of(&self.regime, &site.settled);
        if objections.is_empty() {
            return Verdict::Admitted;
        }

        let replaced = self.replaced.as_ref();
        Verdict::Refused(Refused {
            namespace: site.name().into(),
            api_version: kind.api_version(),
            kind: kind.name.clone(),
            name: name.as_str().unwrap_or_default().into(),
            is_new: replaced.is_none_or(|it| objections_of(it, &site.stored).is_empty()),
            objections,
        })
    }
}

impl Site {
    pub fn name(&self) -> &str {
        &self.stored.name
    }
}

fn living<'a>(all: impl Iterator<Item = &'a Arc<NamespaceFacts>>) -> Vec<Arc<NamespaceFacts>> {
    all.filter(|namespace| !namespace.terminating).cloned().collect()
}

fn as_object(namespace: &NamespaceFacts) -> Value {
    let NamespaceFacts { name, uid, labels, annotations, tenant, .. } = namespace;
    let owners = Vec::from_iter(tenant.iter().map(|it| it.owner_reference()));
    let metadata = json!({
        "name": name, "uid": uid, "labels": labels, "annotations": annotations,
        "ownerReferences": owners,
    });
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
}
