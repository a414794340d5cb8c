//! The one place that makes a Kubernetes `Status` out of an error.

use std::{error::Error, fmt::Display, time::Duration};

use http::{StatusCode, header::RETRY_AFTER};
use kube::core::{Status, response::StatusDetails};
use serde_json::{Value, json};
use tenantgate_controller::feed::Stale;
use tenantgate_filters::{
    request::{Resource, Verb},
    user::User,
};

use crate::body::{self, Response};

pub type Outcome = Result<Response, Refusal>;

/// A request that ends with an error of ours. No layer can forward one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Refusal(Box<Status>);

impl Refusal {
    pub fn new(code: StatusCode, reason: &str, message: impl Display) -> Self {
        Self(Status::failure(&message.to_string(), reason).with_code(code.as_u16()).boxed())
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "BadRequest", message)
    }

    pub fn unauthorized(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "Unauthorized", message)
    }

    pub fn forbidden(resource: &Resource, cause: impl Display) -> Self {
        let message = match &resource.name {
            Some(name) => format!("{} {name:?} is forbidden: {cause}", resource.qualified()),
            None => format!("{} is forbidden: {cause}", resource.qualified()),
        };
        Self::new(StatusCode::FORBIDDEN, "Forbidden", message).about(resource)
    }

    /// Word for word what RBAC answers, so that it tells no more than RBAC would.
    pub fn as_rbac(user: &User, verb: Verb, resource: &Resource) -> Self {
        Self::lacking(user, verb.as_str(), resource)
    }

    pub fn lacking(user: &User, verb: &str, resource: &Resource) -> Self {
        let Resource { group, plural, namespace, subresource, .. } = resource;
        let what = subresource.as_ref().map_or(plural.clone(), |sub| format!("{plural}/{sub}"));
        let place = match namespace {
            Some(namespace) => format!("in the namespace {namespace:?}"),
            None => "at the cluster scope".into(),
        };
        let name = &user.name;
        let cause =
            format!("User {name:?} cannot {verb} resource {what:?} in API group {group:?} {place}");
        Self::forbidden(resource, cause)
    }

    pub fn not_found(resource: &Resource) -> Self {
        let message = match &resource.name {
            Some(name) => format!("{} {name:?} not found", resource.qualified()),
            None => "the server could not find the requested resource".into(),
        };
        Self::new(StatusCode::NOT_FOUND, "NotFound", message).about(resource)
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "Invalid", message)
    }

    pub fn expired(message: impl Display) -> Self {
        Self::new(StatusCode::GONE, "Expired", message)
    }

    pub fn too_large(message: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge", message)
    }

    pub fn too_many_requests(message: impl Display, wait: Duration) -> Self {
        let mut refusal = Self::new(StatusCode::TOO_MANY_REQUESTS, "TooManyRequests", message);
        refusal.details().retry_after_seconds = (wait.as_secs_f64().ceil() as u32).max(1);
        refusal
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "InternalError", message)
    }

    pub fn bad_gateway(error: &(dyn Error + 'static)) -> Self {
        let causes = std::iter::successors(Some(error), |cause| (*cause).source());
        let causes = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        let message = format!("no usable answer from the API server: {causes}");
        Self::new(StatusCode::BAD_GATEWAY, "InternalError", message)
    }

    pub fn unavailable(message: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "ServiceUnavailable", message)
    }

    pub fn timeout(message: impl Display) -> Self {
        Self::new(StatusCode::GATEWAY_TIMEOUT, "Timeout", message)
    }

    /// The API server's refusal of a request that we made for the caller.
    pub async fn relayed(response: Response) -> Self {
        let code = response.status();
        let answer = body::read_answer(response.into_body()).await.unwrap_or_default();
        Self::of_status(code, &answer)
    }

    /// `code` is for an answer that is not a `Status`.
    pub fn of_status(code: StatusCode, answer: &[u8]) -> Self {
        match serde_json::from_slice::<Status>(answer) {
            // Its metadata may hold a continue token, which is not one of ours.
            Ok(status) if status.is_failure() => Self(Status { metadata: None, ..status }.boxed()),
            _ => Self::new(code, "", String::from_utf8_lossy(answer).trim()),
        }
    }

    pub fn code(&self) -> StatusCode {
        StatusCode::from_u16(self.0.code).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    pub fn to_json(&self) -> Value {
        let mut status = json!(self.0);
        status["kind"] = "Status".into();
        status["apiVersion"] = "v1".into();
        status["metadata"] = json!({});
        status
    }

    pub fn into_response(self) -> Response {
        let content = body::full(format!("{}\n", self.to_json()));
        let mut response = body::json_response(self.code(), content);
        let retry_after = self.0.details.map(|details| details.retry_after_seconds);
        if let Some(seconds) = retry_after.filter(|seconds| *seconds > 0) {
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        response
    }

    fn about(mut self, resource: &Resource) -> Self {
        let details = self.details();
        details.name = resource.name.clone().unwrap_or_default();
        details.group.clone_from(&resource.group);
        details.kind.clone_from(&resource.plural);
        self
    }

    fn details(&mut self) -> &mut StatusDetails {
        self.0.details.get_or_insert_with(|| StatusDetails {
            name: String::new(),
            group: String::new(),
            kind: String::new(),
            uid: String::new(),
            causes: Vec::new(),
            retry_after_seconds: 0,
        })
    }
}

/// A request of our own failed. Its code is not the caller's: our 401 is not their bad token.
impl From<kube::Error> for Refusal {
    fn from(error: kube::Error) -> Self {
        let cause = tenantgate_controller::describe(&error);
        Self::unavailable(format!("tenantgate's own request to the API server failed: {cause}"))
    }
}

impl From<Stale> for Refusal {
    fn from(stale: Stale) -> Self {
        Self::unavailable(stale)
    }
}
