//! The type that Kubernetes gives a YAML scalar: YAML 1.1's booleans and Go's number literals.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use serde_saphyr::granit_parser::{ScalarStyle, Tag};

use crate::reading::Fault;

pub fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, Fault> {
    let name = tag.and_then(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:"));
    let fits: fn(&Value) -> bool = match name.as_deref() {
        _ if tag.is_none() && style == ScalarStyle::Plain => |_| true,
        Some("null") => Value::is_null,
        Some("bool") => Value::is_boolean,
        Some("int") => Value::is_i64,
        Some("float") => Value::is_number,
        Some("binary") => {
            let bytes = BASE64_STANDARD.decode(text.replace('\n', "")).map_err(Fault::new)?;
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        _ => return Ok(text.into()),
    };
    Some(plain(text)?).filter(fits).ok_or_else(|| Fault::new("a value does not fit its tag"))
}

fn plain(text: &str) -> Result<Value, Fault> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            false.into()
        }
        _ if is_not_finite(text) => return Err(Fault::new(format!("JSON has no {text}"))),
        _ => number(text).unwrap_or_else(|| text.into()),
    })
}

fn is_not_finite(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    matches!(unsigned, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN")
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    // After a leading point, an underscore may stand only between digits.
    let is_digit = |it: char| it.is_ascii_digit();
    let is_between_digits =
        |at: usize| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    if text.starts_with('.') && !text.match_indices('_').all(|(at, _)| is_between_digits(at)) {
        return None;
    }
    let text = text.replace('_', "");
    let float = match integer(&text) {
        Some(whole) => match i64::try_from(whole) {
            Ok(whole) => return Some(whole.into()),
            Err(_) => whole as f64,
        },
        None => text.parse().ok().filter(|float: &f64| float.is_finite())?,
    };
    // On its way through JSON, 2.0 becomes 2.
    let is_whole = float.fract() == 0.0 && float.abs() < i64::MAX as f64;
    Some(if is_whole { (float as i64).into() } else { float.into() })
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some(i128::from(magnitude) * if text.starts_with('-') { -1 } else { 1 })
}
