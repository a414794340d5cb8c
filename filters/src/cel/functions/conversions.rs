//! Conversions between types, optionals, and times.

use std::str::FromStr;

use k8s_openapi::jiff::{civil::DateTime, tz::Offset};

use super::{Function, function, mismatch};
use crate::cel::{
    Outcome, excerpt,
    operators::OVERFLOW,
    value::Value::{
        self, Bool, Bytes, Cidr, Double, Duration, Int, Ip, Optional, String as Text, Timestamp,
        Uint,
    },
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!(Global "dyn" -> Any, |[value], _| value.clone()),
    function!(Global "type" -> Other, |[value], _| Value::Type(value.type_name())),
    function!(Global "string" -> Other, |[value], _| Value::text(string(value)?)),
    function!(Global "bytes" -> Other, |[Text(text)], _| Bytes(text.as_bytes().into())),
    function!(Global "bytes" -> Other, |[same @ Bytes(_)], _| same.clone()),
    function!(Global "bool" -> Bool, |[Bool(flag)], _| Bool(*flag)),
    function!(Global "bool" -> Bool, |[Text(text)], _| Bool(boolean(text)?)),
    function!(Global "int" -> Other, |[Timestamp(time)], _| Int(time.as_second())),
    function!(Global "int" -> Other, |[value], _| Int(integer("int", value)?)),
    function!(Global "uint" -> Other, |[value], _| Uint(integer("uint", value)?)),
    function!(Global "double" -> Other, |[Text(text)], _| Double(read("double", text)?)),
    function!(Global "double" -> Other, |[value], _| Double(value.double().ok_or("double() takes a number or a string")?)),
    function!(Global "optional.of" -> Other, |[value], _| Value::optional(Some(value.clone()))),
    function!(Global "optional.none" -> Other, |[], _| Optional(None)),
    function!(Global "optional.ofNonZeroValue" -> Other, |[value], _| Value::optional((!is_zero(value)).then(|| value.clone()))),
    function!(Method "hasValue" -> Bool, |[Optional(inner)], _| Bool(inner.is_some())),
    function!(Method "value" -> Any, |[Optional(inner)], _| inner.as_deref().ok_or("the optional has no value")?.clone()),
    function!(Method "orValue" -> Any, |[Optional(inner), other], _| inner.as_deref().unwrap_or(other).clone()),
    function!(Method "or" -> Other, |[first @ Optional(Some(_)), _], _| first.clone()),
    function!(Method "or" -> Other, |[Optional(None), second @ Optional(_)], _| second.clone()),
    function!(Global "duration" -> Other, |[Text(text)], _| Duration(read("duration", text)?)),
    function!(Global "timestamp" -> Other, |[Text(text)], _| Timestamp(read("timestamp", text)?)),
    function!(Method "getFullYear" -> Other, |[Timestamp(time)], _| Int(utc(time).year().into())),
    function!(Method "getMonth" -> Other, |[Timestamp(time)], _| Int((utc(time).month() - 1).into())),
    function!(Method "getDate" -> Other, |[Timestamp(time)], _| Int(utc(time).day().into())),
    function!(Method "getDayOfWeek" -> Other, |[Timestamp(time)], _| Int(utc(time).weekday().to_sunday_zero_offset().into())),
    function!(Method "getHours" -> Other, |[Timestamp(time)], _| Int(utc(time).hour().into())),
    function!(Method "getMinutes" -> Other, |[Timestamp(time)], _| Int(utc(time).minute().into())),
    function!(Method "getSeconds" -> Other, |[Timestamp(time)], _| Int(utc(time).second().into())),
    function!(Method "getHours" -> Other, |[Duration(span)], _| Int(span.as_hours())),
    function!(Method "getMinutes" -> Other, |[Duration(span)], _| Int(span.as_mins())),
    function!(Method "getSeconds" -> Other, |[Duration(span)], _| Int(span.as_secs())),
];

pub(super) fn read<T: FromStr>(kind: &str, text: &str) -> Outcome<T> {
    text.parse().map_err(|_| format!("{} is no valid {kind}", excerpt(text)))
}

fn string(value: &Value) -> Outcome<String> {
    Ok(match value {
        Text(text) => text.to_string(),
        Bool(flag) => flag.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => crate::cel::go_float(*number),
        Bytes(bytes) => str::from_utf8(bytes).map_err(|_| "the bytes are not UTF-8")?.into(),
        Ip(address) => address.to_string(),
        Cidr(network) => network.to_string(),
        Duration(span) => format!("{}s", span.as_secs_f64()),
        Timestamp(time) => time.to_string(),
        _ => return Err(mismatch("string", std::slice::from_ref(value))),
    })
}

fn boolean(text: &str) -> Outcome<bool> {
    match text {
        "1" | "t" | "T" | "TRUE" | "True" => Ok(true),
        "0" | "f" | "F" | "FALSE" | "False" => Ok(false),
        _ => read("bool", text),
    }
}

fn integer<T: TryFrom<i128>>(kind: &str, value: &Value) -> Outcome<T> {
    let whole = match value {
        Text(text) => read(kind, text)?,
        Double(number) => Double(number.trunc()).whole().ok_or(OVERFLOW)?,
        _ => value.whole().ok_or_else(|| mismatch(kind, std::slice::from_ref(value)))?,
    };
    whole.try_into().map_err(|_| OVERFLOW.into())
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Bool(false) => true,
        Text(_) | Bytes(_) => value.text_size() == 0,
        Value::List(list) => list.is_empty(),
        Value::Map(map) => map.is_empty(),
        Duration(span) => span.is_zero(),
        _ => value.whole() == Some(0),
    }
}

fn utc(time: &k8s_openapi::jiff::Timestamp) -> DateTime {
    Offset::UTC.to_datetime(*time)
}
