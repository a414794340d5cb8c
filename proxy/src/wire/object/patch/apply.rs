//! Extends a server-side apply, so that the caller comes to own no more than the change needs.
//!
//! An apply removes a field only by no longer naming it, and only if nobody else owns it.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::wire::object::{
    Fault,
    difference::{Change, Object, changes, items, members},
    schema::{Field, Message},
};

pub fn extend(
    applied: &mut Object,
    before: &Value,
    after: &Object,
    message: Message,
) -> Result<(), Fault> {
    let managers = items(before.pointer("/metadata/managedFields"));
    let owners = Owners(managers.iter().map(|manager| &manager["fieldsV1"]).collect());
    map(applied, members(Some(before)), after, Some(message), &owners)
}

/// What each manager that owns something at one place owns below it, as in `managedFields`.
struct Owners<'a>(Vec<&'a Value>);

impl Owners<'_> {
    fn of(&self, step: &str) -> Self {
        Self(self.0.iter().filter_map(|owned| owned.get(step)).collect())
    }

    /// Whether what is here is owned in parts. For a custom resource this stands in for its schema.
    fn own_parts(&self) -> bool {
        self.0.iter().any(|owned| !members(Some(owned)).is_empty())
    }

    fn allow_removal(&self, is_applied: bool) -> Result<(), Fault> {
        match is_applied && self.0.len() <= 1 {
            true => Ok(()),
            false => {
                Err(Fault::new("an apply cannot remove a default or what another manager owns"))
            }
        }
    }
}

fn map(
    applied: &mut Object,
    before: &Object,
    after: &Object,
    message: Option<Message>,
    owners: &Owners,
) -> Result<(), Fault> {
    changes(before, after).try_for_each(|change| {
        let field = message.and_then(|message| message.field(change.name));
        let owners = owners.of(&format!("f:{}", change.name));
        member(applied, change, field, &owners).map_err(|fault| fault.within(change.name))
    })
}

fn member(
    applied: &mut Object,
    change: Change,
    field: Option<&Field>,
    owners: &Owners,
) -> Result<(), Fault> {
    let sent = applied.remove(change.name);
    let merges_items = |field: &Field| field.is_set() || field.list_keys().next().is_some();
    let is_atomic_map = match field {
        Some(field) => field.is_atomic(),
        None => !owners.0.is_empty() && !owners.own_parts(),
    };
    let value = match (change.after, field) {
        (None, _) => return owners.allow_removal(sent.is_some()),
        (Some(Value::Object(after)), _) if !is_atomic_map => {
            let mut sent = members(sent.as_ref()).clone();
            map(&mut sent, members(change.before), after, field.and_then(Field::message), owners)?;
            sent.into()
        }
        (Some(Value::Array(_)), Some(field)) if merges_items(field) => {
            merged_list(items(sent.as_ref()), change, field, owners)?.into()
        }
        (Some(Value::Array(after)), None) if owners.own_parts() => {
            let (sent, before) = (items(sent.as_ref()), items(change.before));
            match after.strip_prefix(before) {
                Some(added) => [sent, added].concat().into(),
                None if sent.len() == before.len() => after.as_slice().into(),
                None => return Err(Fault::new("other managers own items of this list")),
            }
        }
        (Some(after), _) => after.clone(),
    };
    applied.insert(change.name.into(), value);
    Ok(())
}

fn merged_list(
    sent: &[Value],
    change: Change,
    field: &Field,
    owners: &Owners,
) -> Result<Vec<Value>, Fault> {
    let (mut sent, mut before) = (by_step(sent, field)?, by_step(items(change.before), field)?);
    by_step(items(change.after), field)?;
    check_order(change, field, &sent)?;
    let mut list = Vec::new();
    for after in items(change.after) {
        let step = step(after, field);
        match (sent.remove(&step), before.remove(&step)) {
            (sent, Some(before)) if before == after => list.extend(sent.cloned()),
            (sent, Some(Value::Object(before))) if !field.is_atomic() => {
                let mut item = sent.and_then(Value::as_object).cloned();
                let item = item.get_or_insert_with(|| keys(after, field));
                map(item, before, members(Some(after)), field.message(), &owners.of(&step))?;
                list.push(std::mem::take(item).into());
            }
            _ => list.push(after.clone()),
        }
    }
    for step in before.keys() {
        owners.of(step).allow_removal(sent.contains_key(step))?;
    }
    Ok(list)
}

/// Items that the apply does not name cannot be moved, and new ones land behind them.
fn check_order(change: Change, field: &Field, sent: &HashMap<String, &Value>) -> Result<(), Fault> {
    let steps = |list| items(list).iter().map(|item| step(item, field)).collect::<Vec<_>>();
    let (mut before, mut after) = (steps(change.before), steps(change.after));
    let in_before: HashSet<_> = before.iter().cloned().collect();
    let mut from_first_new = after.iter().skip_while(|step| in_before.contains(*step));
    let overtakes = from_first_new.any(|step| in_before.contains(step) && !sent.contains_key(step));
    after.retain(|step| in_before.contains(step));
    let in_both: HashSet<_> = after.iter().collect();
    before.retain(|step| in_both.contains(step));
    match !overtakes && (before == after || before.iter().all(|step| sent.contains_key(step))) {
        true => Ok(()),
        false => Err(Fault::new("an apply cannot reorder the items of another manager")),
    }
}

fn by_step<'a>(list: &'a [Value], field: &Field) -> Result<HashMap<String, &'a Value>, Fault> {
    let found: HashMap<_, _> = list.iter().map(|item| (step(item, field), item)).collect();
    match found.len() == list.len() {
        true => Ok(found),
        false => Err(Fault::new("two items have one key, which an apply cannot tell apart")),
    }
}

/// An item's name in `managedFields`.
fn step(item: &Value, field: &Field) -> String {
    match field.is_set() {
        true => format!("v:{item}"),
        false => format!("k:{}", Value::from(keys(item, field))),
    }
}

fn keys(item: &Value, field: &Field) -> Object {
    let present = field.list_keys().filter_map(|(name, default)| {
        Some((name.into(), item.get(name).cloned().or(default.map(|text| json!(text)))?))
    });
    present.collect()
}
