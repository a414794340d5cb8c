//! JSON, YAML and base64.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value as Json;

use super::{Function, Heap, Outcome, function, printing::escape};
use crate::{
    template::value::Value::{self, Text},
    yaml,
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("toJson toJSON mustToJson", heap, [value] => html_safe(&heap.export(value, 0)?.to_string())),
    function!("toPrettyJson toPrettyJSON mustToPrettyJson", heap, [value] => html_safe(&format!("{:#}", heap.export(value, 0)?))),
    function!("toRawJson toRawJSON mustToRawJson", heap, [value] => Value::text(heap.export(value, 0)?.to_string())),
    function!("fromJson fromJSON mustFromJson fromJsonArray", heap, [Text(text)] => {
        heap.steps.spend(text.len() / 2)?;
        heap.import(&serde_json::from_str(text).map_err(|error| error.to_string())?, 0)?
    }),
    function!("toYaml toYAML mustToYaml", heap, [value] => to_yaml(&heap.export(value, 0)?, heap)?),
    function!("fromYaml fromYAML mustFromYaml fromYamlArray", heap, [Text(text)] => from_yaml(text, heap)?),
    function!("b64enc base64Encode", _, [Text(text)] => Value::text(BASE64_STANDARD.encode(&**text))),
    function!("b64dec base64Decode", _, [Text(text)] => {
        let bytes = BASE64_STANDARD.decode(&**text).map_err(|error| error.to_string())?;
        Value::text(String::from_utf8(bytes).map_err(|_| "the decoded bytes are not UTF-8")?)
    }),
];

/// Go's encoder escapes these.
fn html_safe(json: &str) -> Value {
    Value::text(escape(json, |c| {
        "<>&\u{2028}\u{2029}".contains(c).then(|| format!("\\u{:04x}", c as u32))
    }))
}

fn to_yaml(json: &Json, heap: &mut Heap) -> Outcome {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    let yaml =
        serde_saphyr::to_string_with_options(json, options).map_err(|error| error.to_string())?;
    heap.steps.spend(yaml.len() / 8)?;
    Ok(Value::text(yaml.strip_suffix('\n').unwrap_or(&yaml)))
}

fn from_yaml(text: &str, heap: &mut Heap) -> Outcome {
    heap.steps.spend(20 + text.len())?;
    let (documents, cost) = yaml::documents_with_cost(text)?;
    heap.steps.spend(cost)?;
    heap.import(documents.first().unwrap_or(&Json::Null), 0)
}
