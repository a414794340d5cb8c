//! A SubjectAccessReview is cluster-scoped, but can tell who may do what in any namespace.

use tenantgate_filters::{
    confinement::Bar,
    request::{Resource, Verb},
    view::Reach,
};

use super::Confine;
use crate::{
    call::Call,
    middleware::Next,
    status::{Outcome, Refusal},
    wire::review::Review,
};

pub fn is_access_review(verb: Verb, resource: &Resource) -> bool {
    (verb, resource.group.as_str(), resource.plural.as_str())
        == (Verb::Create, "authorization.k8s.io", "subjectaccessreviews")
}

impl Confine {
    pub(super) async fn review_access(
        &self,
        call: Call,
        resource: &Resource,
        next: impl Next<Call>,
    ) -> Outcome {
        let (caller, state) = (call.caller.clone(), call.state.clone());
        let review = Review::answered(call, next).await?;
        if let Some(namespace) = review.object["spec"]["resourceAttributes"]["namespace"].as_str()
            && self.reach(&caller, namespace, &state).await? == Reach::Closed
        {
            return Err(Refusal::forbidden(resource, Bar::Review));
        }
        Ok(review.into_response())
    }
}
