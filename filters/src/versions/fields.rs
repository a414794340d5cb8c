//! The fields that v1beta1 has. Each means the same in v1beta2, so its schema is a part of that one.

use serde_json::{Map, Value};

use super::{NEW_API_VERSION, OLD};

const NAMES: &str = "allowed allowedRegex";
const METADATA: &str = "annotations labels";
const FORBIDDEN: &str = "denied deniedRegex";
pub(super) const OWNER: &str = "/spec/owners";

/// The fields at each place. A field that has no row is there whole.
const FIELDS: &[(&str, &str)] = &[
    ("", "apiVersion kind metadata spec status"),
    ("/spec", "additionalRoleBindings containerRegistries imagePullPolicies ingressOptions"),
    ("/spec", "limitRanges namespaceOptions networkPolicies nodeSelector owners"),
    ("/spec", "priorityClasses resourceQuotas serviceOptions storageClasses"),
    ("/spec/containerRegistries", NAMES),
    ("/spec/ingressOptions", "allowedClasses allowedHostnames hostnameCollisionScope"),
    ("/spec/ingressOptions/allowedClasses", NAMES),
    ("/spec/ingressOptions/allowedHostnames", NAMES),
    ("/spec/limitRanges", "items"),
    ("/spec/namespaceOptions", "additionalMetadata quota"),
    ("/spec/namespaceOptions/additionalMetadata", METADATA),
    ("/spec/networkPolicies", "items"),
    (OWNER, "kind name proxySettings"),
    ("/spec/priorityClasses", NAMES),
    ("/spec/resourceQuotas", "items scope"),
    ("/spec/serviceOptions", "additionalMetadata allowedServices externalIPs"),
    ("/spec/serviceOptions", "forbiddenAnnotations forbiddenLabels"),
    ("/spec/serviceOptions/additionalMetadata", METADATA),
    ("/spec/serviceOptions/allowedServices", "externalName loadBalancer nodePort"),
    ("/spec/serviceOptions/externalIPs", "allowed"),
    ("/spec/serviceOptions/forbiddenAnnotations", FORBIDDEN),
    ("/spec/serviceOptions/forbiddenLabels", FORBIDDEN),
    ("/spec/storageClasses", NAMES),
    ("/status", "namespaces size state"),
];

/// The CRD's entry for v1beta1, from the one for v1beta2. It is not served: without the conversion
/// webhook, a write would drop every other field.
pub fn old_definition(new: &Value) -> Value {
    let mut schema = new["schema"]["openAPIV3Schema"].clone();
    narrow(&mut schema, "");
    let columns = new["additionalPrinterColumns"].as_array().into_iter().flatten();
    let has_field = |it: &&Value| !it["jsonPath"].to_string().contains(".conditions");
    serde_json::json!({
        "name": OLD, "served": false, "storage": false, "deprecated": true,
        "deprecationWarning": format!("this version of Tenant is deprecated; use {NEW_API_VERSION}"),
        "schema": {"openAPIV3Schema": schema},
        "subresources": new["subresources"],
        "additionalPrinterColumns": columns.filter(has_field).collect::<Vec<_>>(),
    })
}

/// Takes out of the map at `place` what v1beta1 lacks, and returns that.
pub(super) fn split(value: &mut Value, place: &str) -> Value {
    let mut rest = Map::new();
    if let Some(fields) = value.as_object_mut().filter(|_| has_row(place)) {
        for (name, mut field) in std::mem::take(fields) {
            if !has(place, &name) {
                rest.insert(name, field);
                continue;
            }
            let inner = split(&mut field, &format!("{place}/{name}"));
            if inner.as_object().is_some_and(|it| !it.is_empty()) {
                rest.insert(name.clone(), inner);
            }
            fields.insert(name, field);
        }
    }
    rest.into()
}

fn narrow(schema: &mut Value, place: &str) {
    let Some(keywords) = schema.as_object_mut() else { return };
    // v1beta2 has the same texts, and they are most of the size.
    keywords.remove("description");
    if place == "/status" {
        keywords.remove("default");
    }
    let is_kept = |name: &str| !has_row(place) || has(place, name);
    if let Some(Value::Array(required)) = keywords.get_mut("required") {
        required.retain(|name| name.as_str().is_some_and(is_kept));
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.retain(|name, _| is_kept(name));
        properties.iter_mut().for_each(|(name, it)| narrow(it, &format!("{place}/{name}")));
    }
    keywords.get_mut("items").into_iter().for_each(|items| narrow(items, place));
}

fn has_row(place: &str) -> bool {
    FIELDS.iter().any(|(at, _)| *at == place)
}

fn has(place: &str, name: &str) -> bool {
    FIELDS.iter().any(|(at, names)| *at == place && names.split(' ').any(|it| it == name))
}
