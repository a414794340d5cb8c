//! Go's own functions for logic, comparison and indexing.

use std::cmp::Ordering;

use super::{Function, Heap, Outcome, function};
use crate::template::value::Value::{self, Bool, Dict, Float, Int, List, Nil, Text};

pub(super) const FUNCTIONS: &[Function] = &[
    // The renderer has already stopped at any argument that decides these.
    function!("and or", "VALUE...: The first argument that decides it, or the last", _, [.., last] => last.clone()),
    function!("not empty", "VALUE: Whether it is false, 0, nil or of length 0", _, [value] => Bool(!value.is_true())),
    function!("eq", "A B...: Whether the first equals one of the others", _, [first, second, others @ ..] => {
        let mut verdicts = [second].into_iter().chain(others).map(|other| equal(first, other));
        Bool(verdicts.find(|verdict| *verdict != Ok(false)).unwrap_or(Ok(false))?)
    }),
    function!("ne", "A B: Not equal", _, [a, b] => Bool(!equal(a, b)?)),
    function!("lt", "A B: Less", _, [a, b] => Bool(order(a, b)?.is_lt())),
    function!("le", "A B: Less or equal", _, [a, b] => Bool(order(a, b)?.is_le())),
    function!("gt", "A B: Greater", _, [a, b] => Bool(order(a, b)?.is_gt())),
    function!("ge", "A B: Greater or equal", _, [a, b] => Bool(order(a, b)?.is_ge())),
    function!("len", "VALUE: The number of items, or of bytes in a string", _,
        [Text(text)] => Int(text.len() as i64),
        [List(list)] => Int(list.len() as i64),
        [Dict(dict)] => Int(dict.borrow().len() as i64)),
    function!("index", "VALUE KEY...: The item at those keys or places", _,
        [container, keys @ ..] => keys.iter().try_fold(container.clone(), index)?),
    function!("slice mustSlice", "VALUE [START [END]]: A part of a list or a string", heap,
        [whole @ (List(_) | Text(_)), bounds @ ..] | [bounds @ .., whole @ List(_)] => slice(whole, bounds, heap)?),
];

const OUT_OF_RANGE: &str = "the index is out of range";

fn equal(left: &Value, right: &Value) -> Outcome<bool> {
    match (left, right) {
        (Nil, Nil) => Ok(true),
        (Nil, _) | (_, Nil) => Ok(false),
        (Bool(left), Bool(right)) => Ok(left == right),
        _ => order(left, right).map(Ordering::is_eq),
    }
}

fn order(left: &Value, right: &Value) -> Outcome<Ordering> {
    let order = match (left, right) {
        (Int(left), Int(right)) => Some(left.cmp(right)),
        (Float(left), Float(right)) => left.partial_cmp(right),
        (Text(left), Text(right)) => Some(left.cmp(right)),
        _ => None,
    };
    order.ok_or_else(|| format!("cannot compare {} and {}", left.kind(), right.kind()))
}

fn index(container: Value, key: &Value) -> Outcome {
    Ok(match (&container, key) {
        (Dict(dict), Text(key)) => dict.borrow().get(key).cloned().unwrap_or(Nil),
        (List(list), Int(at)) => list.get(*at as usize).ok_or(OUT_OF_RANGE)?.clone(),
        (Text(text), Int(at)) => {
            Int((*text.as_bytes().get(*at as usize).ok_or(OUT_OF_RANGE)?).into())
        }
        _ => return Err(format!("cannot index {} with {}", container.kind(), key.kind())),
    })
}

fn slice(whole: &Value, bounds: &[Value], heap: &mut Heap) -> Outcome {
    let range = |length| match bounds {
        [] => Ok(0..length),
        [Int(start)] => Ok(*start as usize..length),
        [Int(start), Int(end)] => Ok(*start as usize..*end as usize),
        _ => Err("takes at most two integer bounds"),
    };
    if let List(list) = whole {
        return heap.list(list.get(range(list.len())?).ok_or(OUT_OF_RANGE)?.iter().cloned());
    }
    let text = whole.key()?;
    Ok(Value::text(
        text.get(range(text.len())?).ok_or("the index is out of range or inside a character")?,
    ))
}
