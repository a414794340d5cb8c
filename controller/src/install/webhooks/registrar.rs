//! Keeps the two configurations as the plan wants them, on every replica that serves the webhook.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use kube::Client;
use tenantgate_filters::{
    admit::{Hooks, Phase},
    index::{Change, Snapshot},
};
use tokio::sync::watch;

use super::{
    Address, Installation, adviser,
    areas::Areas,
    in_force::Confirmed,
    pace::{Dispute, Pace},
    plan::{Demand, Plan},
    plurals::Plurals,
    probe,
    registration::{Draft, Registration, configured_metadata},
    rights::Rights,
};
use crate::{
    describe,
    feed::{Feed, State},
    status_code,
};

const STEP_LIMIT: Duration = Duration::from_secs(60);
const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_secs(2);
/// How often another replica's address is checked, since it may go away with that replica.
const RECHECK: Duration = Duration::from_secs(5);
const QUIET: Duration = Duration::from_secs(3600);

pub struct Registrar {
    client: Client,
    feed: Feed,
    own: Installation,
    address: Address,
    /// The authority of our certificate. With none, what is registered is left as it is.
    ca: watch::Receiver<Option<Vec<u8>>>,
    plurals: Plurals,
    /// With the snapshot for which it holds.
    demand: Option<(Demand, Snapshot)>,
    plan: Option<(Arc<Plan>, Plurals)>,
    /// Whether the API server has been seen to reach us. Until then only the probe is registered,
    /// so that a wrong address blocks nothing.
    reached: bool,
    /// The version of each configuration that we last wrote or found right.
    agreed: [Option<String>; 2],
    /// The tuning that the API server has refused to register.
    refused: Option<Demand>,
    pace: Pace,
    rights: Rights,
}

type Stored = [Option<Arc<Registration>>; 2];

impl Registrar {
    /// From here on, a Tenant is not Ready until its rules are registered.
    pub fn new(
        client: Client,
        feed: Feed,
        own: Installation,
        address: Address,
        ca: watch::Receiver<Option<Vec<u8>>>,
    ) -> Self {
        feed.update_webhooks(|webhooks| webhooks.expected = true);
        let (plurals, agreed, pace, rights) = Default::default();
        let (plan, reached, refused) = (None, false, None);
        Self {
            client,
            feed,
            own,
            address,
            ca,
            plurals,
            demand: None,
            plan,
            reached,
            agreed,
            refused,
            pace,
            rights,
        }
    }

    pub async fn run(mut self) {
        let (mut retry, mut reported) = (FIRST_RETRY, None);
        loop {
            let state = self.feed.wait_for(|state| state.in_step().is_ok()).await;
            let outcome = tokio::time::timeout(STEP_LIMIT, self.step(&state)).await;
            let pause =
                match outcome.unwrap_or_else(|_| Err("the API server does not answer".into())) {
                    Ok(pause) => {
                        (retry, reported) = (FIRST_RETRY, None);
                        pause
                    }
                    Err(cause) => {
                        retry = LAST_RETRY.min(retry * 2);
                        // The first few probes are expected to come too early.
                        if retry == LAST_RETRY
                            && reported.replace(cause.clone()).as_ref() != Some(&cause)
                        {
                            tracing::warn!("the webhook is not in force: {cause}");
                        }
                        retry
                    }
                };
            tokio::select! {
                () = news(&self.feed, state) => {}
                Ok(()) = self.ca.changed() => {}
                () = tokio::time::sleep(pause) => {}
            }
        }
    }

    /// Returns how long nothing needs doing unless something changes.
    async fn step(&mut self, state: &State) -> Result<Duration, String> {
        let metadata = Phase::BOTH.map(|phase| {
            let mut metadata = configured_metadata(&state.snapshot.settings().spec, phase);
            let is_taken = |name: &&mut String| state.webhooks.is_taken(phase, name);
            metadata
                .name
                .iter_mut()
                .filter(is_taken)
                .for_each(|it| it.insert_str(0, "tenantgate-"));
            metadata
        });
        let stored: Stored = Phase::BOTH.map(|phase| {
            let name = metadata[phase as usize].name.clone().unwrap_or_default();
            state.webhooks.stored.get(&(phase, name)).cloned()
        });
        self.reached |= stored.iter().flatten().any(|it| it.judges);
        let plan = self.plan(state).await;
        if !plan.guards_namespaces {
            self.rights.withdraw(&self.client, state).await.map_err(|error| describe(&error))?;
        }

        // Another replica's address does as well as ours, while it works.
        let intact = stored.each_ref().map(|it| it.as_ref().and_then(|it| it.intact.as_ref()));
        let mut theirs = intact[0].zip(intact[1]).filter(|(a, b)| a.address == b.address);
        theirs.take_if(|(it, _)| it.address == self.address);
        if theirs.is_some()
            && let Err(cause) = self.probe(&stored).await
        {
            match self.pace.delay(Dispute::Rival, Instant::now()) {
                Some(_) => return Err(cause),
                None => (theirs, self.agreed) = (None, stored.each_ref().map(version)),
            }
        }
        let own_ca = self.ca.borrow_and_update().clone().filter(|_| theirs.is_none());
        let address = theirs.map_or(&self.address, |(it, _)| &it.address).clone();
        // Kept, since the API server goes on calling the former registration for a moment.
        let pass = intact.iter().flatten().find_map(|it| it.pass.clone());
        let pass = pass.map_or_else(adviser::new_pass, Ok)?;
        let drafts = Phase::BOTH.map(|phase| Draft {
            phase,
            metadata: metadata[phase as usize].clone(),
            webhooks: plan.webhooks(phase),
            address: &address,
            ca: own_ca.clone().or_else(|| intact[phase as usize]?.ca.clone()),
            pass: pass.clone(),
        });
        if let Some(pause) = self.register(&drafts, &stored, &plan).await? {
            return Ok(pause);
        }
        for ((phase, name), former) in &state.webhooks.stored {
            if former.is_ours && metadata[*phase as usize].name.as_ref() != Some(name) {
                former.delete(&self.client, *phase).await.map_err(|error| describe(&error))?;
            }
        }

        let [Some(mutating), Some(validating)] = stored.clone() else { return Ok(RECHECK) };
        let registrations = [mutating, validating.clone()];
        let is_confirmed = state.webhooks.confirmed.as_ref().is_some_and(|it| {
            Arc::ptr_eq(&it.plan, &plan)
                && it.registrations.iter().zip(&registrations).all(|(a, b)| Arc::ptr_eq(a, b))
        });
        if !is_confirmed {
            self.probe(&stored).await?;
            if !std::mem::replace(&mut self.reached, true) {
                return Ok(Duration::ZERO);
            }
            let confirmed = Confirmed { plan: plan.clone(), registrations };
            self.feed.update_webhooks(|webhooks| webhooks.confirm(confirmed));
            if state.webhooks.confirmed.is_none() {
                tracing::info!(%address, name = validating.metadata.name, "the webhook is in force");
            }
        }
        if plan.guards_namespaces {
            let granted = self.rights.grant(&self.client, state, &validating.metadata).await;
            granted.map_err(|error| describe(&error))?;
        }
        Ok(if theirs.is_some() { RECHECK } else { QUIET })
    }

    async fn plan(&mut self, state: &State) -> Arc<Plan> {
        let demand = if self.reached { self.demand(&state.snapshot) } else { Demand::default() };
        let groups: Vec<_> = demand.all().map(|(_, _, it, _)| it.group.clone()).collect();
        self.plurals.learn(&self.client, groups.iter()).await;
        if let Some((plan, plurals)) = &self.plan
            && (&plan.demand, plurals) == (&demand, &self.plurals)
        {
            return plan.clone();
        }
        let (hooks, untuned) = (&state.snapshot.settings().hooks, Hooks::default());
        let is_refused = self.refused.as_ref().is_some_and(|it| it.admission == demand.admission);
        let mut plan =
            Plan::new(demand, if is_refused { &untuned } else { hooks }, &self.plurals, &self.own);
        plan.guards_namespaces = Plan::would_guard_namespaces(hooks);
        let plan = Arc::new(plan);
        self.feed.update_webhooks(|webhooks| webhooks.foresee(plan.clone()));
        self.plan = Some((plan.clone(), self.plurals.clone()));
        plan
    }

    fn demand(&mut self, snapshot: &Snapshot) -> Demand {
        let demand = match self.demand.take() {
            Some((demand, old)) => demand.revised(&old, snapshot),
            None => Demand::of(snapshot, Arc::new(Areas::of(snapshot))),
        };
        self.demand.insert((demand, snapshot.clone())).0.clone()
    }

    /// `None` when both are as they should be already.
    async fn register(
        &mut self,
        drafts: &[Draft<'_>; 2],
        stored: &Stored,
        plan: &Plan,
    ) -> Result<Option<Duration>, String> {
        let (mut due, mut dispute) = (Vec::new(), None);
        for ((draft, stored), agreed) in drafts.iter().zip(stored).zip(&mut self.agreed) {
            if stored.as_ref().is_some_and(|it| draft.is_met_by(it)) {
                *agreed = version(stored);
                continue;
            }
            if *agreed != version(stored) && dispute != Some(Dispute::Damage) {
                let is_intact = stored.as_ref().is_some_and(|it| it.intact.is_some());
                dispute = Some(if is_intact { Dispute::Rival } else { Dispute::Damage });
            }
            due.push((draft, stored));
        }
        if dispute == Some(Dispute::Rival) && !self.pace.is_disputing() {
            // The other replica may know of a kind that has been installed since we asked.
            self.plurals = Plurals::default();
        }
        if let Some(left) = dispute.and_then(|it| self.pace.delay(it, Instant::now())) {
            return Ok(Some(left.min(LAST_RETRY / 4)));
        }
        self.pace.agree();
        for (draft, stored) in &due {
            match draft.write(&self.client, stored.as_deref()).await {
                Ok(written) => self.agreed[draft.phase as usize] = written,
                // Another replica was first, and the feed will tell.
                Err(error) if matches!(status_code(&error), Some(404 | 409)) => {}
                Err(error) => {
                    let is_new = self
                        .refused
                        .as_ref()
                        .is_none_or(|it| it.admission != plan.demand.admission);
                    if status_code(&error) == Some(422) && plan.demand.admission.is_some() && is_new
                    {
                        tracing::warn!(
                            "registering without the settings of spec.admission's webhooks: {}",
                            describe(&error)
                        );
                        (self.refused, self.plan) = (Some(plan.demand.clone()), None);
                    }
                    self.agreed[draft.phase as usize] = version(stored);
                    return Err(describe(&error));
                }
            }
            // Or our own write would be taken for somebody else's.
            let key = (draft.phase, draft.metadata.name.clone().unwrap_or_default());
            let has_moved = |state: &State| {
                version(&state.webhooks.stored.get(&key).cloned()) != version(stored)
            };
            self.feed.wait_for(has_moved).await;
        }
        Ok((!due.is_empty()).then_some(Duration::ZERO))
    }

    async fn probe(&self, stored: &Stored) -> Result<(), String> {
        for (phase, stored) in Phase::BOTH.into_iter().zip(stored) {
            let intact =
                stored.as_ref().and_then(|it| it.intact.as_ref()).ok_or("it is damaged")?;
            probe::send(&self.client, &self.own, phase, intact).await?;
        }
        Ok(())
    }
}

fn version(stored: &Option<Arc<Registration>>) -> Option<String> {
    stored.as_ref()?.metadata.resource_version.clone()
}

/// Returns on a change that bears on the registration or on the rights that go with it.
async fn news(feed: &Feed, mut seen: Arc<State>) {
    loop {
        let next = feed.next_after(&seen).await;
        let changes = next.snapshot.changes_since(&seen.snapshot);
        if changes.iter().any(|it| !matches!(it, Change::Namespace(_)))
            || Areas::may_differ(&seen.snapshot, &next.snapshot, &changes)
            || !next.webhooks.stored.ptr_eq(&seen.webhooks.stored)
            || next.rbac_changed(None) != seen.rbac_changed(None)
        {
            return;
        }
        seen = next;
    }
}
