//! A test of one field of an object: `PATH`, `PATH=VALUE`, `PATH==VALUE` or `PATH!=VALUE`.

use std::str::FromStr;

use serde_json::Value;

use super::path::{Budget, JsonPath, PathError, SyntaxError};

#[derive(Clone, Debug)]
pub(super) struct FieldSelector {
    pub path: JsonPath,
    /// `None` asks for a true value.
    test: Option<Equality>,
}

#[derive(Clone, Debug)]
struct Equality {
    is_wanted: bool,
    text: String,
    /// The same as JSON, for a field that is not a string.
    json: Option<Value>,
}

impl FieldSelector {
    /// Of several values one is enough, so that adding an item to a list hides no other.
    pub fn matches(&self, object: &Value, budget: &mut Budget) -> Result<bool, PathError> {
        let mut values = self.path.select(object, budget)?;
        values.retain(|it| !it.is_null());
        let Some(Equality { is_wanted, text, json }) = &self.test else {
            return Ok(values.into_iter().any(is_true));
        };
        let equals = |value: &Value| match value {
            Value::String(value) => value == text,
            value => Some(value) == json.as_ref(),
        };
        Ok(match values.is_empty() {
            true => text.is_empty() == *is_wanted,
            false => values.into_iter().any(|it| equals(it) == *is_wanted),
        })
    }
}

impl FromStr for FieldSelector {
    type Err = SyntaxError;

    fn from_str(written: &str) -> Result<Self, SyntaxError> {
        let (path, rest) = JsonPath::parse_prefix(written.trim_matches(' '))?;
        let rest = rest.trim_start();
        if rest.is_empty() {
            return Ok(Self { path, test: None });
        }
        let mut signs = [("!=", false), ("==", true), ("=", true)].into_iter();
        let (text, is_wanted) = signs
            .find_map(|(sign, is_wanted)| Some((rest.strip_prefix(sign)?.trim(), is_wanted)))
            .ok_or_else(|| SyntaxError::expected("=, ==, != or the end", written, rest))?;
        let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
        let text = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text);
        let json = serde_json::from_str(text).ok();
        Ok(Self { path, test: Some(Equality { is_wanted, text: text.into(), json }) })
    }
}

/// An empty map is true, since one such as `emptyDir: {}` says something by being there.
fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !["", "0", "false"].iter().any(|it| text.eq_ignore_ascii_case(it)),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    }
}
