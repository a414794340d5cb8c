//! Extends a JSON merge patch (RFC 7386).

use serde_json::{Value, json};

use crate::wire::object::{
    Fault,
    difference::{Change, Object, changes, members},
    whole,
};

pub fn extend(
    patch: &mut Object,
    stored: Option<&Value>,
    before: &Object,
    after: &Object,
) -> Result<(), Fault> {
    for Change { name, before, after } in changes(before, after) {
        let Some(Value::Object(after)) = after else {
            patch.insert(name.into(), json!(after));
            continue;
        };
        let stored = stored.map(|stored| &stored[name]);
        let extended = match patch.entry(name).or_insert(json!({})) {
            Value::Object(patch) => extend(patch, stored, members(before), after),
            // A map in place of the caller's null would bring the stored members back.
            _ if stored.is_none() => Err(Fault::new(
                "the patch removes this map, which must not go; remove its keys one by one",
            )),
            removal => {
                let mut patch = Object::new();
                let extended = extend(&mut patch, stored, members(stored), after);
                *removal = patch.into();
                extended
            }
        };
        extended.map_err(|fault| fault.within(name))?;
    }
    Ok(())
}

pub fn set_metadata(patch: &mut Value, name: &str, value: &str) -> Result<(), Fault> {
    match patch.get("metadata") {
        Some(Value::Null) => Err(Fault::new("the patch removes it").within("metadata")),
        _ => whole::set_metadata(patch, name, value),
    }
}
