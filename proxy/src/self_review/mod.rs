//! Makes `kubectl auth can-i` and its `--list` say what the proxy serves, where that is not what RBAC
//! says. Each question is put to the layer that would answer the request.

mod access;
mod rules;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tenantgate_controller::{discovery::Discovery, feed::State};
use tenantgate_filters::{
    request::Verb,
    view::{Standing, owns},
};

use crate::{
    authn::Caller,
    authz::Authorizer,
    body::{self, Request},
    call::Call,
    confine::Confine,
    granted::Granted,
    lanes,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    view::Lookout,
    wire::{object::WriteBody, review::Review},
};

const ACCESS: &str = "selfsubjectaccessreviews";
const RULES: &str = "selfsubjectrulesreviews";

pub struct SelfReviews {
    pub discovery: Arc<Discovery>,
    pub authorizer: Arc<Authorizer>,
    pub lookout: Arc<Lookout>,
    pub confine: Confine,
    pub granted: Granted,
}

/// Someone whose rights through the proxy are not those of RBAC.
struct Asker {
    caller: Caller,
    state: Arc<State>,
    /// If not, an administrator of the configuration, who is only lent namespace writes.
    is_confined: bool,
}

impl Middleware for SelfReviews {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let is_review = call.info.resource.as_ref().is_some_and(|it| {
            it.group == "authorization.k8s.io" && [ACCESS, RULES].contains(&it.plural.as_str())
        });
        match call.info.verb == Verb::Create && is_review {
            // Boxed, so that other requests do not pay for this future.
            true => Box::pin(self.amend(call, next)).await,
            false => next.run(call).await,
        }
    }
}

impl SelfReviews {
    async fn amend(&self, mut call: Call, next: impl Next<Call>) -> Outcome {
        let (caller, state) = (call.caller.clone(), call.state.clone());
        let is_confined =
            self.authorizer.presumed_standing(caller.user(), &state) == Standing::TenantUser;
        let asker = Asker { caller, state, is_confined };
        if !(is_confined || asker.is_administrator())
            || self.authorizer.allows_everything(asker.caller.identity(), &asker.state).await?
        {
            return next.run(call).await;
        }
        let namespace = match call.info.resource.as_ref().is_some_and(|it| it.plural == RULES) {
            true => Some(namespace_of_rules(&mut call.request).await?),
            false => None,
        };
        let mut review = Review::answered(call, next).await?;
        let (spec, status) = (&review.object["spec"], &review.object["status"]);
        review.object["status"] = match (namespace, spec.get("resourceAttributes")) {
            (Some(namespace), _) => json!(self.rules(&asker, &namespace, read(status)?).await?),
            (None, Some(asked)) => json!(self.access(&asker, read(asked)?, read(status)?).await?),
            (None, None) => status.clone(),
        };
        Ok(review.into_response())
    }

    /// Beside Capsule, a namespace write has only the caller's own rights.
    fn lends_rights(&self) -> bool {
        self.granted.admission.is_open
    }

    /// Whether admission would lend the right to update and patch this Namespace.
    async fn edits_namespace(&self, asker: &Asker, name: &str) -> Result<bool, Refusal> {
        let namespace = self.confine.feed.namespace(&asker.state, name).await?;
        let namespace = namespace.filter(|_| self.lends_rights());
        Ok(namespace.is_some_and(|it| owns(asker.caller.user(), &it, &asker.state.snapshot)))
    }
}

impl Asker {
    fn is_administrator(&self) -> bool {
        self.state.snapshot.settings().administrators.name(self.caller.user())
    }

    /// Admission refuses anyone else every name, even where RBAC lets them ask.
    fn creates_namespaces(&self) -> bool {
        self.is_administrator()
            || !self.state.snapshot.tenants_owned_by(self.caller.user()).is_empty()
    }
}

/// The answer to a rules review does not repeat its question. The API server refuses an empty one.
async fn namespace_of_rules(request: &mut Request) -> Result<String, Refusal> {
    let sent = body::read_write(std::mem::take(request.body_mut())).await?;
    *request.body_mut() = body::full(sent.clone());
    let headers = request.headers().clone();
    let parsing = lanes::aside(async move {
        let content = WriteBody::parse(&headers, false, sent)?;
        let namespace = content.object().and_then(|it| it["spec"]["namespace"].as_str());
        Ok(namespace.unwrap_or_default().into())
    });
    parsing.await.map_err(Refusal::internal)?
}

fn read<T: DeserializeOwned>(part: &Value) -> Result<T, Refusal> {
    T::deserialize(part).map_err(|error| Refusal::bad_gateway(&error))
}
