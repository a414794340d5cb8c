//! JSONPath as kubectl reads it between braces.
//!
//! Where kubectl fails or stops early for a list that is too short, we select what there is, so
//! that no shape of object hides a value from a quota.

mod parser;
#[cfg(test)]
mod tests;

use std::{cmp::Ordering, str::FromStr};

use serde_json::Value;

pub use self::parser::SyntaxError;

#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(Vec<Step>);

/// The steps that are left. All the paths and expressions of one quota share it, for one object.
#[derive(Debug)]
pub struct Budget(pub(super) usize);

/// None of these quotes the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("indexes or filters something that is not a list")]
    NotAList,
    #[error("has a filter that compares several values at once")]
    SeveralValues,
    #[error("has a filter that orders values which are not both numbers or both strings")]
    Unordered,
    #[error("takes the quota past {} steps for one object", Budget::STEPS)]
    TooCostly,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(String),
    /// `.*`
    Children,
    /// `..`
    Descendants,
    Index(i64),
    Slice(Option<i64>, Option<i64>, usize),
    Union(Vec<JsonPath>),
    /// With no comparison, the items in which the operand exists.
    Filter(Operand, Option<(Comparison, Operand)>),
}

#[derive(Clone, Debug, PartialEq)]
enum Operand {
    Path(JsonPath),
    Literal(Value),
}

/// The orderings under which a comparison holds.
type Comparison = &'static [Ordering];

impl JsonPath {
    /// The path at the start of `text`, and what follows it.
    pub fn parse_prefix(text: &str) -> Result<(Self, &str), SyntaxError> {
        parser::prefix(text)
    }

    /// What is missing selects nothing.
    pub fn select<'a>(
        &self,
        object: &'a Value,
        budget: &mut Budget,
    ) -> Result<Vec<&'a Value>, PathError> {
        self.follow(vec![object], budget)
    }

    pub fn reads_only_metadata(&self) -> bool {
        matches!(self.0.first(), Some(Step::Field(name)) if name == "metadata")
    }

    fn follow<'a>(
        &self,
        values: Vec<&'a Value>,
        budget: &mut Budget,
    ) -> Result<Vec<&'a Value>, PathError> {
        self.0.iter().try_fold(values, |values, step| {
            budget.spend(values.len() + 1)?;
            let mut found = Vec::new();
            if let Step::Union(members) = step {
                for member in members {
                    found.extend(member.follow(values.clone(), budget)?);
                }
                return Ok(found);
            }
            for value in values {
                let before = found.len();
                step.take(value, &mut found, budget)?;
                budget.spend(found.len() - before)?;
            }
            Ok(found)
        })
    }
}

impl FromStr for JsonPath {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        match Self::parse_prefix(text)? {
            (path, "") => Ok(path),
            (_, rest) => Err(SyntaxError::expected("a dot, [ or the end", text, rest)),
        }
    }
}

impl Budget {
    pub const STEPS: usize = 250_000;

    pub fn spend(&mut self, steps: usize) -> Result<(), PathError> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(PathError::TooCostly)
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(Self::STEPS)
    }
}

impl Step {
    fn take<'a>(
        &self,
        value: &'a Value,
        found: &mut Vec<&'a Value>,
        budget: &mut Budget,
    ) -> Result<(), PathError> {
        match (self, value) {
            (_, Value::Null) => {}
            (Self::Field(name), _) => found.extend(value.get(name)),
            (Self::Children, _) => found.extend(children(value)),
            (Self::Descendants, _) => {
                let mut pending = vec![value];
                while let Some(value) = pending.pop() {
                    let before = pending.len();
                    pending.extend(children(value).rev());
                    budget.spend(pending.len() - before)?;
                    found.extend((pending.len() > before).then_some(value));
                }
            }
            (Self::Index(index), Value::Array(items)) => {
                found.extend(position(*index, items.len()).and_then(|it| items.get(it)));
            }
            (Self::Slice(start, end, stride), Value::Array(items)) => {
                let bound = |it: i64| position(it, items.len()).unwrap_or(0).min(items.len());
                let range = start.map_or(0, bound)..end.map_or(items.len(), bound);
                found.extend(items.get(range).unwrap_or_default().iter().step_by(*stride));
            }
            (Self::Filter(left, test), Value::Array(items)) => {
                for item in items {
                    found.extend(passes(item, left, test.as_ref(), budget)?.then_some(item));
                }
            }
            _ => return Err(PathError::NotAList),
        }
        Ok(())
    }
}

fn children(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    let members = value.as_object().into_iter().flat_map(|it| it.values());
    members.chain(value.as_array().into_iter().flatten())
}

/// A negative index counts from the end. `None` lies before the start.
fn position(index: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.checked_sub(distance) } else { Some(distance) }
}

fn passes(
    item: &Value,
    left: &Operand,
    test: Option<&(Comparison, Operand)>,
    budget: &mut Budget,
) -> Result<bool, PathError> {
    fn values<'a>(
        operand: &'a Operand,
        item: &'a Value,
        budget: &mut Budget,
    ) -> Result<Vec<&'a Value>, PathError> {
        budget.spend(1)?;
        match operand {
            Operand::Path(path) => path.select(item, budget),
            Operand::Literal(value) => Ok(vec![value]),
        }
    }
    let lefts = values(left, item, budget)?;
    let Some((holds_for, right)) = test else { return Ok(!lefts.is_empty()) };
    let ordering = match (&lefts[..], &values(right, item, budget)?[..]) {
        ([] | [Value::Null], _) | (_, [] | [Value::Null]) => return Ok(false),
        ([Value::String(left)], [Value::String(right)]) => {
            budget.spend(left.len().min(right.len()) / 256)?;
            Some(left.cmp(right))
        }
        ([Value::Number(left)], [Value::Number(right)]) => match (left.as_i64(), right.as_i64()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => left.as_f64().partial_cmp(&right.as_f64()),
        },
        ([Value::Bool(left)], [Value::Bool(right)]) if left == right => Some(Ordering::Equal),
        ([_], [_]) => None,
        _ => return Err(PathError::SeveralValues),
    };
    let [less, greater] = [Ordering::Less, Ordering::Greater].map(|it| holds_for.contains(&it));
    match ordering {
        Some(ordering) => Ok(holds_for.contains(&ordering)),
        // Values with no order can still differ, as a port's name does from a number.
        None if less == greater => Ok(less),
        None => Err(PathError::Unordered),
    }
}
