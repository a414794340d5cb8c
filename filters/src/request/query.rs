//! Query parameters, read as kube-apiserver reads them: the first of a name counts.

use std::fmt;

use super::{RequestError, escapes_are_whole};

/// Go reads none of a query that has more than 10,000. The rest is room for those that we add.
const MOST_PARAMETERS: usize = 9000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query(Vec<(String, String)>);

impl Query {
    /// Go silently drops a parameter with a semicolon or a broken escape. We would then judge a
    /// request that the API server never sees, such as a dry run that is stored, so we refuse it.
    pub fn parse(raw: &str) -> Result<Self, RequestError> {
        if raw.split('&').nth(MOST_PARAMETERS).is_some() {
            return Err(RequestError::TooManyParameters(MOST_PARAMETERS));
        }
        match raw.split('&').find(|pair| pair.contains(';') || !escapes_are_whole(pair)) {
            Some(pair) => {
                let name = pair.split('=').next().unwrap_or_default();
                Err(RequestError::AmbiguousParameter(name.into()))
            }
            None => Ok(Self(form_urlencoded::parse(raw.as_bytes()).into_owned().collect())),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.first(name).is_some()
    }

    /// The value, unless it is absent or empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.first(name).filter(|value| !value.is_empty())
    }

    /// Any value but `0` and `false` is true, an empty one too. Go's case folding takes `ſ` for `s`.
    pub fn flag(&self, name: &str) -> bool {
        let value = self.first(name).map(str::to_ascii_lowercase);
        !matches!(value.as_deref(), None | Some("0" | "false" | "falſe"))
    }

    /// A copy with only these parameters.
    pub fn only(&self, names: &[&str]) -> Self {
        Self(self.0.iter().filter(|(name, _)| names.contains(&name.as_str())).cloned().collect())
    }

    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.0.retain(|(existing, _)| existing != name);
        self.0.push((name.into(), value.into()));
        self
    }

    /// Adds a requirement to a label or field selector. Ours goes first, so that a selector which
    /// ends in an escape or an open bracket cannot swallow it.
    #[must_use]
    pub fn requiring(self, selector: &str, requirement: &str) -> Self {
        let combined = match self.get(selector).filter(|theirs| !theirs.trim().is_empty()) {
            Some(theirs) => format!("{requirement},{theirs}"),
            None => requirement.into(),
        };
        self.with(selector, combined)
    }

    /// Narrows the field selector to one object.
    #[must_use]
    pub fn requiring_name(self, name: &str) -> Self {
        let name = name.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=");
        self.requiring("fieldSelector", &format!("metadata.name={name}"))
    }

    fn first(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(existing, _)| existing == name).map(|(_, value)| value.as_str())
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}
