//! Creates, updates and patches. The request is mutated as it was sent. A verdict is given on the
//! API server's dry run, and the real write is pinned to the version that was tried.

use std::time::Duration;

use http::StatusCode;
use serde_json::Value;
use tenantgate_api::WorkloadKind;
use tenantgate_controller::objects;
use tenantgate_filters::{
    admit::{Effort, Findings, Operation, defaults},
    request::Verb,
};

use super::{
    Inline, Intercepted,
    request::{Head, object_in},
    sketch,
};
use crate::{
    admission::judge::Case,
    body::{self, Request, Response},
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::{object::WriteBody, warnings::add_warnings},
};

const ATTEMPTS: u64 = 20;
const LONGEST_PAUSE_MS: u64 = 1000;
/// No stored object has this version, so a write that names it can only create.
const CREATE_ONLY: &str = "1";

/// One try at a write, against one version of the object.
pub(super) struct Attempt<'a> {
    pub door: &'a Inline,
    pub write: &'a Intercepted,
    pub head: &'a Head,
    pub sender: Sender<'a>,
    pub case: Case,
    pub content: WriteBody,
}

/// Why an attempt ended before its write was stored.
pub(super) enum Stop {
    /// The object changed under us.
    Raced,
    /// The API server's own refusal of the dry run.
    Answered(Box<Response>),
    Refused(Refusal),
}

impl Inline {
    pub(super) async fn save(&self, write: Intercepted, request: Request) -> Outcome {
        let (head, content) = request.into_parts();
        let content = body::read_write(content).await?;
        let content = WriteBody::parse(&head.headers, write.info.verb == Verb::Patch, content)?;
        let duplicates = duplicate_warnings(&content, write.info.query.get("fieldValidation"))?;
        let head = Head::new(head, &write.info.query)?;
        for attempt in 1..=ATTEMPTS {
            let mut response = match self.attempt(&write, &head, content.clone()).await {
                Ok(response) => response,
                Err(Stop::Answered(response)) => *response,
                Err(Stop::Refused(refusal)) => return Err(refusal),
                Err(Stop::Raced) => {
                    // Writers that collided would collide again unless they spread out.
                    tokio::time::sleep(Duration::from_millis(fastrand::u64(
                        ..=LONGEST_PAUSE_MS.min(5 << attempt),
                    )))
                    .await;
                    continue;
                }
            };
            add_warnings(&mut response, &duplicates);
            return Ok(response);
        }
        let message = "the object kept changing while the write was checked; try again";
        Err(Refusal::new(StatusCode::CONFLICT, "Conflict", message))
    }

    async fn attempt(
        &self,
        write: &Intercepted,
        head: &Head,
        content: WriteBody,
    ) -> Result<Response, Stop> {
        let old = match write.info.verb {
            Verb::Create => None,
            _ => objects::get(&self.judge.client, &write.resource.object_path())
                .await
                .map_err(Refusal::from)?,
        };
        let operation = if old.is_some() { Operation::Update } else { Operation::Create };
        // With any value but All, the API server refuses the write.
        let mut case = write.case(operation, old, write.info.query.has("dryRun"));
        case.inspections.retain(|it| {
            it.coverage.selects([case.old.as_ref(), content.object()])
                || it.coverage.label.is_some_and(|(key, _)| content.may_set_label(key))
        });
        let is_crowded =
            |it| defaults::has_too_many_containers(&case.resource.group, &case.kind, it);
        if content.object().is_some_and(is_crowded) {
            let most = defaults::MAX_CONTAINERS;
            return Err(
                Refusal::too_large(format!("a Pod may have {most} containers at most")).into()
            );
        }
        let attempt = Attempt {
            door: self,
            write,
            head,
            sender: Sender::Caller(&write.caller),
            case,
            content,
        };
        match &write.grant {
            Some(view) => attempt.run_granted(view).await,
            None if write.resource.is_namespaces() => attempt.run_for_namespace().await,
            None => attempt.run().await,
        }
    }
}

impl Attempt<'_> {
    pub(super) async fn run(mut self) -> Result<Response, Stop> {
        let findings_and_object = match self.effort() {
            Effort::Verdict => Some(self.judge_stored_result().await?),
            Effort::Advice if self.content.object().is_none() || self.is_apply_to_existing() => {
                Some(self.judge_stored_result().await?)
            }
            _ => self.judge_as_sent().await?,
        };
        let (findings, object) = findings_and_object.unzip();
        self.commit(findings.unwrap_or_default(), object.as_ref(), Head::with).await
    }

    /// What the request is owed. A verdict for the operation that it is not counts too, since only
    /// a pin keeps it from becoming that operation.
    fn effort(&self) -> Effort {
        if self.write.grant.is_some() {
            return Effort::Verdict;
        }
        let unlabelled = self
            .write
            .inspections
            .iter()
            .map(|(_, it)| it)
            .filter(|it| it.coverage.label.is_none());
        let efforts = self.case.inspections.iter().chain(unlabelled).map(|it| it.coverage.effort);
        efforts.max().unwrap_or(Effort::Convenience)
    }

    fn is_lent(&self) -> bool {
        !matches!(self.sender, Sender::Caller(_))
    }

    fn is_apply_to_existing(&self) -> bool {
        self.content.is_apply() && self.case.old.is_some()
    }

    /// With no dry run. `None` for a patch, which says too little by itself.
    pub(super) async fn judge_as_sent(&mut self) -> Result<Option<(Findings, Value)>, Stop> {
        let Some(sent) = self.sent() else { return Ok(None) };
        let (object, _) = self.mutate(&sent).await?;
        Ok(Some((self.door.judge.validate(&mut self.case, Some(&object)).await?, object)))
    }

    pub(super) async fn judge_stored_result(&mut self) -> Result<(Findings, Value), Stop> {
        let (mutated, result) = match self.sent().filter(|_| !self.is_apply_to_existing()) {
            Some(sent) => {
                let (object, findings) = self.mutate(&sent).await?;
                (findings, self.trial_under_quotas(&object).await?)
            }
            None => {
                let patched = self.trial_of_patch().await?;
                let asked = self.before_allocation(&patched)?;
                let (object, findings) = self.mutate(&asked).await?;
                (findings, if object == asked { patched } else { self.trial().await? })
            }
        };
        let mut findings = self.door.judge.validate(&mut self.case, Some(&result)).await?;
        findings.warnings.splice(..0, mutated.warnings);
        Ok((findings, result))
    }

    /// The whole object or the apply, as a webhook would be shown it.
    fn sent(&self) -> Option<Value> {
        let mut object = self.content.object()?.clone();
        defaults::fill_in(&self.case.resource, &self.case.kind, &mut object);
        Some(object)
    }

    /// Carries the mutations into the request.
    async fn mutate(&mut self, before: &Value) -> Result<(Value, Findings), Stop> {
        let judge = &self.door.judge;
        let (after, mut findings) = judge.mutate(&mut self.case, before).await?;
        if findings.is_refused() {
            if !self.is_lent() {
                self.door.require_right(self.write).await?;
            }
            judge.conclude(&self.case, Some(before), std::mem::take(&mut findings)).await?;
        }
        if after != *before {
            let before = match self.is_apply_to_existing() {
                true => before,
                false => &self.baseline(before, &after),
            };
            self.content = self.content.amended_over(self.case.old.as_ref(), before, &after)?;
        }
        Ok((after, findings))
    }

    /// `filled`, less the defaults that have to be sent along with this mutation.
    fn baseline(&self, filled: &Value, mutated: &Value) -> Value {
        let mut baseline = filled.clone();
        match (self.content.object(), WorkloadKind::of(&self.case.resource.group, &self.case.kind))
        {
            (Some(sent), Some(WorkloadKind::Pod)) => {
                defaults::forget_derived_requests(sent, &mut baseline, mutated);
            }
            (Some(sent), Some(WorkloadKind::Job | WorkloadKind::ReplicationController)) => {
                defaults::forget_inherited_labels(sent, &mut baseline, mutated);
            }
            _ => {}
        }
        baseline
    }

    /// What we added to the apply that created an object belongs to the caller, so their next apply
    /// would remove it. Where the field cannot change, that apply is given the same additions. So is
    /// any patch that removes a required field which a mutation would put back.
    async fn trial_of_patch(&mut self) -> Result<Value, Stop> {
        let first = self.trial().await;
        let is_invalid = matches!(&first, Err(Stop::Answered(it)) if it.status() == StatusCode::UNPROCESSABLE_ENTITY);
        let Some(sent) = is_invalid.then(|| self.sent().or_else(|| self.sketch())).flatten() else {
            return first;
        };
        let mut case = match self.content.is_apply() && self.case.resource.subresource.is_none() {
            true => self.write.case(Operation::Create, None, true),
            false => self.write.case(self.case.operation, self.case.old.clone(), true),
        };
        let (mutated, _) = self.door.judge.mutate(&mut case, &sent).await?;
        let baseline = self.baseline(&sent, &mutated);
        match self.content.amended_over(self.case.old.as_ref(), &baseline, &mutated) {
            Ok(amended) if mutated != sent => self.content = amended,
            _ => return first,
        }
        match self.trial().await {
            // Another attempt may pass, so the first refusal is not the answer.
            Err(Stop::Raced) => Err(Stop::Raced),
            second => second.or(first),
        }
    }

    fn sketch(&self) -> Option<Value> {
        let stored = self.case.old.as_ref()?;
        match serde_json::from_slice(&self.content.encode()).ok()? {
            Value::Array(operations) => sketch::operated(stored, &operations),
            patch => Some(sketch::patched(stored, &patch)),
        }
    }

    pub(super) async fn trial(&self) -> Result<Value, Stop> {
        let response = self.door.upstream.send(self.sender, self.head.trial(&self.content)).await?;
        if !response.status().is_success() {
            return Err(Stop::Answered(response.into()));
        }
        let created = response.status() == StatusCode::CREATED;
        let result = object_in(&body::read_answer(response.into_body()).await?)?;
        let version = |object: &Value| object["metadata"]["resourceVersion"].clone();
        let is_as_read = match &self.case.old {
            Some(old) => !created && version(old) == version(&result),
            None => created || self.write.info.verb == Verb::Create,
        };
        if is_as_read { Ok(result) } else { Err(Stop::Raced) }
    }

    /// Ends the judgement and makes the real write.
    pub(super) async fn commit(
        &self,
        findings: Findings,
        object: Option<&Value>,
        request: fn(&Head, &WriteBody) -> Request,
    ) -> Result<Response, Stop> {
        let pinned = self.pinned()?;
        let judge = &self.door.judge;
        let (admitted, occurrence) = judge.conclude_attempt(&self.case, object, findings).await?;
        // The ledger has to be told which object a create has stored.
        let is_read = !admitted.shares.is_empty() && self.case.old.is_none();
        let request = if is_read { Head::readable } else { request };
        let request = request(self.head, pinned.as_ref().unwrap_or(&self.content));
        let response = self.door.upstream.send(self.sender_of(object), request).await?;
        let mut response = self.settle_shares(admitted.shares, response).await?;
        // After a server error the write may yet be stored, so its place is left to expire.
        if !response.status().is_server_error() {
            judge.release(admitted.held).await;
        }
        if pinned.is_some() && response.status() == StatusCode::CONFLICT {
            return Err(Stop::Raced);
        }
        // Advice needs no dry run, so this may be the first that we hear from RBAC.
        if response.status() != StatusCode::FORBIDDEN {
            judge.events.record(occurrence, response.status().is_success());
            add_warnings(&mut response, &admitted.warnings);
        }
        // Only now, since the time that it takes would let others overtake a pinned write.
        if response.status().is_success() && object.is_some() {
            let deadline = judge.advice_deadline();
            add_warnings(&mut response, &judge.advise(&self.case, object, deadline).await);
        }
        Ok(response)
    }

    fn pinned(&self) -> Result<Option<WriteBody>, Refusal> {
        // A right that is lent for creating must not reach a namespace that has appeared since.
        let creates_by_lent_right = self.is_lent() && self.case.old.is_none();
        if self.write.info.verb == Verb::Create
            || (self.effort() != Effort::Verdict && !creates_by_lent_right)
        {
            return Ok(None);
        }
        let Some(old) = &self.case.old else {
            return self.content.pinned(CREATE_ONLY, None).map(Some);
        };
        let version = old["metadata"]["resourceVersion"].as_str().unwrap_or(CREATE_ONLY);
        // Without the UID, an apply or a PUT would create the object again if it had just gone.
        let uid = old["metadata"]["uid"].as_str().filter(|_| self.content.object().is_some());
        self.content.pinned(version, uid).map(Some)
    }
}

/// The body is sent on without its duplicate keys, so the API server cannot complain of them.
fn duplicate_warnings(
    content: &WriteBody,
    validation: Option<&str>,
) -> Result<Vec<String>, Refusal> {
    let complaints =
        content.duplicate_fields().iter().map(|path| format!("duplicate field {path:?}"));
    let complaints: Vec<_> = complaints.collect();
    match validation {
        Some("Ignore") => Ok(Vec::new()),
        Some("Strict") if !complaints.is_empty() => {
            Err(Refusal::bad_request(format!("strict decoding error: {}", complaints.join(", "))))
        }
        _ => Ok(complaints),
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}
