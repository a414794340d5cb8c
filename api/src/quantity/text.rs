//! Reads quantities, and prints them in Kubernetes' canonical form.

use std::{fmt, str::FromStr};

use super::{Notation, Quantity, QuantityError, UNIT};

pub(super) const MAX_LENGTH: usize = 256;

/// Powers of 1000, from the minus third.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Powers of 1024.
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

impl FromStr for Quantity {
    type Err = QuantityError;

    fn from_str(text: &str) -> Result<Self, QuantityError> {
        if text.len() > MAX_LENGTH {
            return Err(QuantityError::TooLong);
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = &unsigned[..unsigned.len() - suffix.len()];
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || whole.len() + fraction.len() == 0 {
            return Err(QuantityError::Malformed);
        }
        let (notation, tens, kibis) = scale(suffix).ok_or(QuantityError::Malformed)?;
        let digits = whole.bytes().chain(fraction.bytes()).rev().map(|digit| digit - b'0');
        let nanos = magnitude(digits, tens + 9 - fraction.len() as i64, 1 << (10 * kibis));
        // Kubernetes caps binary amounts, and only those.
        let nanos = match notation {
            Notation::Binary => nanos.unwrap_or(i128::MAX).min(i128::from(i64::MAX) * UNIT),
            _ => nanos.ok_or(QuantityError::OutOfRange)?,
        };
        Ok(Self { nanos: if text.starts_with('-') { -nanos } else { nanos }, notation })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.nanos / UNIT;
        if self.nanos == 0 {
            return out.write_str("0");
        }
        if self.notation == Notation::Binary && self.nanos % UNIT == 0 && whole.abs() >= 1024 {
            let (amount, power) = reduce(whole, 1024, BINARY.len());
            return write!(out, "{amount}{}", BINARY[power]);
        }
        if self.notation == Notation::Exponent {
            return match reduce(self.nanos, 1000, usize::MAX) {
                (amount, 3) => write!(out, "{amount}"),
                (amount, power) => write!(out, "{amount}e{}", power as i64 * 3 - 9),
            };
        }
        let (amount, power) = reduce(self.nanos, 1000, DECIMAL.len());
        write!(out, "{amount}{}", DECIMAL[power])
    }
}

/// A suffix's notation, power of ten and power of 1024.
fn scale(suffix: &str) -> Option<(Notation, i64, usize)> {
    if let Some(place) = DECIMAL.iter().position(|known| *known == suffix) {
        return Some((Notation::Decimal, place as i64 * 3 - 9, 0));
    }
    if let Some(place) = BINARY.iter().position(|known| *known == suffix) {
        return Some((Notation::Binary, 0, place));
    }
    let exponent: i32 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((Notation::Exponent, exponent.into(), 0))
}

/// `digits × factor × 10^place`, rounded up. Long multiplication, from the last digit, keeps it
/// exact however many digits there are.
fn magnitude(mut digits: impl Iterator<Item = u8>, mut place: i64, factor: i128) -> Option<i128> {
    let (mut total, mut carry, mut inexact) = (0_i128, 0, false);
    while let Some(digit) = digits.next().or((carry > 0).then_some(0)) {
        let product = i128::from(digit) * factor + carry;
        carry = product / 10;
        match (product % 10, u32::try_from(place)) {
            (0, _) => {}
            (digit, Ok(place)) => {
                total = total.checked_add(10_i128.checked_pow(place)?.checked_mul(digit)?)?;
            }
            (_, Err(_)) => inexact = true,
        }
        place += 1;
    }
    total.checked_add(inexact.into())
}

/// Divides by `base` while that is exact and a suffix is left.
fn reduce(mut amount: i128, base: i128, suffixes: usize) -> (i128, usize) {
    let mut power = 0;
    while amount % base == 0 && power + 1 < suffixes {
        amount /= base;
        power += 1;
    }
    (amount, power)
}
