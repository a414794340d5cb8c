//! Who is calling. Only this module's parent can make a `Caller`, so holding one is proof.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use aws_lc_rs::digest::{Context, SHA256};
use http::{HeaderMap, HeaderValue};
use tenantgate_filters::user::{AUTHENTICATED, NAMESPACE_WRITERS, REPLICATORS, User};

use super::{PresentedChain, bearer::Bearer, failures::Source};
use crate::{status::Refusal, wire::impersonation};

/// The extra that tells the audit log which certificate or token was used.
pub(super) const CREDENTIAL_ID: &str = "authentication.kubernetes.io/credential-id";

#[derive(Clone)]
pub struct Caller {
    identity: Arc<Identity>,
    /// The `Authorization` header, when the API server itself takes it to mean this identity.
    token: Option<HeaderValue>,
    pub(super) proof: Proof,
    expires: Option<SystemTime>,
    pub(super) assumed: Option<Arc<Assumed>>,
}

/// Who asked for `--as`, and what they asked for.
pub(super) struct Assumed {
    pub real: Arc<Identity>,
    pub wanted: User,
}

/// What convinced us, kept so that an open watch can be judged again.
#[derive(Clone)]
pub(super) enum Proof {
    Certificate(Arc<PresentedChain>),
    Token(Bearer, Source),
    Oidc(Bearer, Source),
    Xfcc(Arc<PresentedChain>),
    /// The request is our own, and came over no connection.
    Replication,
}

/// A user, with what is worth working out once for all their requests.
pub struct Identity {
    user: User,
    digest: [u8; 32],
    claimed_our_group: bool,
    headers: OnceLock<Result<HeaderMap, Refusal>>,
}

impl Caller {
    pub(super) fn new(identity: Arc<Identity>, proof: Proof, expires: SystemTime) -> Self {
        Self { identity, token: None, proof, expires: Some(expires), assumed: None }
    }

    /// A caller whose token the API server has vouched for.
    pub(super) fn reviewed(identity: Arc<Identity>, bearer: &Bearer, source: Source) -> Self {
        // A forwarded token would bring back the group that was stripped.
        let token = Some(bearer.header()).filter(|_| !identity.claimed_our_group);
        let proof = Proof::Token(bearer.clone(), source);
        Self { identity, token, proof, expires: None, assumed: None }
    }

    /// The user whose rights a replication has been found to act with.
    pub fn replicating(user: User) -> Self {
        let (identity, proof) = (Identity::vouched_for(user), Proof::Replication);
        Self { identity, token: None, proof, expires: None, assumed: None }
    }

    pub(super) fn acting_as(self, identity: Arc<Identity>, wanted: User) -> Self {
        let assumed = Some(Arc::new(Assumed { real: self.identity, wanted }));
        Self { identity, token: None, assumed, ..self }
    }

    /// The owner of the credential, whatever `--as` says.
    pub fn real_identity(&self) -> &Arc<Identity> {
        self.assumed.as_ref().map_or(&self.identity, |assumed| &assumed.real)
    }

    /// The last second in which the credential is valid. Of a reviewed token, we do not know it.
    pub fn expires(&self) -> Option<SystemTime> {
        self.expires
    }

    /// How the real caller was authenticated; `--as` does not change it.
    pub fn method(&self) -> &'static str {
        match self.proof {
            Proof::Certificate(_) => "certificate",
            Proof::Token(..) => "token",
            Proof::Oidc(..) => "oidc",
            Proof::Xfcc(_) => "xfcc",
            Proof::Replication => "replication",
        }
    }

    pub fn identity(&self) -> &Arc<Identity> {
        &self.identity
    }

    pub fn user(&self) -> &User {
        &self.identity.user
    }

    pub fn token(&self) -> Option<&HeaderValue> {
        self.token.as_ref()
    }
}

impl Identity {
    /// Adds the group that the API server gives to everyone whom it has authenticated.
    pub fn new(user: User) -> Arc<Self> {
        Self::without(&[NAMESPACE_WRITERS, REPLICATORS], user)
    }

    /// As [`Self::new`], for a user who may be one that a replication acts as.
    pub fn vouched_for(user: User) -> Arc<Self> {
        Self::without(&[NAMESPACE_WRITERS], user)
    }

    fn without(reserved: &[&str], mut user: User) -> Arc<Self> {
        let claimed_our_group = reserved.iter().any(|group| user.in_group(group));
        user.groups.retain(|group| !reserved.contains(&group.as_str()));
        let unauthenticated = "system:unauthenticated";
        let implied = if user.name == "system:anonymous" { unauthenticated } else { AUTHENTICATED };
        if !user.in_group(implied) && !user.in_group(unauthenticated) {
            user.groups.push(implied.into());
        }
        Arc::new(Self { digest: digest(&user), user, claimed_our_group, headers: OnceLock::new() })
    }

    pub fn user(&self) -> &User {
        &self.user
    }

    pub fn digest(&self) -> &[u8; 32] {
        &self.digest
    }

    pub fn impersonation_headers(&self) -> Result<&HeaderMap, Refusal> {
        let encode = || impersonation::encode(&self.user).map_err(Refusal::unauthorized);
        self.headers.get_or_init(encode).as_ref().map_err(Clone::clone)
    }
}

/// A cache key that nobody can make collide. `Hash` writes values so that none prefixes another.
pub fn digest(value: &impl Hash) -> [u8; 32] {
    struct Sha256(Context);
    impl Hasher for Sha256 {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }
        fn finish(&self) -> u64 {
            unreachable!("only the whole digest is read")
        }
    }
    let mut hasher = Sha256(Context::new(&SHA256));
    value.hash(&mut hasher);
    let mut digest = [0; 32];
    digest.copy_from_slice(hasher.0.finish().as_ref());
    digest
}
