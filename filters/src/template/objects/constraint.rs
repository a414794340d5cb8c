//! Ranges of versions in Sprig's notation, such as `>= 1.2, < 2 || ^3.1`. The semver crate reads
//! Cargo's, which has no `||`, `!=` or `a - b`, and in which a bare version means `^`.

use super::version::Version;
use crate::{cel::excerpt, template::Outcome};

pub fn allows(constraint: &str, version: &Version) -> Outcome<bool> {
    let mut is_allowed = false;
    for alternative in constraint.split("||") {
        let bounds = bounds(alternative)?;
        // A prerelease is only in a range that names one.
        let mut named = bounds.iter().map(|(_, bound)| &bound.prerelease);
        let mut fits = version.prerelease.is_empty() || named.any(|it| !it.is_empty());
        for (operator, bound) in &bounds {
            fits &= holds(version, operator, bound)?;
        }
        is_allowed |= fits;
    }
    Ok(is_allowed)
}

fn bounds(text: &str) -> Outcome<Vec<(&str, Version)>> {
    let mut words = text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut bounds: Vec<(&str, Version)> = Vec::new();
    while let Some(word) = words.next() {
        let version = word.trim_start_matches(['<', '>', '=', '!', '~', '^', '-']);
        let mut operator = &word[..word.len() - version.len()];
        let version = if version.is_empty() { words.next().unwrap_or_default() } else { version };
        if let ("-", Some((lower @ "", _))) = (operator, bounds.last_mut()) {
            (*lower, operator) = (">=", "<=");
        }
        bounds.push((operator, Version::parse(version, true)?));
    }
    if bounds.is_empty() { Err("the constraint is empty".into()) } else { Ok(bounds) }
}

fn holds(version: &Version, operator: &str, bound: &Version) -> Outcome<bool> {
    let leading = |count: usize| version.numbers[..count].cmp(&bound.numbers[..count]);
    let exact = version.rank().cmp(&bound.rank());
    // To `1.2`, every 1.2.x is equal.
    let loose = if bound.given < 3 { leading(bound.given) } else { exact };
    let zeros = bound.numbers.iter().take_while(|number| **number == 0).count();
    Ok(match operator {
        "" | "=" => exact.is_ge() && loose.is_eq(),
        "!=" => loose.is_ne(),
        ">" => loose.is_gt(),
        "<" => exact.is_lt(),
        ">=" | "=>" => exact.is_ge(),
        "<=" | "=<" => loose.is_le(),
        "~" | "~>" => exact.is_ge() && leading(bound.given.min(2)).is_eq(),
        "^" => exact.is_ge() && leading(bound.given.min(zeros + 1)).is_eq(),
        _ => return Err(format!("{} is not an operator", excerpt(operator))),
    })
}
