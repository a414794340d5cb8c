//! Turns a normalised message into the JSON that Go prints for it.

use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use super::entry::{Entries, Raw};
use crate::wire::object::{
    Fault,
    difference::Object,
    json,
    reading::Reading,
    schema::{Field, Message, Shape, Type},
};

/// The first second of the year 1.
const GO_ZERO_TIME: i64 = -62_135_596_800;

pub fn message(of: Message, entries: &Entries, reading: &mut Reading) -> Result<Object, Fault> {
    let mut object = Object::new();
    for field in of.fields() {
        let value = member(field, entries.all(field.number), reading);
        match (field.name, value.map_err(|fault| fault.within(field.name))?) {
            ("", Some(Value::Object(inlined))) => object.extend(inlined),
            ("", _) | (_, None) => {}
            (name, Some(value)) => {
                reading.count(1)?;
                object.insert(name.into(), value);
            }
        }
    }
    Ok(object)
}

/// Nothing, where JSON leaves the field out.
fn member(field: &Field, sent: &[Raw], reading: &mut Reading) -> Result<Option<Value>, Fault> {
    let can_be_nil =
        field.is_pointer() || field.shape != Shape::Single || field.item == Type::Bytes;
    if sent.is_empty() && can_be_nil {
        return Ok((!field.omits_empty()).then_some(Value::Null));
    }
    Ok(match field.shape {
        Shape::List => {
            let items = sent.iter().map(|raw| single(field.item, Some(raw), reading));
            Some(items.collect::<Result<_, _>>()?)
        }
        Shape::Map => {
            let mut map = Object::new();
            for raw in sent {
                let pair = raw.entries()?;
                map.insert(pair.text(1)?, single(field.item, pair.all(2).last(), reading)?);
            }
            Some(map.into())
        }
        Shape::Single => {
            let value = single(field.item, sent.last(), reading)?;
            let is_zero = value.is_null() || value == "" || value == 0 || value == false;
            (!is_zero || !field.omits_empty() || field.is_pointer()).then_some(value)
        }
    })
}

fn single(item: Type, raw: Option<&Raw>, reading: &mut Reading) -> Result<Value, Fault> {
    let varint = || raw.map_or(Ok(0), Raw::varint);
    let bytes = || raw.map_or(Ok(Bytes::new()), Raw::bytes);
    let entries = || Entries::split(bytes()?);
    Ok(match item {
        Type::String => String::from_utf8_lossy(&bytes()?).into(),
        Type::Bytes => BASE64_STANDARD.encode(bytes()?).into(),
        Type::Bool => (varint()? != 0).into(),
        // Go drops the high bits too.
        Type::Int32 => (varint()? as i32).into(),
        Type::Int64 => varint()?.cast_signed().into(),
        Type::Time | Type::MicroTime if bytes()?.is_empty() => Value::Null,
        Type::Time => time(entries()?.varint(1)?, 0, "%Y-%m-%dT%H:%M:%SZ")?,
        Type::MicroTime => {
            let parts = entries()?;
            time(parts.varint(1)?, parts.varint(2)?, "%Y-%m-%dT%H:%M:%S%.6fZ")?
        }
        Type::Quantity => match entries()?.text(1)? {
            text if text.is_empty() => "0".into(),
            text => text.into(),
        },
        Type::IntOrString => {
            let parts = entries()?;
            match parts.varint(1)? {
                0 => (parts.varint(2)? as i32).into(),
                1 => parts.text(3)?.into(),
                _ => return Err(Fault::new("it is neither a number nor a string")),
            }
        }
        Type::Json => match entries()?.bytes(1)? {
            text if text.is_empty() => Value::Null,
            text => json::read(&text, reading)?,
        },
        Type::Strings => match entries()?.all(1) {
            [] => Value::Null,
            all => {
                reading.count(all.len())?;
                let texts = all.iter().map(|raw| single(Type::String, Some(raw), reading));
                texts.collect::<Result<_, _>>()?
            }
        },
        Type::Message(held) => message(held, &entries()?, reading)?.into(),
    })
}

fn time(seconds: u64, nanoseconds: u64, format: &str) -> Result<Value, Fault> {
    let (seconds, nanoseconds) = (seconds.cast_signed(), nanoseconds as i32);
    if (seconds, nanoseconds) == (GO_ZERO_TIME, 0) {
        return Ok(Value::Null);
    }
    let time = Timestamp::new(seconds, nanoseconds).map_err(Fault::new)?;
    Ok(time.strftime(format).to_string().into())
}
