//! Label selectors, validated and matched as Kubernetes does.
//!
//! kube's selector matches correctly but converts too much: it takes malformed keys and values, an
//! empty `NotIn` (which then matches everything) and values beside `Exists`. We check those first.

use std::{collections::BTreeMap, fmt};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use kube::core::{Expression, SelectorExt};

use crate::names::{is_label_key, is_label_value};

/// A valid label selector. An empty one, which is the default, matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector(kube::core::Selector);

impl Selector {
    /// Whether `labels` meet every requirement.
    pub fn matches(&self, labels: &BTreeMap<String, String>) -> bool {
        self.0.matches(labels)
    }
}

impl TryFrom<&LabelSelector> for Selector {
    type Error = SelectorError;

    fn try_from(selector: &LabelSelector) -> Result<Self, SelectorError> {
        let labels = selector.match_labels.iter().flatten().map(|(k, v)| equality(k, v));
        let expressions = selector.match_expressions.iter().flatten().map(expression);
        labels.chain(expressions).collect::<Result<_, _>>().map(Self)
    }
}

/// The form that a `labelSelector` query parameter takes.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Why Kubernetes would refuse a label selector.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectorError {
    #[error("{0:?} is not a valid label key")]
    InvalidKey(String),
    #[error("{value:?} is not a valid value for label {key:?}")]
    InvalidValue { key: String, value: String },
    #[error("operator {0:?} is not one of In, NotIn, Exists and DoesNotExist")]
    UnknownOperator(String),
    #[error("operator {operator} on label {key:?} needs at least one value")]
    MissingValues { key: String, operator: String },
    #[error("operator {operator} on label {key:?} takes no values")]
    UnexpectedValues { key: String, operator: String },
}

fn equality(key: &str, value: &str) -> Result<Expression, SelectorError> {
    check_key(key)?;
    check_value(key, value)?;
    Ok(Expression::Equal(key.into(), value.into()))
}

fn expression(requirement: &LabelSelectorRequirement) -> Result<Expression, SelectorError> {
    let LabelSelectorRequirement { key, operator, values } = requirement.clone();
    let values = values.unwrap_or_default();
    check_key(&key)?;
    values.iter().try_for_each(|value| check_value(&key, value))?;
    match (operator.as_str(), values.is_empty()) {
        ("In", false) => Ok(Expression::In(key, values.into_iter().collect())),
        ("NotIn", false) => Ok(Expression::NotIn(key, values.into_iter().collect())),
        ("Exists", true) => Ok(Expression::Exists(key)),
        ("DoesNotExist", true) => Ok(Expression::DoesNotExist(key)),
        ("In" | "NotIn", true) => Err(SelectorError::MissingValues { key, operator }),
        ("Exists" | "DoesNotExist", false) => {
            Err(SelectorError::UnexpectedValues { key, operator })
        }
        _ => Err(SelectorError::UnknownOperator(operator)),
    }
}

fn check_key(key: &str) -> Result<(), SelectorError> {
    if is_label_key(key) { Ok(()) } else { Err(SelectorError::InvalidKey(key.into())) }
}

fn check_value(key: &str, value: &str) -> Result<(), SelectorError> {
    if is_label_value(value) {
        Ok(())
    } else {
        Err(SelectorError::InvalidValue { key: key.into(), value: value.into() })
    }
}
