//! Asks the API server what RBAC allows a caller in one namespace.

use http::header::CONTENT_TYPE;
use k8s_openapi::api::authorization::v1::{ResourceRule, SelfSubjectRulesReview};
use serde_json::json;

use super::{Sender, Upstream};
use crate::{authn::Caller, body, status::Refusal};

const REVIEWS: &str = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews";

impl Upstream {
    pub async fn rules_of(
        &self,
        caller: &Caller,
        namespace: &str,
    ) -> Result<Vec<ResourceRule>, Refusal> {
        let review = body::full(json!({"spec": {"namespace": namespace}}).to_string());
        let request = http::Request::post(REVIEWS).header(CONTENT_TYPE, body::JSON).body(review);
        let request = request.map_err(Refusal::internal)?;
        let response = self.send(Sender::Caller(caller), request).await?;
        if !response.status().is_success() {
            return Err(Refusal::relayed(response).await);
        }
        let answer = body::read_answer(response.into_body()).await?;
        let review: SelfSubjectRulesReview =
            serde_json::from_slice(&answer).map_err(|error| Refusal::bad_gateway(&error))?;
        Ok(review.status.map(|status| status.resource_rules).unwrap_or_default())
    }
}
