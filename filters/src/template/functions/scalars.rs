//! Defaults, conversions and integer arithmetic.

use super::{Function, Outcome, function};
use crate::{
    cel::excerpt,
    template::value::Value::{self, Bool, Float, Int, Nil, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("default", _,
        [fallback] => fallback.clone(),
        [fallback, value] => if value.is_true() { value } else { fallback }.clone()),
    function!("coalesce", _, values => values.iter().find(|value| value.is_true()).cloned().unwrap_or(Nil)),
    function!("all", _, values => Bool(values.iter().all(Value::is_true))),
    function!("any", _, values => Bool(values.iter().any(Value::is_true))),
    function!("ternary", _, [yes, no, Bool(condition)] => if *condition { yes } else { no }.clone()),
    function!("fail", _, [Text(message)] => Err(excerpt(message))?),
    function!("kindOf", _, [value] => Value::text(value.kind())),
    function!("kindIs", _, [Text(kind), value] => Bool(**kind == *value.kind() || matches!((&**kind, value), ("int", Int(_))))),
    function!("toString", heap, [value] => Value::text(heap.show(value)?)),
    function!("int int64 atoi toInt toInt64", _, [value] => Int(value.to_int())),
    function!("float64 toFloat64", _,
        [Float(number)] => Float(*number),
        [Text(text)] => Float(text.parse().unwrap_or(0.0)),
        [value] => Float(value.to_int() as f64)),
    function!("add", _, values => fold(values, i64::checked_add)?),
    function!("add1", _, [value] => fold(&[value.clone(), Int(1)], i64::checked_add)?),
    function!("sub", _, values => fold(values, i64::checked_sub)?),
    function!("mul", _, values => fold(values, i64::checked_mul)?),
    function!("div", _, values => fold(values, i64::checked_div)?),
    function!("mod", _, values => fold(values, i64::checked_rem)?),
    function!("min", _, values => fold(values, |a, b| Some(a.min(b)))?),
    function!("max", _, values => fold(values, |a, b| Some(a.max(b)))?),
];

fn fold(values: &[Value], step: fn(i64, i64) -> Option<i64>) -> Outcome {
    let mut numbers = values.iter().map(Value::to_int);
    let first = numbers.next().ok_or("needs an argument")?;
    Ok(Int(numbers.try_fold(first, step).ok_or("overflow or division by zero")?))
}
