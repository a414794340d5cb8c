//! When to overwrite a registration that somebody else has changed.
//!
//! Another replica may know of a rule before we do, or be of another version. So we give ourselves
//! time to agree with it, and more time whenever we have had to overwrite it.

use std::time::{Duration, Instant};

const FOR_A_RIVAL: Duration = Duration::from_secs(2);
const FOR_DAMAGE: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(60);
const MEMORY: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispute {
    /// It is missing, or no replica wrote it so.
    Damage,
    Rival,
}

#[derive(Default)]
pub struct Pace {
    since: Option<Instant>,
    overwritten: Option<(Instant, u32)>,
}

impl Pace {
    /// How long to hold back yet. `None` counts as an overwrite.
    pub fn delay(&mut self, dispute: Dispute, now: Instant) -> Option<Duration> {
        let recent = self.overwritten.filter(|(last, _)| now - *last < MEMORY);
        let count = recent.map_or(0, |(_, count)| count);
        let wait = match dispute {
            Dispute::Damage => FOR_DAMAGE * ((1 << count) - 1),
            Dispute::Rival => FOR_A_RIVAL * (1 << count),
        };
        let left = wait.min(LONGEST).saturating_sub(now - *self.since.get_or_insert(now));
        if left.is_zero() {
            *self = Self { since: None, overwritten: Some((now, (count + 1).min(10))) };
        }
        Some(left).filter(|left| !left.is_zero())
    }

    pub fn is_disputing(&self) -> bool {
        self.since.is_some()
    }

    pub fn agree(&mut self) {
        self.since = None;
    }
}
