//! Reads YAML as Kubernetes does, and writes JSON that its YAML reader cannot mistake.

mod scalar;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput};

use crate::reading::{Document, Fault, Reading, Step};

/// How much text anchors and aliases may copy: twice the API server's largest body.
const MAX_COPIED_BYTES: usize = 6 << 20;
/// How many values they may copy in a request's body. The smallest map takes some 600 bytes.
const MAX_COPIED_VALUES: usize = 20_000;

/// Every document that is not empty or null. The limits hold for all of them together.
pub fn documents(text: &str) -> Result<Vec<Value>, String> {
    documents_with_cost(text).map(|(documents, _)| documents)
}

/// Also gives the work done, in values and hundreds of bytes, which aliases can make far more
/// than the text or the result shows.
pub(crate) fn documents_with_cost(text: &str) -> Result<(Vec<Value>, usize), String> {
    let (mut documents, mut reading) = (Vec::new(), Reading::default());
    let mut reader = Reader::new(text.strip_prefix('\u{feff}').unwrap_or(text), &mut reading);
    while let Some(start) = reader.next().map_err(|fault| fault.to_string())? {
        let document = reader.document(start).map_err(|fault| fault.to_string())?;
        documents.extend(Some(document).filter(|it| !it.is_null()));
    }
    Ok((documents, reader.reading.values() + reader.copied_bytes / 100))
}

/// A request's body. Only the first document counts.
pub fn read(text: &[u8], reading: &mut Reading) -> Result<Value, Fault> {
    let text = str::from_utf8(text).map_err(Fault::new)?;
    let mut reader = Reader::new(text.strip_prefix('\u{feff}').unwrap_or(text), reading);
    reader.copyable_values = MAX_COPIED_VALUES;
    let first = reader.next()?.ok_or_else(|| Fault::new("it is empty"))?;
    reader.node(first)
}

/// Every document, each within the limits by itself but for what aliases copy.
pub fn read_all(text: &str) -> Result<Vec<Document>, Fault> {
    let (mut documents, mut reading) = (Vec::new(), Reading::default());
    let mut reader = Reader::new(text, &mut reading);
    while let Some(start) = reader.next()? {
        reader.reading.lines = Some([(String::new(), reader.line)].into());
        let content = reader.document(start)?;
        let mut reading = std::mem::take(reader.reading);
        let lines = reading.lines.take().unwrap_or_default();
        documents.push(Document { content, lines, duplicates: reading.into_duplicates() });
    }
    Ok(documents)
}

/// Whether a scalar without quotes is read as a string.
pub(crate) fn stays_text(text: &str) -> bool {
    scalar::resolve(text, ScalarStyle::Plain, None).is_ok_and(|value| value.is_string())
}

/// JSON allows characters in a string that YAML refuses or takes for line breaks.
pub fn write(value: &Value) -> String {
    let mut text = String::new();
    for character in value.to_string().chars() {
        match character {
            '\u{7f}'..='\u{9f}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => {
                text.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => text.push(character),
        }
    }
    text
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    reading: &'a mut Reading,
    anchors: HashMap<usize, (Value, Size)>,
    copied_bytes: usize,
    copyable_values: usize,
    /// Where the latest event starts.
    line: usize,
}

#[derive(Clone, Copy, Default)]
struct Size {
    values: usize,
    bytes: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, reading: &'a mut Reading) -> Self {
        let events = Parser::new_from_str(text);
        Self {
            events,
            reading,
            anchors: HashMap::new(),
            copied_bytes: 0,
            copyable_values: usize::MAX,
            line: 1,
        }
    }

    /// The start of the next node, or nothing at the end of a map, a list or the text.
    fn next(&mut self) -> Result<Option<Event<'a>>, Fault> {
        for event in &mut self.events {
            let (event, span) = event.map_err(Fault::new)?;
            self.line = span.start.line();
            match event {
                Event::SequenceEnd | Event::MappingEnd => break,
                event if event.is_node() || event.is_alias() => return Ok(Some(event)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// A whole document, or a fault with its line.
    fn document(&mut self, start: Event) -> Result<Value, Fault> {
        self.node(start).map_err(|fault| match fault.to_string() {
            located if located.contains(" line ") => fault,
            cause => Fault::new(format!("{cause}, at line {}", self.line)),
        })
    }

    fn node(&mut self, start: Event) -> Result<Value, Fault> {
        self.reading.count(1)?;
        let value = match &start {
            Event::Scalar(text, style, _, tag) => scalar::resolve(text, *style, tag.as_deref())?,
            Event::SequenceStart(..) => self.list()?,
            Event::MappingStart(..) => self.map()?,
            alias => self.alias(alias.alias_id().unwrap_or_default())?,
        };
        if let Some(anchor) = start.anchor_id() {
            let size = Size::of(&value);
            self.pay_for_copy(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(value)
    }

    fn list(&mut self) -> Result<Value, Fault> {
        self.reading.nest(1)?;
        let mut items = Vec::new();
        while let Some(start) = self.next()? {
            items.push(self.child(Step::Index(items.len()), start, self.line)?);
        }
        Ok(items.into())
    }

    fn map(&mut self) -> Result<Value, Fault> {
        self.reading.nest(1)?;
        let mut map = Map::new();
        while let Some(start) = self.next()? {
            let line = self.line;
            let is_merge =
                matches!(&start, Event::Scalar(text, ScalarStyle::Plain, _, None) if text == "<<");
            let key = match self.child(Step::Key("?"), start, line)? {
                Value::String(key) => key,
                key @ (Value::Bool(_) | Value::Number(_)) => key.to_string(),
                _ => return Err(Fault::new("a key is null, a list or a map")),
            };
            let start = self.next()?.ok_or_else(|| Fault::new("a key has no value"))?;
            match self.child(Step::Key(&key), start, line)? {
                value if !is_merge => self.reading.insert(&mut map, key, value),
                Value::Array(sources) => {
                    sources.into_iter().rev().try_for_each(|it| self.merge(&mut map, it))?;
                }
                source => self.merge(&mut map, source)?,
            }
        }
        Ok(map.into())
    }

    /// Kubernetes lets `<<` override the keys above it, and counts every override as a duplicate.
    fn merge(&mut self, map: &mut Map<String, Value>, source: Value) -> Result<(), Fault> {
        let Value::Object(source) = source else {
            return Err(Fault::new("`<<` takes a map or a list of maps"));
        };
        self.reading.count(source.len())?;
        source.into_iter().for_each(|(key, value)| self.reading.insert(map, key, value));
        Ok(())
    }

    fn child(&mut self, step: Step, start: Event, line: usize) -> Result<Value, Fault> {
        let parent = self.reading.enter(step);
        self.reading.mark(line);
        let value = self.node(start);
        self.reading.leave(parent);
        value
    }

    fn alias(&mut self, anchor: usize) -> Result<Value, Fault> {
        let Some(&(_, size)) = self.anchors.get(&anchor) else {
            return Err(Fault::new("an anchor holds an alias of itself"));
        };
        self.pay_for_copy(size)?;
        Ok(self.anchors[&anchor].0.clone())
    }

    fn pay_for_copy(&mut self, size: Size) -> Result<(), Fault> {
        self.copied_bytes += size.bytes;
        if self.copied_bytes > MAX_COPIED_BYTES {
            return Err(Fault::new(format!("its aliases copy more than {MAX_COPIED_BYTES} bytes")));
        }
        self.copyable_values = self.copyable_values.checked_sub(size.values).ok_or_else(|| {
            Fault::new(format!("its aliases copy more than {MAX_COPIED_VALUES} values"))
        })?;
        self.reading.count(size.values)?;
        self.reading.nest(size.depth)
    }
}

impl Size {
    fn of(value: &Value) -> Self {
        let empty = Self { values: 1, bytes: 0, depth: 1 };
        match value {
            Value::Array(items) => items.iter().fold(empty, |size, item| size.holding("", item)),
            Value::Object(map) => map.iter().fold(empty, |size, (key, it)| size.holding(key, it)),
            scalar => Self { values: 1, bytes: scalar.as_str().map_or(0, str::len), depth: 0 },
        }
    }

    fn holding(self, key: &str, child: &Value) -> Self {
        let child = Self::of(child);
        Self {
            values: self.values + child.values,
            bytes: self.bytes + key.len() + child.bytes,
            depth: self.depth.max(child.depth + 1),
        }
    }
}
