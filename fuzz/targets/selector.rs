//! Selectors mean to us what they mean to Kubernetes, and a caller's cannot swallow what we add.
//! The input's lines are the caller's selector, an object's name, and label requirements of the
//! form `OPERATOR KEY VALUE...`.

#![cfg_attr(not(test), no_main)]

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use http::Method;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use regex::Regex;
use tenantgate_api::Selector;
use tenantgate_filters::request::{Query, RequestInfo};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the label requirements were accepted. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let input = String::from_utf8_lossy(input);
    let mut lines = input.split('\n');
    let (theirs, name) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    field_selector_names_what_it_would_in_go(theirs);
    our_name_survives(theirs, name);
    labels_agree(theirs, &lines.filter_map(Requirement::from_line).collect::<Vec<_>>())
}

#[derive(Debug, PartialEq)]
struct Requirement<'a> {
    operator: &'a str,
    key: &'a str,
    values: BTreeSet<&'a str>,
}

fn field_selector_names_what_it_would_in_go(selector: &str) {
    let query = Query::default().with("fieldSelector", selector).to_string();
    let info = RequestInfo::parse(&Method::GET, "/api/v1/pods", Some(&query)).expect("our query");
    let mut terms = field_terms(selector);
    terms.sort_unstable();
    let terms: Option<Vec<_>> =
        terms.into_iter().filter(|term| !term.is_empty()).map(field_term).collect();
    let name = terms.into_iter().flatten().find(|term| term.0 == "metadata.name" && term.1);
    let name = name.map(|term| term.2);
    let name =
        name.filter(|name| !matches!(&**name, "" | "." | "..") && !name.contains(['/', '%']));
    assert_eq!(info.resource.and_then(|resource| resource.name), name);
}

fn our_name_survives(theirs: &str, name: &str) {
    let sent = as_received("fieldSelector", theirs, |query| query.requiring_name(name));
    let terms = field_terms(&sent);
    assert_eq!(field_term(terms[0]), Some(("metadata.name", true, name.into())));
    if !theirs.trim().is_empty() {
        assert_eq!(terms[1..], field_terms(theirs));
    }
}

fn labels_agree(theirs: &str, requirements: &[Requirement]) -> bool {
    let expressions = requirements.iter().map(|requirement| LabelSelectorRequirement {
        key: requirement.key.into(),
        operator: requirement.operator.into(),
        values: Some(requirement.values.iter().map(ToString::to_string).collect()),
    });
    let written =
        LabelSelector { match_expressions: Some(expressions.collect()), match_labels: None };
    let selector = Selector::try_from(&written);
    assert_eq!(selector.is_ok(), requirements.iter().all(Requirement::is_valid), "{selector:?}");
    let Ok(selector) = selector else { return false };

    let mut labels = BTreeMap::new();
    for requirement in requirements {
        for value in requirement.values.iter().chain(&["other"]).rev() {
            assert_eq!(selector.matches(&labels), requirements.iter().all(|r| r.holds(&labels)));
            labels.insert(requirement.key.into(), value.to_string());
        }
    }
    assert_eq!(selector.matches(&labels), requirements.iter().all(|r| r.holds(&labels)));

    if !requirements.is_empty() {
        let ours = selector.to_string();
        let sent = as_received("labelSelector", theirs, |it| it.requiring("labelSelector", &ours));
        let mut rest = sent.as_str();
        for requirement in requirements {
            assert_eq!(Requirement::take(&mut rest).as_ref(), Some(requirement), "{sent}");
        }
        assert_eq!(rest.trim(), theirs.trim());
    }
    true
}

/// The selector that the API server reads, when the caller sent theirs twice and we narrowed it.
fn as_received(parameter: &str, theirs: &str, narrow: impl Fn(Query) -> Query) -> String {
    let once = Query::default().with(parameter, theirs);
    let query = narrow(Query::parse(&format!("{once}&{once}")).expect("our query"));
    let query = Query::parse(&query.to_string()).expect("our query");
    query.get(parameter).expect("a selector").into()
}

fn field_terms(selector: &str) -> Vec<&str> {
    let (mut terms, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(byte) = selector.as_bytes().get(at) {
        if *byte == b',' {
            terms.push(&selector[start..at]);
            start = at + 1;
        }
        at += if *byte == b'\\' { 2 } else { 1 };
    }
    terms.push(&selector[start..]);
    terms
}

/// The field, whether it must be equal, and the value.
fn field_term(term: &str) -> Option<(&str, bool, String)> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[^\\,=]|\\[\\,=])*$"));
    let found = ["!=", "==", "="].into_iter().filter_map(|sign| Some((term.find(sign)?, sign)));
    let (at, sign) = found.min_by_key(|(at, _)| *at)?;
    let value = Some(&term[at + sign.len()..]).filter(|value| VALUE.is_match(value))?;
    let pieces: Vec<_> = value.split(r"\\").map(|piece| piece.replace('\\', "")).collect();
    Some((&term[..at], sign != "!=", pieces.join(r"\")))
}

impl<'a> Requirement<'a> {
    fn from_line(line: &'a str) -> Option<Self> {
        let mut words = line.split(' ');
        Some(Self { operator: words.next()?, key: words.next()?, values: words.collect() })
    }

    /// Reads one from the front of a `labelSelector` parameter, with its comma.
    fn take(text: &mut &'a str) -> Option<Self> {
        let (key, rest) = text.split_at(text.find([' ', ',']).unwrap_or(text.len()));
        let (requirement, rest) = if let Some(rest) = rest.strip_prefix(' ') {
            let (word, rest) = rest.split_once(" (")?;
            let (values, rest) = rest.split_once(')')?;
            let operator = [("in", "In"), ("notin", "NotIn")].iter().find(|it| it.0 == word)?.1;
            (Self { operator, key, values: values.split(',').collect() }, rest)
        } else {
            let (operator, key) =
                key.strip_prefix('!').map_or(("Exists", key), |key| ("DoesNotExist", key));
            (Self { operator, key, values: BTreeSet::new() }, rest)
        };
        *text = if rest.is_empty() { rest } else { rest.strip_prefix(',')? };
        Some(requirement)
    }

    fn is_valid(&self) -> bool {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| regex("^([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$"));
        static SUBDOMAIN: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
        });
        let is_name = |text: &str| text.len() <= 63 && NAME.is_match(text);
        let is_key = match self.key.split('/').collect::<Vec<_>>()[..] {
            [name] => is_name(name),
            [prefix, name] => prefix.len() <= 253 && SUBDOMAIN.is_match(prefix) && is_name(name),
            _ => false,
        };
        let operators =
            if self.values.is_empty() { ["Exists", "DoesNotExist"] } else { ["In", "NotIn"] };
        is_key
            && operators.contains(&self.operator)
            && self.values.iter().all(|value| value.is_empty() || is_name(value))
    }

    fn holds(&self, labels: &BTreeMap<String, String>) -> bool {
        let value = labels.get(self.key);
        let found = value.is_some_and(|it| self.values.is_empty() || self.values.contains(&**it));
        found == matches!(self.operator, "In" | "Exists")
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}
