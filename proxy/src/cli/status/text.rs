//! The report for a terminal: for each Tenant, the parts that have something to say.

use std::fmt::{self, Formatter};

use tenantgate_api::quantity::Quantity;
use tenantgate_filters::{
    quota::statement::{Entry, Line},
    wording::{PRECEDENCE, RuleWords, pairs},
};

use super::{
    classes::Offer,
    report::{Report, TenantReport},
};
use crate::cli::table::{Table, paragraph};

const UNKNOWN: &str = "?";

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, tenant) in self.tenants.iter().enumerate() {
            write!(f, "{}{tenant}", if index == 0 { "" } else { "\n\n" })?;
        }
        list(f, "From the server:", &self.notes)
    }
}

impl fmt::Display for TenantReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.head(f)?;
        self.classes(f)?;
        list(f, "Options, in every namespace:", &self.options)?;
        self.rules(f)?;
        self.quotas(f)?;
        self.claims(f)?;
        list(f, "Notes:", &self.notes)
    }
}

impl TenantReport {
    fn head(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let count = match (self.namespaces.len(), self.namespace_count) {
            (_, 0) => "no namespace".into(),
            (1, 1) => "1 namespace".into(),
            (shown, all) if shown == all => format!("{all} namespaces"),
            (shown, all) => format!("showing {shown} of {all} namespaces"),
        };
        f.write_str(&paragraph(0, &format!("Tenant {}: {}, {count}", self.name, self.state)))?;

        let mut table = Table::new(["NAMESPACE", "STATE"]);
        for space in &self.namespaces {
            table.row([space.name.as_str(), space.state]);
        }
        if table.is_empty() { Ok(()) } else { write!(f, "\n{table}") }
    }

    fn classes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut table = Table::new(["CLASS", "YOU MAY USE"]);
        for offer in &self.classes {
            table.row([offer.kind.into(), usable(offer)]);
        }
        write!(f, "\n{table}")
    }

    fn rules(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for RuleWords { source, namespaces, audience, clauses } in &self.rules {
            heading(f, &format!("{source}, in {}, for {audience}:", self.place(namespaces)))?;

            for clause in clauses {
                if clause.conditions.is_empty() {
                    items(f, 2, &clause.sentences)?;
                } else {
                    items(f, 2, &[format!("Only if {}:", clause.conditions.join(" and "))])?;
                    items(f, 4, &clause.sentences)?;
                }
            }
        }
        if !self.rules.is_empty() {
            heading(f, PRECEDENCE)?;
        }

        let faults = self
            .unusable
            .iter()
            .map(|it| format!("In {}: {}", self.place(&it.namespaces), it.fault));
        list(f, "Faults, which refuse the writes that they concern:", &Vec::from_iter(faults))
    }

    fn quotas(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.quotas.is_empty() {
            return heading(f, "No quota is in your view.");
        }

        let title = |quota: &Entry| match &quota.namespaces[..] {
            _ if quota.whole_tenant => "Quotas over the whole tenant:".to_owned(),
            [] => "Quotas over none of these namespaces:".into(),
            [one] => format!("Quotas in {one}:"),
            several => format!("Quotas over {} together:", several.join(", ")),
        };
        for group in self.quotas.chunk_by(|a, b| title(a) == title(b)) {
            heading(f, &title(&group[0]))?;
            f.write_str(&figures(group))?;

            for quota in group.iter().filter(|quota| !quota.notes.is_empty()) {
                items(f, 2, &[format!("{}: {}.", quota.name, quota.notes.join(". "))])?;
            }
        }
        Ok(())
    }

    fn claims(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut table = Table::new(["NAMESPACE", "CLAIM", "POOL", "AMOUNTS", "STATE"]);
        for it in &self.claims {
            table.row([&it.namespace, &it.name, &it.pool, &pairs(&it.amounts), &it.state]);
        }
        if table.is_empty() {
            return Ok(());
        }
        heading(f, "Claims on pools:")?;
        write!(f, "{table}")?;

        let waiting = self.claims.iter().filter(|it| !matches!(&*it.state, "InUse" | "Unused"));
        let causes = waiting.filter(|it| !it.message.is_empty());
        items(f, 2, &Vec::from_iter(causes.map(|it| format!("{}: {}", it.name, it.message))))
    }

    fn place(&self, namespaces: &[String]) -> String {
        match namespaces.len() {
            count if count > 1 && count == self.namespace_count => "every namespace".into(),
            _ => namespaces.join(", "),
        }
    }
}

fn usable(Offer { kind: _, usable, default, allowed }: &Offer) -> String {
    let Some(usable) = usable else {
        return format!("{} (you may not list them)", allowed.as_deref().unwrap_or("any"));
    };

    let marked = |name: &String| match default.as_ref() == Some(name) {
        true => format!("{name} (default)"),
        false => name.clone(),
    };
    let mut words = Vec::from_iter(usable.iter().map(marked)).join(", ");
    if usable.is_empty() {
        words = match allowed.as_deref() {
            None => "any, but none exists".into(),
            Some("none") => "none".into(),
            Some(allowed) => format!("none that exists; allowed: {allowed}"),
        };
    }
    if let Some(default) = default.as_ref().filter(|it| !usable.contains(it)) {
        words += &format!("\nthe default, {default}, is missing or not allowed");
    }
    words
}

/// Where the names are too long to stand side by side, each quota's is above its resources.
fn figures(quotas: &[Entry]) -> String {
    let mut wide = Table::new(["QUOTA", "RESOURCE", "LIMIT", "USED", "LEFT"]);
    let mut tall = Table::new(["QUOTA AND RESOURCE", "LIMIT", "USED", "LEFT"]);

    for quota in quotas {
        let mut rows = Vec::from_iter(quota.resources.iter().map(cells));
        if rows.is_empty() {
            rows.push([UNKNOWN; 4].map(String::from));
        }

        tall.row([&quota.name, "", "", ""]);
        for (index, [resource, limit, used, left]) in rows.iter().enumerate() {
            wide.row([if index == 0 { &quota.name } else { "" }, resource, limit, used, left]);
            tall.row([&format!("  {resource}"), limit, used, left]);
        }
    }
    if wide.fits() { wide.to_string() } else { tall.to_string() }
}

fn cells(Line { resource, limit, used, left, own_use }: &Line) -> [String; 4] {
    let figure = |it: &Option<Quantity>| it.map_or(UNKNOWN.into(), |it| it.to_string());
    let used = own_use.map_or_else(|| figure(used), |it| format!("{it} here"));
    [resource.clone(), figure(limit), used, figure(left)]
}

fn list(f: &mut Formatter<'_>, title: &str, entries: &[String]) -> fmt::Result {
    if !entries.is_empty() {
        heading(f, title)?;
    }
    items(f, 2, entries)
}

fn heading(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    write!(f, "\n{}", paragraph(0, text))
}

/// Each on lines of its own, whatever line breaks it holds.
fn items(f: &mut Formatter<'_>, indent: usize, entries: &[String]) -> fmt::Result {
    let item = |entry: &String| paragraph(indent, &format!("- {}", entry.replace('\n', " ")));
    entries.iter().try_for_each(|entry| f.write_str(&item(entry)))
}
