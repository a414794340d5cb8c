//! A quota's QuantityLedger as admission reads it: what is left, and whether a write fits.

use std::{fmt, time::Duration};

use k8s_openapi::{
    apimachinery::pkg::{apis::meta::v1::Time, util::intstr::IntOrString},
    jiff::Timestamp,
};
use tenantgate_api::{ObjectRef, QuantityLedgerStatus, Reservation, quantity::Quantity};

use super::{Amounts, Quota, Share, fingerprint};

/// Twice the minute that the API server gives a write, so none outlives its reservation.
pub const RESERVATION_LIFETIME: Duration = Duration::from_secs(120);
/// A reservation that is older was most likely made for a write that failed unseen.
pub const IN_FLIGHT: Duration = Duration::from_secs(8);
pub const MOST_RESERVATIONS: usize = 1024;
/// So that one namespace cannot fill a ledger that others share.
pub const MOST_OF_A_NAMESPACE: usize = 128;

/// One write's share of one quota.
#[derive(Clone, Debug)]
pub struct Claim {
    /// A claim whose id is in the ledger is granted again, and counts once.
    pub id: String,
    pub share: Share,
    pub object: ObjectRef,
    /// The version that an update replaces.
    pub replaces: Option<String>,
    /// Judged, and not recorded.
    pub dry_run: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Denial {
    Exceeded(Shortfall),
    /// It would fit but for writes in flight, which may fail or be counted twice for a moment.
    Contended(Shortfall),
    /// The controller has not counted this kind in this namespace, as the quota now asks.
    Uncounted,
    /// The ledger has no room for another reservation.
    Crowded,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall(Vec<Lack>);

#[derive(Clone, Debug, PartialEq)]
struct Lack {
    resource: String,
    limit: Quantity,
    used: Quantity,
    reserved: Quantity,
    requested: Quantity,
}

/// A ledger that is open for claims.
pub struct Balance<'a> {
    status: &'a mut QuantityLedgerStatus,
    now: Timestamp,
    /// `None` if the ledger holds anything that is not a quantity.
    sums: Option<Sums>,
}

struct Sums {
    used: Amounts,
    reserved: Amounts,
    /// The part of `reserved` that is not worth waiting for.
    abandoned: Amounts,
}

impl Quota {
    pub fn ledger_name(&self) -> String {
        let kind = self.id.object().0.to_lowercase();
        format!("{kind}-{}", fingerprint(&(self.id.to_string(), &self.uid)))
    }
}

impl<'a> Balance<'a> {
    /// An expired reservation still counts: only the controller can tell that nothing was stored.
    pub fn of(status: &'a mut QuantityLedgerStatus, now: Timestamp) -> Self {
        Self { sums: Sums::of(status, now), status, now }
    }

    /// What is used and reserved.
    pub fn held(&self) -> Option<Amounts> {
        let Sums { used, reserved, .. } = self.sums.as_ref()?;
        let mut held = used.clone();
        held.add_all(reserved);
        Some(held)
    }

    pub fn claim(&mut self, claim: &Claim) -> Result<(), Denial> {
        let reservations = &mut self.status.reservations;
        if let Some(held) = reservations.iter_mut().find(|it| it.id == claim.id) {
            // It may be left from an earlier try, and must outlast this one.
            if !claim.dry_run && held.updated_at.0 < self.now - IN_FLIGHT {
                held.updated_at = Time(self.now);
                held.expires_at = Some(Time(self.now + RESERVATION_LIFETIME));
            }
            return Ok(());
        }
        let (Share { quota, amounts }, object) = (&claim.share, &claim.object);
        let is_counted = self.status.account.as_ref().is_some_and(|account| {
            account.basis == quota.basis
                && account.kinds.contains(&kind_of(object))
                && object.namespace.iter().all(|it| account.namespaces.binary_search(it).is_ok())
        });
        let nearby = reservations.iter().filter(|it| it.object_ref.namespace == object.namespace);
        let is_crowded =
            reservations.len() >= MOST_RESERVATIONS || nearby.count() >= MOST_OF_A_NAMESPACE;
        let sums = self.sums.as_mut().filter(|_| is_counted).ok_or(Denial::Uncounted)?;
        let lacking = |reserved: &_| Shortfall::of(&quota.limits, &sums.used, reserved, amounts);
        // An object can be in the use and still reserved, so a refusal cites no more than it needs.
        if let Some(certain) = lacking(&Amounts::default()).or_else(|| lacking(&sums.abandoned)) {
            return Err(Denial::Exceeded(certain));
        }
        match lacking(&sums.reserved) {
            Some(all) => return Err(Denial::Contended(all)),
            None if claim.dry_run => return Ok(()),
            None if is_crowded => return Err(Denial::Crowded),
            None => {}
        }
        sums.reserved.add_all(amounts);
        self.status.reservations.push(Reservation {
            amounts: amounts.written(),
            replaces: claim.replaces.clone(),
            ..reservation(&claim.id, object.clone(), self.now)
        });
        Ok(())
    }

    /// Fills in the totals that `kubectl get` shows. Several resources have no one sum, so there
    /// they count writes.
    pub fn close(self) {
        let sole = |amounts: &Amounts| IntOrString::String(amounts.get(Amounts::SOLE).to_string());
        let held = self.held().filter(|it| it.has(Amounts::SOLE));
        self.status.reserved = Some(match self.sums.as_ref().filter(|_| held.is_some()) {
            Some(sums) => sole(&sums.reserved),
            None => IntOrString::String(self.status.reservations.len().to_string()),
        });
        self.status.allocated = held.as_ref().map(sole);
    }
}

impl Sums {
    fn of(status: &QuantityLedgerStatus, now: Timestamp) -> Option<Self> {
        let used = Amounts::parse(&status.account.as_ref()?.used).ok()?;
        let mut sums = Self { used, reserved: Amounts::default(), abandoned: Amounts::default() };
        for reservation in &status.reservations {
            let amounts = Amounts::parse(&reservation.amounts).ok()?;
            sums.reserved.add_all(&amounts);
            if reservation.created_at.0 < now - IN_FLIGHT {
                sums.abandoned.add_all(&amounts);
            }
        }
        Some(sums)
    }
}

impl Shortfall {
    /// `None` when the request fits.
    pub fn of(
        limits: &Amounts,
        used: &Amounts,
        reserved: &Amounts,
        requested: &Amounts,
    ) -> Option<Self> {
        let limited = requested.iter().filter(|(resource, _)| limits.has(resource));
        let all = limited.map(|(resource, requested)| Lack {
            resource: resource.into(),
            limit: limits.get(resource),
            used: used.get(resource).saturating_add(reserved.get(resource)),
            reserved: reserved.get(resource),
            requested,
        });
        let lacks =
            Vec::from_iter(all.filter(|it| it.used.saturating_add(it.requested) > it.limit));
        (!lacks.is_empty()).then_some(Self(lacks))
    }
}

/// Workflow engines know a refusal that is worth a retry by the words "exceeded quota".
impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, lack) in self.0.iter().enumerate() {
            let Lack { resource, limit, used, reserved, requested } = lack;
            f.write_str(if position == 0 { "exceeded quota" } else { "; and" })?;
            if resource != Amounts::SOLE {
                write!(f, " on {resource}")?;
            }
            write!(f, ": the limit is {limit}, {used} in use, {requested} requested")?;
            if *reserved > Quantity::ZERO {
                write!(f, "; of the use, {reserved} is reserved for writes not seen yet")?;
            }
        }
        Ok(())
    }
}

/// For one write, starting now.
pub fn reservation(id: &str, object_ref: ObjectRef, now: Timestamp) -> Reservation {
    Reservation {
        id: id.into(),
        object_ref,
        usage: IntOrString::Int(1),
        amounts: [].into(),
        replaces: None,
        created_at: Time(now),
        updated_at: Time(now),
        expires_at: Some(Time(now + RESERVATION_LIFETIME)),
    }
}

/// As an account lists it.
pub(super) fn kind_name(group: &str, kind: &str) -> String {
    if group.is_empty() { kind.into() } else { format!("{kind}.{group}") }
}

pub(super) fn kind_of(object: &ObjectRef) -> String {
    kind_name(object.api_group.as_deref().unwrap_or_default(), &object.kind)
}
