//! Functions on lists, and on lists as sets.

use std::cmp::Ordering;

use super::{Function, function};
use crate::cel::{
    Outcome,
    budget::Budget,
    operators::arithmetic,
    value::Value::{self, Bool, Int, List, Map},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!(Either "size" -> Other, |[List(list)], _| Int(list.len() as i64)),
    function!(Either "size" -> Other, |[Map(map)], _| Int(map.len() as i64)),
    function!(Method "sum" -> Other, |[List(list)], budget| sum(list, budget)?),
    function!(Method "min" -> Any, |[List(list)], budget| extreme(list, Ordering::Less, budget)?),
    function!(Method "max" -> Any, |[List(list)], budget| extreme(list, Ordering::Greater, budget)?),
    function!(Method "isSorted" -> Bool, |[List(list)], budget| Bool(is_sorted(list, budget)?)),
    function!(Method "indexOf" -> Other, |[List(list), item], budget| {
        Int(position_of(item, list.iter(), budget)?.map_or(-1, |place| place as i64))
    }),
    function!(Method "lastIndexOf" -> Other, |[List(list), item], budget| {
        let from_end = position_of(item, list.iter().rev(), budget)?;
        Int(from_end.map_or(-1, |place| (list.len() - 1 - place) as i64))
    }),
    function!(Method "first" -> Other, |[List(list)], _| Value::optional(list.first().cloned())),
    function!(Method "last" -> Other, |[List(list)], _| Value::optional(list.last().cloned())),
    function!(Method "slice" -> Other, |[List(list), Int(start), Int(end)], budget| {
        let part = list.get(*start as usize..*end as usize).ok_or("the slice is out of bounds")?;
        budget.spend(part.len())?;
        List(part.into())
    }),
    function!(Method "reverse" -> Other, |[List(list)], budget| {
        budget.spend(list.len())?;
        List(list.iter().rev().cloned().collect())
    }),
    function!(Method "flatten" -> Other, |[List(list)], budget| flatten(list, budget)?),
    function!(Method "distinct" -> Other, |[List(list)], budget| distinct(list, budget)?),
    function!(Method "sort" -> Other, |[List(list)], budget| sort(list, budget)?),
    function!(Global "lists.range" -> Other, |[Int(end)], budget| {
        budget.spend((*end).max(0) as usize)?;
        List((0..*end).map(Int).collect())
    }),
    function!(Global "sets.contains" -> Bool, |[List(a), List(b)], budget| Bool(!any_is(false, b, a, budget)?)),
    function!(Global "sets.intersects" -> Bool, |[List(a), List(b)], budget| Bool(any_is(true, a, b, budget)?)),
    function!(Global "sets.equivalent" -> Bool, |[List(a), List(b)], budget| {
        Bool(!any_is(false, a, b, budget)? && !any_is(false, b, a, budget)?)
    }),
];

pub(in crate::cel) fn position_of<'a>(
    wanted: &Value,
    items: impl Iterator<Item = &'a Value>,
    budget: &mut Budget,
) -> Outcome<Option<usize>> {
    for (place, item) in items.enumerate() {
        if item.equals(wanted, budget)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Whether one of `items` is present in `set`, or absent from it.
fn any_is(present: bool, items: &[Value], set: &[Value], budget: &mut Budget) -> Outcome<bool> {
    for item in items {
        budget.spend(1)?;
        if position_of(item, set.iter(), budget)?.is_some() == present {
            return Ok(true);
        }
    }
    Ok(false)
}

fn sum(list: &[Value], budget: &mut Budget) -> Outcome {
    budget.spend(list.len())?;
    let zero = list.first().map_or(Ok(Int(0)), |first| arithmetic('-', first, first));
    let zero = zero.map_err(|_| "sum() takes numbers or durations")?;
    list.iter().try_fold(zero, |total, item| arithmetic('+', &total, item))
}

fn extreme(list: &[Value], side: Ordering, budget: &mut Budget) -> Outcome {
    let mut best = list.first().ok_or("an empty list has no min or max")?;
    for item in list {
        if item.compare(best, budget)? == side {
            best = item;
        }
    }
    Ok(best.clone())
}

fn is_sorted(list: &[Value], budget: &mut Budget) -> Outcome<bool> {
    for pair in list.windows(2) {
        if pair[0].compare(&pair[1], budget)?.is_gt() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn flatten(list: &[Value], budget: &mut Budget) -> Outcome {
    let mut flat = Vec::new();
    for item in list {
        let inner = if let List(inner) = item { inner } else { std::slice::from_ref(item) };
        budget.spend(1 + inner.len())?;
        flat.extend_from_slice(inner);
    }
    Ok(List(flat.into()))
}

fn distinct(list: &[Value], budget: &mut Budget) -> Outcome {
    let mut kept = Vec::new();
    for item in list {
        if position_of(item, kept.iter(), budget)?.is_none() {
            kept.push(item.clone());
        }
    }
    Ok(List(kept.into()))
}

/// By insertion, because the standard sort may panic when a comparison fails midway.
fn sort(list: &[Value], budget: &mut Budget) -> Outcome {
    let mut sorted: Vec<&Value> = Vec::new();
    for item in list {
        let mut failure = None;
        let place = sorted.partition_point(|placed| {
            placed
                .compare(item, budget)
                .map_err(|reason| failure = Some(reason))
                .is_ok_and(Ordering::is_le)
        });
        failure.map_or(Ok(()), Err)?;
        sorted.insert(place, item);
    }
    Ok(List(sorted.into_iter().cloned().collect()))
}
