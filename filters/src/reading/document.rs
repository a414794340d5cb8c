//! The documents of a manifest file, as kubectl reads them, with the line of each field.

use std::collections::HashMap;

use serde_json::{Value, value::RawValue};

use super::{Fault, Reading, json};
use crate::yaml;

pub struct Document {
    pub content: Value,
    /// The paths of keys that occur twice. The last value is kept.
    pub duplicates: Vec<String>,
    /// By path, such as `spec.containers[0].name`. The document itself is `""`.
    pub lines: HashMap<String, usize>,
}

impl Document {
    /// `text` is YAML documents, or JSON objects one after another.
    pub fn read_all(text: &str) -> Result<Vec<Self>, Fault> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let objects = text.trim_start().starts_with('{').then(|| stream.collect());
        // YAML can start with a brace too.
        let Some(Ok::<Vec<_>, _>(objects)) = objects else { return yaml::read_all(text) };
        let (mut rest, mut lines_above) = (text, 0);
        let read = |object: &RawValue| {
            let (space, object) = (rest.len() - rest.trim_start().len(), object.get());
            let above = lines_above + rest[..space].matches('\n').count();
            (rest, lines_above) =
                (&rest[space + object.len()..], above + object.matches('\n').count());
            let mut reading = Reading::default();
            let mut content = json::read(object.as_bytes(), &mut reading)?;
            drop_zero_fractions(&mut content);
            // Only the YAML reader knows lines, and it can read nearly all JSON.
            let as_yaml = yaml::read_all(object).ok().and_then(|mut all| all.pop());
            let mut lines = as_yaml.map_or_else(|| [(String::new(), 1)].into(), |it| it.lines);
            lines.values_mut().for_each(|line| *line += above);
            Ok(Self { content, duplicates: reading.into_duplicates(), lines })
        };
        objects.into_iter().map(read).collect()
    }
}

/// kubectl sends 80.0 as 80.
fn drop_zero_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().and_then(|float| float.to_string().parse::<i64>().ok());
            *number = whole.map_or_else(|| number.clone(), Into::into);
        }
        _ => {}
    }
}
