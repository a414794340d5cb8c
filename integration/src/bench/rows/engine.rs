//! The admission engine, timed by a program of its own so that it is optimised whatever we are.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::bench::{Lab, Measure, cargo};

pub fn run(lab: &mut Lab) -> Result<Vec<Measure>> {
    let mut command = Command::new(cargo::engine_program(lab.quick)?);
    command.args([lab.rounds, lab.size(5000, 50)].map(|number| number.to_string()));
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the engine's benchmark failed ({})", output.status);
    let mut report: Value = serde_json::from_slice(&output.stdout)?;
    let samples: Vec<f64> = serde_json::from_value(report["microseconds"].take())
        .context("the engine's benchmark printed no samples")?;
    Ok(vec![Measure::new("mutating and validating one Pod", "µs", &samples).at_most(50.0)])
}
