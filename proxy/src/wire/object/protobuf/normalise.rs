//! Rewrites a message so that it has one reading: a field that holds one value occurs once, and a
//! list has an entry an item. Unknown fields stay.

use std::slice;

use prost::encoding::decode_varint;

use super::entry::{Entries, Raw};
use crate::wire::object::{
    Fault,
    reading::Reading,
    schema::{Field, Message, Shape, Type},
};

pub fn message(
    message: Message,
    mut entries: Entries,
    reading: &mut Reading,
) -> Result<Entries, Fault> {
    for field in message.fields() {
        let sent = entries.remove(field.number);
        if !sent.is_empty() {
            let values = values(field, &sent, reading).map_err(|it| it.within(field.name))?;
            entries.set(field.number, values);
        }
    }
    Ok(entries)
}

fn values(field: &Field, sent: &[Raw], reading: &mut Reading) -> Result<Vec<Raw>, Fault> {
    if field.shape == Shape::Single {
        return Ok(Vec::from_iter(single(field.item, sent, reading)?));
    }
    let mut values = Vec::new();
    for raw in sent {
        match (field.shape, field.item, raw) {
            (Shape::Map, ..) => {
                let pair = raw.entries()?;
                let mut kept = Entries::default().with(1, pair.bytes(1)?);
                let value = pair.all(2).last().map_or(&[][..], slice::from_ref);
                kept.set(2, Vec::from_iter(single(field.item, value, reading)?));
                values.push(kept.into());
            }
            (_, Type::Int32 | Type::Int64 | Type::Bool, Raw::Delimited(packed)) => {
                let mut packed = packed.clone();
                while !packed.is_empty() {
                    reading.count(1)?;
                    values.push(Raw::Varint(decode_varint(&mut packed).map_err(Fault::new)?));
                }
            }
            _ => values.extend(single(field.item, slice::from_ref(raw), reading)?),
        }
    }
    Ok(values)
}

/// As in Go, the occurrences of a message merge, and of anything else the last one counts.
fn single(item: Type, sent: &[Raw], reading: &mut Reading) -> Result<Option<Raw>, Fault> {
    let (Type::Message(held), [_, ..]) = (item, sent) else {
        return Ok(sent.last().cloned());
    };
    let mut merged = Entries::default();
    for raw in sent {
        merged.append(raw.bytes()?, reading)?;
    }
    Ok(Some(message(held, merged, reading)?.into()))
}
