//! One level of a protobuf message, as numbered values whose meaning is not yet known.

use std::collections::BTreeMap;

use bytes::Bytes;
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

use crate::wire::object::{Fault, reading::Reading};

#[derive(Default)]
pub struct Entries(BTreeMap<u32, Vec<Raw>>);

#[derive(Clone)]
pub enum Raw {
    Varint(u64),
    Delimited(Bytes),
    Fixed(WireType, Bytes),
}

impl Entries {
    pub fn split(bytes: Bytes) -> Result<Self, Fault> {
        let mut entries = Self::default();
        entries.append(bytes, &mut Reading::default())?;
        Ok(entries)
    }

    pub fn append(&mut self, mut bytes: Bytes, reading: &mut Reading) -> Result<(), Fault> {
        while !bytes.is_empty() {
            reading.count(1)?;
            let (number, wire_type) = decode_key(&mut bytes).map_err(Fault::new)?;
            let raw = match wire_type {
                WireType::Varint => Raw::Varint(decode_varint(&mut bytes).map_err(Fault::new)?),
                WireType::LengthDelimited => {
                    let length = decode_varint(&mut bytes).map_err(Fault::new)?;
                    Raw::Delimited(take(&mut bytes, length)?)
                }
                WireType::ThirtyTwoBit => Raw::Fixed(wire_type, take(&mut bytes, 4)?),
                WireType::SixtyFourBit => Raw::Fixed(wire_type, take(&mut bytes, 8)?),
                _ => return Err(Fault::new("it holds a protobuf group")),
            };
            self.0.entry(number).or_default().push(raw);
        }
        Ok(())
    }

    pub fn join(&self) -> Bytes {
        let mut joined = Vec::new();
        for (&number, values) in &self.0 {
            for raw in values {
                match raw {
                    Raw::Varint(value) => {
                        encode_key(number, WireType::Varint, &mut joined);
                        encode_varint(*value, &mut joined);
                    }
                    Raw::Delimited(bytes) => {
                        encode_key(number, WireType::LengthDelimited, &mut joined);
                        encode_varint(bytes.len() as u64, &mut joined);
                        joined.extend_from_slice(bytes);
                    }
                    Raw::Fixed(wire_type, bytes) => {
                        encode_key(number, *wire_type, &mut joined);
                        joined.extend_from_slice(bytes);
                    }
                }
            }
        }
        joined.into()
    }

    pub fn all(&self, number: u32) -> &[Raw] {
        self.0.get(&number).map_or(&[], Vec::as_slice)
    }

    /// The last value with this number, or zero.
    pub fn varint(&self, number: u32) -> Result<u64, Fault> {
        self.all(number).last().map_or(Ok(0), Raw::varint)
    }

    /// The last value with this number, or no bytes.
    pub fn bytes(&self, number: u32) -> Result<Bytes, Fault> {
        self.all(number).last().map_or(Ok(Bytes::new()), Raw::bytes)
    }

    pub fn text(&self, number: u32) -> Result<String, Fault> {
        String::from_utf8(self.bytes(number)?.into()).map_err(Fault::new)
    }

    pub fn remove(&mut self, number: u32) -> Vec<Raw> {
        self.0.remove(&number).unwrap_or_default()
    }

    pub fn set(&mut self, number: u32, values: Vec<Raw>) {
        self.0.insert(number, values);
    }

    pub fn with(mut self, number: u32, value: impl Into<Raw>) -> Self {
        self.0.entry(number).or_default().push(value.into());
        self
    }
}

impl Raw {
    pub fn varint(&self) -> Result<u64, Fault> {
        match self {
            Self::Varint(value) => Ok(*value),
            _ => Err(Fault::new("it is not encoded as a number")),
        }
    }

    pub fn bytes(&self) -> Result<Bytes, Fault> {
        match self {
            Self::Delimited(bytes) => Ok(bytes.clone()),
            _ => Err(Fault::new("it is not encoded as text or a message")),
        }
    }

    pub fn entries(&self) -> Result<Entries, Fault> {
        Entries::split(self.bytes()?)
    }
}

impl From<i64> for Raw {
    fn from(value: i64) -> Self {
        Self::Varint(value.cast_unsigned())
    }
}

impl From<Bytes> for Raw {
    fn from(bytes: Bytes) -> Self {
        Self::Delimited(bytes)
    }
}

impl From<&str> for Raw {
    fn from(text: &str) -> Self {
        Self::Delimited(Bytes::copy_from_slice(text.as_bytes()))
    }
}

impl From<Entries> for Raw {
    fn from(entries: Entries) -> Self {
        Self::Delimited(entries.join())
    }
}

fn take(bytes: &mut Bytes, length: u64) -> Result<Bytes, Fault> {
    let length = usize::try_from(length).ok().filter(|length| *length <= bytes.len());
    Ok(bytes.split_to(length.ok_or_else(|| Fault::new("it ends in the middle of a field"))?))
}
