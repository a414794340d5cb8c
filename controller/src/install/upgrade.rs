//! The versions that a stored CRD is to have. It gains fields and loses none, since the API server
//! prunes from stored objects whatever their schema lacks.

use serde_json::Value;

const OPEN: &str = "x-kubernetes-preserve-unknown-fields";
const SCHEMA: &str = "/schema/openAPIV3Schema";

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Wanted,
    Stored,
}

/// For a CRD of ours, which may be of a newer release: ours, with all that the stored ones add.
pub fn upgraded(stored: &Value, wanted: &Value) -> Value {
    let mut versions = items(wanted).to_vec();
    for theirs in items(stored) {
        if let Some(ours) = versions.iter_mut().find(|it| it["name"] == theirs["name"]) {
            widen_version(ours, theirs, Base::Wanted);
            // Whether a converted version is served is for the webhook to say.
            if ours["served"] == false {
                ours["served"] = theirs["served"].clone();
            }
            continue;
        }
        if theirs["storage"] == true {
            versions.iter_mut().for_each(|it| it["storage"] = false.into());
        }
        versions.push(theirs.clone());
    }
    versions.into()
}

/// For somebody else's CRD: the stored ones, with the fields that only ours have.
pub fn completed(stored: &Value, wanted: &Value) -> Value {
    let mut versions = items(stored).to_vec();
    for theirs in &mut versions {
        if let Some(ours) = items(wanted).iter().find(|it| it["name"] == theirs["name"]) {
            widen_version(theirs, ours, Base::Stored);
        }
    }
    versions.into()
}

fn widen_version(version: &mut Value, other: &Value, base: Base) {
    if let Some((schema, other)) = version.pointer_mut(SCHEMA).zip(other.pointer(SCHEMA)) {
        widen(schema, other, base);
    }
}

fn widen(schema: &mut Value, other: &Value, base: Base) {
    let stored = if base == Base::Stored { &*schema } else { other };
    let is_map = |it: &Value| it.get("additionalProperties").is_some();
    let is_free = stored[OPEN] == true && stored.get("properties").is_none();
    // No schema holds both, so the one that the stored objects fit stays.
    if is_free || schema["type"] != other["type"] || is_map(schema) != is_map(other) {
        *schema = stored.clone();
        return;
    }
    let Some(keywords) = schema.as_object_mut() else { return };
    if other[OPEN] == true {
        keywords.insert(OPEN.into(), true.into());
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        let added: Vec<_> =
            items(&other["enum"]).iter().filter(|it| !values.contains(it)).collect();
        values.extend(added.into_iter().cloned());
    }
    for name in ["items", "additionalProperties"] {
        if let Some((inner, other)) = keywords.get_mut(name).zip(other.get(name)) {
            widen(inner, other, base);
        }
    }
    for (name, field) in other["properties"].as_object().into_iter().flatten() {
        let known = &mut keywords.entry("properties").or_insert(Value::Null)[name];
        if !known.is_null() {
            widen(known, field, base);
            continue;
        }
        *known = field.clone();
        // A default would change every object under the one who installed the CRD.
        if let Some(added) = known.as_object_mut().filter(|_| base == Base::Stored) {
            added.remove("default");
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn version(name: &str, storage: bool, field: &Value) -> Value {
        let schema = json!({"type": "object", "properties": {"spec": field}});
        json!({"name": name, "served": true, "storage": storage, "schema": {"openAPIV3Schema": schema}})
    }

    #[test]
    fn a_schema_gains_fields_and_loses_none() {
        let (text, free) = (json!({"type": "string"}), json!({"type": "object", OPEN: true}));
        let defaulted = json!({"type": "string", "default": "x"});
        let object = |fields: Value| json!({"type": "object", "properties": fields});
        let list = |fields: Value| json!({"type": "array", "items": object(fields)});
        let map = json!({"type": "object", "additionalProperties": text});
        let one_of = |values: [&str; 2]| json!({"type": "string", "enum": values});
        let (a, b) = (object(json!({"a": text})), object(json!({"b": text})));
        // Stored, wanted, then the result for a CRD of ours and for another's.
        for [stored, wanted, ours, theirs] in [
            [
                &list(json!({"a": defaulted})),
                &list(json!({"b": defaulted})),
                &list(json!({"a": defaulted, "b": defaulted})),
                &list(json!({"a": defaulted, "b": text})),
            ],
            [&text, &defaulted, &defaulted, &text],
            [
                &json!({"type": "string", "enum": ["a"]}),
                &json!({"type": "string", "enum": ["b"]}),
                &one_of(["b", "a"]),
                &one_of(["a", "b"]),
            ],
            [&free, &a, &free, &free],
            [&map, &a, &map, &map],
            [&b, &text, &b, &b],
        ] {
            let [stored, wanted, ours, theirs] =
                [stored, wanted, ours, theirs].map(|it| json!([version("v1", true, it)]));
            assert_eq!(upgraded(&stored, &wanted), ours);
            assert_eq!(completed(&stored, &wanted), theirs);
        }
    }

    #[test]
    fn an_older_release_keeps_a_newer_ones_versions_and_what_is_served() {
        let field = &json!({"type": "string"});
        let mut wanted = json!([version("v2", true, field), version("v1", false, field)]);
        wanted[1]["served"] = false.into();
        let stored = ["v2", "v1", "v3"].map(|name| version(name, name == "v3", field));
        assert_eq!(upgraded(&json!(stored), &wanted), json!(stored));
    }

    #[test]
    fn our_own_definitions_need_nothing() {
        for definition in crate::install::definitions() {
            let versions = json!(definition.spec.versions);
            assert!(upgraded(&versions, &versions) == versions);
            assert!(completed(&versions, &versions) == versions);
        }
    }
}
