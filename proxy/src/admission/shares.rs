//! Reserves a write's shares of quotas for either door, and words the refusal.

use std::time::Duration;

use k8s_openapi::api::core::v1::ResourceQuota;
use kube::Api;
use serde_json::Value;
use tenantgate_api::ObjectRef;
use tenantgate_controller::ledger::{Denied, HeldShare, LedgerError, unique_id};
use tenantgate_filters::{
    admit::{Findings, Violation, fields::text},
    quota::{
        Amounts, Share,
        account::{Claim, Denial, MOST_RESERVATIONS, Shortfall},
        fingerprint,
        native::mirror_name,
    },
};
use tokio::time::Instant;

use super::judge::{Case, Door, Judge};
use crate::status::Refusal;

/// The reason of the Event.
const EXCEEDED: &str = "QuotaExceeded";
const MIRROR_PATIENCE: Duration = Duration::from_secs(5);
const MIRROR_POLL: Duration = Duration::from_millis(50);

impl Judge {
    /// A quota that is exceeded is added to the findings.
    pub(super) async fn reserve_shares(
        &self,
        case: &Case,
        object: &Value,
        findings: &mut Findings,
    ) -> Result<Vec<HeldShare>, Refusal> {
        let mut shares = std::mem::take(&mut findings.shares);
        if findings.is_refused() || shares.is_empty() {
            return Ok(Vec::new());
        }
        shares.sort_by(|one, other| one.quota.id.cmp(&other.quota.id));
        let claims = claims(case, object, &shares);
        let is_own = case.door == Door::Inline || case.old.is_none();
        let held = match self.ledger.reserve_shares(&claims, is_own).await {
            Ok(held) => held,
            Err(denied) => {
                findings.refuse(violation(denied)?);
                return Ok(Vec::new());
            }
        };
        // Inline has seen the API server's dry run pass them.
        if case.door != Door::Inline {
            self.await_mirrors(case, &shares, findings).await;
        }
        Ok(held)
    }

    /// The ResourceQuota that mirrors a quota in the namespace hears of freed room after the ledger.
    /// If it refused the write after us, the reservation would stay until it expires.
    pub(super) async fn await_mirrors(
        &self,
        case: &Case,
        shares: &[Share],
        findings: &mut Findings,
    ) {
        let namespace = case.resource.namespace.as_deref().unwrap_or_default();
        let mirrors = Api::<ResourceQuota>::namespaced(self.client.clone(), namespace);
        let began = Instant::now();
        for Share { quota, amounts } in shares {
            let Some(name) = mirror_name(&quota.id) else { continue };
            // One that cannot be read is left to the API server.
            while let Ok(mirror) = mirrors.get(&name).await
                && let Some(shortfall) = shortfall_of(mirror, amounts)
            {
                if began.elapsed() >= MIRROR_PATIENCE {
                    let source = format!("ResourceQuota {name:?}");
                    return findings.refuse(Violation::new(EXCEEDED, &source, "", shortfall));
                }
                tokio::time::sleep(MIRROR_POLL).await;
            }
        }
    }
}

/// Several of our webhooks may be asked about one write, so there the id follows from the write.
/// Inline, a new object has no UID until it is stored, nor a name if that is generated.
fn claims(case: &Case, object: &Value, shares: &[Share]) -> Vec<Claim> {
    let field = |object: &Value, name: &str| text(&object["metadata"][name]).map(String::from);
    let replaces = case.old.as_ref().map(|old| field(old, "resourceVersion").unwrap_or_default());
    let known = case.old.as_ref().or(Some(object).filter(|_| case.door != Door::Inline));
    let reference = ObjectRef {
        api_group: Some(case.resource.group.clone()).filter(|group| !group.is_empty()),
        api_version: case.resource.version.clone(),
        kind: case.kind.clone(),
        namespace: case.resource.namespace.clone(),
        name: field(object, "name"),
        uid: known.and_then(|object| field(object, "uid")),
    };
    let claim = |share: &Share| Claim {
        id: match (case.door, &reference.uid) {
            (Door::Inline, _) | (_, None) => unique_id(),
            (_, Some(uid)) => fingerprint(&(uid, &replaces, share.amounts.written())),
        },
        share: share.clone(),
        object: reference.clone(),
        replaces: replaces.clone(),
        dry_run: case.dry_run,
    };
    shares.iter().map(claim).collect()
}

/// Trouble of ours is no verdict.
fn violation(Denied { quota, cause }: Denied) -> Result<Violation, Refusal> {
    let trouble = match cause {
        Ok(Denial::Exceeded(shortfall) | Denial::Contended(shortfall)) => {
            return Ok(Violation::new(EXCEEDED, &quota.to_string(), "", shortfall));
        }
        Ok(Denial::Uncounted) => "its use here has not been counted yet; see its status".into(),
        Ok(Denial::Crowded) => format!("{MOST_RESERVATIONS} writes hold reservations already"),
        Err(cause) => LedgerError::Unavailable(cause).to_string(),
    };
    Err(Refusal::unavailable(format!("{quota} cannot admit the write now: {trouble}")))
}

fn shortfall_of(mirror: ResourceQuota, requested: &Amounts) -> Option<Shortfall> {
    let status = mirror.status?;
    let (hard, used) = (Amounts::parse(&status.hard?).ok()?, Amounts::parse(&status.used?).ok()?);
    Shortfall::of(&hard, &used, &Amounts::default(), requested)
}
