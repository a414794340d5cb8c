//! Other objects that a verdict depends on, such as a class or a volume. The engine asks for them
//! and a door fetches them, so nothing is cached for rules that no Tenant has, and nothing is stale.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use serde_json::{Map, Value};

use super::fields::map_mut;

/// For one object, since each costs a request.
const MOST_LOOKUPS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    pub group: &'static str,
    pub version: String,
    pub plural: &'static str,
    /// `None` for a cluster-scoped kind, or for every namespace.
    pub namespace: Option<String>,
    /// `None` for all of them.
    pub name: Option<String>,
    /// For a list that tenants can make long. `None` asks for every object, whole.
    pub excerpt: Option<Excerpt>,
}

/// The part of a list that a family reads. An answer may hold more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Excerpt {
    /// As a `labelSelector` parameter takes it.
    pub labels: Option<String>,
    /// Each is names joined by dots.
    pub fields: &'static [&'static str],
    /// Of JSON, for all that is kept of the list.
    pub most_bytes: usize,
}

/// The answer to a lookup whose excerpt is over its limit. A tenant can bring that about, so it
/// must not count as an outage.
#[derive(Debug, thiserror::Error)]
#[error(
    "the {plural} of its namespace hold over {most_bytes} bytes of names, labels and selectors"
)]
pub struct TooLarge {
    pub plural: &'static str,
    pub most_bytes: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("refers to more than {MOST_LOOKUPS} other objects")]
pub struct TooMany;

/// Counts the lookups that the runs for one object ask for.
#[derive(Default)]
pub struct Rounds {
    asked: usize,
}

pub enum Found<'a> {
    /// Empty when there is no such object, or no such API.
    Objects(&'a [Value]),
    /// Not fetched yet, or there is no cluster to ask. The family skips what depends on it.
    Unknown,
}

#[derive(Default)]
pub struct Lookups {
    answers: BTreeMap<Lookup, Result<Vec<Value>, TooLarge>>,
    unanswered: Mutex<BTreeSet<Lookup>>,
}

impl Excerpt {
    pub fn is_of_metadata(&self) -> bool {
        self.fields.iter().all(|field| field.starts_with("metadata."))
    }

    /// The object with no other fields than these.
    pub fn of(&self, object: &Value) -> Value {
        let mut excerpt = Value::Object(Map::new());
        for field in self.fields {
            let path = Vec::from_iter(field.split('.'));
            let value = path.iter().fold(object, |parent, name| &parent[name]);
            if let Some((name, parents)) = path.split_last().filter(|_| !value.is_null())
                && let Some(parent) = map_mut(&mut excerpt, parents)
            {
                parent.insert((*name).into(), value.clone());
            }
        }
        excerpt
    }
}

impl Rounds {
    /// What to fetch before the engine is run again. `None` if its last run stands.
    pub fn wanted(&mut self, lookups: &mut Lookups) -> Result<Option<BTreeSet<Lookup>>, TooMany> {
        let wanted = lookups.take_unanswered();
        self.asked += wanted.len();
        if self.asked > MOST_LOOKUPS {
            return Err(TooMany);
        }
        Ok(Some(wanted).filter(|it| !it.is_empty()))
    }
}

impl Lookups {
    pub fn answer(&mut self, lookup: Lookup, objects: Vec<Value>) {
        self.record(lookup, Ok(objects));
    }

    pub fn record(&mut self, lookup: Lookup, answer: Result<Vec<Value>, TooLarge>) {
        self.answers.insert(lookup, answer);
    }

    /// Drops the answers that a selector has narrowed, which another object is unlikely to ask for.
    pub fn forget_narrowed(&mut self) {
        self.answers
            .retain(|lookup, _| lookup.excerpt.as_ref().is_none_or(|it| it.labels.is_none()));
    }

    /// What the engine has asked for in vain since this was last called.
    pub fn take_unanswered(&mut self) -> BTreeSet<Lookup> {
        std::mem::take(self.unanswered.get_mut().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn get(&self, lookup: Lookup) -> Found<'_> {
        debug_assert!(lookup.excerpt.is_none(), "an excerpt may be too large");
        self.get_excerpt(lookup).unwrap_or(Found::Unknown)
    }

    pub(crate) fn get_excerpt(&self, lookup: Lookup) -> Result<Found<'_>, &TooLarge> {
        let Some(answer) = self.answers.get(&lookup) else {
            self.unanswered.lock().unwrap_or_else(PoisonError::into_inner).insert(lookup);
            return Ok(Found::Unknown);
        };
        answer.as_deref().map(Found::Objects)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_on_lookups_holds_over_all_the_runs_for_an_object() {
        let (mut rounds, mut lookups) = (Rounds::default(), Lookups::default());
        let mut run = |count: usize| {
            for number in 0..count {
                lookups.get(Lookup {
                    group: "",
                    version: "v1".into(),
                    plural: "persistentvolumes",
                    namespace: None,
                    name: Some(number.to_string()),
                    excerpt: None,
                });
            }
            rounds.wanted(&mut lookups).map(|wanted| wanted.map(|it| it.len())).ok()
        };
        assert_eq!(
            [100, 28, 0, 1].map(&mut run),
            [Some(Some(100)), Some(Some(28)), Some(None), None]
        );
    }

    #[test]
    fn only_answers_that_a_selector_has_narrowed_are_forgotten() {
        let pods = |labels: Option<&str>| Lookup {
            group: "",
            version: "v1".into(),
            plural: "pods",
            namespace: None,
            name: None,
            excerpt: Some(Excerpt { labels: labels.map(Into::into), fields: &[], most_bytes: 1 }),
        };
        let mut lookups = Lookups::default();
        lookups.answer(pods(None), Vec::new());
        lookups.answer(pods(Some("web")), Vec::new());

        lookups.forget_narrowed();

        assert!(matches!(lookups.get_excerpt(pods(None)), Ok(Found::Objects(_))));
        assert!(matches!(lookups.get_excerpt(pods(Some("web"))), Ok(Found::Unknown)));
    }
}
