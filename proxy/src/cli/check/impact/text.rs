//! The report for a terminal of 80 columns.

use std::fmt::{self, Display, Formatter};

use super::report::{ByRule, Impact, InNamespace, OfTenant, Refusal};
use crate::cli::table::paragraph;

impl Display for Impact {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let tenants = Vec::from_iter(self.tenants.iter().map(ToString::to_string));
        f.write_str(&tenants.join("\n"))?;

        match self.ignored_objects {
            0 => Ok(()),
            count => {
                writeln!(f, "Objects of the input that are not Tenants, and were ignored: {count}")
            }
        }
    }
}

impl Display for OfTenant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, faults, judged, refused, newly_refused, .. } = self;
        if !self.warnings.is_empty() {
            line(f, 0, &format!("Warnings for Tenant {name:?}"))?;
            self.warnings.iter().try_for_each(|warning| line(f, 2, &format!("- {warning}")))?;
            writeln!(f)?;
        }

        if !faults.is_empty() {
            line(f, 0, &format!("Tenant {name:?} is not valid, so nothing was scanned:"))?;
            return faults.iter().try_for_each(|fault| line(f, 2, &format!("- {fault}")));
        }

        self.namespaces.iter().try_for_each(|namespace| namespace.fmt(f))?;
        let already = match refused - newly_refused {
            0 => String::new(),
            already => format!(", {already} of them refused already"),
        };
        line(
            f,
            0,
            &format!("Tenant {name:?} would refuse {refused} of {judged} live objects{already}."),
        )?;

        if !self.stored {
            line(f, 0, "The cluster has no Tenant of this name yet.")?;
        }
        if let Some(user) = &self.user {
            line(f, 0, &format!("Rules with an audience were judged as {user:?}; see --as."))?;
        }
        if !self.complete {
            line(f, 0, "The scan is partial. It missed:")?;
        }
        self.gaps.iter().try_for_each(|gap| line(f, 2, &format!("- {gap}")))
    }
}

impl Display for InNamespace {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        line(f, 0, &format!("Namespace {}", self.name))?;
        for ByRule { rule, refusals } in &self.rules {
            line(f, 2, rule)?;
            for Refusal { kind, name, template, new, message, .. } in refusals {
                let made = template.as_ref().map(|it| format!(", its {it}s")).unwrap_or_default();
                let already = if *new { "" } else { " (refused already)" };
                line(f, 4, &format!("- {kind} {name}{made}{already}: {message}"))?;
            }
        }
        writeln!(f)
    }
}

/// The name of a Role, for one, may hold a line break, and must not pass for a line of ours.
fn line(f: &mut Formatter<'_>, indent: usize, text: &str) -> fmt::Result {
    f.write_str(&paragraph(indent, &text.replace('\n', "\\n")))
}
