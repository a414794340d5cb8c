//! Writes a change of JSON into a normalised message. What the change does not touch keeps its bytes.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::entry::{Entries, Raw};
use crate::wire::object::{
    Fault,
    difference::{Change, changes, items, members, origins},
    schema::{Field, Message, Shape, Type},
};

pub fn member(message: Message, entries: &mut Entries, change: Change) -> Result<(), Fault> {
    for field in message.fields() {
        let inlined = field.message().filter(|_| field.name.is_empty());
        if let Some(inlined) = inlined.filter(|inlined| inlined.field(change.name).is_some()) {
            let mut inner = Entries::split(entries.bytes(field.number)?)?;
            member(inlined, &mut inner, change)?;
            entries.set(field.number, vec![inner.into()]);
            return Ok(());
        }
        if inlined.is_none() && field.name == change.name {
            let values = values(field, entries.all(field.number), change);
            entries.set(field.number, values.map_err(|fault| fault.within(change.name))?);
            return Ok(());
        }
    }
    Err(Fault::new("its protobuf field is not known; send JSON").within(change.name))
}

fn values(field: &Field, sent: &[Raw], change: Change) -> Result<Vec<Raw>, Fault> {
    match (field.shape, change.after) {
        (_, None) => Ok(Vec::new()),
        (Shape::Single, Some(after)) => {
            Ok(vec![single(field.item, sent.last().zip(change.before), after)?])
        }
        (Shape::List, Some(Value::Array(after))) => {
            let before = items(change.before);
            let old = |index| sent.get(index).zip(before.get(index));
            let pairs = origins(before, after).into_iter().zip(after);
            pairs.map(|(origin, after)| single(field.item, origin.and_then(old), after)).collect()
        }
        (Shape::Map, Some(Value::Object(after))) => {
            let mut held = BTreeMap::new();
            for raw in sent {
                let pair = raw.entries()?;
                held.insert(pair.text(1)?, pair.all(2).last().cloned());
            }
            let before = members(change.before);
            let pairs = after.iter().map(|(key, after)| {
                let old = held.get(key).and_then(Option::as_ref).zip(before.get(key));
                let value = single(field.item, old, after).map_err(|fault| fault.within(key))?;
                Ok(Entries::default().with(1, key.as_str()).with(2, value).into())
            });
            pairs.collect()
        }
        _ => Err(Fault::new("the value has the wrong type")),
    }
}

/// `old` is the value that `after` replaces, on the wire and as JSON.
fn single(item: Type, old: Option<(&Raw, &Value)>, after: &Value) -> Result<Raw, Fault> {
    match (item, old, after) {
        (_, Some((raw, before)), _) if before == after => Ok(raw.clone()),
        (Type::Message(message), _, Value::Object(after)) => {
            let (raw, before) = old.unzip();
            let mut entries = raw.map(Raw::entries).transpose()?.unwrap_or_default();
            for change in changes(members(before), after) {
                member(message, &mut entries, change)?;
            }
            Ok(entries.into())
        }
        _ => scalar(item, after).ok_or_else(|| Fault::new("the value has the wrong type")),
    }
}

fn scalar(item: Type, value: &Value) -> Option<Raw> {
    let parts = Entries::default();
    let int32 = || value.as_i64().filter(|number| i32::try_from(*number).is_ok());
    Some(match (item, value) {
        (Type::String, Value::String(text)) => text.as_str().into(),
        (Type::Bytes, Value::String(text)) => {
            Bytes::from(BASE64_STANDARD.decode(text).ok()?).into()
        }
        (Type::Bool, Value::Bool(flag)) => i64::from(*flag).into(),
        (Type::Int32, _) => int32()?.into(),
        (Type::Int64, _) => value.as_i64()?.into(),
        (Type::Time | Type::MicroTime, Value::Null) => parts.into(),
        (Type::Time | Type::MicroTime, Value::String(text)) => {
            let time: Timestamp = text.parse().ok()?;
            parts.with(1, time.as_second()).with(2, i64::from(time.subsec_nanosecond())).into()
        }
        (Type::Quantity, Value::String(text)) => parts.with(1, text.as_str()).into(),
        (Type::Quantity, Value::Number(_)) | (Type::Json, _) => {
            parts.with(1, value.to_string().as_str()).into()
        }
        (Type::IntOrString, Value::String(text)) => parts.with(1, 1).with(3, text.as_str()).into(),
        (Type::IntOrString, _) => parts.with(1, 0).with(2, int32()?).into(),
        (Type::Strings, Value::Array(all)) => {
            all.iter().try_fold(parts, |parts, text| Some(parts.with(1, text.as_str()?)))?.into()
        }
        _ => return None,
    })
}
