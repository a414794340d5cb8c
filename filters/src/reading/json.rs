//! Reads JSON within our limits, noting duplicate keys, with the numbers that Go would see.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::{Fault, Reading, Step};

pub fn read(text: &[u8], reading: &mut Reading) -> Result<Value, Fault> {
    let mut source = serde_json::Deserializer::from_slice(text);
    let value = Node(reading).deserialize(&mut source).map_err(Fault::new)?;
    source.end().map_err(Fault::new)?;
    Ok(value)
}

struct Node<'a>(&'a mut Reading);

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Value, D::Error> {
        self.0.count(1).map_err(Error::custom)?;
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    /// Kubernetes has no unsigned numbers: what overflows an int64 is a float.
    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(i64::try_from(value).map_or_else(|_| (value as f64).into(), Value::from))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.0.nest(1).map_err(Error::custom)?;
        let mut items = Vec::new();
        loop {
            let parent = self.0.enter(Step::Index(items.len()));
            let item = source.next_element_seed(Node(self.0))?;
            self.0.leave(parent);
            match item {
                Some(item) => items.push(item),
                None => return Ok(items.into()),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.0.nest(1).map_err(Error::custom)?;
        let mut map = Map::new();
        while let Some(key) = source.next_key::<String>()? {
            let parent = self.0.enter(Step::Key(&key));
            let value = source.next_value_seed(Node(self.0))?;
            self.0.leave(parent);
            self.0.insert(&mut map, key, value);
        }
        Ok(map.into())
    }
}
