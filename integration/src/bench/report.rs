//! The results of a run, as a table for 100 columns and as JSON.

use serde_json::{Map, Value, json};

use super::{Measure, Verdict};

#[derive(Debug, Default)]
pub struct Report {
    pub quick: bool,
    pub rounds: usize,
    /// What was measured, and on what.
    pub setup: Vec<(&'static str, String)>,
    pub rows: Vec<RowReport>,
}

#[derive(Debug)]
pub struct RowReport {
    pub name: &'static str,
    pub title: &'static str,
    pub seconds: f64,
    pub outcome: Result<Vec<Measure>, String>,
}

impl Report {
    pub fn has_failures(&self) -> bool {
        self.rows.iter().any(|row| row.outcome.is_err())
    }

    pub fn table(&self) -> String {
        let mut lines = vec![String::new()];
        lines.extend(self.setup.iter().map(|(name, value)| format!("{name}: {value}")));
        if self.quick {
            lines.push(
                "QUICK RUN: every size is shrunk, so figures and verdicts mean nothing".into(),
            );
        }
        lines.extend([String::new(), columns("", "median", "least to most", "at most", "")]);
        for row in &self.rows {
            lines.push(format!("{}: {}", row.name, row.title));
            match &row.outcome {
                Ok(measures) => lines.extend(measures.iter().map(line)),
                Err(error) => {
                    let cause = error.lines().next().unwrap_or_default();
                    lines.push(format!("  FAILED: {cause:.90}"));
                }
            }
        }
        let (met, missed) = (self.count(Verdict::Met), self.count(Verdict::Missed));
        let failed = self.rows.iter().filter(|row| row.outcome.is_err()).count();
        lines
            .push(format!("\nTargets met: {met}. Missed: {missed}. Rows that failed: {failed}.\n"));
        lines.join("\n")
    }

    pub fn json(&self) -> Value {
        let setup = self.setup.iter().map(|(name, value)| (name.to_string(), json!(value)));
        let rows = self.rows.iter().map(|row| {
            json!({
                "name": row.name,
                "title": row.title,
                "seconds": row.seconds,
                "error": row.outcome.as_ref().err(),
                "measures": row.outcome.iter().flatten().map(object).collect::<Value>(),
            })
        });
        json!({
            "quick": self.quick,
            "rounds": self.rounds,
            "setup": setup.collect::<Map<_, _>>(),
            "rows": rows.collect::<Value>(),
        })
    }

    fn count(&self, verdict: Verdict) -> usize {
        let measures = self.rows.iter().flat_map(|row| row.outcome.iter().flatten());
        measures.filter(|measure| measure.verdict() == Some(verdict)).count()
    }
}

fn object(measure: &Measure) -> Value {
    let summary = measure.summary();
    json!({
        "name": measure.name,
        "unit": measure.unit,
        "median": summary.map(|it| it.median),
        "least": summary.map(|it| it.least),
        "most": summary.map(|it| it.most),
        "samples": measure.samples,
        "target": measure.target,
        "verdict": measure.verdict().map(Verdict::as_str),
    })
}

fn line(measure: &Measure) -> String {
    let (summary, unit) = (measure.summary(), measure.unit);
    let median = summary.map_or("none".into(), |it| format!("{} {unit}", figure(it.median)));
    let spread = summary.filter(|_| measure.samples.len() > 1);
    let spread = spread.map(|it| format!("{} to {}", figure(it.least), figure(it.most)));
    let target = measure.target.map(|target| format!("{target} {unit}"));
    let verdict = measure.verdict().map_or("", Verdict::as_str);
    let [spread, target] = [spread, target].map(Option::unwrap_or_default);
    columns(&measure.name, median.trim_end(), &spread, target.trim_end(), verdict)
}

fn columns(name: &str, median: &str, spread: &str, target: &str, verdict: &str) -> String {
    format!("  {name:<52.52} {median:>10} {spread:>16} {target:>9}  {verdict}").trim_end().into()
}

fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|bound| value.abs() < **bound).count();
    format!("{value:.decimals$}")
}
