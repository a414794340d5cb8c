//! CEL conditions over JSON values, under limits on length, depth and cost.
//!
//! The evaluator is our own because every step must be charged before it is taken.

pub(crate) mod budget;
pub(crate) mod pattern;

mod evaluate;
mod functions;
mod lexer;
mod macros;
mod operators;
mod parser;
mod text;
mod tree;
mod value;

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use text::{excerpt, go_float, position, unescape};

use budget::Budget;
use tree::{Node, Yields};
use value::Value;

/// The most characters in an expression.
pub const MAX_LENGTH: usize = 4096;
/// The most that one evaluation may cost.
pub const COST_LIMIT: usize = 100_000;

/// A checked condition. Clones share it.
#[derive(Clone, Debug)]
pub struct Expression(Arc<Node>);

/// What expressions read. Clones share the values.
#[derive(Clone, Debug, Default)]
pub struct Variables(BTreeMap<String, Value>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CelError {
    #[error("the expression is longer than {MAX_LENGTH} characters")]
    TooLong,
    #[error("line {line}, column {column}: {reason}")]
    Invalid { line: usize, column: usize, reason: String },
    #[error("the expression does not give a bool")]
    NotBool,
    #[error("the expression exceeded the cost limit of {COST_LIMIT}")]
    TooCostly,
    #[error("{0}")]
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("condition {name:?} could not be evaluated: {cause}")]
pub struct ConditionError {
    pub name: String,
    pub cause: CelError,
}

impl Expression {
    /// Checks `source`, which may read only `variables`.
    pub fn compile(source: &str, variables: &[&str]) -> Result<Self, CelError> {
        if source.chars().nth(MAX_LENGTH).is_some() {
            return Err(CelError::TooLong);
        }
        let root = parser::parse(source, variables).map_err(|(offset, reason)| {
            let (line, column) = position(source, offset);
            CelError::Invalid { line, column, reason }
        })?;
        match root.yields() {
            Yields::Other => Err(CelError::NotBool),
            Yields::Bool | Yields::Any => Ok(Self(Arc::new(root))),
        }
    }

    pub fn holds(&self, variables: &Variables) -> Result<bool, CelError> {
        let mut budget = cost_budget();
        match evaluate::evaluate(&self.0, variables, &mut budget) {
            _ if budget.is_exceeded() => Err(CelError::TooCostly),
            Ok(Value::Bool(verdict)) => Ok(verdict),
            Ok(_) => Err(CelError::NotBool),
            Err(reason) => Err(CelError::Failed(reason)),
        }
    }
}

impl Variables {
    /// Sets a variable, replacing any of that name.
    #[must_use]
    pub fn with(mut self, name: &str, value: &serde_json::Value) -> Self {
        self.0.insert(name.to_owned(), Value::from_json(value, 0));
        self
    }
}

/// False if any condition is false, even if another failed; otherwise the first failure, if any.
pub fn all_hold<'a>(
    conditions: impl IntoIterator<Item = (&'a str, &'a Expression)>,
    variables: &Variables,
) -> Result<bool, ConditionError> {
    let mut failure = None;
    for (name, expression) in conditions {
        match expression.holds(variables) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(cause) => failure = failure.or(Some(ConditionError { name: name.into(), cause })),
        }
    }
    failure.map_or(Ok(true), Err)
}

/// A value, or why there is none.
type Outcome<T = Value> = Result<T, String>;
/// A piece of an expression, or the offset and cause of a mistake.
type Parsed<T> = Result<T, (usize, String)>;

fn cost_budget() -> Budget {
    Budget::new(COST_LIMIT, "cost units")
}
