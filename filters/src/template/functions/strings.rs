//! Functions on strings.

use std::collections::BTreeSet;

use super::{Function, Heap, Outcome, fits, function, printing::escape};
use crate::template::value::Value::{self, Bool, Int, Text};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("trim", "TEXT: Without white space at its ends", _, [Text(text)] => Value::text(text.trim())),
    function!("trimAll trimall", "CHARACTERS TEXT: Without those characters at its ends", _, [Text(cut), Text(text)] => {
        let cut: BTreeSet<_> = cut.chars().collect();
        Value::text(text.trim_matches(|c| cut.contains(&c)))
    }),
    function!("trimPrefix", "PART TEXT: Without that start", _, [Text(part), Text(text)] => Value::text(text.strip_prefix(&**part).unwrap_or(text))),
    function!("trimSuffix", "PART TEXT: Without that end", _, [Text(part), Text(text)] => Value::text(text.strip_suffix(&**part).unwrap_or(text))),
    function!("nospace", "TEXT: Without any white space", _, [Text(text)] => Value::text(text.replace(char::is_whitespace, ""))),
    function!("contains", "PART TEXT: Whether it holds the part", _, [Text(part), Text(text)] => Bool(text.contains(&**part))),
    function!("hasPrefix", "PART TEXT: Whether it starts so", _, [Text(part), Text(text)] => Bool(text.starts_with(&**part))),
    function!("hasSuffix", "PART TEXT: Whether it ends so", _, [Text(part), Text(text)] => Bool(text.ends_with(&**part))),
    function!("replace", "OLD NEW TEXT: With each occurrence replaced", heap,
        [Text(old), Text(new), Text(text)] => Value::text(replace(text, old, new, heap)?)),
    function!("repeat", "COUNT TEXT: Repeated", _, [Int(count), Text(text)] => Value::text(repeat(text, *count)?)),
    function!("indent", "WIDTH TEXT: Each line indented", heap, [Int(width), Text(text)] => Value::text(&indented(text, *width, heap)?[1..])),
    function!("nindent", "WIDTH TEXT: The same, after a line break", heap, [Int(width), Text(text)] => Value::text(indented(text, *width, heap)?)),
    function!("trunc", "COUNT TEXT: The first characters, or the last for a negative count", _, [Int(count), Text(text)] => {
        let size = count.unsigned_abs() as usize;
        let skipped = if *count < 0 { text.chars().count().saturating_sub(size) } else { 0 };
        Value::text(text.chars().skip(skipped).take(size).collect::<String>())
    }),
    function!("substr", "START END TEXT: The characters in between", _, [Int(start), Int(end), Text(text)] => {
        let end = usize::try_from(*end).unwrap_or(usize::MAX);
        Value::text(text.chars().take(end).skip((*start).max(0) as usize).collect::<String>())
    }),
    function!("splitList", "SEPARATOR TEXT: The parts, as a list", heap, [Text(separator), Text(text)] => heap.list(split(text, separator, usize::MAX))?),
    function!("split splitn", "SEPARATOR [COUNT] TEXT: The parts, at most so many, as a dict of `_0`, `_1` and so on", heap,
        [Text(separator), Text(text)] => numbered(split(text, separator, usize::MAX), heap)?,
        [Text(separator), Int(most), Text(text)] => numbered(split(text, separator, usize::try_from(*most).unwrap_or(usize::MAX)), heap)?),
    function!("escape", "CHARACTERS TEXT: With a backslash before those characters and each backslash", heap, [Text(special), Text(text)] => {
        let special = escapable(special, text, heap)?;
        Value::text(escape(text, |c| special.contains(&c).then(|| format!("\\{c}"))))
    }),
    function!("unescape", "CHARACTERS TEXT: The text that `escape` was given", heap, [Text(special), Text(text)] => {
        let (special, mut characters, mut out) = (escapable(special, text, heap)?, text.chars(), String::new());
        while let Some(c) = characters.next() {
            out.push(if c == '\\' { characters.next().filter(|c| special.contains(c)).ok_or("invalid escape")? } else { c });
        }
        Value::text(out)
    }),
];

fn escapable(special: &str, text: &str, heap: &mut Heap) -> Outcome<BTreeSet<char>> {
    heap.steps.spend((special.len() + text.len()) / 4)?;
    Ok(special.chars().chain(['\\']).collect())
}

fn numbered(parts: impl Iterator<Item = Value>, heap: &mut Heap) -> Outcome {
    heap.dict(parts.enumerate().map(|(place, part)| (format!("_{place}").into(), part)))
}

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
fn split<'a>(text: &'a str, separator: &'a str, most: usize) -> impl Iterator<Item = Value> {
    // An empty separator also matches before the first character.
    let most = most.saturating_add(usize::from(separator.is_empty() && most > 0));
    text.splitn(most, separator)
        .filter(|part| !part.is_empty() || !separator.is_empty())
        .map(Value::text)
}
