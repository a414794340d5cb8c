//! Client certificates that a trusted proxy forwards in a header, judged like those of a handshake.

use std::{sync::Arc, time::Duration};

use http::{HeaderMap, HeaderName, HeaderValue, header::Entry};
use moka::future::Cache;
use tenantgate_certs::xfcc::{self, XfccError};

use super::{Caller, ClientTrust, PresentedChain, digest, identity::Proof};
use crate::status::Refusal;

const REMEMBERED_BYTES: u64 = 16 * 1024 * 1024;
const IDLE_LIFETIME: Duration = Duration::from_secs(300);

pub struct ForwardedCertificates {
    header: HeaderName,
    /// A chain keeps its verdict, which follows the CA and the clock.
    chains: Cache<[u8; 32], Arc<PresentedChain>>,
}

impl ForwardedCertificates {
    pub fn new(header: HeaderName) -> Self {
        let chains = Cache::builder()
            .weigher(|_, chain: &Arc<PresentedChain>| chain.weight())
            .max_capacity(REMEMBERED_BYTES)
            .time_to_idle(IDLE_LIFETIME);
        Self { header, chains: chains.build() }
    }

    /// Removes every line of the header.
    pub(super) fn take(&self, headers: &mut HeaderMap) -> Option<Vec<HeaderValue>> {
        let Ok(Entry::Occupied(lines)) = headers.try_entry(&self.header) else { return None };
        let claim = lines.iter().cloned().collect();
        lines.remove();
        Some(claim)
    }

    pub(super) async fn authenticate(
        &self,
        claim: &[HeaderValue],
        trust: &ClientTrust,
    ) -> Result<Caller, Refusal> {
        let unusable = |cause: &XfccError| {
            Refusal::unauthorized(format!("the header {} is unusable: {cause}", self.header))
        };
        let [line] = claim else { return Err(unusable(&XfccError::SeveralElements)) };
        let parse = async { xfcc::parse(line.as_bytes()).map(PresentedChain::new).map(Arc::new) };
        let chain = self.chains.try_get_with(digest(&line.as_bytes()), parse).await;
        trust.authenticate(&chain.map_err(|cause| unusable(&cause))?, Proof::Xfcc)
    }
}
