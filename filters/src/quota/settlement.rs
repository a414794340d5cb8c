//! Brings a ledger in line with what exists: the use is written and the reservations that it takes
//! in are dropped, in one step, so that nothing is ever in neither.

use std::{collections::HashMap, time::Instant};

use imbl::OrdSet;
use k8s_openapi::jiff::Timestamp;
use tenantgate_api::{Account, QuantityLedgerStatus, Reservation};

use super::{
    Amounts, Quota, Register, Ticket, Usage,
    account::{Balance, kind_name, kind_of},
    is_live,
};

/// What is known of one quota's objects.
pub struct Count<'a> {
    pub quota: &'a Quota,
    pub namespaces: &'a OrdSet<String>,
    /// One for each counted kind that the cluster has.
    pub registers: Vec<(Ticket, &'a mut Register)>,
}

/// What a settler keeps between its looks at one ledger.
#[derive(Default)]
pub struct Settler {
    /// The last account that it knows of, and when it learnt of one that it had not written.
    trusted: Option<(Option<String>, Instant)>,
    /// When it first saw each reservation expired, by its id and the expiry, which can be renewed.
    expired: HashMap<(String, Timestamp), Instant>,
}

impl Count<'_> {
    /// With no `items`. `Ok(None)` until every namespace has been listed.
    pub fn totals(&self) -> Result<Option<Usage>, String> {
        let (limits, none) = (&self.quota.limits, Amounts::default());
        let mut usage = Usage::default();
        let mut is_complete = true;
        for namespace in self.namespaces {
            let mut sum = Amounts::default();
            for (ticket, register) in &self.registers {
                let used = register.used(*ticket, namespace).map_err(|cause| {
                    format!("cannot list {} in {namespace:?}: {cause}", register.kind.plural)
                })?;
                is_complete &= used.is_some();
                sum.add_all(used.unwrap_or(&none));
            }
            usage.total.add_all(&sum);
            usage.namespaces.insert(namespace.clone(), sum.under(limits));
        }
        usage.total = usage.total.under(limits).left_after(&none);
        Ok(is_complete.then_some(usage))
    }

    pub fn usage(&self) -> Result<Option<Usage>, String> {
        let items = self.registers.iter().flat_map(|(ticket, register)| {
            self.namespaces.iter().flat_map(|it| register.items(*ticket, it)).cloned()
        });
        Ok(self.totals()?.map(|totals| Usage { items: items.collect(), ..totals }))
    }

    fn register_of(&mut self, reservation: &Reservation) -> Option<&mut Register> {
        let kind = kind_of(&reservation.object_ref);
        let namespace = reservation.object_ref.namespace.as_ref()?;
        let mut registers = self.registers.iter_mut().map(|(_, register)| &mut **register);
        let found = registers.find(|it| kind_name(&it.kind.group, &it.kind.kind) == kind);
        found.filter(|_| self.namespaces.contains(namespace))
    }
}

impl Settler {
    /// The status that the ledger should have, or `None` while the count is not fit to say. Its
    /// stamp is the stored one. `read` is when `stored` was read.
    pub fn settle(
        &mut self,
        count: &mut Count<'_>,
        (stored, read): (&QuantityLedgerStatus, Instant),
        now: Timestamp,
    ) -> Option<QuantityLedgerStatus> {
        // Another settler may have seen more than we have, and dropped reservations for it.
        let stamp = stored.account.as_ref().map(|it| it.stamp.clone());
        self.trusted.take_if(|(trusted, _)| *trusted != stamp);
        let since = self.trusted.get_or_insert((stamp.clone(), read)).1;
        let mut is_fresh = true;
        for (_, register) in &mut count.registers {
            count.namespaces.iter().for_each(|it| is_fresh &= register.is_listed_since(it, since));
        }
        let usage = count.totals().ok()?.filter(|_| is_fresh)?;

        let mut status = stored.clone();
        self.expired.retain(|(id, _), _| stored.reservations.iter().any(|it| it.id == *id));
        status.reservations.retain(|it| !self.has_ended(it, count, now));
        let kinds = count.registers.iter().map(|(_, it)| kind_name(&it.kind.group, &it.kind.kind));
        status.account = Some(Account {
            stamp: stamp.unwrap_or_default(),
            basis: count.quota.basis.clone(),
            kinds: kinds.collect(),
            namespaces: usage.namespaces.into_keys().collect(),
            used: usage.total.written(),
        });
        Balance::of(&mut status, now).close();
        Some(status)
    }

    /// To be called once a status with this stamp is stored.
    pub fn wrote(&mut self, stamp: String) {
        if let Some((trusted, _)) = &mut self.trusted {
            *trusted = Some(stamp);
        }
    }

    /// A watch may lag by any time, so only a list from after its expiry shows that a write failed.
    fn has_ended(&mut self, held: &Reservation, count: &mut Count<'_>, now: Timestamp) -> bool {
        let Some(register) = count.register_of(held) else { return !is_live(held, now) };
        let namespace = held.object_ref.namespace.as_deref().unwrap_or_default();
        register.has_seen(held)
            || !is_live(held, now) && {
                let expiry = held.expires_at.as_ref().map_or(now, |it| it.0);
                let noticed =
                    self.expired.entry((held.id.clone(), expiry)).or_insert_with(Instant::now);
                register.is_listed_since(namespace, *noticed)
            }
    }
}
