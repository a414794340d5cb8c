//! Checks that get, list and watch of a cluster-scoped kind show a user the same objects.

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Gate, TENANT_GROUP, wait_until};

use super::{admin, keys};
use crate::shared;
use crate::tenancy::unique;

pub const MERGE: &str = "application/merge-patch+json";

/// A tenant user of no Tenant.
pub struct Guest {
    pub name: String,
    pub actor: Actor,
}

impl Guest {
    pub fn at(gate: &Gate) -> Self {
        let name = unique("guest");
        let actor = gate.actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
        Self { name, actor }
    }

    pub fn subject(&self) -> Value {
        json!({"kind": "User", "name": self.name})
    }
}

/// Waits until a list of `path` holds these and no others.
#[track_caller]
pub fn lists(actor: &Actor, path: &str, expected: &[&str]) {
    wait_until(&format!("{path} lists {expected:?}"), || {
        let found = keys(&actor.get(path).result()?.json());
        anyhow::ensure!(found == expected, "it lists {found:?}");
        Ok(())
    });
}

/// `shown`, in order of name, is all that kubectl gets of the collection at `path`.
#[track_caller]
pub fn sees(actor: &Actor, path: &str, shown: &[&str], hidden: &str) {
    lists(actor, path, shown);
    let kind = match path.split('/').collect::<Vec<_>>()[..] {
        [_, "apis", group, _, plural] => format!("{plural}.{group}"),
        [.., plural] => plural.to_owned(),
        [] => unreachable!("a split gives at least one part"),
    };
    let columns = "--no-headers -o custom-columns=A:.metadata.name,B:.metadata.annotations.mark";
    let got = actor.kubectl(format!("get {kind} {hidden} {} {columns}", shown.join(" ")));
    got.fails_with(&format!("(NotFound): {kind} \"{hidden}\" not found"));
    assert_eq!(first_words(got.stdout.lines()), shown, "{got}");

    let mut watch = actor.kubectl_lines(format!("get {kind} --watch {columns}"));
    shown.iter().for_each(|name| drop(watch.wait_for(name)));
    let mark = unique("mark");
    let patch = json!({"metadata": {"annotations": {"mark": mark}}}).to_string();
    for name in [hidden].iter().chain(shown) {
        admin().request("PATCH", &format!("{path}/{name}")).body(MERGE, patch.clone()).send().ok();
    }
    for name in shown {
        watch.wait_for_match(name, |line| line.split_whitespace().eq([*name, &mark]));
    }
    let mut watched = first_words(watch.seen().iter().map(String::as_str));
    watched.sort_unstable();
    watched.dedup();
    assert_eq!(watched, shown);
}

/// `hidden` exists, and the user gets an empty list, a 404, and a watch that is open and silent.
#[track_caller]
pub fn sees_none(actor: &Actor, path: &str, hidden: &str) {
    admin().get(&format!("{path}/{hidden}")).ok();
    lists(actor, path, &[]);
    actor.get(&format!("{path}/{hidden}")).expect_status(404);
    let events = actor.get(&format!("{path}?watch=1&timeoutSeconds=1")).ok().text();
    assert_eq!(events, "", "{path}");
}

fn first_words<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines.filter_map(|line| line.split_whitespace().next()).collect()
}
