//! Functions on strings, whose indices count characters, and regular expressions.

use super::{Function, function};
use crate::cel::{
    Outcome,
    budget::Budget,
    pattern::Pattern,
    value::Value::{self, Bool, Bytes, Int, List, String as Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!(Either "size" -> Other, |[Text(text)], _| Int(text.chars().count() as i64)),
    function!(Either "size" -> Other, |[Bytes(bytes)], _| Int(bytes.len() as i64)),
    function!(Method "contains" -> Bool, |[Text(text), Text(part)], _| Bool(text.contains(&**part))),
    function!(Method "startsWith" -> Bool, |[Text(text), Text(part)], _| Bool(text.starts_with(&**part))),
    function!(Method "endsWith" -> Bool, |[Text(text), Text(part)], _| Bool(text.ends_with(&**part))),
    function!(Method "lowerAscii" -> Other, |[Text(text)], _| Value::text(text.to_ascii_lowercase())),
    function!(Method "upperAscii" -> Other, |[Text(text)], _| Value::text(text.to_ascii_uppercase())),
    function!(Method "trim" -> Other, |[Text(text)], _| Value::text(text.trim())),
    function!(Method "charAt" -> Other, |[Text(text), Int(at)], _| {
        Value::text(text[offset(text, *at)?..].chars().take(1).collect::<String>())
    }),
    function!(Method "substring" -> Other, |[Text(text), Int(start)], _| Value::text(&text[offset(text, *start)?..])),
    function!(Method "substring" -> Other, |[Text(text), Int(start), Int(end)], _| {
        Value::text(text.get(offset(text, *start)?..offset(text, *end)?).ok_or(OUT_OF_RANGE)?)
    }),
    function!(Method "indexOf" -> Other, |[Text(text), Text(part)], _| index(text, text.find(&**part))),
    function!(Method "indexOf" -> Other, |[Text(text), Text(part), Int(from)], _| {
        let start = offset(text, *from)?;
        index(text, text[start..].find(&**part).map(|found| start + found))
    }),
    function!(Method "lastIndexOf" -> Other, |[Text(text), Text(part)], _| index(text, text.rfind(&**part))),
    function!(Method "lastIndexOf" -> Other, |[Text(text), Text(part), Int(from)], _| {
        let end = text.floor_char_boundary(offset(text, *from)? + part.len());
        index(text, text[..end].rfind(&**part))
    }),
    function!(Method "replace" -> Other, |[Text(text), Text(old), Text(new)], budget| replace(text, old, new, -1, budget)?),
    function!(Method "replace" -> Other, |[Text(text), Text(old), Text(new), Int(most)], budget| {
        replace(text, old, new, *most, budget)?
    }),
    function!(Method "split" -> Other, |[Text(text), Text(at)], budget| split(text, at, -1, budget)?),
    function!(Method "split" -> Other, |[Text(text), Text(at), Int(most)], budget| split(text, at, *most, budget)?),
    function!(Method "join" -> Other, |[List(list)], budget| join(list, "", budget)?),
    function!(Method "join" -> Other, |[List(list), Text(separator)], budget| join(list, separator, budget)?),
    function!(Either "matches" -> Bool, |[Text(text), regex], budget| Bool(!search(text, regex, 1, budget)?.is_empty())),
    function!(Method "find" -> Other, |[Text(text), regex], budget| Value::text(search(text, regex, 1, budget)?.concat())),
    function!(Method "findAll" -> Other, |[Text(text), regex], budget| texts(search(text, regex, -1, budget)?.into_iter(), budget)?),
    function!(Method "findAll" -> Other, |[Text(text), regex, Int(most)], budget| {
        texts(search(text, regex, *most, budget)?.into_iter(), budget)?
    }),
];

const OUT_OF_RANGE: &str = "the index is outside the string";

/// A negative count means no limit.
fn limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn offset(text: &str, index: i64) -> Outcome<usize> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    offsets.nth(limit(index)).ok_or_else(|| OUT_OF_RANGE.into())
}

fn index(text: &str, offset: Option<usize>) -> Value {
    Int(offset.map_or(-1, |offset| text[..offset].chars().count() as i64))
}

fn texts<'a>(parts: impl Iterator<Item = &'a str>, budget: &mut Budget) -> Outcome {
    parts.map(|part| budget.spend(1).map(|()| Value::text(part))).collect::<Outcome<_>>().map(List)
}

fn replace(text: &str, old: &str, new: &str, most: i64, budget: &mut Budget) -> Outcome {
    budget.spend_on_text(text.matches(old).take(limit(most)).count().saturating_mul(new.len()))?;
    Ok(Value::text(text.replacen(old, new, limit(most))))
}

fn split(text: &str, separator: &str, most: i64, budget: &mut Budget) -> Outcome {
    if !separator.is_empty() {
        return texts(text.splitn(limit(most), separator), budget);
    }
    let characters = text.char_indices().zip(1..).take(limit(most)).map(|((start, c), count)| {
        if count == most { &text[start..] } else { &text[start..start + c.len_utf8()] }
    });
    texts(characters, budget)
}

fn join(list: &[Value], separator: &str, budget: &mut Budget) -> Outcome {
    let mut parts = Vec::new();
    for item in list {
        let Text(part) = item else { return Err("join() takes a list of strings".into()) };
        budget.spend(1 + (part.len() + separator.len()) / 10)?;
        parts.push(&**part);
    }
    Ok(Value::text(parts.join(separator)))
}

fn search<'a>(
    text: &'a str,
    regex: &Value,
    most: i64,
    budget: &mut Budget,
) -> Outcome<Vec<&'a str>> {
    match regex {
        Value::Pattern(pattern) => pattern.find_text(text, limit(most), budget),
        Text(source) => Pattern::compile(source, budget)?.find_text(text, limit(most), budget),
        other => Err(format!("a regular expression is a string, not {}", other.type_name())),
    }
}
