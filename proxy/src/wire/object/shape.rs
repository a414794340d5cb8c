//! Compares an object with the fields of its built-in type, as the API server's decoder would.

use serde_json::Value;

pub use super::schema::has_group;
use super::schema::{Field, Message, Shape, Type};

#[derive(Default)]
pub struct Misfits {
    /// Each path, with what it must be.
    pub mistyped: Vec<(String, &'static str)>,
    pub unknown: Vec<String>,
}

pub fn is_built_in(object: &Value) -> bool {
    Message::of_object(object) != Message::of_kind("", "")
}

impl Misfits {
    /// Of a kind that is not built in, only the metadata is compared.
    pub fn of(object: &Value) -> Self {
        let (mut misfits, message) = (Self::default(), Message::of_object(object));
        for (name, value) in object.as_object().into_iter().flatten() {
            if name == "metadata" || is_built_in(object) && name != "apiVersion" && name != "kind" {
                misfits.field(message.field(name), value, name.clone());
            }
        }
        misfits
    }

    fn field(&mut self, field: Option<&Field>, value: &Value, path: String) {
        let Some(field) = field else { return self.unknown.push(path) };
        match (field.shape, value) {
            (_, Value::Null) => {}
            (Shape::Single, _) => self.item(field.item, value, path),
            (Shape::List, Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.item(field.item, item, format!("{path}[{index}]"));
                }
            }
            (Shape::Map, Value::Object(entries)) => {
                for (key, entry) in entries {
                    self.item(field.item, entry, format!("{path}[{key:?}]"));
                }
            }
            (Shape::List, _) => self.mistyped.push((path, "a list")),
            (Shape::Map, _) => self.mistyped.push((path, "a map")),
        }
    }

    fn item(&mut self, wanted: Type, value: &Value, path: String) {
        if let (Type::Message(message), Value::Object(fields)) = (wanted, value) {
            for (name, value) in fields {
                self.field(message.field(name), value, format!("{path}.{name}"));
            }
            return;
        }
        let (fits, name) = match wanted {
            Type::String | Type::Bytes | Type::Time | Type::MicroTime => {
                (value.is_string(), "a string")
            }
            Type::Bool => (value.is_boolean(), "true or false"),
            Type::Int32 | Type::Int64 => (value.is_i64(), "an integer"),
            Type::Quantity => (value.is_string() || value.is_number(), "a quantity"),
            Type::IntOrString => (value.is_string() || value.is_i64(), "an integer or a string"),
            Type::Strings => (value.is_array(), "a list"),
            Type::Message(_) => (false, "a map"),
            Type::Json => return,
        };
        if !fits && !value.is_null() {
            self.mistyped.push((path, name));
        }
    }
}
