//! The report for a terminal of 80 columns. Objects with nothing to say are only counted.

use std::fmt::{self, Display, Formatter};

use serde_json::Value;

use super::{Judged, Mutation, Placement, Report, Verdict};
use crate::cli::table::{WIDTH, printable};

const ALWAYS_NEEDS_CLUSTER: &str =
    "RBAC, ResourceQuotas, the API server's own validation, and other admission controllers";
const TENANTS_NEED_CLUSTER: &str = "the retained volumes that a new Tenant's name is still on";

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.objects.iter().try_for_each(|object| object.fmt(f))?;
        for Placement { name, tenant, basis, user, groups, notes } in &self.namespaces {
            let groups = groups.join(", ");
            let line = format!("{name:?} is in Tenant {tenant:?} ({basis})");
            paragraph(f, "Namespace ", &line)?;
            paragraph(f, "  judged as ", &format!("{user:?}, of {groups}"))?;
            notes.iter().try_for_each(|note| paragraph(f, "  note: ", note))?;
        }
        if !self.skipped_files.is_empty() {
            paragraph(f, "Not read: ", &self.skipped_files.join(", "))?;
        }
        let mut open: Vec<_> = self.needs_cluster.iter().map(String::as_str).collect();
        open.extend((!self.namespaces.is_empty()).then_some(ALWAYS_NEEDS_CLUSTER));
        if !open.is_empty() {
            writeln!(f, "Needs a cluster:")?;
            open.push(TENANTS_NEED_CLUSTER);
            open.iter().try_for_each(|it| paragraph(f, "  - ", it))?;
            writeln!(f)?;
        }
        for error in &self.errors {
            paragraph(f, "error: ", &location(&error.file, error.line))?;
            paragraph(f, "  ", &error.message)?;
        }
        if self.objects.is_empty() {
            return writeln!(f, "Nothing was judged.");
        }
        let [refused, admitted, valid, skipped] =
            [Verdict::Refused, Verdict::Admitted, Verdict::Valid, Verdict::Skipped]
                .map(|verdict| self.count(verdict));
        writeln!(f, "{refused} refused, {admitted} admitted, {valid} valid, {skipped} not judged")
    }
}

impl Display for Judged {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { kind, name, refusals, warnings, mutations, .. } = self;
        if refusals.is_empty() && warnings.is_empty() && mutations.is_empty() {
            return Ok(());
        }
        let within = self.namespace.as_ref().map(|it| format!(" in {it:?}")).unwrap_or_default();
        paragraph(f, "", &format!("{}: {kind} {name:?}{within}", location(&self.file, self.line)))?;
        for (label, remarks) in [("  refused: ", refusals), ("  warning: ", warnings)] {
            for remark in remarks {
                let line = remark.line.filter(|_| remark.line != self.line);
                let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
                paragraph(f, label, &format!("{line}{}", remark.message))?;
            }
        }
        for Mutation { kind, field, from, to } in mutations {
            let whose = if *kind == self.kind { String::new() } else { format!("its {kind}s: ") };
            let change = match (from, to) {
                (Value::Null, _) => format!("is set to {to}"),
                (_, Value::Null) => "is removed".into(),
                _ => format!("changes from {from} to {to}"),
            };
            paragraph(f, "  mutated: ", &format!("{whose}{field} {change}"))?;
        }
        writeln!(f)
    }
}

fn location(file: &str, line: Option<usize>) -> String {
    line.map_or_else(|| file.into(), |line| format!("{file}:{line}"))
}

/// Wraps `text` beside `label`. A word is never split, so that a path can be copied.
fn paragraph(f: &mut Formatter<'_>, label: &str, text: &str) -> fmt::Result {
    // The input must not be able to steer the terminal.
    let text = printable(&text.replace(char::is_control, " "));
    let mut column = label.len();
    f.write_str(label)?;
    for (index, word) in text.split(' ').enumerate() {
        let length = word.chars().count();
        if index > 0 && column + 1 + length > WIDTH {
            column = label.len().max(2);
            write!(f, "\n{:column$}", "")?;
        } else if index > 0 {
            column += 1;
            f.write_str(" ")?;
        }
        column += length;
        f.write_str(word)?;
    }
    writeln!(f)
}
