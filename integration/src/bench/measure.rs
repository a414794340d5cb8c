//! One figure of the benchmark: its samples, their statistics and the verdict.

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub unit: &'static str,
    /// One a round.
    pub samples: Vec<f64>,
    /// The most that the median may be.
    pub target: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Met,
    Missed,
}

impl Measure {
    pub fn new(name: impl Into<String>, unit: &'static str, samples: &[f64]) -> Self {
        Self { name: name.into(), unit, samples: samples.to_vec(), target: None }
    }

    /// Divides round by round, so that a slow spell of the machine cancels out.
    pub fn ratio(name: impl Into<String>, ours: &[f64], baseline: &[f64]) -> Self {
        let ratios: Vec<_> = ours.iter().zip(baseline).map(|(ours, base)| ours / base).collect();
        Self::new(name, "x", &ratios)
    }

    pub fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    pub fn summary(&self) -> Option<Summary> {
        Summary::of(&self.samples)
    }

    /// `None` without a target. What has no usable median has missed it.
    pub fn verdict(&self) -> Option<Verdict> {
        let target = self.target?;
        let is_met = self.summary().is_some_and(|summary| summary.median <= target);
        Some(if is_met { Verdict::Met } else { Verdict::Missed })
    }
}

impl Summary {
    /// `None` if there is no sample, or one that is not a finite number.
    pub fn of(samples: &[f64]) -> Option<Self> {
        if !samples.iter().all(|sample| sample.is_finite()) {
            return None;
        }
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let (least, most) = (*sorted.first()?, *sorted.last()?);
        let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
        Some(Self { median, least, most })
    }
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Missed => "missed",
        }
    }
}
