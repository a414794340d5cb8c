//! A Tenant's roster for a terminal. A source goes under its subject, since four columns of such
//! names do not fit.

use std::{collections::BTreeSet, fmt};

use tenantgate_filters::roster::Source;
use textwrap::{Options, WordSplitter};

use super::{Grant, Report, Subject};
use crate::cli::table::{Table, one_line, paragraph};

/// In one cell, without `--all`.
const MOST_NAMESPACES: usize = 6;
/// What is left for a source beside the usual roles and namespaces.
const SOURCE_WIDTH: usize = 34;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespaces = match self.namespaces.len() {
            0 => "none yet".into(),
            _ => self.shortened(&self.namespaces).join(", "),
        };
        f.write_str(&paragraph(0, &format!("Tenant: {}\nNamespaces: {namespaces}", self.tenant)))?;

        self.within(f)?;
        self.across(f)?;

        for note in &self.notes {
            write!(f, "\n{}", paragraph(0, &format!("Note: {}", one_line(note))))?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    TenantMade,
    Withdrawn,
    Unbound,
}

impl Report {
    fn within(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.grants.is_empty() {
            return writeln!(f, "\nIt has no owner, and no RoleBinding.");
        }

        let mut table = Table::new(["SUBJECT AND SOURCE", "ROLES", "NAMESPACES"]);
        for grants in self.grants.chunk_by(|a, b| a.subject == b.subject) {
            table.row([heading(&grants[0].subject), String::new(), String::new()]);
            for grant in grants {
                let mut source = indented(&grant.source);
                source.extend(Mark::of(grant).map(|mark| format!("\n  [{}]", mark.name())));
                let rights = grant.roles.iter().chain(&grant.through_proxy).map(|it| one_line(it));
                table.row([source, lines(rights.collect()), self.places(grant)]);
            }
        }
        write!(f, "\n{table}")?;

        let marks = BTreeSet::from_iter(self.grants.iter().filter_map(Mark::of));
        if !marks.is_empty() {
            writeln!(f)?;
        }
        let legend = |mark: Mark| paragraph(0, &format!("[{}] {}", mark.name(), mark.meaning()));
        marks.into_iter().try_for_each(|mark| f.write_str(&legend(mark)))
    }

    fn across(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, folded): (Vec<_>, Vec<_>) =
            self.cluster_role_bindings.iter().partition(|it| self.in_full || !it.control_plane);

        let mut table = Table::new(["SUBJECT AND CLUSTERROLEBINDING", "ROLE"]);
        for grants in shown.chunk_by(|a, b| a.subject == b.subject) {
            table.row([heading(&grants[0].subject), String::new()]);
            for grant in grants {
                table.row([indented(&grant.name), one_line(&grant.role)]);
            }
        }
        if !table.is_empty() {
            write!(f, "\nThese reach every Tenant at the API server:\n\n{table}")?;
        }

        match BTreeSet::from_iter(folded.iter().map(|it| &it.name)).len() {
            0 => Ok(()),
            count => writeln!(f, "\nThe control plane has {count} more, which --all lists."),
        }
    }

    /// What the Tenant gives everywhere will also hold in its next namespace; a RoleBinding will not.
    fn places(&self, grant: &Grant) -> String {
        let is_one_object = matches!(grant.origin, Source::RoleBinding(_) | Source::Withdrawn(_));
        let is_everywhere = self.namespaces.len() > 1 && grant.namespaces == self.namespaces;
        match is_everywhere && !is_one_object && !self.in_full {
            true => "(all)".into(),
            false => lines(self.shortened(&grant.namespaces)),
        }
    }

    fn shortened(&self, namespaces: &[String]) -> Vec<String> {
        if self.in_full || namespaces.len() <= MOST_NAMESPACES {
            return namespaces.to_vec();
        }
        let (first, others) = namespaces.split_at(MOST_NAMESPACES - 1);
        [first, &[format!("and {} more", others.len())]].concat()
    }
}

impl Mark {
    fn of(grant: &Grant) -> Option<Self> {
        match grant.origin {
            _ if grant.tenant_made => Some(Self::TenantMade),
            Source::Withdrawn(_) => Some(Self::Withdrawn),
            _ => (!grant.unbound_in.is_empty()).then_some(Self::Unbound),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::TenantMade => "tenant-made",
            Self::Withdrawn => "withdrawn",
            Self::Unbound => "not bound",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::TenantMade => "Made in a namespace. It stays when an owner is removed.",
            Self::Withdrawn => "The Tenant does not ask for it, and the controller will remove it.",
            Self::Unbound => "A RoleBinding for it is missing; see the Tenant's status.",
        }
    }
}

fn heading(subject: &Subject) -> String {
    let open = subject.open_to.as_ref().map(|crowd| format!("\n[open: {crowd}]"));
    hanging(&subject.label, "") + &open.unwrap_or_default()
}

fn indented(source: &str) -> String {
    hanging(source, "  ")
}

/// Indents every further line, so that none of them looks like a subject.
fn hanging(text: &str, indent: &str) -> String {
    let whole_words =
        Options::new(SOURCE_WIDTH).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&one_line(text), whole_words.initial_indent(indent).subsequent_indent("    "))
}

fn lines(items: Vec<String>) -> String {
    if items.is_empty() { "-".into() } else { items.join("\n") }
}
