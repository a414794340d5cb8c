//! Which of the policy's three fields a write has to answer to: those that it can change.

use serde_json::Value;
use tenantgate_api::WorkloadKind;

use super::{budget, subject};
use crate::admit::Write;

#[derive(Clone, Copy, Default)]
pub struct Questions {
    pub overlap: bool,
    pub evictable: bool,
    pub unhealthy: bool,
}

impl Questions {
    pub const ALL: Self = Self { overlap: true, evictable: true, unhealthy: true };

    pub fn raised_by(write: &Write<'_>, new: &Value) -> Self {
        let Some(old) = write.old else { return Self::ALL };
        let differs = |field| old["spec"][field] != new["spec"][field];

        match WorkloadKind::of(&write.resource.group, write.kind) {
            None if differs("selector") => Self::ALL,
            None => Self {
                overlap: false,
                evictable: differs("minAvailable") || differs("maxUnavailable"),
                unhealthy: budget::unhealthy_policy(old) != budget::unhealthy_policy(new),
            },
            Some(_) if write.subresource() == "scale" => {
                // A Scale leaves out a zero.
                let [old, new] = [old, new].map(|it| it["spec"]["replicas"].as_i64().unwrap_or(0));
                Self { evictable: old != new, ..Self::default() }
            }
            Some(kind) if subject::is_past_eviction(kind, old) => Self::default(),
            Some(kind) if subject::labels(kind, old) != subject::labels(kind, new) => Self::ALL,
            Some(_) => Self { evictable: differs("replicas"), ..Self::default() },
        }
    }

    pub fn any(self) -> bool {
        self.overlap || self.evictable || self.unhealthy
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            overlap: self.overlap && other.overlap,
            evictable: self.evictable && other.evictable,
            unhealthy: self.unhealthy && other.unhealthy,
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            overlap: self.overlap || other.overlap,
            evictable: self.evictable || other.evictable,
            unhealthy: self.unhealthy || other.unhealthy,
        }
    }
}
