//! Functions that see words in a string: case, abbreviation and wrapping.

use super::{Function, Heap, Outcome, function};
use crate::template::value::Value::{self, Int, Text};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("upper toUpper toupper uppercase", "TEXT: In upper case", _, [Text(text)] => Value::text(text.to_uppercase())),
    function!("lower toLower tolower lowercase", "TEXT: In lower case", _, [Text(text)] => Value::text(text.to_lowercase())),
    function!("title toTitleCase titlecase", "TEXT: Each word's first letter in upper case", heap, [Text(text)] => each_word(text, ends_word, capital, heap)?),
    function!("untitle", "TEXT: Each word's first letter in lower case", heap, [Text(text)] => each_word(text, char::is_whitespace, small, heap)?),
    function!("capitalize", "TEXT: The first letter in upper case", _, [Text(text)] => first_letter(text, capital)),
    function!("uncapitalize", "TEXT: The first letter in lower case", _, [Text(text)] => first_letter(text, small)),
    function!("swapcase swapCase", "TEXT: Each letter in the other case", heap,
        [Text(text)] => each_word(text, |_| true, |it| if it.starts_with(char::is_lowercase) { capital(it) } else { small(it) }, heap)?),
    function!("snakecase toSnakeCase snake", "TEXT: `like_this`", heap, [Text(text)] => Value::text(words(text, true, heap)?.join("_"))),
    function!("kebabcase toKebabCase kebab", "TEXT: `like-this`", heap, [Text(text)] => Value::text(words(text, true, heap)?.join("-"))),
    function!("toDotCase", "TEXT: `like.this`", heap, [Text(text)] => Value::text(words(text, true, heap)?.join("."))),
    function!("toPathCase", "TEXT: `like/this`", heap, [Text(text)] => Value::text(words(text, true, heap)?.join("/"))),
    function!("toConstantCase", "TEXT: `LIKE_THIS`", heap, [Text(text)] => Value::text(words(text, true, heap)?.join("_").to_uppercase())),
    function!("camelcase toPascalCase", "TEXT: `LikeThis`", heap, [Text(text)] => Value::text(pascal(text, heap)?)),
    function!("toCamelCase", "TEXT: `likeThis`", heap, [Text(text)] => Value::text(small(&pascal(text, heap)?))),
    function!("initials", "TEXT: Each word's first character", _,
        [Text(text)] => Value::text(text.split_whitespace().filter_map(|word| word.chars().next()).collect::<String>())),
    function!("plural", "ONE MANY COUNT: The first if the count is 1, else the second", _,
        [one @ Text(_), many @ Text(_), Int(count)] => if *count == 1 { one } else { many }.clone()),
    function!("abbrev ellipsis", "WIDTH TEXT: Cut to the width, with `...` at the end", _, [Int(width), Text(text)] => abbreviate(text, 0, *width)),
    function!("abbrevboth ellipsisBoth", "START WIDTH TEXT: Cut to the width, with `...` at both ends", _,
        [Int(start), Int(width), Text(text)] => abbreviate(text, *start, *width)),
    function!("wrap", "WIDTH TEXT: Broken into lines at spaces", heap, [Int(width), Text(text)] => wrap(text, *width, "\n", false, heap)?),
    function!("wrapWith", "WIDTH BREAK TEXT: The same with another break, which also cuts long words", heap,
        [Int(width), Text(mark), Text(text)] => wrap(text, *width, if mark.is_empty() { "\n" } else { mark }, true, heap)?),
];

fn ends_word(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

fn capital(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

fn small(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

fn first_letter(text: &str, change: fn(&str) -> String) -> Value {
    let (before, rest) = text.split_at(text.find(char::is_alphabetic).unwrap_or(0));
    Value::text(before.to_owned() + &change(rest))
}

fn each_word(
    text: &str,
    ends: fn(char) -> bool,
    change: fn(&str) -> String,
    heap: &mut Heap,
) -> Outcome {
    heap.steps.spend(text.len() / 4)?;
    Ok(Value::text(text.split_inclusive(ends).map(change).collect::<String>()))
}

/// In lower case. A separator at either end gives an empty word there.
fn words(text: &str, splits_at_digits: bool, heap: &mut Heap) -> Outcome<Vec<String>> {
    heap.steps.spend(text.len() / 2)?;
    let (mut words, mut word, mut last) = (Vec::new(), String::new(), ' ');
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let is_separator = matches!(c, ' ' | '-' | '_');
        let ends_acronym =
            last.is_uppercase() && characters.peek().is_some_and(|it| it.is_lowercase());
        let starts_word = c.is_uppercase() && (last.is_lowercase() || ends_acronym)
            || splits_at_digits && c.is_numeric() && !last.is_numeric();
        if (is_separator || starts_word) && !word.is_empty() || is_separator && words.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if !is_separator {
            word.extend(c.to_lowercase());
        }
        last = c;
    }
    words.push(word);
    Ok(words)
}

fn pascal(text: &str, heap: &mut Heap) -> Outcome<String> {
    Ok(words(text, false, heap)?.iter().map(|word| capital(word)).collect())
}

fn abbreviate(text: &str, start: i64, width: i64) -> Value {
    let length = text.chars().count() as i64;
    if width < 4 || start > 0 && width < 7 || length <= width {
        return Value::text(text);
    }
    let part = |start: i64, count: i64| -> String {
        text.chars().skip(start as usize).take(count as usize).collect()
    };
    let last_start = length - (width - 3);
    Value::text(match start.min(last_start) {
        ..=4 => format!("{}...", part(0, width - 3)),
        start if start < last_start => format!("...{}...", part(start, width - 6)),
        start => format!("...{}", part(start, width - 3)),
    })
}

fn wrap(text: &str, width: i64, mark: &str, cuts_words: bool, heap: &mut Heap) -> Outcome {
    heap.steps.spend(text.len() / 4)?;
    let (width, characters) = (width.max(1) as usize, text.chars().collect::<Vec<_>>());
    let (mut out, mut rest) = (String::new(), &characters[..]);
    while rest.len() > width {
        let is_space = |c: &char| *c == ' ';
        if is_space(&rest[0]) {
            rest = &rest[1..];
            continue;
        }
        let (end, skipped) = match rest[..=width].iter().rposition(is_space) {
            Some(space) => (space, 1),
            None if cuts_words => (width, 0),
            None => match rest.iter().position(is_space) {
                Some(space) => (space, 1),
                None => break,
            },
        };
        out.extend(&rest[..end]);
        heap.append(&mut out, mark)?;
        rest = &rest[end + skipped..];
    }
    out.extend(rest);
    Ok(Value::text(out))
}
