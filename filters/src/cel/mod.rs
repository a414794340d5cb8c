//! CEL conditions and amounts over JSON values, under limits on length, depth and cost.
//!
//! The evaluator is our own because every step must be charged before it is taken.

pub(crate) mod budget;
pub(crate) mod pattern;

mod amount;
mod evaluate;
mod footprint;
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

pub use amount::Amount;
pub(crate) use footprint::Footprint;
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
    #[error("the expression does not give a quantity or a list of them, as quantity() makes")]
    NotQuantity,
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
        Self::compile_within(source, variables, &mut { COST_LIMIT })
    }

    /// Compiling its regular expressions is paid from `allowance`, which many expressions may share.
    pub fn compile_within(
        source: &str,
        variables: &[&str],
        allowance: &mut usize,
    ) -> Result<Self, CelError> {
        let root = parse(source, variables, allowance)?;
        match root.yields() {
            Yields::Other => Err(CelError::NotBool),
            Yields::Bool | Yields::Any => Ok(Self(Arc::new(root))),
        }
    }

    pub fn holds(&self, variables: &Variables) -> Result<bool, CelError> {
        self.holds_within(variables, &mut { COST_LIMIT })
    }

    /// The cost is paid from `allowance`, and may exceed neither that nor the limit.
    pub fn holds_within(
        &self,
        variables: &Variables,
        allowance: &mut usize,
    ) -> Result<bool, CelError> {
        let outcome = paid(allowance, |budget| evaluate::evaluate(&self.0, variables, budget));
        match outcome?.map_err(CelError::Failed)? {
            Value::Bool(verdict) => Ok(verdict),
            _ => Err(CelError::NotBool),
        }
    }

    /// Whether it reads nothing of any variable but this field.
    pub fn reads_only(&self, field: &str) -> bool {
        Footprint::of_node(&self.0).is_within(field)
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

fn parse(source: &str, variables: &[&str], allowance: &mut usize) -> Result<Node, CelError> {
    if source.chars().nth(MAX_LENGTH).is_some() {
        return Err(CelError::TooLong);
    }

    let mut budget = cost_budget(*allowance);
    let root = parser::parse(source, variables, &mut budget);
    *allowance -= budget.spent();
    root.map_err(|(offset, reason)| {
        let (line, column) = position(source, offset);
        CelError::Invalid { line, column, reason }
    })
}

fn paid<T>(allowance: &mut usize, work: impl FnOnce(&mut Budget) -> T) -> Result<T, CelError> {
    let mut budget = cost_budget(*allowance);
    let result = work(&mut budget);
    *allowance -= budget.spent();
    if budget.is_exceeded() { Err(CelError::TooCostly) } else { Ok(result) }
}

fn cost_budget(allowance: usize) -> Budget {
    Budget::new(COST_LIMIT.min(allowance), "cost units")
}
