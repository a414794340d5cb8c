//! Changes a whole object, leaving alone whatever the change does not touch.

use serde_json::{Value, json};

use super::{
    Fault,
    difference::{Change, changes, origins},
    schema::{Message, Shape, Type},
};

/// Writes into `sent` what differs between `before`, which is `sent` with defaults, and `after`.
pub fn carry(sent: &mut Value, before: &Value, after: &Value) {
    if sent.is_null() && before.is_object() {
        *sent = json!({});
    }
    match (sent, before, after) {
        (Value::Object(sent), Value::Object(before), Value::Object(after)) => {
            for Change { name, before, after } in changes(before, after) {
                match after {
                    None => _ = sent.remove(name),
                    Some(after) => {
                        let sent = sent.entry(name).or_insert(Value::Null);
                        carry(sent, before.unwrap_or(&Value::Null), after);
                    }
                }
            }
        }
        (Value::Array(sent), Value::Array(before), Value::Array(after))
            if sent.len() == before.len() =>
        {
            let carried = origins(before, after).into_iter().zip(after).map(|(origin, after)| {
                let Some(index) = origin else { return after.clone() };
                let mut item = sent[index].take();
                if before[index] != *after {
                    carry(&mut item, &before[index], after);
                }
                item
            });
            *sent = carried.collect();
        }
        (sent, _, after) => *sent = after.clone(),
    }
}

pub fn set_metadata(object: &mut Value, name: &str, value: &str) -> Result<(), Fault> {
    match &mut object["metadata"] {
        metadata @ (Value::Null | Value::Object(_)) => metadata[name] = value.into(),
        _ => return Err(Fault::new("it is not a map").within("metadata")),
    }
    Ok(())
}

/// In a map or list of strings, such as labels, Go reads null as "" and not as absent.
pub fn fill_null_strings(object: &mut Value) {
    fill(Message::of_object(object), object);
}

fn fill(message: Message, object: &mut Value) {
    for (name, value) in object.as_object_mut().into_iter().flatten() {
        let Some(field) = message.field(name) else { continue };
        let held: Vec<_> = match (field.shape, value) {
            (Shape::Map, Value::Object(map)) => map.values_mut().collect(),
            (Shape::List, Value::Array(items)) => items.iter_mut().collect(),
            (Shape::Single, value @ Value::Object(_)) => vec![value],
            _ => continue,
        };
        for value in held {
            match field.item {
                Type::Message(message) => fill(message, value),
                Type::String | Type::Bytes if value.is_null() => *value = "".into(),
                _ => {}
            }
        }
    }
}
