//! Establishes who is calling, by the first method that succeeds.

mod bearer;
mod certificate;
mod failures;
mod forwarded;
mod identity;
mod impersonation;
pub mod oidc;
mod source;
mod token;

use http::{HeaderMap, StatusCode};

use self::{
    bearer::Bearer,
    failures::Source,
    identity::Proof,
    oidc::{Oidc, Origin},
};
pub use self::{
    certificate::{ClientTrust, PresentedChain},
    forwarded::ForwardedCertificates,
    identity::{Caller, Identity, digest},
    impersonation::{GroupFilter, Impersonate},
    source::CheckSource,
    token::TokenReviewer,
};
use crate::{
    call::{Authenticated, Connection, Inbound},
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Method {
    #[value(name = "TLSCertificate")]
    TlsCertificate,
    BearerToken,
    XForwardedClientCert,
}

pub struct Authenticate {
    pub methods: Vec<Method>,
    /// Whether [`CheckSource`] admits only trusted proxies.
    pub behind_proxies: bool,
    pub trust: ClientTrust,
    pub forwarded: ForwardedCertificates,
    pub oidc: Option<Oidc>,
    pub tokens: TokenReviewer,
}

impl Middleware for Authenticate {
    type In = Inbound;
    type Out = Authenticated;

    async fn handle(&self, input: Inbound, next: impl Next<Authenticated>) -> Outcome {
        let Inbound { mut request, connection, trail } = input;
        let caller = self.identify(request.headers_mut(), &connection).await?;
        trail.authenticated(&caller, request.headers());
        next.run(Authenticated { request, caller, trail }).await
    }
}

impl Authenticate {
    /// Judges a caller's credential as a new request's would be, through the same caches.
    pub async fn again(&self, caller: &Caller) -> Result<Caller, Refusal> {
        match &caller.proof {
            Proof::Certificate(chain) => self.trust.authenticate(chain, Proof::Certificate),
            Proof::Xfcc(chain) => self.trust.authenticate(chain, Proof::Xfcc),
            Proof::Token(bearer, source) | Proof::Oidc(bearer, source) => {
                self.by_token(bearer, *source).await
            }
            Proof::Replication => Ok(caller.clone()),
        }
    }

    async fn identify(
        &self,
        headers: &mut HeaderMap,
        connection: &Connection,
    ) -> Result<Caller, Refusal> {
        // Credentials leave the request here, whichever method ends up being used.
        let (bearer, claim) = (Bearer::take(headers), self.forwarded.take(headers));
        let relayed = self.behind_proxies && (claim.is_some() || source::was_relayed(headers));
        let mut failures = Vec::new();
        for method in &self.methods {
            let attempt = match method {
                Method::TlsCertificate if let Some(chain) = &connection.certificates => {
                    match relayed {
                        true => Err(Refusal::unauthorized(
                            "the request was relayed, so the connection's certificate is the \
                             proxy's and not the user's",
                        )),
                        false => self.trust.authenticate(chain, Proof::Certificate),
                    }
                }
                Method::BearerToken if let Some(bearer) = &bearer => match bearer {
                    Ok(bearer) => self.by_token(bearer, Source::of(connection.peer, headers)).await,
                    Err(malformed) => Err(Refusal::unauthorized(malformed)),
                },
                Method::XForwardedClientCert if let Some(claim) = &claim => {
                    self.forwarded.authenticate(claim, &self.trust).await
                }
                _ => continue,
            };
            match attempt {
                Ok(caller) => return Ok(caller),
                Err(refusal) => failures.push(refusal),
            }
        }
        Err(explain(&failures))
    }

    async fn by_token(&self, bearer: &Bearer, source: Source) -> Result<Caller, Refusal> {
        let Some(oidc) = &self.oidc else { return self.tokens.authenticate(bearer, source).await };
        if let Some(caller) = oidc.recall(bearer, source).await {
            return Ok(caller);
        }
        match oidc.origin(bearer.token()) {
            // Final: a second opinion would undo our rules, and might name another user.
            Origin::Ours => Box::pin(oidc.authenticate(bearer, source)).await,
            Origin::OtherAudience | Origin::Unclear => {
                let caller = self.tokens.authenticate(bearer, source).await?;
                oidc::refuse_reserved(caller.user())?;
                Ok(caller)
            }
            Origin::Foreign => self.tokens.authenticate(bearer, source).await,
        }
    }
}

fn explain(failures: &[Refusal]) -> Refusal {
    // A credential that could not be checked is not a bad one, which a client would discard.
    if let Some(unchecked) = failures.iter().find(|it| it.code() != StatusCode::UNAUTHORIZED) {
        return unchecked.clone();
    }
    let causes: Vec<_> = failures.iter().map(ToString::to_string).collect();
    Refusal::unauthorized(match causes.as_slice() {
        [] => "Unauthorized: the request carries no credential of an accepted type".into(),
        causes => format!("Unauthorized: {}", causes.join("; ")),
    })
}
