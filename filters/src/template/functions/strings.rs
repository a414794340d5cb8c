//! Functions on strings, and regular expressions.

use super::{Function, Heap, Outcome, fits, function};
use crate::{
    cel::pattern::Pattern,
    template::value::Value::{self, Bool, Int, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("upper toUpper", _, [Text(text)] => Value::text(text.to_uppercase())),
    function!("lower toLower", _, [Text(text)] => Value::text(text.to_lowercase())),
    function!("title toTitleCase", _, [Text(text)] => {
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|word| word.split_at(word.ceil_char_boundary(1)));
        Value::text(words.map(|(first, rest)| first.to_uppercase() + rest).collect::<String>())
    }),
    function!("trim", _, [Text(text)] => Value::text(text.trim())),
    function!("trimAll", _, [Text(cut), Text(text)] => {
        let cut: std::collections::BTreeSet<_> = cut.chars().collect();
        Value::text(text.trim_matches(|c| cut.contains(&c)))
    }),
    function!("trimPrefix", _, [Text(part), Text(text)] => Value::text(text.strip_prefix(&**part).unwrap_or(text))),
    function!("trimSuffix", _, [Text(part), Text(text)] => Value::text(text.strip_suffix(&**part).unwrap_or(text))),
    function!("nospace", _, [Text(text)] => Value::text(text.replace(char::is_whitespace, ""))),
    function!("contains", _, [Text(part), Text(text)] => Bool(text.contains(&**part))),
    function!("hasPrefix", _, [Text(part), Text(text)] => Bool(text.starts_with(&**part))),
    function!("hasSuffix", _, [Text(part), Text(text)] => Bool(text.ends_with(&**part))),
    function!("replace", heap, [Text(old), Text(new), Text(text)] => Value::text(replace(text, old, new, heap)?)),
    function!("repeat", _, [Int(count), Text(text)] => Value::text(repeat(text, *count)?)),
    function!("indent", heap, [Int(width), Text(text)] => Value::text(&indented(text, *width, heap)?[1..])),
    function!("nindent", heap, [Int(width), Text(text)] => Value::text(indented(text, *width, heap)?)),
    function!("trunc", _, [Int(count), Text(text)] => {
        let size = count.unsigned_abs() as usize;
        let skipped = if *count < 0 { text.chars().count().saturating_sub(size) } else { 0 };
        Value::text(text.chars().skip(skipped).take(size).collect::<String>())
    }),
    function!("substr", _, [Int(start), Int(end), Text(text)] => {
        let end = usize::try_from(*end).unwrap_or(usize::MAX);
        Value::text(text.chars().take(end).skip((*start).max(0) as usize).collect::<String>())
    }),
    function!("splitList", heap, [Text(separator), Text(text)] => heap.list(split(text, separator))?),
    function!("split", heap, [Text(separator), Text(text)] => {
        heap.dict(split(text, separator).enumerate().map(|(place, part)| (format!("_{place}").into(), part)))?
    }),
    function!("regexMatch mustRegexMatch", heap, [Text(regex), Text(text)] => Bool(!search(regex, text, 1, heap)?.is_empty())),
    function!("regexFind mustRegexFind", heap, [Text(regex), Text(text)] => Value::text(search(regex, text, 1, heap)?.concat())),
    function!("regexFindAll mustRegexFindAll", heap, [Text(regex), Text(text), Int(most)] => {
        let found = search(regex, text, *most, heap)?;
        heap.list(found.into_iter().map(Value::text))?
    }),
    function!("regexReplaceAll mustRegexReplaceAll", heap,
        [Text(regex), Text(text), Text(new)] => replace_matches(regex, text, new, heap)?),
];

fn repeat(text: &str, count: i64) -> Outcome<String> {
    let count = usize::try_from(count).map_err(|_| "the count is negative")?;
    fits(text.len().saturating_mul(count)).map(|()| text.repeat(count))
}

fn replace(text: &str, old: &str, new: &str, heap: &mut Heap) -> Outcome<String> {
    let count = text.matches(old).count();
    heap.steps.spend(count / 8)?;
    fits(count.saturating_mul(new.len())).map(|()| text.replace(old, new))
}

/// Every line indented, after a leading newline.
fn indented(text: &str, width: i64, heap: &mut Heap) -> Outcome<String> {
    replace(&format!("\n{text}"), "\n", &format!("\n{}", repeat(" ", width)?), heap)
}

/// As in Go, an empty separator splits between characters.
fn split<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = Value> {
    text.split(separator).filter(|part| !part.is_empty() || !separator.is_empty()).map(Value::text)
}

fn search<'a>(regex: &str, text: &'a str, most: i64, heap: &mut Heap) -> Outcome<Vec<&'a str>> {
    let limit = usize::try_from(most).unwrap_or(usize::MAX);
    Pattern::compile(regex, &mut heap.steps)?.find_text(text, limit, &mut heap.steps)
}

fn replace_matches(regex: &str, text: &str, new: &str, heap: &mut Heap) -> Outcome {
    let (mut out, mut copied, references) = (String::new(), 0, new.matches('$').count());
    for groups in
        Pattern::compile(regex, &mut heap.steps)?.find(text, usize::MAX, &mut heap.steps)?
    {
        let Some(whole) = groups.get_match() else { continue };
        heap.steps.spend(references.saturating_mul(1 + new.len() / 100))?;
        heap.bytes.spend(new.len() + references.saturating_mul(whole.len()))?;
        heap.append(&mut out, text.get(copied..whole.start()).unwrap_or_default())?;
        groups.interpolate_string_into(text, new, &mut out);
        copied = whole.end();
    }
    heap.append(&mut out, text.get(copied..).unwrap_or_default()).map(|()| Value::text(out))
}
