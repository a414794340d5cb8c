//! Makes, walks and finally frees the values of one rendering, within its budgets.

use std::{cell::RefCell, rc::Rc};

use serde_json::Value as Json;

use super::{
    MAX_OUTPUT, Outcome,
    value::{Entries, Value},
};
use crate::cel::{budget::Budget, go_float};

const MAX_STEPS: usize = 1_000_000;
const MAX_TEXT: usize = 32 * 1024 * 1024;
const MAX_DEPTH: usize = 64;
/// What it costs to print a time or a version, or to read one of its fields.
pub(super) const OBJECT_STEPS: usize = 20;

pub(super) struct Heap {
    /// Statements, terms, and the items of lists and dicts that are made or visited.
    pub steps: Budget,
    /// Text read or written.
    pub bytes: Budget,
    /// Every list and dict, oldest first, so that freeing neither recurses nor leaks a cycle.
    made: Vec<Value>,
}

impl Heap {
    pub fn new() -> Self {
        let (steps, bytes) =
            (Budget::new(MAX_STEPS, "steps"), Budget::new(MAX_TEXT, "bytes of text handled"));
        Self { steps, bytes, made: Vec::new() }
    }

    /// Charges item by item, so `items` may be endless.
    pub fn list(&mut self, items: impl IntoIterator<Item = Value>) -> Outcome {
        let items = items.into_iter().map(|item| self.steps.spend(1).map(|()| item));
        let list = Value::List(items.collect::<Outcome<_>>()?);
        self.made.push(list.clone());
        Ok(list)
    }

    pub fn dict(&mut self, entries: impl IntoIterator<Item = (Rc<str>, Value)>) -> Outcome {
        self.steps.spend(8)?;
        let mut map = Entries::new();
        for (key, value) in entries {
            self.visit(key.len())?;
            map.insert(key, value);
        }
        let dict = Value::Dict(Rc::new(RefCell::new(map)));
        self.made.push(dict.clone());
        Ok(dict)
    }

    /// A copy of a dict's entries, which stays valid while the dict changes.
    pub fn entries(&mut self, dict: &RefCell<Entries>) -> Outcome<Vec<(Rc<str>, Value)>> {
        dict.borrow()
            .iter()
            .map(|(key, value)| self.visit(key.len()).map(|()| (key.clone(), value.clone())))
            .collect()
    }

    /// Charges for one item and its text.
    pub fn visit(&mut self, bytes: usize) -> Outcome<()> {
        self.steps.spend(1)?;
        self.bytes.spend(bytes)
    }

    /// Charges for a value met `depth` levels into another.
    pub fn descend(&mut self, value: &Value, depth: usize) -> Outcome<()> {
        within_depth(depth)?;
        self.visit(value.text_size() + depth)
    }

    pub fn append(&mut self, out: &mut String, text: &str) -> Outcome<()> {
        fits(out.len() + text.len())?;
        self.bytes.spend(text.len()).map(|()| out.push_str(text))
    }

    /// A value as Go's `%v` prints it.
    pub fn show(&mut self, value: &Value) -> Outcome<String> {
        let mut out = String::new();
        self.write(&mut out, value, 0).map(|()| out)
    }

    fn write(&mut self, out: &mut String, value: &Value, depth: usize) -> Outcome<()> {
        self.descend(value, depth)?;
        match value {
            Value::Missing | Value::Nil => self.append(out, "<nil>"),
            Value::Bool(flag) => self.append(out, &flag.to_string()),
            Value::Int(number) => self.append(out, &number.to_string()),
            Value::Float(number) => self.append(out, &go_float(*number)),
            Value::Text(text) => self.append(out, text),
            Value::Object(object) => {
                self.steps.spend(OBJECT_STEPS)?;
                self.append(out, &object.show())
            }
            Value::List(list) => {
                self.append(out, "[")?;
                for (place, item) in list.iter().enumerate() {
                    self.append(out, if place > 0 { " " } else { "" })?;
                    self.write(out, item, depth + 1)?;
                }
                self.append(out, "]")
            }
            Value::Dict(dict) => {
                self.append(out, "map[")?;
                for (place, (key, item)) in dict.borrow().iter().enumerate() {
                    self.append(out, &format!("{}{key}:", if place > 0 { " " } else { "" }))?;
                    self.write(out, item, depth + 1)?;
                }
                self.append(out, "]")
            }
        }
    }

    pub fn import(&mut self, json: &Json, depth: usize) -> Outcome {
        within_depth(depth)?;
        match json {
            Json::Null => Ok(Value::Nil),
            Json::Bool(flag) => Ok(Value::Bool(*flag)),
            Json::Number(number) => Ok(number
                .as_i64()
                .map_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN)), Value::Int)),
            Json::String(text) => self.bytes.spend(text.len()).map(|()| Value::text(text)),
            Json::Array(items) => {
                let items = items.iter().map(|item| self.import(item, depth + 1));
                items.collect::<Outcome<Vec<_>>>().and_then(|items| self.list(items))
            }
            Json::Object(fields) => {
                let entries = fields
                    .iter()
                    .map(|(key, item)| Ok((key.as_str().into(), self.import(item, depth + 1)?)));
                entries.collect::<Outcome<Vec<_>>>().and_then(|entries| self.dict(entries))
            }
        }
    }

    pub fn export(&mut self, value: &Value, depth: usize) -> Outcome<Json> {
        self.descend(value, depth)?;
        Ok(match value {
            Value::Missing | Value::Nil => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Int(number) => (*number).into(),
            // Go writes a whole float with no fraction.
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e18 => {
                (*number as i64).into()
            }
            Value::Float(number) => (*number).into(),
            Value::Text(text) => (**text).into(),
            Value::Object(object) => self.steps.spend(OBJECT_STEPS).map(|()| object.export())?,
            Value::List(list) => Json::Array(
                list.iter().map(|item| self.export(item, depth + 1)).collect::<Outcome<_>>()?,
            ),
            Value::Dict(dict) => {
                self.steps.spend(8)?;
                let entries = self.entries(dict)?.into_iter();
                let fields = entries
                    .map(|(key, item)| Ok((key.to_string(), self.export(&item, depth + 1)?)));
                Json::Object(fields.collect::<Outcome<_>>()?)
            }
        })
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for value in &self.made {
            if let Value::Dict(dict) = value {
                dict.take();
            }
        }
        // Newest first: a list holds only older values, which are still alive here.
        while self.made.pop().is_some() {}
    }
}

/// Refuses a string of this size, before it is made.
pub(super) fn fits(bytes: usize) -> Outcome<()> {
    if bytes > MAX_OUTPUT {
        Err(format!("exceeded the limit of {MAX_OUTPUT} bytes in one text"))
    } else {
        Ok(())
    }
}

fn within_depth(depth: usize) -> Outcome<()> {
    if depth > MAX_DEPTH {
        Err(format!("a value is nested more than {MAX_DEPTH} deep"))
    } else {
        Ok(())
    }
}
