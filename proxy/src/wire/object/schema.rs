//! The fields of Kubernetes' built-in types, from a table that `integration/tools/schema` makes.
//!
//! A line of it is a kind, `=API_VERSION KIND MESSAGE`, or a message, `MESSAGE FIELD...`. A field is
//! `NUMBER:JSON_NAME:TYPE:FLAGS:MERGE_KEY:LIST_KEYS`, where `[TYPE` is a list and `{TYPE` a map.
//! No message holds itself, so the table bounds the depth of whatever follows it.

use std::{collections::HashMap, sync::LazyLock};

use serde_json::Value;

static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("schema.txt")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message(&'static str);

pub struct Field {
    pub number: u32,
    /// Empty for a message whose fields JSON shows as its parent's.
    pub name: &'static str,
    pub shape: Shape,
    pub item: Type,
    flags: &'static str,
    /// What identifies an item in a strategic merge patch.
    pub merge_key: Option<&'static str>,
    list_keys: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Single,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    String,
    Bytes,
    Bool,
    Int32,
    Int64,
    Time,
    MicroTime,
    Quantity,
    IntOrString,
    /// A message that holds JSON text.
    Json,
    /// A message that holds a list of strings.
    Strings,
    Message(Message),
}

pub fn has_group(group: &str) -> bool {
    TABLE.kinds.keys().any(|(version, _)| version.split_once('/').unzip().0 == Some(group))
}

impl Message {
    /// Of a kind that the table lacks, only the metadata is known.
    pub fn of_kind(api_version: &str, kind: &str) -> Self {
        let kinds: &HashMap<(&str, &str), Self> = &TABLE.kinds;
        match kinds.get(&(api_version, kind)) {
            Some(message) => *message,
            None if kind == "DeleteOptions" => Self("metav1.DeleteOptions"),
            None => Self("metav1.PartialObjectMetadata"),
        }
    }

    pub fn of_object(object: &Value) -> Self {
        let text = |name| object.get(name).and_then(Value::as_str).unwrap_or_default();
        Self::of_kind(text("apiVersion"), text("kind"))
    }

    pub fn fields(self) -> &'static [Field] {
        TABLE.messages.get(self.0).map_or(&[], Vec::as_slice)
    }

    /// The field that JSON calls `name`, which may be in an inlined message.
    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.fields().iter().find_map(|field| match field.name {
            "" => field.message()?.field(name),
            own => (own == name).then_some(field),
        })
    }
}

impl Field {
    /// The message that it is, or is a list of.
    pub fn message(&self) -> Option<Message> {
        match self.item {
            Type::Message(message) if self.shape != Shape::Map => Some(message),
            _ => None,
        }
    }

    pub fn omits_empty(&self) -> bool {
        self.flags.contains('o')
    }

    /// Whether being unset differs from being zero.
    pub fn is_pointer(&self) -> bool {
        self.flags.contains('p')
    }

    /// Whether a strategic merge patch merges this list.
    pub fn patch_merges(&self) -> bool {
        self.flags.contains('m')
    }

    /// Whether a strategic merge patch replaces this map.
    pub fn patch_replaces(&self) -> bool {
        self.flags.contains('r')
    }

    /// Whether an apply merges this list by value.
    pub fn is_set(&self) -> bool {
        self.flags.contains('s')
    }

    /// Whether an apply replaces this map, or each item of this list, whole.
    pub fn is_atomic(&self) -> bool {
        self.flags.contains('a')
    }

    /// What identifies an item in an apply: each key's name, with its default if it has one.
    pub fn list_keys(&self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        self.list_keys
            .split_terminator(',')
            .map(|key| key.split_once('=').map_or((key, None), |(name, value)| (name, Some(value))))
    }

    fn parse(text: &'static str) -> Self {
        let mut columns = text.split(':');
        let [number, name, item, flags, merge_key, list_keys] =
            std::array::from_fn(|_| columns.next().unwrap_or_default());
        let shape = match item.as_bytes().first() {
            Some(b'[') => Shape::List,
            Some(b'{') => Shape::Map,
            _ => Shape::Single,
        };
        let item = match item.trim_start_matches(['[', '{']) {
            "string" => Type::String,
            "bytes" => Type::Bytes,
            "bool" => Type::Bool,
            "int32" => Type::Int32,
            "int64" => Type::Int64,
            "time" => Type::Time,
            "microtime" => Type::MicroTime,
            "quantity" => Type::Quantity,
            "intorstring" => Type::IntOrString,
            "json" => Type::Json,
            "strings" => Type::Strings,
            message => Type::Message(Message(message)),
        };
        let merge_key = Some(merge_key).filter(|key| !key.is_empty());
        let number = number.parse().unwrap_or_default();
        Self { number, name, shape, item, flags, merge_key, list_keys }
    }
}

#[derive(Default)]
struct Table {
    kinds: HashMap<(&'static str, &'static str), Message>,
    messages: HashMap<&'static str, Vec<Field>>,
}

impl Table {
    fn parse(text: &'static str) -> Self {
        let mut table = Self::default();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let mut words = line.split(' ');
            let mut word = || words.next().unwrap_or_default();
            let first = word();
            if let Some(api_version) = first.strip_prefix('=') {
                table.kinds.insert((api_version, word()), Message(word()));
            } else {
                table.messages.insert(first, words.map(Field::parse).collect());
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_table_defines_every_message_that_it_names_and_numbers_each_field_once() {
        assert!(TABLE.kinds.values().all(|message| !message.fields().is_empty()));
        for (name, fields) in &TABLE.messages {
            let mut numbers = HashSet::from([0]);
            for field in fields {
                assert!(numbers.insert(field.number), "{name}.{}", field.name);
                if let Type::Message(Message(held)) = field.item {
                    assert!(TABLE.messages.contains_key(held), "{held}");
                }
            }
        }
    }
}
