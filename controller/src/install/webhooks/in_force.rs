//! The webhook configurations in the cluster, and what ours are known to cover.

use std::sync::Arc;

use imbl::OrdMap;
use serde_json::{Value, value::RawValue};
use tenantgate_api::CapsuleConfigurationSpec;
use tenantgate_filters::{
    admit::{Coverage, Engine, Inspection, Operation, Phase},
    index::{NamespaceFacts, Settings, Snapshot, TenantFacts},
    labels,
    life::has_cordon_label,
    quota::Quota,
    request::Resource,
    user::User,
};

use super::{
    Address, Reached, Route, adviser, conditions,
    plan::{Group, Plan},
    registration::{Registration, configured_metadata},
};
use crate::{discovery::Scope, raw};

/// Bounds the plans that are kept while none can be confirmed.
const MOST_PLANS: usize = 16;

#[derive(Clone, Default)]
pub struct Webhooks {
    pub(super) stored: OrdMap<(Phase, String), Arc<Registration>>,
    /// Whether this replica serves the webhook.
    pub(super) expected: bool,
    /// The API server learns of a change after we do, so it may be acting on any of these.
    possible: Vec<Arc<Plan>>,
    pub(super) confirmed: Option<Arc<Confirmed>>,
    /// `None` from a change of the registration until the next probe.
    reached: Option<Arc<Reached>>,
}

/// What the last probe found.
pub struct Confirmed {
    pub plan: Arc<Plan>,
    pub registrations: [Arc<Registration>; 2],
}

/// Several of our webhooks can select one write. Any of them judges it by every family, so that a
/// refusal is whole whichever the API server reports, and all but the first keep quiet about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    First,
    /// An earlier one is called if the API server reads its selectors and conditions as we do.
    Probably,
    /// An earlier one is called, and fails no more openly than this one.
    Taken,
}

impl Webhooks {
    /// Whether the API server is certain to bring this write to the webhook, unless the
    /// configuration exempts it.
    pub fn covers(
        &self,
        inspection: &Inspection,
        (user, operation, resource): (&User, Operation, &Resource),
        namespace: Option<&NamespaceFacts>,
        settings: &Settings,
    ) -> bool {
        let by = |plan: &Arc<Plan>| {
            let by_rules = plan.demand.holds(scope(namespace), inspection)
                && namespace.is_none_or(|it| it.labels.contains_key(labels::TENANT));
            (by_rules || namespace.is_some_and(|it| plan.demand.areas.hold(inspection, it)))
                && plan.demand.admission == settings.spec.admission
                && (plan.guards_namespaces || !resource.is_namespaces())
                && !conditions::may_spare(&plan.own, user, resource, operation)
                && is_selected(&inspection.coverage, namespace)
                && namespace.is_none_or(|it| !plan.own.spares(&it.name))
        };
        self.confirmed.is_some() && self.possible.iter().all(by)
    }

    /// Whether the Tenant's rules hold at every door that there is to be.
    pub fn enforce(&self, tenant: &TenantFacts) -> bool {
        !self.expected
            || self.confirmed.as_ref().is_some_and(|confirmed| {
                let mut inspections = tenant.policy().inspections.iter();
                inspections.all(|it| confirmed.plan.demand.holds(Scope::Namespaced, it))
            })
    }

    /// The same for a quota.
    pub fn enforce_quota(&self, quota: &Quota, snapshot: &Snapshot) -> bool {
        let holds = |it: &Arc<Confirmed>| it.plan.demand.areas.hold_quota(quota, snapshot);
        !self.expected || self.confirmed.as_ref().is_some_and(holds)
    }

    /// A registration that we do not know gives every webhook the first turn.
    pub fn turn(&self, route: Route<'_>, engine: &Engine<'_>, object: Option<&Value>) -> Turn {
        let (write, settings) = (engine.write, engine.snapshot.settings());
        let mut plans = self.possible.iter().rev();
        let Some(plan) = plans.find(|it| it.webhooks(route.phase).digest == route.digest) else {
            return Turn::First;
        };
        let (target, groups) = (write.target(), &plan.webhooks(route.phase).groups);
        let position = route.webhook.parse().unwrap_or(0);
        let called: Option<&Group> = groups.get::<usize>(position);
        let turn = |group: &Group| {
            let mut coverages = group.coverages.iter();
            let is_covered = group.scope == scope(write.namespace)
                && coverages.any(|it| {
                    it.covers(&target)
                        && it.selects([write.old, object])
                        && is_selected(it, write.namespace)
                });
            // That this one was called proves its own selector. For another we have only our copy
            // of the namespace's labels.
            let is_alike = called.is_none_or(|it| it.anchor == group.anchor);
            let is_within = |it| plan.demand.areas.select(&group.anchor, it);
            match is_covered && (is_alike || write.namespace.is_some_and(is_within)) {
                true if !group.tuning.narrows() && is_alike => Turn::Taken,
                true if !group.tuning.narrows() => Turn::Probably,
                true if settings.hooks.calls(&group.tuning, engine, object) => Turn::Probably,
                _ => Turn::First,
            }
        };
        groups.iter().take(position).map(turn).max().unwrap_or(Turn::First)
    }

    /// Whether the caller knows the path that is registered for advice, as only the API server does.
    pub fn accepts_pass(&self, route: Route<'_>) -> bool {
        let mut passes = self.stored.values().filter_map(|it| it.intact.as_ref()?.pass.as_deref());
        passes.any(|pass| adviser::is_same_pass(pass, route.webhook))
    }

    /// The names of the configurations that some replica of ours has registered.
    pub fn ours(&self) -> impl Iterator<Item = &str> {
        self.stored.iter().filter(|(_, it)| it.is_ours).map(|((_, name), _)| name.as_str())
    }

    /// The configuration's `client`, unless it belongs to a Capsule that is still registered.
    pub fn configured_address(
        &self,
        spec: &CapsuleConfigurationSpec,
    ) -> Option<Result<Address, String>> {
        let admission = spec.admission.as_ref()?;
        let is_taken = |phase| {
            self.is_taken(phase, &configured_metadata(spec, phase).name.unwrap_or_default())
        };
        let address = admission.clients().find_map(Address::configured);
        address.filter(|_| !Phase::BOTH.into_iter().any(is_taken))
    }

    pub(crate) fn receive(&mut self, phase: Phase, name: &str, object: Option<&RawValue>) {
        let read = object.and_then(|object| raw::decode(object).ok());
        let new = read.map(|it| Arc::new(Registration::read(phase, it)));
        let confirmed = self.confirmed.as_ref().map(|it| &it.registrations[phase as usize]);
        if let Some(old) = confirmed.filter(|it| it.metadata.name.as_deref() == Some(name)) {
            let versions = new.as_ref().and_then(|it| it.intact.as_ref()).zip(old.intact.as_ref());
            let is_foreseen = versions.is_some_and(|(new, old)| {
                new.address == old.address
                    && self.possible.iter().any(|it| it.webhooks(phase).digest == new.digest)
            });
            self.confirmed.take_if(|_| !is_foreseen);
            self.reached = None;
        }
        match new {
            Some(new) => self.stored.insert((phase, name.into()), new),
            None => self.stored.remove(&(phase, name.into())),
        };
    }

    pub(in crate::install) fn reached(&self) -> Option<&Reached> {
        self.confirmed.as_ref().and(self.reached.as_deref())
    }

    pub(crate) fn is_confirmed_as(&self, other: &Self) -> bool {
        self.confirmed.as_ref().map(Arc::as_ptr) == other.confirmed.as_ref().map(Arc::as_ptr)
    }

    pub(super) fn is_taken(&self, phase: Phase, name: &str) -> bool {
        self.stored.get(&(phase, name.into())).is_some_and(|it| !it.is_ours)
    }

    /// To be called before the plan is registered.
    pub(super) fn foresee(&mut self, plan: Arc<Plan>) {
        if self.possible.len() >= MOST_PLANS {
            (self.possible, self.confirmed) = (Vec::new(), None);
        }
        self.possible.push(plan);
    }

    /// Has no effect if a registration has changed since it was probed.
    pub(super) fn confirm(&mut self, confirmed: Confirmed) {
        let is_stored = |probed| self.stored.values().any(|it| Arc::ptr_eq(it, probed));
        if confirmed.registrations.iter().all(is_stored) {
            let intact = confirmed.registrations[Phase::Validating as usize].intact.as_ref();
            self.reached = intact
                .map(|it| Arc::new(Reached { address: it.address.clone(), ca: it.ca.clone() }));
            self.possible = vec![confirmed.plan.clone()];
            self.confirmed = Some(Arc::new(confirmed));
        }
    }
}

/// The API server knows a cordon only by the label, which follows a Tenant's a moment later.
fn is_selected(coverage: &Coverage, namespace: Option<&NamespaceFacts>) -> bool {
    !coverage.only_cordoned || namespace.is_some_and(has_cordon_label)
}

fn scope(namespace: Option<&NamespaceFacts>) -> Scope {
    namespace.map_or(Scope::Cluster, |_| Scope::Namespaced)
}
