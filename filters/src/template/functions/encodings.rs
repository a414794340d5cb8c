//! JSON, YAML, TOML, base64 and base32.

use base64::{Engine, prelude::BASE64_STANDARD};
use data_encoding::BASE32;
use serde_json::Value as Json;

use super::{Function, Heap, Outcome, function, printing::escape};
use crate::template::{
    formats::{
        toml,
        yaml::{self, Style},
    },
    value::Value::{self, Dict, Int, Nil, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("toJson toJSON mustToJson", "VALUE: JSON on one line, with `<`, `>` and `&` escaped", heap,
        [value] => html_safe(&heap.export(value, 0)?.to_string())),
    function!("toPrettyJson toPrettyJSON mustToPrettyJson", "VALUE: The same, indented", heap,
        [value] => html_safe(&format!("{:#}", heap.export(value, 0)?))),
    function!("toRawJson toRawJSON mustToRawJson", "VALUE: JSON on one line, without those escapes", heap,
        [value] => Value::text(heap.export(value, 0)?.to_string())),
    function!("fromJson fromJSON mustFromJson fromJsonArray fromJSONArray", "TEXT: The value that the JSON holds", heap, [Text(text)] => {
        heap.steps.spend(text.len() / 2)?;
        heap.import(&serde_json::from_str(text).map_err(|error| error.to_string())?, 0)?
    }),
    function!("toYaml mustToYaml", "VALUE: YAML as Helm lays it out: indented by 2, lists under their key", heap,
        [value] => to_yaml(value, Style { indent: 2, indents_lists: false }, heap)?),
    function!("toYAML", "VALUE: YAML as Sprout lays it out: indented by 4, lists too", heap,
        [value] => to_yaml(value, Style { indent: 4, indents_lists: true }, heap)?),
    function!("toIndentYAML toIndentYaml toYamlPretty", "[WIDTH] VALUE: The same, indented by 2 or by a width from 2 to 9", heap,
    [value] => to_yaml(value, Style { indent: 2, indents_lists: true }, heap)?,
    [Int(width), value] => {
        let indent = if (2..=9).contains(width) { *width as usize } else { 2 };
        to_yaml(value, Style { indent, indents_lists: true }, heap)?
    }),
    function!("fromYaml fromYAML mustFromYaml", "TEXT: The first document, typed as Kubernetes types it; an empty dict if there is none", heap,
        [Text(text)] => from_yaml(text, serde_json::json!({}), heap)?),
    function!("fromYamlArray fromYAMLArray", "TEXT: The same; an empty list if there is none", heap,
        [Text(text)] => from_yaml(text, serde_json::json!([]), heap)?),
    function!("toToml toTOML mustToToml", "DICT: TOML", heap,
        [Nil] => Value::text(""),
        [dict @ Dict(_)] => Value::text(toml::write(heap.export(dict, 0)?.as_object().ok_or("takes a map")?, heap)?)),
    function!("fromToml fromTOML", "TEXT: The dict that the TOML holds, with dates as strings", heap, [Text(text)] => {
        heap.steps.spend(20 + text.len())?;
        heap.import(&toml::read(text)?, 0)?
    }),
    function!("b64enc base64Encode", "TEXT: Base64", _, [Text(text)] => Value::text(BASE64_STANDARD.encode(&**text))),
    function!("b64dec base64Decode", "TEXT: The text that the base64 holds", _, [Text(text)] => decoded(BASE64_STANDARD.decode(unwrapped(text)))?),
    function!("b32enc base32Encode", "TEXT: Base32", _, [Text(text)] => Value::text(BASE32.encode(text.as_bytes()))),
    function!("b32dec base32Decode", "TEXT: The text that the base32 holds", _, [Text(text)] => decoded(BASE32.decode(unwrapped(text).as_bytes()))?),
];

pub(super) fn decoded(bytes: Result<Vec<u8>, impl ToString>) -> Outcome {
    let text = String::from_utf8(bytes.map_err(|error| error.to_string())?);
    Ok(Value::text(text.map_err(|_| "the decoded bytes are not UTF-8")?))
}

/// Go's decoders skip line breaks.
fn unwrapped(text: &str) -> String {
    text.replace(['\r', '\n'], "")
}

/// Go's encoder escapes these.
fn html_safe(json: &str) -> Value {
    Value::text(escape(json, |c| {
        "<>&\u{2028}\u{2029}".contains(c).then(|| format!("\\u{:04x}", c as u32))
    }))
}

fn to_yaml(value: &Value, style: Style, heap: &mut Heap) -> Outcome {
    let text = yaml::write(&heap.export(value, 0)?, style, heap)?;
    heap.steps.spend(text.len() / 8).map(|()| Value::text(text))
}

fn from_yaml(text: &str, empty: Json, heap: &mut Heap) -> Outcome {
    heap.steps.spend(20 + text.len())?;
    let (documents, cost) = crate::yaml::documents_with_cost(text)?;
    heap.steps.spend(cost)?;
    heap.import(documents.first().unwrap_or(&empty), 0)
}
