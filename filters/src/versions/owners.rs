//! The owners' roles, which v1beta1 has as Capsule's annotations, by position or by name.
//!
//! A client that removes an owner moves the others under one another's annotations. So we carry
//! the list as it was read, and each owner keeps their own roles unless an annotation was edited.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;
use tenantgate_api::default_owner_roles;

use super::{
    Annotations, fields, merge, nested,
    options::{joined, list},
    take,
};

const PREFIX: &str = "clusterrolenames.capsule.clastix.io/";
const ROLES: &str = "clusterRoles";
const OWNERS: [&str; 2] = ["spec", "owners"];

/// Whether a stored annotation would be read as roles, and perhaps not as those that are in force.
pub fn misleads(key: &str, text: &str, tenant: &Value) -> bool {
    let Some(name) = named_by(key) else { return false };
    let mut named = owners(tenant).iter().filter(|it| name_of(it) == name).peekable();
    named.peek().is_none() || named.any(|it| roles(it).as_deref() != Some(text))
}

pub fn write(tenant: &mut Value, rest: &mut Value, annotations: &mut Annotations) {
    let Some(Value::Array(owners)) = tenant.pointer_mut(fields::OWNER) else { return };
    let mut before = Vec::new();
    for (position, owner) in owners.iter_mut().enumerate() {
        annotations.extend(roles(owner).map(|text| (format!("{PREFIX}{position}"), text)));
        let mut carried = fields::split(owner, fields::OWNER);
        for name in ["kind", "name"] {
            owner.get(name).into_iter().for_each(|it| carried[name] = it.clone());
        }
        before.push(carried);
    }
    merge(rest, nested(&OWNERS, before.into()));
}

/// Completes the owners of `old`, and takes the carried ones out of `rest`.
pub fn read(
    old: &mut Value,
    rest: &mut Value,
    annotations: &mut Annotations,
    faults: &mut Vec<String>,
) {
    let before = if rest["spec"]["owners"].is_array() { take(rest, &OWNERS) } else { None };
    let before = before.as_ref().and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let (by_position, by_name) = given(annotations, owners(old), before, faults);
    let origins = origins(owners(old), before);
    let moves: HashMap<_, _> =
        origins.iter().enumerate().filter_map(|(to, from)| Some(((*from)?, to))).collect();
    let is_edited = |at: usize| by_position.get(&at) != before.get(at).and_then(roles).as_ref();

    let Some(Value::Array(owners)) = old.pointer_mut(fields::OWNER) else { return };
    for (position, (owner, origin)) in owners.iter_mut().zip(origins).enumerate() {
        let (named, placed) = (by_name.get(&name_of(owner)), by_position.get(&position));
        let Some(fields) = owner.as_object_mut() else { continue };
        let was = origin.map(|it| &before[it]);
        fields.extend(was.and_then(Value::as_object).cloned().unwrap_or_default());
        let chosen = match (named, placed) {
            (Some(text), _) if was.and_then(roles).as_ref() != Some(text) => list(text),
            (_, Some(text)) if is_edited(position) => list(text),
            (None, None) if origin == Some(position) && is_edited(position) => {
                fields.remove(ROLES);
                continue;
            }
            // A newcomer, under the annotation of an owner who has moved on without it.
            (_, Some(text))
                if origin.is_none()
                    && moves.get(&position).is_some_and(|to| !is_edited(*to))
                    && list(text) != Value::from(default_owner_roles()) =>
            {
                faults.push(format!(
                    "the annotation {PREFIX}{position} may be meant for the owner who was at that \
                     position or for the new one; add owners at the end, or use v1beta2"
                ));
                list("")
            }
            (_, Some(text)) if origin.is_none() => list(text),
            _ => continue,
        };
        fields.insert(ROLES.into(), chosen);
    }
}

/// The annotations by position, which are taken out, and those by name, which are stored.
fn given(
    annotations: &mut Annotations,
    owners: &[Value],
    before: &[Value],
    faults: &mut Vec<String>,
) -> (HashMap<usize, String>, HashMap<String, String>) {
    let (mut by_position, mut by_name) = (HashMap::new(), HashMap::new());
    annotations.retain(|key, text| {
        let Some(name) = named_by(key) else { return true };
        let is_among = |all: &[Value]| all.iter().any(|it| name_of(it) == name);
        if let Ok(position) = name.parse() {
            by_position.insert(position, text.clone());
            return false;
        }
        if is_among(owners) {
            by_name.insert(name, text.clone());
            return true;
        }
        // Overlooking a misspelt name would give its owner the default roles.
        let has_left = is_among(before);
        faults.extend((!has_left).then(|| format!("the annotation {key} names no owner")));
        !has_left
    });
    (by_position, by_name)
}

/// Where each owner was in the list that was read.
fn origins(owners: &[Value], before: &[Value]) -> Vec<Option<usize>> {
    let identity = |owner: &Value| [&owner["kind"], &owner["name"]].map(Value::to_string);
    let mut places = HashMap::<_, VecDeque<_>>::new();
    for (position, owner) in before.iter().enumerate() {
        places.entry(identity(owner)).or_default().push_back(position);
    }
    owners.iter().map(|owner| places.get_mut(&identity(owner))?.pop_front()).collect()
}

fn owners(tenant: &Value) -> &[Value] {
    tenant["spec"]["owners"].as_array().map_or(&[], Vec::as_slice)
}

fn roles(owner: &Value) -> Option<String> {
    joined(&owner[ROLES])
}

fn named_by(key: &str) -> Option<String> {
    Some(key.strip_prefix(PREFIX)?.replace("__AT__", "@"))
}

fn name_of(owner: &Value) -> String {
    let [kind, name] = ["kind", "name"].map(|it| owner[it].as_str().unwrap_or_default());
    format!("{kind}.{name}").to_lowercase()
}
