//! What a survey found. These types are the form of `-o json`.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Stored;

#[derive(Serialize)]
pub struct Survey {
    pub safe: bool,
    /// How many of Capsule's kinds were read.
    pub(super) objects: usize,
    blockers: Vec<Finding>,
    notes: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    kind: String,
    namespace: Option<String>,
    name: String,
    field: Option<String>,
    message: String,
}

impl Default for Survey {
    fn default() -> Self {
        Self { safe: true, objects: 0, blockers: Vec::new(), notes: Vec::new() }
    }
}

impl Survey {
    /// The move would change what somebody has, or may do.
    pub(super) fn block(&mut self, stored: &Stored, field: &str, message: impl Display) {
        self.safe = false;
        self.blockers.push(Finding::new(stored, field, message));
    }

    pub(super) fn note(&mut self, stored: &Stored, field: &str, message: impl Display) {
        self.notes.push(Finding::new(stored, field, message));
    }
}

impl Finding {
    fn new(stored: &Stored, field: &str, message: impl Display) -> Self {
        Self {
            kind: stored.kind.clone(),
            namespace: stored.object["metadata"]["namespace"].as_str().map(Into::into),
            name: stored.name().into(),
            field: (!field.is_empty()).then(|| field.into()),
            message: message.to_string(),
        }
    }
}

impl Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (word, findings) in [("blocker", &self.blockers), ("note", &self.notes)] {
            for Finding { kind, namespace, name, field, message } in findings {
                let namespace = namespace.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
                let field = field.as_ref().map(|it| format!("{it}: ")).unwrap_or_default();
                // Tenants write some of these objects, and the report goes to a terminal.
                let line = format!("{kind} {namespace}{name}: {field}{message}");
                writeln!(f, "{word}: {}", line.replace(char::is_control, "\u{fffd}"))?;
            }
        }
        let (objects, blockers, notes) = (self.objects, self.blockers.len(), self.notes.len());
        let verdict = if self.safe { "safe" } else { "not safe yet" };
        writeln!(
            f,
            "The move is {verdict}. Objects: {objects}, blockers: {blockers}, notes: {notes}"
        )
    }
}
