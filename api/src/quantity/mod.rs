//! Kubernetes quantities such as `250m` and `1.5Gi`, held exactly.

mod text;

#[cfg(test)]
mod tests;

use std::cmp::Ordering;

/// An amount with nine decimal places. Its notation decides how it prints, never how it compares.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantity {
    nanos: i128,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum QuantityError {
    #[error("a quantity is a number and an optional suffix, such as 250m, 1.5Gi or 2e3")]
    Malformed,
    #[error("a quantity has at most {} characters", text::MAX_LENGTH)]
    TooLong,
    #[error("a quantity lies between -1.7e29 and 1.7e29")]
    OutOfRange,
}

impl Quantity {
    pub const ZERO: Self = Self { nanos: 0, notation: Notation::Decimal };

    /// The sum, in the notation of `self` unless that is zero.
    pub fn checked_add(self, other: Self) -> Option<Self> {
        Some(self.combined(other, self.nanos.checked_add(other.nanos)?))
    }

    /// The difference, in the notation of `self` unless that is zero.
    pub fn checked_sub(self, other: Self) -> Option<Self> {
        Some(self.combined(other, self.nanos.checked_sub(other.nanos)?))
    }

    pub fn saturating_add(self, other: Self) -> Self {
        self.combined(other, self.nanos.saturating_add(other.nanos).max(-i128::MAX))
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        self.combined(other, self.nanos.saturating_sub(other.nanos).max(-i128::MAX))
    }

    pub fn checked_mul(self, factor: i64) -> Option<Self> {
        Some(Self { nanos: self.nanos.checked_mul(factor.into())?, ..self })
    }

    /// The exact product of two amounts that are not negative, cut off after this many decimal
    /// places, in the notation of `self`. `None` if it is out of range.
    pub fn times(self, factor: Self, places: u32) -> Option<Self> {
        let (whole, fraction) = (self.nanos / UNIT, self.nanos % UNIT);
        let (times, part) = (factor.nanos / UNIT, factor.nanos % UNIT);
        // In pieces, so that nothing overflows unless the product does.
        let nanos = (self.nanos.checked_mul(times)?)
            .checked_add(whole * part)?
            .checked_add(fraction * part / UNIT)?;
        let step = UNIT / 10_i128.pow(places.min(9));
        Some(Self { nanos: nanos - nanos % step, ..self })
    }

    /// The least amount with at most this many decimal places that is no smaller.
    #[must_use]
    pub fn rounded_up(self, places: u32) -> Self {
        let step = UNIT / 10_i128.pow(places.min(9));
        let short = (step - self.nanos.rem_euclid(step)) % step;
        Self { nanos: self.nanos.checked_add(short).unwrap_or(self.nanos), ..self }
    }

    /// The amount, if it is whole and fits.
    pub fn to_i64(self) -> Option<i64> {
        i64::try_from(self.nanos / UNIT).ok().filter(|_| self.nanos % UNIT == 0)
    }

    /// The amount, approximately.
    pub fn to_f64(self) -> f64 {
        self.nanos as f64 / UNIT as f64
    }

    fn combined(self, other: Self, nanos: i128) -> Self {
        Self { nanos, notation: if self.nanos == 0 { other.notation } else { self.notation } }
    }
}

impl From<i64> for Quantity {
    fn from(amount: i64) -> Self {
        Self { nanos: i128::from(amount) * UNIT, notation: Notation::Decimal }
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl Eq for Quantity {}

const UNIT: i128 = 1_000_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Notation {
    #[default]
    Decimal,
    Binary,
    Exponent,
}
