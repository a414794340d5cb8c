//! Affinity. A merge only ever narrows where a Pod may run.

mod syntax;

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{
    lists::{normal, slice, union, upsert},
    property::Property,
};
use crate::admit::fields::map_mut;

pub static AFFINITY: Property = Property {
    merge,
    may_change: |old, new, is_gated| {
        // A gated Pod may gain node requirements, and its node preferences may change.
        let [had, has] = [old, new].map(|it| slice(&it[NODES][REQUIRED][TERMS]));
        let narrows = |(had, has)| requirements(had).is_subset(&requirements(has));
        is_gated
            && PODS.iter().all(|branch| normal(&old[branch]) == normal(&new[branch]))
            && (had.is_empty() || had.len() == has.len() && had.iter().zip(has).all(narrows))
    },
    ..Property::new("placement.affinity", &["affinity"], &syntax::AFFINITY)
};

const NODES: &str = "nodeAffinity";
const PODS: [&str; 2] = ["podAffinity", "podAntiAffinity"];
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const TERMS: &str = "nodeSelectorTerms";
const REQUIREMENT_LISTS: [&str; 2] = ["matchExpressions", "matchFields"];
const MOST_ALTERNATIVES: usize = 256;
/// A product copies each term, so a few large ones could otherwise fill our memory.
const MOST_BYTES: usize = 1024 * 1024;

fn merge(affinity: &mut Value, supplied: &Value) -> Result<(), String> {
    let alternatives = &supplied[NODES][REQUIRED][TERMS];
    if let Some(selector) = place(affinity, NODES, REQUIRED, alternatives) {
        let is_settled =
            selector.is_null() && matches!(slice(alternatives), [only] if can_match(only));
        if selector.is_null() {
            *selector = json!({TERMS: alternatives});
        }
        // With no terms, the Pod is invalid as it is.
        if let Some(Value::Array(own)) = selector.get_mut(TERMS)
            && !own.is_empty()
            && !is_settled
        {
            *own = product(own, slice(alternatives))?;
        }
    }
    for branch in PODS {
        let terms = &supplied[branch][REQUIRED];
        if let Some(own) = place(affinity, branch, REQUIRED, terms) {
            union(own, terms, normal);
        }
    }
    for branch in PODS.into_iter().chain([NODES]) {
        let terms = &supplied[branch][PREFERRED];
        let unweighted = if branch == NODES { "preference" } else { "podAffinityTerm" };
        let reweigh = |term: &mut Value, new: &Value| {
            if let Some(fields) = term.as_object_mut() {
                fields.insert("weight".into(), new["weight"].clone());
            }
        };
        if let Some(own) = place(affinity, branch, PREFERRED, terms) {
            upsert(own, terms, |term| normal(&term[unweighted]), reweigh);
        }
    }
    Ok(())
}

/// The Pod's field for some supplied terms, unless there are none.
fn place<'a>(
    affinity: &'a mut Value,
    branch: &str,
    mode: &str,
    terms: &Value,
) -> Option<&'a mut Value> {
    slice(terms).first()?;
    if affinity.is_null() {
        *affinity = json!({});
    }
    Some(map_mut(affinity, &[branch])?.entry(mode).or_insert(Value::Null))
}

/// The alternatives that hold where one of `own` and one of `supplied` do. A term that already has
/// all of a supplied one stays as it is, so a second merge changes nothing.
fn product(own: &[Value], supplied: &[Value]) -> Result<Vec<Value>, String> {
    let supplied = supplied.iter().filter(|it| can_match(it));
    let supplied: Vec<_> = supplied.map(|it| (it, requirements(it))).collect();
    let (mut terms, mut bytes) = (Vec::new(), 0);
    for term in own.iter().filter(|it| can_match(it)) {
        let has = requirements(term);
        let implied = supplied.iter().find(|(_, needs)| needs.is_subset(&has));
        for (other, _) in implied.map_or(&supplied[..], std::slice::from_ref) {
            let joined = join(term, &has, other);
            bytes += joined.to_string().len();
            terms.push(joined);
            if terms.len() > MOST_ALTERNATIVES {
                return Err(format!(
                    "would have more than {MOST_ALTERNATIVES} required node selector terms \
                     once combined with the rule's"
                ));
            }
            if bytes > MOST_BYTES {
                return Err(format!(
                    "would have more than {MOST_BYTES} bytes of required node selector terms \
                     once combined with the rule's"
                ));
            }
        }
    }
    let mut seen = HashSet::new();
    terms.retain(|term| seen.insert(normal(term)));
    Ok(if terms.is_empty() { vec![json!({})] } else { terms })
}

/// An empty term matches no node, and so does anything joined with it.
fn can_match(term: &Value) -> bool {
    let is_empty = |field: &Value| match field {
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        other => other.is_null() || other == "",
    };
    term.as_object().is_some_and(|fields| !fields.values().all(is_empty))
}

fn join(term: &Value, has: &HashSet<(&str, Value)>, other: &Value) -> Value {
    let mut joined = term.clone();
    for name in REQUIREMENT_LISTS {
        let mut missing =
            slice(&other[name]).iter().filter(|it| !has.contains(&(name, normal(it)))).peekable();
        if let (Some(_), Some(fields)) = (missing.peek(), joined.as_object_mut()) {
            fields.insert(name.into(), slice(&term[name]).iter().chain(missing).cloned().collect());
        }
    }
    joined
}

fn requirements(term: &Value) -> HashSet<(&'static str, Value)> {
    let of_list = |name| slice(&term[name]).iter().map(move |it| (name, normal(it)));
    REQUIREMENT_LISTS.into_iter().flat_map(of_list).collect()
}
