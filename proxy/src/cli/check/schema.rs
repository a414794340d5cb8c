//! What the API server does before admission: it compares an object with its schema, drops nulls
//! and fills in the schema's defaults.

use serde_json::{Map, Value, json};

use super::{
    manifest::{CAPSULE, Manifest, Place, join},
    report::{Remark, Report},
};
use crate::wire::object::shape::{Misfits, has_group, is_built_in};

/// Those that are judged like any other object while we have no definition of them.
const OTHER_CAPSULE_KINDS: &str = "ResourcePool ResourcePoolClaim";

pub fn conform(manifests: &mut [Manifest], report: &mut Report) {
    let definitions = json!(tenantgate_api::crds());
    for manifest in manifests {
        let is_named = !manifest.name().is_empty();
        let Manifest { object, kind, resource, place, warnings } = manifest;
        let errors = &mut report.errors;
        let Misfits { mistyped, unknown } = Misfits::of(object);
        if !is_named && mistyped.is_empty() {
            errors.push(place.remark("metadata.name", "is missing"));
        }
        errors.extend(mistyped.iter().map(|(at, it)| place.remark(at, format!("must be {it}"))));
        let unknown = unknown.iter().map(|path| place.remark(path, "is not a known field"));
        // A cluster may be newer than our table of its fields.
        if resource.group == CAPSULE {
            errors.extend(unknown)
        } else {
            warnings.extend(unknown)
        }

        let mut all = definitions.as_array().into_iter().flatten().map(|it| &it["spec"]);
        let own = all.find(|it| it["group"] == *resource.group && it["names"]["kind"] == **kind);
        match own.map(|definition| &definition["versions"][0]) {
            Some(version) if version["name"] != *resource.version => {
                let wanted = version["name"].as_str().unwrap_or_default();
                errors.push(place.remark("apiVersion", format!("must be {CAPSULE}/{wanted}")));
            }
            Some(version) => {
                let mut schema = version["schema"]["openAPIV3Schema"].clone();
                for name in ["apiVersion", "kind", "metadata"] {
                    schema["properties"][name] = json!({});
                }
                // A create ignores it.
                object.as_object_mut().map(|fields| fields.remove("status"));
                Walk { place, errors }.value(&schema, object, "");
            }
            // No rule would know a misspelt kind, so it would pass.
            None if is_misspelt(object, &resource.group, kind) => {
                let problem = format!("{kind:?} does not exist in {}", object["apiVersion"]);
                errors.push(place.remark("kind", problem));
            }
            None if has_group(&resource.group) && !is_built_in(object) => {
                let problem = format!("{kind:?} is not known in {}", object["apiVersion"]);
                warnings.push(place.remark("kind", problem));
            }
            None => {}
        }
    }
}

/// Where the spec of a stored object does not fit the schema of its kind.
pub fn misfits(schema: &Value, spec: &Value) -> Vec<Remark> {
    let (place, mut errors) = (Place::new("", Default::default()), Vec::new());
    let mut walk = Walk { place: &place, errors: &mut errors };
    walk.value(&schema["properties"]["spec"], &mut spec.clone(), "spec");
    errors
}

fn is_misspelt(object: &Value, group: &str, kind: &str) -> bool {
    match group {
        CAPSULE => !OTHER_CAPSULE_KINDS.split(' ').any(|known| known == kind),
        // Only Kubernetes' oldest groups have no dot.
        _ => !group.contains('.') && !is_built_in(object),
    }
}

struct Walk<'a> {
    place: &'a Place,
    errors: &'a mut Vec<Remark>,
}

impl Walk<'_> {
    fn value(&mut self, schema: &Value, value: &mut Value, path: &str) {
        if let Some(problem) = wrong_type(schema, value).or_else(|| out_of_bounds(schema, value)) {
            return self.errors.push(self.place.remark(path, problem));
        }
        match value {
            Value::Object(fields) if schema["type"] == "object" => self.map(schema, fields, path),
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.value(&schema["items"], item, &format!("{path}[{index}]"));
                }
            }
            _ => {}
        }
    }

    fn map(&mut self, schema: &Value, fields: &mut Map<String, Value>, path: &str) {
        let of_entries = schema.get("additionalProperties").filter(|it| it.is_object());
        fields.retain(|name, value| {
            !value.is_null() || schema["properties"].get(name).or(of_entries).is_none()
        });
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if let Some(default) = property.get("default").filter(|it| !it.is_null()) {
                fields.entry(name).or_insert_with(|| default.clone());
            }
        }
        for name in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if !fields.contains_key(name) {
                self.errors.push(self.place.remark(&join(path, name), "is missing"));
            }
        }
        // Rules keep the fields that we do not know, only so that they can be reported.
        let is_free = schema["x-kubernetes-preserve-unknown-fields"] == true
            && schema.get("properties").is_none();
        for (name, value) in fields {
            match (schema["properties"].get(name), of_entries) {
                (Some(property), _) => self.value(property, value, &join(path, name)),
                (None, Some(entry)) => self.value(entry, value, &format!("{path}[{name:?}]")),
                _ if is_free => {}
                _ => self.errors.push(self.place.remark(&join(path, name), "is not a known field")),
            }
        }
    }
}

fn wrong_type(schema: &Value, value: &Value) -> Option<String> {
    let (fits, wanted) = match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"] == true => {
            (value.is_i64() || value.is_string(), "an integer or a string")
        }
        Some("object") => (value.is_object(), "a map"),
        Some("array") => (value.is_array(), "a list"),
        Some("string") => (value.is_string(), "a string"),
        Some("boolean") => (value.is_boolean(), "true or false"),
        Some("integer") => (value.is_i64(), "an integer"),
        Some("number") => (value.is_number(), "a number"),
        _ => return None,
    };
    (!fits).then(|| match value {
        Value::Object(_) => format!("must be {wanted}, not a map"),
        Value::Array(_) => format!("must be {wanted}, not a list"),
        scalar => format!("must be {wanted}, not {scalar}"),
    })
}

fn out_of_bounds(schema: &Value, value: &Value) -> Option<String> {
    if let Some(allowed) = schema["enum"].as_array().filter(|all| !all.contains(value)) {
        let allowed: Vec<_> = allowed.iter().filter_map(Value::as_str).collect();
        return Some(format!("{value} is not one of {}", allowed.join(", ")));
    }
    let (size, least, most, subject) = match value {
        Value::Number(number) => (number.as_f64()?, "minimum", "maximum", "be"),
        Value::String(it) => (it.chars().count() as f64, "minLength", "maxLength", "be of length"),
        Value::Array(items) => (items.len() as f64, "minItems", "maxItems", "be of length"),
        _ => return None,
    };
    match (schema[least].as_f64(), schema[most].as_f64()) {
        (Some(least), _) if size < least => Some(format!("must {subject} {least} or more")),
        (_, Some(most)) if size > most => Some(format!("must {subject} {most} or less")),
        _ => None,
    }
}
