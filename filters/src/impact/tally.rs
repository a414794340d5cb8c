//! What a scan has found so far, and the short form in which a Tenant's writer is told.

use std::collections::{BTreeMap, BTreeSet};

use crate::advice::wording::{LONGEST_WARNING, counted};

const COMMAND: &str = "tenantgate check --cluster -f FILE";

#[derive(Debug)]
pub enum Verdict {
    /// It will not be created again, or its controller's template stands for it.
    PassedOver,
    Admitted,
    Refused(Refused),
}

#[derive(Debug)]
pub struct Refused {
    pub namespace: String,
    pub api_version: String,
    pub kind: String,
    pub name: String,
    /// False when the Tenant that would be replaced refuses it too.
    pub is_new: bool,
    /// Never empty.
    pub objections: Vec<Objection>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Objection {
    /// The rule or option, by its path in the Tenant.
    pub rule: String,
    /// The kind that is refused, when that is not the object but what is made of its template.
    pub template: Option<String>,
    pub field: String,
    pub message: String,
}

/// It holds counts, and only as many objects as it was told to keep.
#[derive(Debug, Default)]
pub struct Tally {
    pub judged: usize,
    pub refused: usize,
    pub newly_refused: usize,
    /// Those with anything refused.
    pub namespaces: BTreeSet<String>,
    /// Newly refused ones have the first claim to a place.
    pub kept: Vec<Refused>,
    /// What was left unjudged, such as a resource, with the first cause.
    pub gaps: BTreeMap<String, String>,
    most_kept: usize,
}

impl Tally {
    pub fn keeping(most_kept: usize) -> Self {
        Self { most_kept, ..Self::default() }
    }

    pub fn add(&mut self, verdict: Verdict) {
        self.judged += usize::from(!matches!(verdict, Verdict::PassedOver));
        let Verdict::Refused(refused) = verdict else { return };

        self.refused += 1;
        self.newly_refused += usize::from(refused.is_new);
        self.namespaces.insert(refused.namespace.clone());
        if self.kept.len() < self.most_kept {
            self.kept.push(refused);
        } else if let Some(old) = self.kept.iter_mut().find(|it| refused.is_new && !it.is_new) {
            *old = refused;
        }
    }

    pub fn miss(&mut self, what: &str, cause: impl Into<String>) {
        self.gaps.entry(what.into()).or_insert_with(|| cause.into());
    }

    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// Each is one short line. There are none when all was judged and nothing is refused.
    pub fn warnings(&self, tenant: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.refused > 0 {
            let at_least = if self.is_complete() { "" } else { "at least " };
            let objects = counted(self.refused, "live object");
            let namespaces = counted(self.namespaces.len(), "namespace");
            let already = match self.refused - self.newly_refused {
                0 => String::new(),
                already => format!(" ({already} refused already)"),
            };
            warnings.push(format!(
                "Tenant {tenant:?} would refuse to create again {at_least}{objects} in \
                 {namespaces}{already}; for the list: {COMMAND}"
            ));
        }

        let (new, old): (Vec<_>, Vec<_>) = self.kept.iter().partition(|it| it.is_new);
        warnings.extend(new.into_iter().chain(old).filter_map(Refused::example));

        if let Some((what, cause)) = self.gaps.first_key_value() {
            let judged = counted(self.judged, "live object");
            warnings.push(format!(
                "the scan is partial, with {judged} judged; for all of it: {COMMAND}; \
                 it missed {what}: {cause}"
            ));
        }
        warnings.iter().map(|warning| one_short_line(warning)).collect()
    }
}

impl Refused {
    /// The rule comes before the message, whose end may be cut off.
    fn example(&self) -> Option<String> {
        let Self { namespace, kind, name, objections, .. } = self;
        let Objection { rule, template, message, .. } = objections.first()?;
        let made = template.as_ref().map(|it| format!("the {it}s of ")).unwrap_or_default();
        let place = if kind == "Namespace" { String::new() } else { format!("{namespace}/") };
        Some(format!("{rule} refuses {made}{kind} {place}{name}: {message}"))
    }
}

/// The API server drops a warning that has a control character.
fn one_short_line(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    match text.chars().count() > LONGEST_WARNING {
        true => text.chars().take(LONGEST_WARNING - 3).chain("...".chars()).collect(),
        false => text,
    }
}
