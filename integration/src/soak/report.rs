//! Samples the replicas, and prints the progress and the verdict.

use anyhow::{Context, Error, Result};

use super::stage::{REPLICAS, Stage};
use super::traffic::STEPS_TAKEN;
use super::verdict::Measure;
use crate::{Gate, ProcessStats};

/// A series for each replica and each of [`Measure::ALL`].
#[derive(Default)]
pub struct Samples([[Vec<u64>; Measure::ALL.len()]; REPLICAS]);

/// The replica's live tokio tasks.
pub fn tasks(gate: &Gate) -> Result<u64> {
    let metrics = gate.metrics()?;
    let value = metrics.lines().find_map(|line| line.strip_prefix("tenantgate_tasks "));
    Ok(value.context("/metrics has no tenantgate_tasks")?.parse()?)
}

impl Samples {
    pub fn take(&mut self, stage: &Stage) -> Result<()> {
        for (gate, all) in stage.gates.iter().zip(&mut self.0) {
            let process = ProcessStats::read(gate.pid())?;
            for (measure, series) in Measure::ALL.into_iter().zip(all) {
                series.push(match measure {
                    Measure::Memory => process.resident_bytes / 1000,
                    Measure::Tasks => tasks(gate)?,
                    Measure::Descriptors => process.descriptors as u64,
                });
            }
        }
        Ok(())
    }

    pub fn latest(&self, stage: &Stage) -> String {
        let measures = Measure::ALL.iter().enumerate().map(|(column, measure)| {
            let last = self.0.iter().filter_map(|all| all[column].last().map(u64::to_string));
            format!("{} {measure}", last.collect::<Vec<_>>().join(" and "))
        });
        let steps = stage.counts().get(STEPS_TAKEN).copied().unwrap_or(0);
        format!("{steps:>6} steps; {}", measures.collect::<Vec<_>>().join(", "))
    }

    /// Prints what was done and found, and returns whether the soak passed.
    pub fn conclude(&self, stage: &Stage, faults: &[Error]) -> bool {
        println!();
        for (what, count) in stage.counts().iter() {
            println!("{count:>8}  {what}");
        }
        for fault in faults {
            println!("\nWrong: {fault:#}");
        }
        if !faults.is_empty() {
            return false;
        }
        println!("\nNo answer was wrong.\n");
        println!("replica  measure         early     late  allowed");
        let mut is_flat = true;
        for (replica, all) in (1..).zip(&self.0) {
            for (measure, series) in Measure::ALL.into_iter().zip(all) {
                let trend = measure.trend(series);
                is_flat &= trend.as_ref().is_some_and(|it| it.is_flat());
                let figures = trend.map_or("too few samples".to_owned(), |it| {
                    let word = if it.is_flat() { "flat" } else { "GROWS" };
                    format!("{:>8} {:>8} {:>8}  {word}", it.early, it.late, it.allowed)
                });
                println!("{replica:<8} {measure:<12} {figures}");
            }
        }
        println!();
        is_flat
    }
}
