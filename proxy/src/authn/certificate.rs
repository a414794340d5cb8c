//! Client certificates: the CA in force, and each chain's verdict under it.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use arc_swap::{ArcSwap, ArcSwapOption};
use rustls::pki_types::CertificateDer;
use tenantgate_certs::client::{ClientCa, ClientError};
use tenantgate_filters::user::User;

use super::{
    Caller, Identity,
    identity::{CREDENTIAL_ID, Proof},
};
use crate::status::Refusal;

/// When a certificate that is not valid yet is looked at again.
const EARLY_LIFETIME: Duration = Duration::from_secs(1);
/// Any other refusal stands until the CA changes, and a crafted chain is costly to refuse again.
const REFUSAL_LIFETIME: Duration = Duration::from_secs(3600);

/// The client CA, which may be replaced while we serve.
#[derive(Clone, Default)]
pub struct ClientTrust(Arc<ArcSwap<ClientCa>>);

/// A chain whose private key the client holds. Verifying is costly, so the verdict is kept.
pub struct PresentedChain {
    chain: Vec<CertificateDer<'static>>,
    verdict: ArcSwapOption<Verdict>,
}

struct Verdict {
    under: Arc<ClientCa>,
    until: SystemTime,
    identity: Result<Arc<Identity>, Refusal>,
}

impl PresentedChain {
    pub fn new(chain: Vec<CertificateDer<'static>>) -> Self {
        Self { chain, verdict: ArcSwapOption::empty() }
    }

    /// Roughly the bytes that it holds.
    pub(super) fn weight(&self) -> u32 {
        let bytes: usize = self.chain.iter().map(|der| der.len()).sum();
        u32::try_from(size_of::<Self>() + size_of::<Verdict>() + bytes).unwrap_or(u32::MAX)
    }
}

impl ClientTrust {
    /// Whether that changed anything.
    pub fn replace(&self, authority: ClientCa) -> bool {
        let changed = **self.0.load() != authority;
        if changed {
            self.0.store(Arc::new(authority));
        }
        changed
    }

    /// For a port that asks only whether the CA has vouched for its client.
    pub fn admits(&self, presented: &Arc<PresentedChain>) -> Result<(), Refusal> {
        self.authenticate(presented, Proof::Certificate).map(drop)
    }

    pub(super) fn authenticate(
        &self,
        presented: &Arc<PresentedChain>,
        proof: fn(Arc<PresentedChain>) -> Proof,
    ) -> Result<Caller, Refusal> {
        let (authority, now) = (self.0.load(), SystemTime::now());
        let kept = presented.verdict.load();
        let (identity, until) = match &*kept {
            Some(kept) if Arc::ptr_eq(&kept.under, &authority) && now <= kept.until => {
                (kept.identity.clone(), kept.until)
            }
            _ => {
                let verdict = Arc::new(verify(&authority, &presented.chain, now));
                presented.verdict.store(Some(verdict.clone()));
                (verdict.identity.clone(), verdict.until)
            }
        };
        Ok(Caller::new(identity?, proof(presented.clone()), until))
    }
}

fn verify(authority: &Arc<ClientCa>, chain: &[CertificateDer<'_>], now: SystemTime) -> Verdict {
    let (until, identity) = match authority.verify(chain, now) {
        Ok(client) => {
            let user = User {
                name: client.name().into(),
                uid: client.uid().map(Into::into),
                groups: client.groups().to_vec(),
                extra: [(CREDENTIAL_ID.into(), vec![client.credential_id().into()])].into(),
            };
            (client.valid_until(), Ok(Identity::new(user)))
        }
        Err(error @ ClientError::NotYetValid(_)) => {
            (now + EARLY_LIFETIME, Err(Refusal::unauthorized(error)))
        }
        Err(error) => (now + REFUSAL_LIFETIME, Err(Refusal::unauthorized(error))),
    };
    Verdict { under: authority.clone(), until, identity }
}
