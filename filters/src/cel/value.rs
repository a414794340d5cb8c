//! CEL's values, and how they compare.

use std::{cmp::Ordering, collections::BTreeMap, net::IpAddr, sync::Arc};

use ipnet::IpNet;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::Value as Json;
use tenantgate_api::quantity::Quantity;

use super::{Outcome, budget::Budget, pattern::Pattern};

/// As deep as serde_json reads.
const MAX_DEPTH: usize = 128;

/// Cloning one takes constant time.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Arc<str>),
    Bytes(Arc<[u8]>),
    List(Arc<[Value]>),
    Map(Arc<BTreeMap<Key, Value>>),
    Optional(Option<Arc<Value>>),
    Quantity(Quantity),
    Ip(IpAddr),
    Cidr(IpNet),
    Duration(SignedDuration),
    Timestamp(Timestamp),
    Type(&'static str),
    /// A literal regular expression, compiled with its expression.
    Pattern(Arc<Pattern>),
    /// Stands for input beyond the depth limit; using it fails.
    TooDeep,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Bool(bool),
    Number(i128),
    String(Arc<str>),
}

impl Value {
    pub fn from_json(json: &Json, depth: usize) -> Self {
        let inner = |json| Self::from_json(json, depth + 1);
        match json {
            _ if depth > MAX_DEPTH => Self::TooDeep,
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => match number.as_i64() {
                Some(whole) => Self::Int(whole),
                None => Self::Double(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::List(items.iter().map(inner).collect()),
            Json::Object(fields) => {
                let entries =
                    fields.iter().map(|(k, v)| (Key::String(k.as_str().into()), inner(v)));
                Self::Map(Arc::new(entries.collect()))
            }
        }
    }

    pub fn text(text: impl AsRef<str>) -> Self {
        Self::String(text.as_ref().into())
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) | Self::Pattern(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Quantity(_) => "quantity",
            Self::Ip(_) => "ip",
            Self::Cidr(_) => "cidr",
            Self::Duration(_) => "duration",
            Self::Timestamp(_) => "timestamp",
            Self::Type(_) => "type",
            Self::TooDeep => "value nested too deeply",
        }
    }

    /// The bytes of a string or of bytes, and 0 for the rest.
    pub fn text_size(&self) -> usize {
        match self {
            Self::String(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            _ => 0,
        }
    }

    pub fn key(&self, budget: &mut Budget) -> Outcome<Key> {
        budget.spend_on_text(self.text_size())?;
        match self {
            Self::Bool(flag) => Ok(Key::Bool(*flag)),
            Self::String(text) => Ok(Key::String(text.clone())),
            _ => self
                .whole()
                .map(Key::Number)
                .ok_or_else(|| format!("a {} is no key", self.type_name())),
        }
    }

    pub fn whole(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            Self::Double(number) if number.fract() == 0.0 && number.abs() < 1e30 => {
                Some(number as i128)
            }
            _ => None,
        }
    }

    pub fn equals(&self, other: &Self, budget: &mut Budget) -> Outcome<bool> {
        self.equals_at(other, 0, budget)
    }

    pub fn compare(&self, other: &Self, budget: &mut Budget) -> Outcome<Ordering> {
        budget.spend(1 + self.text_size().min(other.text_size()) / 10)?;
        self.order(other)
            .ok_or_else(|| format!("cannot order {} and {}", self.type_name(), other.type_name()))
    }

    fn equals_at(&self, other: &Self, depth: usize, budget: &mut Budget) -> Outcome<bool> {
        budget.spend(1 + self.text_size().min(other.text_size()) / 10)?;
        if depth > MAX_DEPTH || matches!(self, Self::TooDeep) || matches!(other, Self::TooDeep) {
            return Err(format!("a value is nested more than {MAX_DEPTH} deep"));
        }
        Ok(match (self, other) {
            (Self::List(left), Self::List(right)) if left.len() == right.len() => {
                for (left, right) in left.iter().zip(right.iter()) {
                    if !left.equals_at(right, depth + 1, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Self::Map(left), Self::Map(right)) if left.len() == right.len() => {
                for (left, right) in left.iter().zip(right.iter()) {
                    if !left.0.value().equals(&right.0.value(), budget)?
                        || !left.1.equals_at(right.1, depth + 1, budget)?
                    {
                        return Ok(false);
                    }
                }
                true
            }
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => {
                a.equals_at(b, depth + 1, budget)?
            }
            (Self::Optional(None), Self::Optional(None)) | (Self::Null, Self::Null) => true,
            (Self::Ip(left), Self::Ip(right)) => left == right,
            (Self::Cidr(left), Self::Cidr(right)) => left == right,
            (Self::Type(left), Self::Type(right)) => left == right,
            _ => self.order(other) == Some(Ordering::Equal),
        })
    }

    fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => Some(left.cmp(right)),
            (Self::String(left), Self::String(right)) => Some(left.cmp(right)),
            (Self::Bytes(left), Self::Bytes(right)) => Some(left.cmp(right)),
            (Self::Quantity(left), Self::Quantity(right)) => Some(left.cmp(right)),
            (Self::Duration(left), Self::Duration(right)) => Some(left.cmp(right)),
            (Self::Timestamp(left), Self::Timestamp(right)) => Some(left.cmp(right)),
            _ => match (self.whole(), other.whole()) {
                (Some(left), Some(right)) => Some(left.cmp(&right)),
                _ => self.double()?.partial_cmp(&other.double()?),
            },
        }
    }

    pub fn double(&self) -> Option<f64> {
        match *self {
            Self::Double(number) => Some(number),
            _ => self.whole().map(|number| number as f64),
        }
    }
}

impl Key {
    pub fn value(&self) -> Value {
        match self {
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => {
                i64::try_from(*number).map_or(Value::Uint(*number as u64), Value::Int)
            }
            Self::String(text) => Value::String(text.clone()),
        }
    }
}
