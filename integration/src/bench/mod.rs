//! `cargo bench-proxy`: measures the release build on a real control plane, against its targets.

pub(crate) mod cargo;
mod client;
mod cluster;
mod lab;
mod measure;
mod objects;
mod report;
mod rivals;
mod rounds;
mod rows;

use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use clap::builder::PossibleValuesParser;
use clap::{Args, value_parser};

use self::lab::Lab;
pub use self::measure::{Measure, Summary, Verdict};
pub use self::report::{Report, RowReport};
use self::rows::ROWS;
use crate::announce;

#[derive(Args)]
pub struct Options {
    /// Run only these rows
    #[arg(long, value_name = "ROW", value_delimiter = ',', value_parser = row_names())]
    only: Vec<String>,
    /// Timed rounds after the warm-up [default: 5, or 2 with --quick]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=100))]
    rounds: Option<u16>,
    /// Shrink every size, to see that the benchmark works. Its figures mean nothing
    #[arg(long)]
    quick: bool,
    /// Write the results, with every round's sample, to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

/// Fails only if a row could not be measured. A missed target is a result.
pub fn run(options: &Options) -> Result<ExitCode> {
    // Opened first, so that a wrong path does not cost a whole run.
    let create = |path| File::create(path).with_context(|| format!("creating {path:?}"));
    let json = options.json.as_ref().map(create).transpose()?;
    let is_chosen =
        |name: &str| options.only.is_empty() || options.only.iter().any(|it| it == name);
    let chosen: Vec<_> = ROWS.iter().filter(|row| is_chosen(row.name)).collect();
    let rounds = options.rounds.map_or(if options.quick { 2 } else { 5 }, usize::from);

    let mut lab = Lab::new(rounds, options.quick);
    let mut report = Report { quick: options.quick, rounds, ..Report::default() };
    if chosen.iter().any(|row| row.name != rows::ENGINE) {
        report.setup = lab.prepare()?;
    }
    for (index, row) in chosen.iter().enumerate() {
        announce(&format!("[{}/{}] {}: {}", index + 1, chosen.len(), row.name, row.title));
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| (row.run)(&mut lab)))
            .unwrap_or_else(|_| Err(anyhow!("it panicked")))
            .map_err(|error| format!("{error:#}"));
        let seconds = start.elapsed().as_secs_f64();
        match &outcome {
            Ok(_) => announce(&format!("  done in {seconds:.0} s")),
            Err(error) => announce(&format!("  failed: {error}")),
        }
        report.rows.push(RowReport { name: row.name, title: row.title, seconds, outcome });
    }
    if let Some(mut file) = json {
        writeln!(file, "{:#}", report.json()).context("writing the JSON")?;
    }
    write!(std::io::stdout(), "{}", report.table())?;
    Ok(if report.has_failures() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn row_names() -> PossibleValuesParser {
    let rows = ROWS.iter().map(|row| clap::builder::PossibleValue::new(row.name).help(row.title));
    PossibleValuesParser::new(rows)
}
