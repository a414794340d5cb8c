//! Decides from a replica's samples whether it stayed flat.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Resident, in kB.
    Memory,
    Tasks,
    Descriptors,
}

/// The medians of two windows of one measure.
#[derive(Debug, PartialEq)]
pub struct Trend {
    pub early: u64,
    pub late: u64,
    /// The most that `late` may be.
    pub allowed: u64,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Memory, Self::Tasks, Self::Descriptors];

    /// Leaves out the first third of `samples`, in which caches and pools fill, and compares the
    /// first quarter of the rest with the last. `None` if they are too few.
    pub fn trend(self, samples: &[u64]) -> Option<Trend> {
        let warm = &samples[samples.len() / 3..];
        let window = Some(warm.len() / 4).filter(|it| *it >= SMALLEST_WINDOW)?;
        let (early, late) = (median(&warm[..window]), median(&warm[warm.len() - window..]));
        // Tasks and descriptors follow the connections that happen to be open. The tolerances
        // have to stay below the number of Tenants that pass between the windows.
        let tolerance = match self {
            Self::Memory => early / 10,
            Self::Tasks => 40,
            Self::Descriptors => 30,
        };
        Some(Trend { early, late, allowed: early + tolerance })
    }
}

impl Trend {
    pub fn is_flat(&self) -> bool {
        self.late <= self.allowed
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Memory => "kB resident",
            Self::Tasks => "tasks",
            Self::Descriptors => "descriptors",
        })
    }
}

const SMALLEST_WINDOW: usize = 5;

fn median(samples: &[u64]) -> u64 {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable();
    sorted[sorted.len() / 2]
}
