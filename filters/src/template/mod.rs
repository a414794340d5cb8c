//! Go templates over JSON values, under limits on size, steps and depth.
//!
//! The engine is our own because every step and allocation must be charged.

pub mod fast;

mod formats;
mod functions;
mod heap;
mod objects;
mod parser;
mod pipeline;
mod render;
mod tree;
mod value;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::functions::omitted::OMITTED;
use crate::cel::position;

/// The most bytes in a template.
pub const MAX_LENGTH: usize = 256 * 1024;
/// The most bytes in the output, and in any string made on the way.
pub const MAX_OUTPUT: usize = 1024 * 1024;

/// A checked template. Clones share it.
#[derive(Clone, Debug)]
pub struct Template {
    source: Arc<str>,
    tree: Arc<tree::Tree>,
}

/// What a key that a map lacks gives: Go's `missingkey` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingKey {
    /// No value, and so do its fields.
    Invalid,
    /// As `Invalid`, but no value and nil print as nothing.
    Blank,
    /// Nil, whose fields are errors.
    Zero,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {reason}")]
pub struct TemplateError {
    pub line: usize,
    pub column: usize,
    pub reason: String,
}

/// Every spelling of every function.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    functions::spellings().map(|(name, _)| name)
}

impl Template {
    pub fn parse(source: &str) -> Result<Self, TemplateError> {
        let tree = parser::parse(source).map_err(|fault| TemplateError::at(source, fault))?;
        Ok(Self { source: source.into(), tree: Arc::new(tree) })
    }

    /// As [`Self::parse`], but refuses the clock, chance and new keys, so that the same data always
    /// gives the same text.
    pub fn parse_repeatable(source: &str) -> Result<Self, TemplateError> {
        let template = Self::parse(source)?;
        let Some((offset, name)) = template.tree.varying else { return Ok(template) };
        let reason = format!(
            "{name} gives another result each time, and this template must always give the same"
        );
        Err(TemplateError::at(source, (offset, reason)))
    }

    /// Whether the same data always gives the same text.
    pub fn is_repeatable(&self) -> bool {
        self.tree.varying.is_none()
    }

    pub fn render(
        &self,
        data: &serde_json::Value,
        missing: MissingKey,
    ) -> Result<String, TemplateError> {
        render::render(&self.tree, data, missing)
            .map_err(|fault| TemplateError::at(&self.source, fault))
    }
}

impl TemplateError {
    fn at(source: &str, (offset, reason): Fault) -> Self {
        let (line, column) = position(source, offset);
        Self { line, column, reason }
    }
}

/// The offset and cause of a mistake.
type Fault = (usize, String);
/// A value, or why there is none.
type Outcome<T = value::Value> = Result<T, String>;
