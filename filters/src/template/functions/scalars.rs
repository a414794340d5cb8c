//! Defaults, types and conversions.

use super::{Function, function};
use crate::{
    cel::excerpt,
    template::value::Value::{self, Bool, Float, Int, Nil, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("default", "FALLBACK VALUE: The value, or the fallback if it is empty", _,
        [fallback] => fallback.clone(),
        [fallback, value] => if value.is_true() { value } else { fallback }.clone()),
    function!("coalesce", "VALUE...: The first that is not empty", _, values => values.iter().find(|value| value.is_true()).cloned().unwrap_or(Nil)),
    function!("all", "VALUE...: Whether none is empty", _, values => Bool(values.iter().all(Value::is_true))),
    function!("any", "VALUE...: Whether one is not empty", _, values => Bool(values.iter().any(Value::is_true))),
    function!("ternary", "YES NO BOOL: One of the two", _, [yes, no, Bool(condition)] => if *condition { yes } else { no }.clone()),
    function!("fail", "MESSAGE: Fails the rendering", _, [Text(message)] => Err(excerpt(message))?),
    function!("required", "MESSAGE VALUE: The value; fails the rendering if it is nil or `\"\"`", _,
        [Text(message), value @ (Nil | Text(_))] if !value.is_true() => Err(excerpt(message))?,
        [Text(_), value] => value.clone()),
    function!("hello", ": `Hello!`", _, [] => Value::text("Hello!")),
    function!("kindOf", "VALUE: `string`, `bool`, `int64`, `float64`, `slice`, `map`, `struct` or `invalid`", _, [value] => Value::text(value.kind())),
    function!("kindIs", "KIND VALUE: Whether it is of that kind; `int` stands for `int64`", _, [Text(kind), value] => is_named(kind, value.kind())),
    function!("typeOf", "VALUE: Go's name for its type", _, [value] => Value::text(value.type_name())),
    function!("typeIs typeIsLike", "TYPE VALUE: Whether it is of that type", _, [Text(name), value] => is_named(name, value.type_name())),
    function!("toString", "VALUE: The value as it prints", heap, [value] => Value::text(heap.show(value)?)),
    function!("int int64 toInt toInt64", "VALUE: An integer, or 0; text may start with `0x`, `0o`, `0b` or `0`", _, [value] => Int(value.to_int())),
    function!("atoi", "TEXT: A decimal integer, or 0", _, [Text(text)] => Int(text.parse().unwrap_or(0)), [value] => Int(value.to_int())),
    function!("toUint toUint64", "VALUE: An integer that is not negative", _, [value] => Int(Some(value.to_int()).filter(|it| *it >= 0).ok_or("the number is negative")?)),
    function!("toDecimal toOctal", "VALUE: The integer that its digits mean in octal, or 0", heap, [value] => Int(i64::from_str_radix(&heap.show(value)?, 8).unwrap_or(0))),
    function!("float64 toFloat64", "VALUE: A decimal, or 0", _, [value] => Float(value.to_float())),
    function!("toBool", "VALUE: A bool, from a number or from text such as `true`, `F` or `1`", _,
        [Text(text)] => Bool(match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => true,
            "0" | "f" | "F" | "false" | "False" | "FALSE" => false,
            _ => Err(format!("{} is not a bool", excerpt(text)))?,
        }),
        [value @ (Nil | Bool(_) | Int(_) | Float(_))] => Bool(value.is_true())),
];

fn is_named(wanted: &str, name: &str) -> Value {
    Bool(wanted == name || (wanted, name) == ("int", "int64"))
}
