//! The values of one rendering.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use super::Outcome;

pub(super) type Entries = BTreeMap<Rc<str>, Value>;

/// Cloning one takes constant time. Only the heap makes lists and dicts.
#[derive(Clone)]
pub(super) enum Value {
    /// Go's invalid value. Functions see it as nil.
    Missing,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
    /// Shared, since `set` and `merge` change a dict in place.
    Dict(Rc<RefCell<Entries>>),
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Missing | Self::Nil => false,
            Self::Bool(flag) => *flag,
            Self::Int(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Dict(dict) => !dict.borrow().is_empty(),
        }
    }

    /// Go's name for its kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil => "invalid",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int64",
            Self::Float(_) => "float64",
            Self::Text(_) => "string",
            Self::List(_) => "slice",
            Self::Dict(_) => "map",
        }
    }

    pub fn text_size(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }

    pub fn key(&self) -> Outcome<Rc<str>> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            other => Err(format!("a key is a string, not {}", other.kind())),
        }
    }

    /// As Sprig converts: what is no number is 0.
    pub fn to_int(&self) -> i64 {
        match self {
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => *number,
            Self::Float(number) => *number as i64,
            Self::Text(text) => text.parse().unwrap_or(0),
            _ => 0,
        }
    }
}
