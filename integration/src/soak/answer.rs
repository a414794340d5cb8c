//! Reads replies, and says which of them are right.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::stage::Seen;
use crate::{Actor, Reply};

/// Each object's label `value`, by `namespace/name`, which is also the API server's order.
pub type Objects = BTreeMap<String, String>;

/// A status, and a text that the body contains.
pub type Answer<'a> = (u16, &'a str);

pub fn get(actor: &Actor, path: &str) -> Result<Reply> {
    actor.request("GET", path).try_send()
}

pub fn post(actor: &Actor, path: &str, object: &Value) -> Result<Reply> {
    actor.request("POST", path).json(object).try_send()
}

pub fn merge(actor: &Actor, path: &str, patch: &Value) -> Result<Reply> {
    actor.request("PATCH", path).body("application/merge-patch+json", patch.to_string()).try_send()
}

pub fn delete(actor: &Actor, path: &str) -> Result<()> {
    expect(actor.request("DELETE", path).try_send()?, (200, "")).map(drop)
}

/// The body of a reply that is the `wanted` one.
pub fn expect(reply: Reply, wanted: Answer<'_>) -> Result<Value> {
    seen(&reply, wanted, &[])?;
    serde_json::from_slice(&reply.body).with_context(|| format!("expected JSON: {reply}"))
}

/// An error unless the reply is the `wanted` one, or one of those that `lag` explains.
pub fn seen(reply: &Reply, wanted: Answer<'_>, lag: &[Answer<'_>]) -> Result<Seen> {
    let body = reply.text();
    let is = |(status, text): &Answer<'_>| reply.status == *status && body.contains(text);
    match (is(&wanted), lag.iter().any(is)) {
        (true, _) => Ok(Seen::Current),
        (_, true) => Ok(Seen::Lagging(format!("{} {body}", reply.status))),
        _ => bail!("expected {wanted:?}: {reply}"),
    }
}

/// Lists in pages of `limit`, or in one if that is 0, asking each of `actors` in turn. Returns the
/// revision too.
pub fn list(actors: &[Actor], path: &str, limit: usize) -> Result<(Objects, String)> {
    let (mut objects, mut revision, mut token) = (Objects::new(), None, String::new());
    for actor in actors.iter().cycle().take(MOST_PAGES) {
        let page = expect(get(actor, &format!("{path}?limit={limit}{token}"))?, (200, ""))?;
        let items = page["items"].as_array().with_context(|| format!("no items in {page}"))?;
        ensure!(limit == 0 || items.len() <= limit, "{path} gave over {limit} items: {page}");
        for (key, value) in items.iter().map(entry) {
            let is_next = objects.last_key_value().is_none_or(|(last, _)| *last < key);
            ensure!(is_next, "{path} gave {key} after {objects:?}");
            objects.insert(key, value);
        }
        let own = metadata(&page, "resourceVersion");
        let first = revision.get_or_insert_with(|| own.to_owned());
        ensure!(first == own, "{path} gave pages of the revisions {first} and {own}");
        match metadata(&page, "continue") {
            "" => return Ok((objects, own.to_owned())),
            next => token = format!("&continue={next}"),
        }
    }
    bail!("{path} did not end after {MOST_PAGES} pages")
}

/// An object as it is kept in [`Objects`].
pub fn entry(object: &Value) -> (String, String) {
    let value = object["metadata"]["labels"]["value"].as_str().unwrap_or_default();
    (format!("{}/{}", metadata(object, "namespace"), metadata(object, "name")), value.to_owned())
}

pub fn metadata<'a>(object: &'a Value, field: &str) -> &'a str {
    object["metadata"][field].as_str().unwrap_or_default()
}

/// While a change is on its way, a list may be anything from `before` to `after`, and nothing else.
pub fn between(listed: &Objects, before: &Objects, after: &Objects) -> Result<Seen> {
    let has = |all: &Objects, (key, value): (&String, &String)| all.get(key) == Some(value);
    let none_foreign = listed.iter().all(|it| has(before, it) || has(after, it));
    let none_missing = before.iter().all(|it| has(listed, it) || !has(after, it));
    ensure!(none_foreign && none_missing, "expected {after:?}, but listed {listed:?}");
    Ok(if listed == after { Seen::Current } else { Seen::Lagging(format!("{listed:?}")) })
}

const MOST_PAGES: usize = 100;
