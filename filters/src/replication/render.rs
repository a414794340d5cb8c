//! Makes the items of one target from the three sources.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Map, Value, json};
use tenantgate_api::{Generator, MissingKeyOption, ResourceBlock};

use super::{
    Address, Labels, Target,
    manifest::{Item, copy_of},
};
use crate::{
    template::{MissingKey, Template},
    yaml,
};

const MOST_ITEMS_OF_A_TARGET: usize = 1000;
const MOST_BYTES_OF_A_TARGET: usize = 16 << 20;

/// What was read for one block.
#[derive(Default)]
pub struct Inputs {
    /// The position of an entry of `namespacedItems`, the keys of its selector, and its objects.
    pub sources: Vec<(usize, Vec<String>, Arc<Vec<Value>>)>,
    /// What the generators see beside the Tenant. `None` when some of it could not be read.
    pub context: Option<Map<String, Value>>,
}

#[derive(Debug, Default)]
pub struct Rendered {
    pub items: BTreeMap<Address, Item>,
    /// While there is one, nobody knows all that the target wants, so nothing of it is pruned.
    pub problems: Vec<String>,
    /// Of items and generators, whatever came of them.
    count: usize,
    bytes: usize,
}

/// Adds the items of the block at `position`.
pub fn render(
    (position, block): (usize, &ResourceBlock),
    inputs: Inputs,
    target: &Target,
    rendered: &mut Rendered,
) {
    // A generator that prints nothing counts too, since it takes time.
    let mut add = |origin: String, object: Result<Option<Value>, String>| {
        let origin = format!("{position}/{origin}");
        rendered.count += 1;
        let added = object.and_then(|object| match object {
            Some(object) if rendered.has_room() => {
                rendered.add(origin.clone(), object, block, target)
            }
            _ => Ok(()),
        });
        if !rendered.has_room() {
            let mebibytes = MOST_BYTES_OF_A_TARGET >> 20;
            rendered.problems.push(format!(
                "item {origin}: one namespace or Tenant gets at most {MOST_ITEMS_OF_A_TARGET} items and {mebibytes} MiB"
            ));
        } else if let Err(cause) = added {
            rendered.problems.push(format!("item {origin}: {cause}"));
        }
        rendered.has_room()
    };
    for (entry, selector_keys, sources) in &inputs.sources {
        let others = sources.iter().filter(|it| it["metadata"]["namespace"] != target.names().1);
        for copy in others.filter_map(|source| copy_of(source, selector_keys)) {
            if !add(format!("replica-{entry}"), Ok(Some(copy))) {
                return;
            }
        }
    }
    for (entry, raw) in block.raw_items.iter().enumerate() {
        if !add(format!("raw-{entry}"), Ok(Some(filled_in(&raw.0, target).into()))) {
            return;
        }
    }
    let Some(mut context) = inputs.context.filter(|_| !block.generators.is_empty()) else { return };
    context.extend(target.tenant.as_ref().map(|tenant| ("tenant".into(), json!(*tenant.object))));
    let context = Value::Object(context);
    for (entry, generator) in block.generators.iter().enumerate() {
        let has_room = match generate(generator, &context) {
            Ok(objects) if objects.is_empty() => add(format!("generator-{entry}"), Ok(None)),
            Ok(objects) => (objects.into_iter().enumerate()).all(|(number, object)| {
                add(format!("generator-{entry}-{number}"), Ok(Some(object)))
            }),
            Err(cause) => add(format!("generator-{entry}"), Err(cause)),
        };
        if !has_room {
            return;
        }
    }
}

impl Rendered {
    pub fn has_room(&self) -> bool {
        self.count <= MOST_ITEMS_OF_A_TARGET && self.bytes <= MOST_BYTES_OF_A_TARGET
    }

    fn add(
        &mut self,
        origin: String,
        object: Value,
        block: &ResourceBlock,
        target: &Target,
    ) -> Result<(), String> {
        let mut item = Item::new(origin, object, target)?;
        let additional = block.additional_metadata.clone().unwrap_or_default();
        let entries = |given: Labels| {
            given
                .iter()
                .map(|(key, value)| (target.fill_in(key), target.fill_in(value).into()))
                .collect()
        };
        item.set_metadata("labels", entries(additional.labels))?;
        item.set_metadata("annotations", entries(additional.annotations))?;
        let first = self.items.get(&item.address);
        let size = |item: &Item| item.object.to_string().len();
        self.bytes += size(&item) + first.map_or(0, size);
        // An object whose items disagree gets the first one alone, and not half of the second.
        if let Some(mut first) = first.cloned() {
            first.absorb(item)?;
            item = first;
        }
        self.items.insert(item.address.clone(), item);
        Ok(())
    }
}

fn generate(generator: &Generator, context: &Value) -> Result<Vec<Value>, String> {
    let missing = match generator.missing_key {
        MissingKeyOption::Invalid => MissingKey::Invalid,
        MissingKeyOption::Zero => MissingKey::Blank,
        MissingKeyOption::Error => MissingKey::Error,
    };
    let text = Template::parse(&generator.template).and_then(|it| it.render(context, missing));
    let text = text.map_err(|error| format!("error running generator: {error}"))?;
    yaml::documents(&text).map_err(|cause| format!("the generator's output is not YAML: {cause}"))
}

/// In keys and values one by one, so that a name can never change the structure.
fn filled_in(fields: &Map<String, Value>, target: &Target) -> Map<String, Value> {
    fn value(original: &Value, target: &Target) -> Value {
        match original {
            Value::String(text) => target.fill_in(text).into(),
            Value::Array(entries) => entries.iter().map(|entry| value(entry, target)).collect(),
            Value::Object(fields) => filled_in(fields, target).into(),
            scalar => scalar.clone(),
        }
    }
    fields.iter().map(|(key, original)| (target.fill_in(key), value(original, target))).collect()
}
