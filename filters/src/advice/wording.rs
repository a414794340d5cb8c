//! The parts of a warning: a near name, a count, and a list that is cut to fit.

/// Beyond this, the API server may cut a warning.
pub const LONGEST_WARNING: usize = 256;
const MOST_EDITS: usize = 3;
const SHORTEST_STEM: usize = 4;
const MOST_LISTED: usize = 10;
const LONGEST_LIST: usize = 320;
const LONGEST_VALUE: usize = 100;

/// The one that `name` is most likely a slip for: a few edits away, or the same up to an ending.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let most_edits = (name.len() / 3).clamp(1, MOST_EDITS);
    let distance = |other: &str| {
        let (other, gap) = (other.to_lowercase(), other.len().abs_diff(name.len()));
        let shares_stem = name.len().min(other.len()) >= SHORTEST_STEM
            && (other.starts_with(&name) || name.starts_with(&other));
        let edits = (gap <= most_edits).then(|| strsim::osa_distance(&name, &other));
        edits.filter(|edits| *edits <= most_edits).or(shares_stem.then_some(gap))
    };
    let near = known.into_iter().filter_map(|other| Some((distance(other)?, other.as_str())));
    near.min().map(|(_, other)| other)
}

/// The end of a sentence about `name`, or nothing.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a String>) -> String {
    nearest(name, known).map(|near| format!("; did you mean {near:?}?")).unwrap_or_default()
}

/// `1 volume`, `2 volumes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b and 3 more`. Where it is cut, `command` is named as the way to the rest.
pub fn listed(items: &[impl AsRef<str>], command: Option<&str>) -> String {
    let mut length = 0;
    let fits = |item: &&str| {
        let is_first = length == 0;
        length += item.len() + 2;
        is_first || length <= LONGEST_LIST
    };
    let shown: Vec<_> =
        items.iter().map(AsRef::as_ref).take(MOST_LISTED).take_while(fits).collect();

    match (shown.join(", "), items.len() - shown.len(), command) {
        (all, 0, _) => all,
        (some, more, None) => format!("{some} and {more} more"),
        (some, more, Some(command)) => format!("{some} and {more} more; see {command}"),
    }
}

pub fn shortened(value: &str) -> String {
    match value.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}...", &value[..end]),
        None => value.into(),
    }
}
