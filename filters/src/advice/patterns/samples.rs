//! Makes up the plainest strings that a pattern is about, one for each of its alternatives.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::go_regex;

/// No registry's host is longer.
const LONGEST: usize = 255;

/// Assertions are passed over, so a sample need not match.
pub fn of(pattern: &str) -> Vec<String> {
    let parsed =
        go_regex::translate(pattern).ok().and_then(|it| regex_syntax::parse(&it.text).ok());
    parsed.as_ref().map(samples).unwrap_or_default()
}

/// The parser limits how deeply a pattern nests.
fn samples(pattern: &Hir) -> Vec<String> {
    let mut all = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into()],
        // A lone `.` in a host was meant as a dot.
        HirKind::Class(class) => Vec::from_iter(member(class, ".x0")),
        HirKind::Capture(group) => samples(&group.sub),
        HirKind::Alternation(choices) => choices.iter().flat_map(samples).collect(),
        HirKind::Concat(parts) => joined(&parts.iter().map(samples).collect::<Vec<_>>()),
        HirKind::Repetition(repeated) => {
            let (once, may_lack) = match repeated.sub.kind() {
                HirKind::Class(class) => (Vec::from_iter(member(class, "x0")), false),
                _ => (samples(&repeated.sub), repeated.min == 0),
            };
            let times = usize::try_from(repeated.min).unwrap_or(usize::MAX).clamp(1, LONGEST + 1);
            let present = once.iter().map(|it| it.repeat(times));
            may_lack.then(String::new).into_iter().chain(present).collect()
        }
    };
    all.retain(|sample| sample.len() <= LONGEST);
    all
}

/// Uses each sample of each part, but not in every combination.
fn joined(parts: &[Vec<String>]) -> Vec<String> {
    let count = parts.iter().map(Vec::len).max().unwrap_or(0);
    let sample = |index| {
        let pieces = parts.iter().map(|part| part.get(index).or(part.first()).map(String::as_str));
        let pieces: Vec<_> = pieces.collect::<Option<_>>()?;
        (pieces.iter().map(|it| it.len()).sum::<usize>() <= LONGEST).then(|| pieces.concat())
    };
    (0..count).filter_map(sample).collect()
}

fn member(class: &Class, preferred: &str) -> Option<String> {
    let Class::Unicode(class) = class else { return None };
    let has = |it: &char| class.iter().any(|range| (range.start()..=range.end()).contains(it));
    preferred.chars().chain('a'..='z').chain('!'..='~').find(has).map(String::from)
}
