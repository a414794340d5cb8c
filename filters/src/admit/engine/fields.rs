//! Reading and writing objects that may have any shape. Indexing a `Value` to write panics on a
//! field of the wrong type, which the caller chooses, so families write through `map_mut`.

use serde_json::{Map, Value};

/// The items of a list with their positions. Anything else has none.
pub fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    list.as_array().into_iter().flatten().enumerate()
}

/// A string that is there and not empty.
pub fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// The map at `path`, made where it is missing or null. `None` where something else is in the way:
/// the API server refuses such an object.
pub fn map_mut<'a>(object: &'a mut Value, path: &[&str]) -> Option<&'a mut Map<String, Value>> {
    let mut map = object.as_object_mut()?;
    for name in path {
        let field = map.entry(*name).or_insert(Value::Null);
        if field.is_null() {
            *field = Map::new().into();
        }
        map = field.as_object_mut()?;
    }
    Some(map)
}
