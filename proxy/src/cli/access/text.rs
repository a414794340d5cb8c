//! The report for a terminal: a table for each part that has rows.

use std::fmt;

use super::report::{Grant, Report};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let standing = match self.standing {
            "TenantUser" => "a tenant user",
            "Exempt" => "exempt",
            _ => "not a tenant user",
        };
        let head = [
            ["User:".into(), self.user.clone()],
            ["Groups:".into(), self.groups.join(", ")],
            ["Standing:".into(), format!("{standing}, since {}", self.reason)],
        ];
        align(f, &head)?;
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
    let rows = Vec::from_iter([head.map(String::from)].into_iter().chain(rows));
    if rows.len() == 1 {
        return Ok(());
    }
    writeln!(f)?;
    align(f, &rows)
}

fn align<const N: usize>(f: &mut fmt::Formatter<'_>, rows: &[[String; N]]) -> fmt::Result {
    let rows = Vec::from_iter(rows.iter().map(|row| row.each_ref().map(|cell| printable(cell))));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or_default());
    for row in &rows {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.chars().count() + 3)));
        writeln!(f, "{}", String::from_iter(padded).trim_end())?;
    }
    Ok(())
}

/// Tenants name their own RoleBindings, and a name may hold a terminal's control characters.
fn printable(text: &str) -> String {
    let escaped =
        |it: char| if it.is_control() { it.escape_default().collect() } else { String::from(it) };
    text.chars().map(escaped).collect()
}
