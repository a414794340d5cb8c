//! Why a body cannot be read or changed, and at which field.

use std::fmt::{self, Display};

#[derive(Debug, thiserror::Error)]
pub struct Fault {
    path: Vec<String>,
    reason: String,
}

impl Fault {
    pub fn new(reason: impl Display) -> Self {
        Self { path: Vec::new(), reason: reason.to_string() }
    }

    /// The same fault, as seen from the parent of the field `name`. An inlined field has no name.
    pub fn within(mut self, name: &str) -> Self {
        if !name.is_empty() {
            self.path.insert(0, name.into());
        }
        self
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.path.is_empty() {
            true => formatter.write_str(&self.reason),
            false => write!(formatter, "{}: {}", self.path.join("."), self.reason),
        }
    }
}
