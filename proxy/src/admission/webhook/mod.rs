//! The door of the API server, which also stops what never crosses the proxy.

mod conversion;
mod namespace;
mod review;

use std::{sync::Arc, time::Duration};

use http::{Method, StatusCode};
use serde_json::Value;
use tenantgate_controller::{
    feed::Feed,
    install::webhooks::{Route, Turn},
    objects,
};
use tenantgate_filters::{
    admit::{Effort, Findings, Lookups, Phase, Target, scaled_kind},
    request::Resource,
};

use self::review::{Allowed, Review};
use super::judge::{Case, Door, Judge};
use crate::{
    authn::{ClientTrust, Identity},
    authz::Authorizer,
    body,
    call::Inbound,
    observe::Hearing,
    stack::Stack,
    status::{Outcome, Refusal},
    wire::object::json_patch,
};

/// Two objects of the largest size, with room for what JSON adds to protobuf.
const REVIEW_LIMIT: usize = 16 * 1024 * 1024;
/// The API server waits no longer than this for any webhook.
const TIME_LIMIT: Duration = Duration::from_secs(30);

pub struct Webhook {
    pub judge: Arc<Judge>,
    pub feed: Feed,
    pub authorizer: Arc<Authorizer>,
    /// With none, anyone who reaches the port is believed.
    pub clients: Option<ClientTrust>,
}

impl Webhook {
    pub fn into_stack(self) -> Stack {
        let door = Arc::new(self);
        Stack::new(tower::service_fn(move |inbound: Inbound| {
            let door = door.clone();
            async move {
                let outcome = tokio::time::timeout(TIME_LIMIT, door.serve(inbound)).await;
                outcome.map_err(|_| Refusal::timeout("the review took too long"))?
            }
        }))
    }

    async fn serve(&self, Inbound { request, connection, .. }: Inbound) -> Outcome {
        // The API server has no client certificate for a conversion, which tells nothing of ours.
        if conversion::is_asked_for(&request) {
            return conversion::serve(request).await;
        }
        if let Some(clients) = &self.clients {
            let missing = || Refusal::unauthorized("a review needs a client certificate");
            clients.admits(connection.certificates.as_ref().ok_or_else(missing)?)?;
        }
        let (head, content) = request.into_parts();
        let route = Route::split(head.uri.path()).filter(|_| head.method == Method::POST);
        let (_, route) = route.ok_or_else(|| Refusal::not_found(&Resource::default()))?;
        let content = body::read_within(content, REVIEW_LIMIT).await?;
        let review = Review::parse(&content)?;
        if route.is_probe() {
            return Ok(review.answer(Err(Refusal::new(StatusCode::FORBIDDEN, "Forbidden", route))));
        }
        if route.is_for_advice() {
            let warnings = self.advise(route, &review).await?;
            return Ok(review.answer(Ok(Allowed { patch: Vec::new(), warnings })));
        }
        let hearing = Hearing::at_webhook(&head.headers, &review.resource());
        let verdict = self.review(route, &review).await;
        hearing.end(&verdict);
        match verdict {
            // Trouble of ours is no verdict: the webhook's failure policy decides.
            Err(trouble) if trouble.code().is_server_error() => Err(trouble),
            verdict => Ok(review.answer(verdict)),
        }
    }

    /// The API server asks for this beside the verdict, and would show it with a refusal too.
    async fn advise(&self, route: Route<'_>, review: &Review<'_>) -> Result<Vec<String>, Refusal> {
        let deadline = self.judge.advice_deadline();
        if !self.feed.current().await?.webhooks.accepts_pass(route) {
            return Err(Refusal::not_found(&Resource::default()));
        }
        let Some((mut case, object)) = self.case(review).await? else { return Ok(Vec::new()) };
        if self.judge.validate(&mut case, object.as_ref()).await?.is_refused() {
            return Ok(Vec::new());
        }
        Ok(self.judge.advise(&case, object.as_ref(), deadline).await)
    }

    async fn review(&self, route: Route<'_>, review: &Review<'_>) -> Result<Allowed, Refusal> {
        let Some((mut case, object)) = self.case(review).await? else {
            return Ok(Allowed::default());
        };
        let object = object.as_ref();
        let turn = self
            .judge
            .with_engine(&case, |engine| case.state.webhooks.turn(route, &engine, object));
        match (route.phase, object) {
            _ if turn == Turn::Taken => Ok(Allowed::default()),
            (Phase::Mutating, None) => Ok(Allowed::default()),
            (Phase::Mutating, Some(sent)) => self.mutate(&mut case, sent).await,
            (Phase::Validating, _) => {
                namespace::hold_to_own(&case, &review.user())?;
                let findings = self.judge.validate(&mut case, object).await?;
                self.refuse_namesake(&case, object, &findings).await?;
                if turn != Turn::First {
                    case.door = Door::WebhookAgain;
                }
                let admitted = self.judge.conclude(&case, object, findings).await?;
                for held in admitted.held {
                    self.judge
                        .ledger
                        .settle(held, object.and_then(|it| it["metadata"]["uid"].as_str()));
                }
                // The API server passes on each text once, however many webhooks give it.
                Ok(Allowed { patch: Vec::new(), warnings: admitted.warnings })
            }
        }
    }

    /// The API server finds a name taken only after admission, and would not tell us. What is
    /// reserved for the write would then be held until it expires.
    async fn refuse_namesake(
        &self,
        case: &Case,
        object: Option<&Value>,
        findings: &Findings,
    ) -> Result<(), Refusal> {
        let reserves = !findings.claims.is_empty() || !findings.shares.is_empty();
        let name = object.and_then(|it| it["metadata"]["name"].as_str());
        let Some(name) = name.filter(|_| reserves && case.old.is_none() && !findings.is_refused())
        else {
            return Ok(());
        };
        let resource = Resource { name: Some(name.into()), ..case.resource.clone() };
        if (resource.is_namespaces() && case.state.snapshot.namespace(name).is_none())
            || !objects::exists(&self.judge.client, &resource.object_path()).await?
        {
            return Ok(());
        }
        let kind = [&*resource.plural, &resource.group].join(".");
        let message = format!("{} {name:?} already exists", kind.trim_end_matches('.'));
        Err(Refusal::new(StatusCode::CONFLICT, "AlreadyExists", message))
    }

    async fn mutate(&self, case: &mut Case, sent: &Value) -> Result<Allowed, Refusal> {
        let (mutated, mut findings) = self.judge.mutate(case, sent).await?;
        if findings.is_refused() {
            // This ends the write, so no other webhook repeats it.
            self.judge.conclude(case, Some(sent), std::mem::take(&mut findings)).await?;
        }
        Ok(Allowed { patch: json_patch(sent, &mutated), warnings: findings.warnings })
    }

    /// The write and its new object. `None` when no family looks at it.
    async fn case(&self, review: &Review<'_>) -> Result<Option<(Case, Option<Value>)>, Refusal> {
        let Some(operation) = review.operation() else { return Ok(None) };
        let (resource, state) = (review.resource(), self.feed.current().await?);
        let mut namespace = None;
        if let Some(name) = resource.namespace.as_ref().filter(|_| !resource.is_namespaces()) {
            let Some(found) = self.feed.namespace(&state, name).await? else { return Ok(None) };
            namespace = Some(found);
        }
        let kind = scaled_kind(&resource).unwrap_or(&review.kind.kind);
        let subresource = resource.subresource.as_deref().unwrap_or_default();
        let target = Target {
            group: &resource.group,
            kind,
            plural: &resource.plural,
            subresource,
            operation,
        };
        let inspections = self.judge.inspections(&target, namespace.as_deref(), &state);
        let Some(effort) = inspections.iter().map(|it| it.coverage.effort).max() else {
            return Ok(None);
        };
        let [old, object] = match review.objects() {
            Err(_) if effort != Effort::Verdict => return Ok(None),
            objects => objects?,
        };
        let identity = Identity::vouched_for(review.user());
        let case = Case {
            operation,
            resource,
            kind: kind.into(),
            namespace,
            user: identity.user().clone(),
            standing: self.authorizer.standing(&identity, &state).await?,
            dry_run: review.dry_run,
            propagation: review.propagation(),
            door: Door::Webhook,
            old,
            state,
            inspections,
            lookups: Lookups::default(),
        };
        Ok(Some((case, object)))
    }
}
