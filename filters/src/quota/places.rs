//! Counts namespaces against a limit, together with the reservations of writes still in flight.

use std::collections::BTreeSet;

use k8s_openapi::jiff::Timestamp;
use tenantgate_api::Reservation;

/// Objects by name, so that one which exists and is still reserved counts once.
#[derive(Debug)]
pub struct Tally(BTreeSet<String>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the limit is {limit}, {used} in use, 1 requested")]
pub struct Exceeded {
    pub limit: usize,
    pub used: usize,
}

/// A reservation with no expiry never ends by itself.
pub fn is_live(reservation: &Reservation, now: Timestamp) -> bool {
    reservation.expires_at.as_ref().is_none_or(|expiry| expiry.0 > now)
}

impl Tally {
    pub fn new(mut existing: BTreeSet<String>, reservations: &[Reservation]) -> Self {
        existing.extend(reservations.iter().filter_map(|held| held.object_ref.name.clone()));
        Self(existing)
    }

    /// A name that is counted already fits, so that the API server can say that it exists.
    pub fn check(&self, name: &str, limit: usize) -> Result<(), Exceeded> {
        if !self.0.contains(name) && self.0.len() >= limit {
            return Err(Exceeded { limit, used: self.0.len() });
        }
        Ok(())
    }

    pub fn claim(&mut self, name: &str, limit: usize) -> Result<(), Exceeded> {
        self.check(name, limit)?;
        self.0.insert(name.into());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reservation(name: &str) -> Reservation {
        serde_json::from_value(json!({
            "id": name, "usage": 1,
            "objectRef": {"apiVersion": "v1", "kind": "Namespace", "name": name},
            "createdAt": "2030-01-01T00:00:00Z", "updatedAt": "2030-01-01T00:00:00Z",
            "expiresAt": "2030-01-01T00:02:00Z",
        }))
        .unwrap()
    }

    #[test]
    fn what_exists_and_what_is_reserved_count_once_each() {
        let existing = ["a".to_owned(), "b".to_owned()].into();
        let mut tally = Tally::new(existing, &[reservation("b"), reservation("c")]);
        assert_eq!(tally.claim("d", 4), Ok(()));
        assert_eq!(tally.claim("e", 4), Err(Exceeded { limit: 4, used: 4 }));
        assert_eq!(tally.claim("a", 4), Ok(()));
        assert_eq!(tally.claim("e", 2), Err(Exceeded { limit: 2, used: 4 }));
    }

    #[test]
    fn a_reservation_ends_at_its_expiry() {
        let at = |time: &str| is_live(&reservation("a"), time.parse().unwrap());
        assert!(at("2030-01-01T00:01:59Z"));
        assert!(!at("2030-01-01T00:02:00Z"));
    }
}
