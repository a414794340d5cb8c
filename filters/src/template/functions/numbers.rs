//! Arithmetic and sequences.

use super::{Function, Heap, Outcome, function};
use crate::template::value::Value::{self, Float, Int};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("add", "NUMBER...: The sum, of integers", _, values => fold(values, i64::checked_add)?),
    function!("add1", "NUMBER: The next integer", _, [value] => fold(&[value.clone(), Int(1)], i64::checked_add)?),
    function!("sub", "NUMBER...: The difference, of integers", _, values => fold(values, i64::checked_sub)?),
    function!("mul", "NUMBER...: The product, of integers", _, values => fold(values, i64::checked_mul)?),
    function!("div", "NUMBER...: The quotient, of integers", _, values => fold(values, i64::checked_div)?),
    function!("mod", "NUMBER...: The remainder, of integers", _, values => fold(values, i64::checked_rem)?),
    function!("min", "NUMBER...: The least, of integers", _, values => fold(values, |a, b| Some(a.min(b)))?),
    function!("max biggest", "NUMBER...: The greatest, of integers", _, values => fold(values, |a, b| Some(a.max(b)))?),
    function!("addf", "NUMBER...: The sum, of decimals: 0.1 and 0.2 give 0.3", heap, values => fold_floats(values, sum, heap)?),
    function!("add1f", "NUMBER: One more, as a decimal", heap, [value] => fold_floats(&[value.clone(), Int(1)], sum, heap)?),
    function!("subf", "NUMBER...: The difference, of decimals", heap, values => fold_floats(values, |a, b| sum(a, -b), heap)?),
    function!("mulf", "NUMBER...: The product, of decimals", heap, values => fold_floats(values, |a, b| to_places(a * b, places(a) + places(b)), heap)?),
    function!("divf", "NUMBER...: The quotient, of decimals", heap, values => fold_floats(values, quotient, heap)?),
    function!("minf", "NUMBER...: The least, of decimals", heap, values => fold_floats(values, f64::min, heap)?),
    function!("maxf", "NUMBER...: The greatest, of decimals", heap, values => fold_floats(values, f64::max, heap)?),
    function!("floor", "NUMBER: Rounded down", _, [value] => Float(value.to_float().floor())),
    function!("ceil", "NUMBER: Rounded up", _, [value] => Float(value.to_float().ceil())),
    function!("round", "NUMBER PLACES [HALF]: Rounded to decimal places, upwards from a half of 0.5", _,
        [value, Int(places)] => round(value.to_float(), *places, 0.5)?,
        [value, Int(places), half] => round(value.to_float(), *places, half.to_float())?),
    function!("until", "END: The list from 0 to just before the end", heap, [Int(end)] => heap.list(steps(0, (*end).into(), end.signum()).map(Int))?),
    function!("untilStep", "START END STEP: The list from the start to just before the end", heap,
        [Int(start), Int(end), Int(step)] => heap.list(steps(*start, (*end).into(), *step).map(Int))?),
    function!("seq", "[START [STEP]] LAST: The numbers from 1 or the start, as text with spaces", heap,
        [Int(last)] => sequence(1, None, *last, heap)?,
        [Int(start), Int(last)] => sequence(*start, None, *last, heap)?,
        [Int(start), Int(step), Int(last)] => sequence(*start, Some(*step), *last, heap)?),
];

const NO_RESULT: &str = "overflow or division by zero";

fn fold(values: &[Value], step: fn(i64, i64) -> Option<i64>) -> Outcome {
    let mut numbers = values.iter().map(Value::to_int);
    let first = numbers.next().ok_or("needs an argument")?;
    Ok(Int(numbers.try_fold(first, step).ok_or(NO_RESULT)?))
}

fn fold_floats(values: &[Value], step: fn(f64, f64) -> f64, heap: &mut Heap) -> Outcome {
    heap.steps.spend(10 * values.len())?;
    finite(values.iter().map(Value::to_float).reduce(step).ok_or("needs an argument")?)
}

fn finite(number: f64) -> Outcome {
    if number.is_finite() { Ok(Float(number)) } else { Err(NO_RESULT.into()) }
}

/// Sprig computes in decimal. Rounding to the places that the exact result has comes to the same.
fn sum(a: f64, b: f64) -> f64 {
    to_places(a + b, places(a).max(places(b)))
}

/// A short decimal that gives the dividend back is the exact quotient.
fn quotient(a: f64, b: f64) -> f64 {
    let short = format!("{:.14e}", a / b).parse().unwrap_or(a / b);
    if to_places(short * b, places(short) + places(b)) == a && places(short) < 12 {
        short
    } else {
        to_places(a / b, 16)
    }
}

fn places(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

fn to_places(number: f64, places: usize) -> f64 {
    format!("{number:.places$}").parse().unwrap_or(number)
}

fn round(number: f64, places: i64, half: f64) -> Outcome {
    let scale = 10_f64.powf(places as f64);
    let scaled = number * scale;
    finite(if scaled.fract() >= half { scaled.ceil() } else { scaled.floor() } / scale)
}

/// Nothing, if the step does not lead towards the end.
fn steps(start: i64, end: i128, step: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(start), move |number| number.checked_add(step))
        .take_while(move |number| (end - i128::from(*number)).signum() * i128::from(step) > 0)
}

fn sequence(start: i64, step: Option<i64>, last: i64, heap: &mut Heap) -> Outcome {
    let (direction, mut out) = (if last < start { -1 } else { 1 }, String::new());
    for number in steps(start, i128::from(last) + i128::from(direction), step.unwrap_or(direction))
    {
        heap.steps.spend(1)?;
        heap.append(&mut out, &format!(" {number}"))?;
    }
    Ok(Value::text(out.trim_start()))
}
