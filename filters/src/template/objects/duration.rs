//! Durations as Go writes them, such as `1h30m0s`.

use k8s_openapi::jiff::SignedDuration;

use crate::{cel::excerpt, template::Outcome};

const SECOND: u128 = 1_000_000_000;
const UNITS: [(&str, u128); 8] = [
    ("h", 3600 * SECOND),
    ("m", 60 * SECOND),
    ("s", SECOND),
    ("ms", 1_000_000),
    ("µs", 1000),
    ("us", 1000),
    ("μs", 1000),
    ("ns", 1),
];

pub fn parse(text: &str) -> Outcome<SignedDuration> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let span = nanoseconds(unsigned).map(SignedDuration::from_nanos);
    let span = span.ok_or_else(|| format!("{} is not a duration", excerpt(text)))?;
    Ok(if text.starts_with('-') { -span } else { span })
}

pub fn format(span: SignedDuration) -> String {
    let (sign, total) = (if span.is_negative() { "-" } else { "" }, span.as_nanos().unsigned_abs());
    let (minutes, rest) = (total / (60 * SECOND), total % (60 * SECOND));
    let lead = match (minutes / 60, minutes % 60) {
        (0, 0) => String::new(),
        (0, minutes) => format!("{minutes}m"),
        (hours, minutes) => format!("{hours}h{minutes}m"),
    };
    let (name, size) = UNITS[2..].iter().find(|(_, size)| total >= *size).unwrap_or(&UNITS[2]);
    let fraction = format!(".{:01$}", rest % size, size.ilog10() as usize);
    format!("{sign}{lead}{}{}{name}", rest / size, fraction.trim_end_matches(['0', '.']))
}

fn nanoseconds(mut text: &str) -> Option<i64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    if text == "0" {
        return Some(0);
    }
    let mut total = 0_i64;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !is_numeric(c))?);
        let (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
        let (_, size) = UNITS.iter().find(|(name, _)| *name == unit)?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
        let part = digits.checked_mul(*size)? / 10_u128.checked_pow(fraction.len() as u32)?;
        (total, text) = (total.checked_add(part.try_into().ok()?)?, rest);
        if text.is_empty() {
            return Some(total);
        }
    }
}
