//! The route that converts Tenants between their versions.

use http::{Method, StatusCode};
use tenantgate_controller::install::conversion;

use super::REVIEW_LIMIT;
use crate::{
    body::{self, Request},
    status::{Outcome, Refusal},
};

pub fn is_asked_for(request: &Request) -> bool {
    request.method() == Method::POST && request.uri().path().ends_with(conversion::PATH)
}

pub async fn serve(request: Request) -> Outcome {
    let content = body::read_within(request.into_body(), REVIEW_LIMIT).await?;
    let answer = conversion::answer(&content).map_err(|error| {
        Refusal::bad_request(format!("this is not a ConversionReview: {error}"))
    })?;
    Ok(body::json_response(StatusCode::OK, body::full(answer)))
}
