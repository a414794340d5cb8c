//! Selection, indexing, arithmetic and comparison.

use std::cmp::Ordering;

use super::{
    Outcome,
    budget::Budget,
    excerpt,
    functions::{Function, function, mismatch, position_of},
    tree::Access,
    value::Value::{
        self, Bool, Bytes, Double, Duration, Int, List, Map, Optional, String as Text, Timestamp,
        Uint,
    },
};

pub(super) const OPERATORS: &[Function] = &[
    function!(Operator "!" -> Bool, |[Bool(flag)], _| Bool(!flag)),
    function!(Operator "==" -> Bool, |[a, b], budget| Bool(a.equals(b, budget)?)),
    function!(Operator "!=" -> Bool, |[a, b], budget| Bool(!a.equals(b, budget)?)),
    function!(Operator "<" -> Bool, |[a, b], budget| Bool(a.compare(b, budget)? == Ordering::Less)),
    function!(Operator "<=" -> Bool, |[a, b], budget| Bool(a.compare(b, budget)?.is_le())),
    function!(Operator ">" -> Bool, |[a, b], budget| Bool(a.compare(b, budget)?.is_gt())),
    function!(Operator ">=" -> Bool, |[a, b], budget| Bool(a.compare(b, budget)?.is_ge())),
    function!(Operator "in" -> Bool, |[item, List(list)], budget| Bool(position_of(item, list.iter(), budget)?.is_some())),
    function!(Operator "in" -> Bool, |[key, Map(map)], budget| Bool(map.contains_key(&key.key(budget)?))),
    function!(Operator "-" -> Other, |[Int(number)], _| Int(number.checked_neg().ok_or(OVERFLOW)?)),
    function!(Operator "-" -> Other, |[Double(number)], _| Double(-number)),
    function!(Operator "+" -> Other, |[Text(a), Text(b)], budget| {
        budget.spend_on_text(a.len() + b.len())?;
        Value::text([&**a, &**b].concat())
    }),
    function!(Operator "+" -> Other, |[Bytes(a), Bytes(b)], budget| {
        budget.spend_on_text(a.len() + b.len())?;
        Bytes([&**a, &**b].concat().into())
    }),
    function!(Operator "+" -> Other, |[List(a), List(b)], budget| {
        budget.spend(a.len() + b.len())?;
        List([&**a, &**b].concat().into())
    }),
    function!(Operator "+" -> Other, |[a, b], _| arithmetic('+', a, b)?),
    function!(Operator "-" -> Other, |[a, b], _| arithmetic('-', a, b)?),
    function!(Operator "*" -> Other, |[a, b], _| arithmetic('*', a, b)?),
    function!(Operator "/" -> Other, |[a, b], _| arithmetic('/', a, b)?),
    function!(Operator "%" -> Other, |[a, b], _| arithmetic('%', a, b)?),
];

pub(super) const OVERFLOW: &str = "the result is out of range";

pub(super) fn access(
    access: Access,
    container: &Value,
    key: &Value,
    budget: &mut Budget,
) -> Outcome {
    let (inner, optional) = match container {
        Optional(inner) => (inner.as_deref(), true),
        plain => (Some(plain), access == Access::Optional),
    };
    let found = match (inner, key.whole()) {
        (None, _) => None,
        (Some(Map(map)), _) => map.get(&key.key(budget)?),
        (Some(List(list)), Some(index)) => {
            usize::try_from(index).ok().and_then(|index| list.get(index))
        }
        // Like Kubernetes, a test for presence finds nothing in a scalar, and does not fail.
        (Some(other), _)
            if (optional || access == Access::Has)
                && !matches!(other, List(_) | Value::TooDeep) =>
        {
            None
        }
        (Some(other), _) => {
            return Err(format!("no such key: {} in {}", describe(key), other.type_name()));
        }
    };
    match found {
        _ if access == Access::Has => Ok(Bool(found.is_some())),
        _ if optional => Ok(Value::optional(found.cloned())),
        Some(value) => Ok(value.clone()),
        None if matches!(container, List(_)) => {
            Err(format!("index out of bounds: {}", describe(key)))
        }
        None => Err(format!("no such key: {}", describe(key))),
    }
}

pub(super) fn arithmetic(sign: char, left: &Value, right: &Value) -> Outcome {
    let exact = |a: i128, b: i128| match sign {
        '+' => Ok(a + b),
        '-' => Ok(a - b),
        '*' => a.checked_mul(b).ok_or(OVERFLOW),
        '/' => a.checked_div(b).ok_or("division by zero"),
        _ => a.checked_rem(b).ok_or("modulus by zero"),
    };
    let result = match (left, sign, right) {
        (&Int(a), _, &Int(b)) => exact(a.into(), b.into())?.try_into().ok().map(Int),
        (&Uint(a), _, &Uint(b)) => exact(a.into(), b.into())?.try_into().ok().map(Uint),
        (Double(a), '+', Double(b)) => Some(Double(a + b)),
        (Double(a), '-', Double(b)) => Some(Double(a - b)),
        (Double(a), '*', Double(b)) => Some(Double(a * b)),
        (Double(a), '/', Double(b)) => Some(Double(a / b)),
        (Duration(a), '+', Duration(b)) => a.checked_add(*b).map(Duration),
        (Duration(a), '-', Duration(b)) => a.checked_sub(*b).map(Duration),
        (Timestamp(time), '+', Duration(span)) | (Duration(span), '+', Timestamp(time)) => {
            time.checked_add(*span).ok().map(Timestamp)
        }
        (Timestamp(time), '-', Duration(span)) => time.checked_sub(*span).ok().map(Timestamp),
        (Timestamp(a), '-', Timestamp(b)) => Some(Duration(a.duration_since(*b))),
        _ => return Err(mismatch(&sign.to_string(), &[left.clone(), right.clone()])),
    };
    result.ok_or_else(|| OVERFLOW.into())
}

fn describe(key: &Value) -> String {
    match (key, key.whole()) {
        (Text(text), _) => excerpt(text),
        (_, Some(number)) => number.to_string(),
        _ => key.type_name().into(),
    }
}
