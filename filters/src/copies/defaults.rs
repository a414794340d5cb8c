//! Brings two specs that the API server would store alike into the same form, for comparison.

use serde_json::{Map, Value, json};
use tenantgate_api::quantity::Quantity;

/// For a container, each pair is a field and the one that fills its gaps, in this order.
const FALLBACKS: [(&str, &str); 3] =
    [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")];

pub fn limit_range(spec: &mut Value) {
    for limit in objects(spec.get_mut("limits")) {
        let is_of_container = limit.get("type").is_some_and(|it| it == "Container");
        for (field, fallback) in FALLBACKS.into_iter().filter(|_| is_of_container) {
            let amounts = |name| limit.get(name).and_then(Value::as_object).cloned();
            let all = [fallback, field].into_iter().filter_map(amounts).flatten().collect();
            limit.insert(field.into(), Value::Object(all));
        }
        limit.retain(|_, field| field.as_object().is_none_or(|amounts| !amounts.is_empty()));
        for amount in limit.values_mut().filter_map(Value::as_object_mut).flat_map(Map::values_mut)
        {
            if let Some(thousandths) = thousandths(amount) {
                *amount = json!(thousandths);
            }
        }
    }
}

pub fn network_policy(spec: &mut Value) {
    let Some(spec) = spec.as_object_mut() else { return };
    let types = match spec.contains_key("egress") {
        true => json!(["Ingress", "Egress"]),
        false => json!(["Ingress"]),
    };
    spec.entry("policyTypes").or_insert(types);
    spec.entry("podSelector").or_insert(json!({}));
    for direction in ["ingress", "egress"] {
        for port in objects(spec.get_mut(direction)).flat_map(|it| objects(it.get_mut("ports"))) {
            port.entry("protocol").or_insert(json!("TCP"));
        }
    }
}

/// Other empty objects stay: an empty selector or rule means everything, and none means nothing.
pub fn drop_empty(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty),
        Value::Object(fields) => fields.retain(|name, field| {
            drop_empty(field);
            match field {
                Value::Null => false,
                Value::Array(items) => !items.is_empty(),
                Value::Object(labels) => name != "matchLabels" || !labels.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}

/// The API server rounds up to these, and writes the amount in a notation of its choice.
fn thousandths(amount: &Value) -> Option<f64> {
    Some(amount.as_str()?.parse::<Quantity>().ok()?.checked_mul(1000)?.to_f64().ceil())
}

fn objects(list: Option<&mut Value>) -> impl Iterator<Item = &mut Map<String, Value>> {
    list.and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}
