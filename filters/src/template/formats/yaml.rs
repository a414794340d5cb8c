//! Writes block YAML that reads back as the same value, under YAML 1.1 as under 1.2.

use serde_json::Value as Json;

use crate::{
    template::{Outcome, heap::Heap},
    yaml,
};

#[derive(Clone, Copy)]
pub struct Style {
    pub indent: usize,
    /// Whether a list stands to the right of its key, or under it.
    pub indents_lists: bool,
}

/// YAML limits a key that has no `?` before it to 1,024 characters.
const MAX_SIMPLE_KEY: usize = 1000;

/// Without the last line break.
pub(in crate::template) fn write(value: &Json, style: Style, heap: &mut Heap) -> Outcome<String> {
    let mut writer = Writer { style, heap, out: String::new() };
    writer.node(value, 0).map(|()| writer.out)
}

struct Writer<'a> {
    style: Style,
    heap: &'a mut Heap,
    out: String,
}

impl Writer<'_> {
    /// Starts where the text now ends; further lines start at `column`.
    fn node(&mut self, value: &Json, column: usize) -> Outcome<()> {
        match value {
            Json::Array(items) if !items.is_empty() => {
                items.iter().enumerate().try_for_each(|(place, item)| {
                    self.line(place > 0, column)?;
                    self.push("- ")?;
                    self.node(item, column + 2)
                })
            }
            Json::Object(fields) if !fields.is_empty() => {
                fields.iter().enumerate().try_for_each(|(place, (key, item))| {
                    self.line(place > 0, column)?;
                    self.entry(key, item, column)
                })
            }
            Json::String(text) if column > 0 && fits_a_block(text) => {
                self.push(if text.ends_with('\n') { "|" } else { "|-" })?;
                text.lines().try_for_each(|line| {
                    self.line(true, if line.is_empty() { 0 } else { column })?;
                    self.push(line)
                })
            }
            Json::String(text) => self.push(&scalar(text)),
            other => self.push(&other.to_string()),
        }
    }

    fn entry(&mut self, key: &str, value: &Json, column: usize) -> Outcome<()> {
        let (key, Style { indent, indents_lists }) = (scalar(key), self.style);
        let is_long = key.len() > MAX_SIMPLE_KEY;
        self.push(if is_long { "? " } else { "" })?;
        self.push(&key)?;
        self.line(is_long, column)?;
        let deeper = (column / indent + 1) * indent;
        let (is_block, inner) = match value {
            Json::Array(items) => (!items.is_empty(), if indents_lists { deeper } else { column }),
            Json::Object(fields) => (!fields.is_empty(), deeper),
            _ => (false, deeper),
        };
        self.push(if is_block { ":" } else { ": " })?;
        self.line(is_block, inner)?;
        self.node(value, inner)
    }

    fn line(&mut self, is_wanted: bool, column: usize) -> Outcome<()> {
        if is_wanted { self.push(&format!("\n{:column$}", "")) } else { Ok(()) }
    }

    fn push(&mut self, text: &str) -> Outcome<()> {
        self.heap.append(&mut self.out, text)
    }
}

fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && !text.lines().any(|line| line.ends_with(' '))
        && !text.contains(|c| c != '\n' && needs_escape(c))
}

fn scalar(text: &str) -> String {
    if text.contains(needs_escape) || has_another_type(text) {
        yaml::write(&text.into())
    } else if looks_like_syntax(text) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        text.into()
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Other readers also know dates, and `1:30` as a number in base 60.
fn has_another_type(text: &str) -> bool {
    let is_date =
        matches!(text.as_bytes(), [b'0'..=b'9', _, _, b'0'..=b'9', b'-', b'0'..=b'9', ..])
            && text.matches('-').count() > 1
            && text.bytes().all(|byte| b"0123456789-:.+ TtZ".contains(&byte));
    let is_base_60 = text.split_once(':').is_some_and(|(first, rest)| {
        first.parse::<i64>().is_ok()
            && rest.split(':').all(|part| matches!(part.parse::<u8>(), Ok(..60)))
    });
    is_date || is_base_60 || text == "<<" || !yaml::stays_text(text)
}

fn looks_like_syntax(text: &str) -> bool {
    text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["- ", "? ", "---", "..."].iter().any(|mark| text.starts_with(mark))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}
