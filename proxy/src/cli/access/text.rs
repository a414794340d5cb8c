//! The report for a terminal: a table for each part that has rows.

use std::fmt;

use super::report::{Grant, Report};
use crate::cli::table::{Table, one_line};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standing = match self.standing {
            "TenantUser" => "a tenant user",
            "Exempt" => "exempt",
            _ => "not a tenant user",
        };
        let mut head = Table::unwrapped(["User:", &one_line(&self.user)]);
        head.row(["Groups:", &one_line(&self.groups.join(", "))]);
        head.row(["Standing:", &one_line(&format!("{standing}, since {}", self.reason))]);
        write!(f, "{head}")?;

        table(
            f,
            ["TENANT", "GRANT"],
            self.tenants.iter().map(|it| [it.name.clone(), grants(&it.grants)]),
        )?;
        let namespaces = self.namespaces.iter().map(|it| {
            let across = if it.across_namespaces { "yes" } else { "no" };
            let tenant = it.tenant.as_deref().unwrap_or("<none>");
            [it.name.clone(), tenant.into(), across.into(), grants(&it.grants)]
        });
        table(f, ["NAMESPACE", "TENANT", "IN -A", "GRANT"], namespaces)?;
        let objects = self.objects.iter().map(|it| {
            [format!("{}/{}", it.resource, it.name), it.verbs.join(","), grants(&it.grants)]
        });
        table(f, ["OBJECT", "VERBS", "GRANT"], objects)?;
        table(f, ["NOTES"], self.notes.iter().map(|note| [note.clone()]))
    }
}

fn grants(grants: &[Grant]) -> String {
    Vec::from_iter(grants.iter().map(|grant| grant.description.as_str())).join("; ")
}

fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let mut table = Table::unwrapped(head);
    for row in rows {
        table.row(row.map(|cell| one_line(&cell)));
    }
    if table.is_empty() { Ok(()) } else { write!(f, "\n{table}") }
}
