//! Establishes who is calling, by the first method that succeeds.

mod certificate;
mod identity;
mod impersonation;
mod token;

use http::{HeaderMap, StatusCode};

pub use self::{
    certificate::{ClientTrust, PresentedChain},
    identity::{Caller, Identity, digest},
    impersonation::Impersonate,
    token::TokenReviewer,
};
use crate::{
    call::{Authenticated, Connection, Inbound},
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    TlsCertificate,
    BearerToken,
}

pub struct Authenticate {
    pub methods: Vec<Method>,
    pub trust: ClientTrust,
    pub tokens: TokenReviewer,
}

impl Middleware for Authenticate {
    type In = Inbound;
    type Out = Authenticated;

    async fn handle(&self, input: Inbound, next: impl Next<Authenticated>) -> Outcome {
        let Inbound { mut request, connection, trail } = input;
        let caller = self.identify(request.headers_mut(), &connection).await?;
        next.run(Authenticated { request, caller, trail }).await
    }
}

impl Authenticate {
    async fn identify(
        &self,
        headers: &mut HeaderMap,
        connection: &Connection,
    ) -> Result<Caller, Refusal> {
        let bearer = token::take_bearer(headers);
        let mut failures = Vec::new();
        for method in &self.methods {
            let attempt = match (method, &connection.certificates, &bearer) {
                (Method::TlsCertificate, Some(chain), _) => self.trust.authenticate(chain),
                (Method::BearerToken, _, Some(bearer)) => self.tokens.authenticate(bearer).await,
                _ => continue,
            };
            match attempt {
                Ok(caller) => return Ok(caller),
                Err(refusal) => failures.push(refusal),
            }
        }
        // A credential that could not be checked is not a bad one, which a client would discard.
        if let Some(outage) = failures.iter().find(|it| it.code() != StatusCode::UNAUTHORIZED) {
            return Err(outage.clone());
        }
        let causes: Vec<_> = failures.iter().map(ToString::to_string).collect();
        Err(Refusal::unauthorized(match causes.as_slice() {
            [] => "Unauthorized: the request carries no credential of an accepted type".into(),
            causes => format!("Unauthorized: {}", causes.join("; ")),
        }))
    }
}
