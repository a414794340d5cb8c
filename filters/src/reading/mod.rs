//! What every reader keeps count of: its place, its limits and the keys that it met twice.

mod document;
mod fault;
pub mod json;

use std::{collections::HashMap, fmt::Write};

use serde_json::{Map, Value};

pub use self::{document::Document, fault::Fault};

/// Below serde_json's own limit, so that whatever we accept we can read again in a reply.
pub const MAX_DEPTH: usize = 120;
/// A value costs far more in memory than on the wire.
pub const MAX_VALUES: usize = 500_000;
/// The API server reports no more than this either.
const MAX_DUPLICATES: usize = 100;
const MAX_PATH_BYTES: usize = 512;

#[derive(Default)]
pub struct Reading {
    path: String,
    depth: usize,
    values: usize,
    duplicates: Vec<String>,
    /// The line of each path, where that is wanted.
    pub lines: Option<HashMap<String, usize>>,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// The way back from a [`Step`].
pub struct Parent(usize);

impl Reading {
    pub fn count(&mut self, values: usize) -> Result<(), Fault> {
        self.values += values;
        match self.values > MAX_VALUES {
            true => Err(Fault::new(format!("it holds more than {MAX_VALUES} values"))),
            false => Ok(()),
        }
    }

    /// How many values were read or copied, whether or not they were kept.
    pub fn values(&self) -> usize {
        self.values
    }

    /// Fails unless `levels` more maps or lists fit at the current place.
    pub fn nest(&self, levels: usize) -> Result<(), Fault> {
        match self.depth + levels > MAX_DEPTH {
            true => Err(Fault::new(format!("it is nested more than {MAX_DEPTH} deep"))),
            false => Ok(()),
        }
    }

    pub fn enter(&mut self, step: Step) -> Parent {
        let parent = Parent(self.path.len());
        self.depth += 1;
        match step {
            _ if self.path.len() >= MAX_PATH_BYTES => {}
            Step::Key(key) => {
                self.path.push_str(if self.path.is_empty() { "" } else { "." });
                self.path.push_str(&key[..key.floor_char_boundary(MAX_PATH_BYTES)]);
            }
            Step::Index(index) => _ = write!(self.path, "[{index}]"),
        }
        parent
    }

    /// Notes the line of the current place.
    pub fn mark(&mut self, line: usize) {
        if let Some(lines) = &mut self.lines {
            lines.insert(self.path.clone(), line);
        }
    }

    pub fn leave(&mut self, parent: Parent) {
        self.depth -= 1;
        self.path.truncate(parent.0);
    }

    /// Adds a member to the map at the current place. The last of two with one key stays.
    pub fn insert(&mut self, map: &mut Map<String, Value>, key: String, value: Value) {
        if self.duplicates.len() < MAX_DUPLICATES && map.contains_key(&key) {
            let parent = self.enter(Step::Key(&key));
            if !self.duplicates.contains(&self.path) {
                self.duplicates.push(self.path.clone());
            }
            self.leave(parent);
        }
        map.insert(key, value);
    }

    pub fn into_duplicates(self) -> Vec<String> {
        self.duplicates
    }
}
