//! Runs the engine for a door: fetches what it looks up, reserves what it claims, and turns its
//! findings into an answer.

use std::{sync::Arc, time::Duration};

use http::StatusCode;
use serde_json::Value;
use tenantgate_controller::{
    events::{Occurrence, Recorder},
    feed::State,
    ledger::{Claim, Held, HeldShare, Ledger, LedgerError},
    objects,
};
use tenantgate_filters::{
    admit::{
        self, Effort, Engine, Findings, Inspection, Lookups, NamespaceClaim, Operation, Rounds,
        Target, Violation, Write,
    },
    advice::deletion::Propagation,
    index::NamespaceFacts,
    request::Resource,
    user::User,
    versions,
    view::Standing,
};

use crate::status::Refusal;

pub struct Judge {
    pub client: kube::Client,
    pub ledger: Arc<Ledger>,
    pub events: Recorder,
    /// The name under which the API server knows us.
    pub own_user: String,
    pub label_objects: bool,
    /// How long advice may hold up a request.
    pub advice_limit: Duration,
}

/// One write, with everything that the engine borrows.
pub struct Case {
    pub operation: Operation,
    pub resource: Resource,
    pub kind: String,
    pub namespace: Option<Arc<NamespaceFacts>>,
    pub user: User,
    pub standing: Standing,
    pub dry_run: bool,
    /// Of a delete.
    pub propagation: Propagation,
    pub door: Door,
    pub old: Option<Value>,
    pub state: Arc<State>,
    pub inspections: Vec<Inspection>,
    pub lookups: Lookups,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Door {
    Inline,
    Webhook,
    /// Another of our webhooks is asked about the same write, and records it.
    WebhookAgain,
}

/// A write that may go ahead.
#[derive(Default)]
pub struct Admitted {
    pub warnings: Vec<String>,
    /// To be released once the write has ended. Otherwise they expire.
    pub held: Vec<Held>,
    pub shares: Vec<HeldShare>,
}

impl Case {
    /// A Tenant is judged as v1beta2. Converts the old object too, and gives `None` for any other.
    fn convert(&mut self, object: Option<&Value>) -> Result<Option<Value>, String> {
        if !self.resource.is_tenants() || self.resource.version != versions::OLD {
            return Ok(None);
        }
        if let Some(old) =
            self.old.as_mut().filter(|it| it["apiVersion"] == versions::OLD_API_VERSION)
        {
            *old = versions::to_new(old.clone())?.tenant;
        }
        object.cloned().map(versions::written).transpose()
    }

    fn is_unrecorded(&self) -> bool {
        self.dry_run || self.door == Door::WebhookAgain
    }
}

impl Judge {
    pub fn inspections(
        &self,
        target: &Target<'_>,
        namespace: Option<&NamespaceFacts>,
        state: &State,
    ) -> Vec<Inspection> {
        let mut inspections = admit::inspections(target, namespace, &state.snapshot);
        inspections.retain(|it| self.label_objects || it.coverage.effort != Effort::Convenience);
        inspections
    }

    pub async fn mutate(
        &self,
        case: &mut Case,
        sent: &Value,
    ) -> Result<(Value, Findings), Refusal> {
        let run = |engine: Engine<'_>| {
            let mut object = sent.clone();
            let findings = engine.mutate(&mut object);
            (object, findings)
        };
        self.with_lookups(case, run).await
    }

    pub async fn validate(
        &self,
        case: &mut Case,
        object: Option<&Value>,
    ) -> Result<Findings, Refusal> {
        let converted = case.convert(object).map_err(|fault| {
            Refusal::invalid(format!("this v1beta1 Tenant cannot be converted: {fault}"))
        })?;
        let object = converted.as_ref().or(object);
        self.with_lookups(case, |engine| engine.validate(object)).await
    }

    /// Ends a phase. Call it once for each write: it reserves, and tells what happened.
    pub async fn conclude(
        &self,
        case: &Case,
        object: Option<&Value>,
        findings: Findings,
    ) -> Result<Admitted, Refusal> {
        let (admitted, occurrence) = self.conclude_attempt(case, object, findings).await?;
        self.events.record(occurrence, true);
        Ok(admitted)
    }

    /// For a door that may try the write again: it records the Events of the attempt that counts.
    pub async fn conclude_attempt(
        &self,
        case: &Case,
        object: Option<&Value>,
        mut findings: Findings,
    ) -> Result<(Admitted, Occurrence), Refusal> {
        let mut held = Vec::new();
        for claim in std::mem::take(&mut findings.claims) {
            if !findings.is_refused() {
                held.extend(self.reserve(claim, case.is_unrecorded(), &mut findings).await?);
            }
        }
        let shares = match object {
            Some(object) => self.reserve_shares(case, object, &mut findings).await?,
            None => Vec::new(),
        };
        let write = self.write(case);
        let occurrence = Occurrence::of(&write, object, &findings, case.state.snapshot.settings());
        match findings.refusal(&write.describe(object)) {
            None => {
                let warnings = findings.all_warnings().cloned().collect();
                Ok((Admitted { warnings, held, shares }, occurrence))
            }
            Some(message) => {
                self.events.record(occurrence, false);
                self.release(held).await;
                self.ledger.release_shares(shares).await;
                Err(Refusal::new(StatusCode::FORBIDDEN, "Forbidden", message))
            }
        }
    }

    pub async fn release(&self, held: Vec<Held>) {
        for held in held {
            self.ledger.release(held).await;
        }
    }

    /// Runs `ask` on the engine as it stands for this case.
    pub fn with_engine<T>(&self, case: &Case, ask: impl FnOnce(Engine<'_>) -> T) -> T {
        let Case { state, lookups, inspections, .. } = case;
        ask(Engine { write: &self.write(case), snapshot: &state.snapshot, lookups, inspections })
    }

    fn write<'a>(&self, case: &'a Case) -> Write<'a> {
        Write {
            operation: case.operation,
            resource: &case.resource,
            kind: &case.kind,
            namespace: case.namespace.as_deref(),
            user: &case.user,
            standing: case.standing,
            by_controller: case.user.name == self.own_user,
            dry_run: case.is_unrecorded(),
            old: case.old.as_ref(),
        }
    }

    async fn with_lookups<T>(
        &self,
        case: &mut Case,
        run: impl Fn(Engine<'_>) -> T,
    ) -> Result<T, Refusal> {
        let mut rounds = Rounds::default();
        loop {
            let outcome = self.with_engine(case, &run);
            let wanted = rounds.wanted(&mut case.lookups);
            let refuse = |excess| Refusal::forbidden(&case.resource, format!("it {excess}"));
            let Some(wanted) = wanted.map_err(refuse)? else { return Ok(outcome) };
            drop(outcome);
            for lookup in wanted {
                let answer = objects::look_up(&self.client, &lookup).await?;
                case.lookups.record(lookup, answer);
            }
        }
    }

    async fn reserve(
        &self,
        claim: NamespaceClaim,
        dry_run: bool,
        findings: &mut Findings,
    ) -> Result<Option<Held>, Refusal> {
        let NamespaceClaim { tenant, namespace, limit } = claim;
        match self.ledger.reserve(Claim { tenant, namespace, limit, dry_run }).await {
            Ok(held) => Ok(Some(held).filter(|_| !dry_run)),
            Err(LedgerError::Exceeded(exceeded)) => {
                let problem = format!("its namespaces are used up: {exceeded}");
                findings.refuse(Violation::new(
                    "Overprovisioned",
                    "spec.namespaceOptions.quota",
                    "",
                    problem,
                ));
                Ok(None)
            }
            Err(error) => Err(Refusal::unavailable(error)),
        }
    }
}
