//! What a check found. These types are the form of `-o json`.

mod text;

use std::{collections::BTreeSet, fmt::Display};

use serde::Serialize;
use serde_json::Value;

use super::{
    manifest::{Manifest, join},
    trial::Trial,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// What makes the input unusable.
    pub errors: Vec<Remark>,
    pub objects: Vec<Judged>,
    pub namespaces: Vec<Placement>,
    pub needs_cluster: BTreeSet<String>,
    pub skipped_files: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
pub struct Remark {
    pub file: String,
    pub line: Option<usize>,
    pub field: Option<String>,
    pub message: String,
}

#[derive(Serialize)]
pub struct Judged {
    pub file: String,
    pub line: Option<usize>,
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
    pub verdict: Verdict,
    pub refusals: Vec<Remark>,
    pub warnings: Vec<Remark>,
    pub mutations: Vec<Mutation>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Valid,
    Admitted,
    Refused,
    Skipped,
}

#[derive(Serialize)]
pub struct Mutation {
    /// The kind that is changed: the object's own, or one that is made of its template.
    pub kind: String,
    pub field: String,
    pub from: Value,
    pub to: Value,
}

/// The Tenant and the user that a namespace's objects were judged by.
#[derive(Serialize)]
pub struct Placement {
    pub name: String,
    pub tenant: String,
    pub basis: &'static str,
    pub user: String,
    pub groups: Vec<String>,
    pub notes: Vec<&'static str>,
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.objects.iter().filter(|object| object.verdict == verdict).count()
    }
}

impl Remark {
    pub fn in_file(file: &str, message: impl Display) -> Self {
        Self { file: file.into(), message: message.to_string(), ..Self::default() }
    }

    /// Whether the same has been said of the same field. `whose` starts its own message.
    fn repeats(&self, earlier: &[Self], whose: &str) -> bool {
        let text = &self.message[whose.len()..];
        earlier.iter().any(|it| it.field == self.field && it.message.ends_with(text))
    }
}

impl Judged {
    pub fn new(manifest: &Manifest) -> Self {
        Self {
            file: manifest.place.file.clone(),
            line: manifest.place.line(""),
            kind: manifest.kind.clone(),
            name: manifest.name().into(),
            namespace: manifest.resource.namespace.clone(),
            verdict: Verdict::Admitted,
            refusals: Vec::new(),
            warnings: manifest.warnings.clone(),
            mutations: Vec::new(),
        }
    }

    pub fn skipped(manifest: &Manifest, cause: &str) -> Self {
        let mut judged = Self { verdict: Verdict::Skipped, ..Self::new(manifest) };
        judged.warnings.push(manifest.place.remark("", format!("not judged: {cause}")));
        judged
    }

    pub fn refuse(&mut self, refusal: Remark) {
        self.verdict = Verdict::Refused;
        self.refusals.push(refusal);
    }

    /// `sent` is this object, or what a controller makes of its template at `path`.
    pub fn add(&mut self, sent: &Manifest, path: Option<&str>, trial: &Trial) {
        let whose = path.map(|_| format!("its {}s: ", sent.kind)).unwrap_or_default();
        let remark = |field: &str, message: &dyn Display| {
            let path = match path.unwrap_or_default() {
                // A Deployment's ReplicaSet has its spec, but the labels of its template.
                "" if path.is_some() && field.starts_with("metadata.labels") => "spec.template",
                path => path,
            };
            Remark {
                message: format!("{whose}{message}"),
                ..sent.place.remark(&join(path, field), "")
            }
        };
        for violation in &trial.findings.violations {
            let refusal = remark(violation.field.trim_end_matches(':'), violation);
            if !refusal.repeats(&self.refusals, &whose) {
                self.refuse(refusal);
            }
        }
        for warning in trial.findings.audits.iter().chain(&trial.findings.warnings) {
            let warning = remark("", warning);
            if !warning.repeats(&self.warnings, &whose) {
                self.warnings.push(warning);
            }
        }
        self.compare(&sent.kind, "", &trial.received, &trial.object);
    }

    fn compare(&mut self, kind: &str, field: &str, from: &Value, to: &Value) {
        match (from, to) {
            // A Tenant's UID is made up here, and its label says as much.
            _ if from == to || field == "metadata.ownerReferences" => {}
            (Value::Object(_) | Value::Null, Value::Object(after)) => {
                let before = from.as_object().into_iter().flat_map(|fields| fields.keys());
                for name in before.chain(after.keys()).collect::<BTreeSet<_>>() {
                    let is_key = field.ends_with("labels")
                        || !name.bytes().all(|byte| byte.is_ascii_alphanumeric());
                    let field =
                        if is_key { format!("{field}[{name:?}]") } else { join(field, name) };
                    self.compare(kind, &field, &from[name], &to[name]);
                }
            }
            (Value::Array(before), Value::Array(after)) if before.len() <= after.len() => {
                for (index, item) in after.iter().enumerate() {
                    self.compare(kind, &format!("{field}[{index}]"), &from[index], item);
                }
            }
            _ => self.mutations.push(Mutation {
                kind: kind.into(),
                field: field.into(),
                from: from.clone(),
                to: to.clone(),
            }),
        }
    }
}
