//! Go's spellings of booleans, integers, lists and durations.

use std::time::Duration;

pub use tenantgate_api::duration::parse as duration;

/// `strconv.ParseBool`.
pub fn boolean(text: &str) -> Result<bool, &'static str> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Ok(true),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Ok(false),
        _ => Err("is neither true nor false"),
    }
}

/// `strconv.ParseInt` with base 0: a prefix sets the base, and underscores may part digits.
pub fn integer(text: &str) -> Result<i64, &'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, &*unsigned),
        _ => (10, &*unsigned),
    };
    let well_formed = !unsigned.split('_').any(str::is_empty) && !digits.contains(['+', '-']);
    let number = i64::from_str_radix(&digits.replace('_', ""), radix).ok().filter(|_| well_formed);
    number.map(|it| if text.starts_with('-') { -it } else { it }).ok_or("is not an integer")
}

/// One CSV record: an item in double quotes may hold commas, and `""` for a quote.
pub fn list(text: &str) -> Result<Vec<String>, &'static str> {
    let mut quoted = false;
    let is_separator = move |character| {
        quoted ^= character == '"';
        character == ',' && !quoted
    };
    let item = |field: &str| match field.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => Ok(inner.replace("\"\"", "\"")),
        _ if field.contains('"') => Err("has a stray double quote"),
        _ => Ok(field.to_owned()),
    };
    if text.is_empty() { Ok(Vec::new()) } else { text.split(is_separator).map(item).collect() }
}

pub fn positive_duration(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|it| !it.is_zero()).ok_or("expected a duration above 0")
}
