//! Reserves a write's shares of quotas for either door, and words the refusal.

use std::time::Duration;

use k8s_openapi::api::core::v1::ResourceQuota;
use kube::{Api, ResourceExt, api::ListParams};
use serde_json::Value;
use tenantgate_api::ObjectRef;
use tenantgate_controller::ledger::{Denied, HeldShare, LedgerError, unique_id};
use tenantgate_filters::{
    admit::{Findings, Violation, fields::text},
    quota::{
        ObjectKind, Share,
        account::{Claim, Denial},
        fingerprint,
        native::{local_refusal, mirror_name},
    },
    request::Resource,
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
        let shares = std::mem::take(&mut findings.shares);
        if findings.is_refused() || shares.is_empty() {
            return Ok(Vec::new());
        }
        let claims = claims(case, object, &shares);
        let is_own = case.door == Door::Inline || case.old.is_none();
        // A dry run of the inline door has passed the namespace's ResourceQuotas already.
        if case.door != Door::Inline
            && let Some(violation) = self.foresee_quotas(case, object, &shares).await?
        {
            findings.refuse(violation);
            return Ok(Vec::new());
        }
        self.ledger.reserve_shares(&claims, is_own).await.or_else(|denied| {
            findings.refuse(violation(denied)?);
            Ok(Vec::new())
        })
    }

    /// The API server applies a namespace's ResourceQuotas after us. What they refuse would keep its
    /// reservation until it expires, and a controller's retries would use up a quota that others share.
    ///
    /// One that mirrors a quota of ours hears of freed room after the ledger, and is waited for.
    pub(super) async fn foresee_quotas(
        &self,
        case: &Case,
        object: &Value,
        shares: &[Share],
    ) -> Result<Option<Violation>, Refusal> {
        let Resource { group, version, plural, namespace, subresource, .. } = case.resource.clone();
        if subresource.is_some_and(|it| it != "resize") {
            return Ok(None);
        }
        let kind = ObjectKind { group, version, kind: case.kind.clone(), plural };
        let api =
            Api::<ResourceQuota>::namespaced(self.client.clone(), &namespace.unwrap_or_default());
        let mirrors: Vec<_> = shares.iter().filter_map(|it| mirror_name(&it.quota.id)).collect();
        let began = Instant::now();
        loop {
            let refusals =
                api.list(&ListParams::default()).await?.into_iter().filter_map(|quota| {
                    let problem = local_refusal(&quota, &kind, (case.old.as_ref(), object))?;
                    Some((mirrors.contains(&quota.name_any()), quota.name_any(), problem))
                });
            let Some((is_mirror, name, problem)) = refusals.min() else { return Ok(None) };
            if !is_mirror || began.elapsed() >= MIRROR_PATIENCE {
                let source = format!("ResourceQuota {name:?}");
                return Ok(Some(Violation::new(EXCEEDED, &source, "", problem)));
            }
            let trials =
                claims(case, object, shares).into_iter().map(|it| Claim { dry_run: true, ..it });
            if let Err(denied) = self.ledger.reserve_shares(&Vec::from_iter(trials), true).await {
                return violation(denied).map(Some);
            }
            tokio::time::sleep(MIRROR_POLL).await;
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
    let mut claims = Vec::from_iter(shares.iter().map(claim));
    claims.sort_by(|one, other| one.share.quota.id.cmp(&other.share.quota.id));
    claims
}

/// Trouble of ours is no verdict.
fn violation(Denied { quota, cause }: Denied) -> Result<Violation, Refusal> {
    let trouble = match cause {
        Ok(Denial::Exceeded(shortfall) | Denial::Contended(shortfall)) => {
            return Ok(Violation::new(EXCEEDED, &quota.to_string(), "", shortfall));
        }
        Ok(Denial::Uncounted) => "its use here has not been counted yet; see its status".into(),
        Ok(Denial::Crowded) => "too many writes hold reservations".into(),
        Err(cause) => LedgerError::Unavailable(cause).to_string(),
    };
    Err(Refusal::unavailable(format!("{quota} cannot admit the write now: {trouble}")))
}
