//! Finds what a Tenant asks for that nothing here enforces, so that its status can say so.

use serde_json::Value;
use tenantgate_api::TenantSpec;

/// Fields that are honoured with everything below them.
const HONOURED: &[&str] = &[
    "spec.additionalRoleBindings",
    "spec.containerRegistries",
    "spec.cordoned",
    "spec.data",
    "spec.deviceClasses",
    "spec.forceTenantPrefix",
    "spec.gatewayOptions",
    "spec.imagePullPolicies",
    "spec.ingressOptions.allowWildcardHostnames",
    "spec.ingressOptions.allowedClasses",
    "spec.ingressOptions.allowedHostnames",
    "spec.ingressOptions.hostnameCollisionScope",
    "spec.limitRanges",
    "spec.namespaceOptions",
    "spec.networkPolicies",
    "spec.nodeSelector",
    "spec.owners",
    "spec.permissions",
    "spec.podOptions",
    "spec.preventDeletion",
    "spec.priorityClasses",
    "spec.resourceQuotas",
    "spec.rules",
    "spec.runtimeClasses",
    "spec.serviceOptions.additionalMetadata",
    "spec.serviceOptions.allowedServices",
    "spec.serviceOptions.externalIPs",
    "spec.serviceOptions.forbiddenAnnotations",
    "spec.serviceOptions.forbiddenLabels",
    "spec.storageClasses",
];

/// The paths of the fields, in order.
pub fn unenforced_fields(spec: &TenantSpec) -> Vec<String> {
    let mut found = Vec::new();
    collect("spec", &serde_json::to_value(spec).unwrap_or_default(), &mut found);
    found.sort();
    found
}

fn collect(path: &str, value: &Value, found: &mut Vec<String>) {
    let holds_honoured = |honoured: &&str| honoured.starts_with(&format!("{path}."));
    match value {
        _ if HONOURED.contains(&path) => {}
        Value::Object(fields) if HONOURED.iter().any(holds_honoured) => {
            for (name, value) in fields {
                collect(&format!("{path}.{name}"), value, found);
            }
        }
        _ if asks_for_something(value) => found.push(path.into()),
        _ => {}
    }
}

fn asks_for_something(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::String(_) | Value::Number(_) => true,
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(asks_for_something),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_field_that_is_not_honoured_and_asks_for_something_is_reported() {
        let spec = json!({
            "resourceQuotas": {"items": [{"hard": {"pods": "1"}}]},
            "ingressOptions": {"allowWildcardHostnames": true, "novel": {"on": true}, "off": false},
            "idle": {"items": []},
        });
        let mut found = Vec::new();
        collect("spec", &spec, &mut found);
        assert_eq!(found, ["spec.ingressOptions.novel"]);
    }
}
