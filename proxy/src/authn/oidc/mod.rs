//! OpenID Connect tokens, verified here so that the API server need not trust their issuer.

mod claims;
mod issuer;
mod keys;
mod origin;

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use jsonwebtoken::{Algorithm, Validation, errors::ErrorKind, get_current_timestamp};
use moka::future::Cache;
use serde_json::Value;

use self::{claims::Claims, keys::Keys};
pub use self::{
    claims::{ClaimRules, RESERVED_PREFIX, refuse_reserved},
    issuer::Issuer,
    origin::Origin,
};
use super::{
    Caller, Identity, bearer::Bearer, digest, failures::Source, identity::Proof, token::memory,
};
use crate::status::Refusal;

/// How long a token outlives the withdrawal of its key.
const VERIFIED_LIFETIME: Duration = Duration::from_secs(10);
/// How far ahead of ours the issuer's clock may be, in seconds.
const CLOCK_SKEW: u64 = 60;

pub struct Oidc {
    issuer: String,
    audiences: Vec<String>,
    algorithms: Vec<Algorithm>,
    rules: ClaimRules,
    keys: Keys,
    /// Each with the token's `exp`.
    verified: Cache<[u8; 32], (Arc<Identity>, u64)>,
}

impl Oidc {
    /// Starts fetching the keys, and does not wait for them.
    pub fn new(
        issuer: Issuer,
        audiences: Vec<String>,
        algorithms: Vec<Algorithm>,
        rules: ClaimRules,
    ) -> Self {
        Self {
            issuer: issuer.url().into(),
            audiences,
            algorithms,
            rules,
            keys: Keys::follow(issuer),
            verified: memory(20_000, VERIFIED_LIFETIME),
        }
    }

    pub(super) fn origin(&self, token: &str) -> Origin {
        Origin::of(token, &self.issuer, &self.audiences)
    }

    pub(super) async fn recall(&self, bearer: &Bearer, source: Source) -> Option<Caller> {
        let (identity, expiry) = self.verified.get(&digest(&bearer.token())).await?;
        (get_current_timestamp() <= expiry).then(|| caller(identity, bearer, source, expiry))
    }

    pub(super) async fn authenticate(
        &self,
        bearer: &Bearer,
        source: Source,
    ) -> Result<Caller, Refusal> {
        let token = bearer.token();
        let claims = self.verify(token).await?;
        let user = self.rules.user(&claims).map_err(invalid)?;
        refuse_reserved(&user)?;
        let identity = Identity::new(user);
        identity.impersonation_headers()?;
        let expiry = claims.get("exp").and_then(Value::as_f64).unwrap_or_default() as u64;
        self.verified.insert(digest(&token), (identity.clone(), expiry)).await;
        Ok(caller(identity, bearer, source, expiry))
    }

    async fn verify(&self, token: &str) -> Result<Claims, Refusal> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| invalid("its header is malformed or names an unsupported algorithm"))?;
        if !self.algorithms.contains(&header.alg) {
            return Err(invalid(format!("{:?} is not in --oidc-signing-algs", header.alg)));
        }
        let validation = self.validation(header.alg);
        let check = |keys: &keys::KeySet| {
            let mut verdicts =
                keys.fitting(&header).map(|key| jsonwebtoken::decode(token, key, &validation));
            verdicts.find(|it| !matches!(it, Err(e) if *e.kind() == ErrorKind::InvalidSignature))
        };
        let mut keys = self.keys.current();
        let mut verdict = check(&keys);
        if verdict.is_none() {
            keys = self.keys.newer_than(keys).await;
            verdict = check(&keys);
        }
        match verdict {
            Some(Ok(token)) => Ok(token.claims),
            Some(Err(error)) => Err(invalid(describe(error.kind()))),
            None if keys.is_outdated() && keys.fitting(&header).next().is_none() => {
                Err(Refusal::unavailable("the OIDC issuer's keys cannot be fetched"))
            }
            None => Err(invalid("no key of the issuer signed it")),
        }
    }

    fn validation(&self, algorithm: Algorithm) -> Validation {
        let mut validation = Validation::new(algorithm);
        validation.set_issuer(&[&self.issuer]);
        validation.set_audience(&self.audiences);
        // Without this, the two above are checked only when present.
        validation.set_required_spec_claims(&["iss", "aud", "exp"]);
        validation.validate_nbf = true;
        validation.leeway = CLOCK_SKEW;
        // Cancels the leeway for `exp`, which has none on the API server.
        validation.reject_tokens_expiring_in_less_than = CLOCK_SKEW;
        validation
    }
}

fn caller(identity: Arc<Identity>, bearer: &Bearer, source: Source, expiry: u64) -> Caller {
    // An `exp` may be more than a time can hold.
    let expires = SystemTime::UNIX_EPOCH + Duration::from_secs(expiry.min(1 << 40));
    Caller::new(identity, Proof::Oidc(bearer.clone(), source), expires)
}

fn describe(error: &ErrorKind) -> String {
    match error {
        ErrorKind::ExpiredSignature => "it has expired".into(),
        ErrorKind::ImmatureSignature => "it is not valid yet".into(),
        ErrorKind::MissingRequiredClaim(claim) | ErrorKind::InvalidClaimFormat(claim) => {
            format!("its claim {claim:?} is missing or malformed")
        }
        _ => "it is malformed".into(),
    }
}

fn invalid(cause: impl std::fmt::Display) -> Refusal {
    Refusal::unauthorized(format!("the OIDC token is refused: {cause}"))
}
