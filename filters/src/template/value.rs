//! The values of one rendering.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use super::{Outcome, objects::Object, pipeline::number};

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
    Object(Rc<Object>),
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(Rc::new(object))
    }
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
            Self::Object(_) => true,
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
            Self::Object(_) => "struct",
        }
    }

    /// Go's name for its type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil => "<nil>",
            Self::List(_) => "[]interface {}",
            Self::Dict(_) => "map[string]interface {}",
            Self::Object(object) => object.type_name(),
            scalar => scalar.kind(),
        }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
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
            Self::Text(text) => number(text)
                .map_or(0, |it| it.as_i64().unwrap_or(it.as_f64().unwrap_or(0.0) as i64)),
            _ => 0,
        }
    }

    pub fn to_float(&self) -> f64 {
        match self {
            Self::Float(number) => *number,
            Self::Text(text) => text.parse().unwrap_or(0.0),
            other => other.to_int() as f64,
        }
    }
}
