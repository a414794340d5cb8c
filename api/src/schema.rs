//! Schema fragments and corrections that the derives cannot express.

use schemars::{Schema, SchemaGenerator, json_schema, transform::transform_subschemas};

/// Any JSON value, stored as given.
pub(crate) fn free_form(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "x-kubernetes-preserve-unknown-fields": true })
}

/// Any JSON object, stored as given.
pub(crate) fn any_object(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true })
}

/// Bounds every integer below `schema` to 32 bits. For embedded Kubernetes types that hold `i32`:
/// one stored number that overflows would make the whole list of objects unreadable.
pub(crate) fn narrow_integers(schema: &mut Schema) {
    let is_integer = schema.get("type").is_some_and(|name| name == "integer");
    if is_integer || schema.get("x-kubernetes-int-or-string").is_some() {
        schema.insert("minimum".into(), i32::MIN.into());
        schema.insert("maximum".into(), i32::MAX.into());
    }
    transform_subschemas(&mut narrow_integers, schema);
}
