//! Who a request is taken for, compared with the API server wherever it has an opinion.

mod certificates;
pub mod cluster;
mod forwarded;
mod impersonation;
mod oidc;
mod relay;
mod tokens;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply};

const SELF_REVIEWS: &str = "/apis/authentication.k8s.io/v1/selfsubjectreviews";

fn self_review() -> Value {
    json!({"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"})
}

fn ask_identity(actor: &Actor, headers: &[(&str, &str)]) -> Reply {
    let request = actor.request("POST", SELF_REVIEWS).json(&self_review());
    headers.iter().fold(request, |request, (name, value)| request.header(name, value)).send()
}

/// The user that the API server ends up seeing, or the status of the refusal.
fn identity(actor: &Actor, headers: &[(&str, &str)]) -> Result<Value, u16> {
    match ask_identity(actor, headers) {
        reply if reply.status == 201 => Ok(reply.json()["status"]["userInfo"].take()),
        reply => Err(reply.status),
    }
}

fn name(actor: &Actor, headers: &[(&str, &str)]) -> Result<String, u16> {
    identity(actor, headers).map(|user| user["username"].as_str().unwrap().to_owned())
}
