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
    "spec.rules",
    "spec.runtimeClasses",
    "spec.serviceOptions.additionalMetadata",
    "spec.serviceOptions.allowedServices",
    "spec.serviceOptions.externalIPs",
    "spec.serviceOptions.forbiddenAnnotations",
    "spec.serviceOptions.forbiddenLabels",
    "spec.storageClasses",
];

/// Values that the schema fills in, and that restrict nothing.
const HARMLESS_DEFAULTS: &[(&str, &str)] = &[("spec.resourceQuotas.scope", "Tenant")];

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
        _ if asks_for_something(path, value) => found.push(path.into()),
        _ => {}
    }
}

fn asks_for_something(path: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(on) => *on,
        Value::String(text) => !HARMLESS_DEFAULTS.contains(&(path, text)),
        Value::Number(_) => true,
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => {
            fields.iter().any(|(name, value)| asks_for_something(&format!("{path}.{name}"), value))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_fields_that_ask_for_something_are_reported() {
        let table = [
            (json!({"namespaceOptions": {"quota": 2}, "forceTenantPrefix": true}), vec![]),
            (json!({"ingressOptions": {}, "resourceQuotas": {}, "limitRanges": {}}), vec![]),
            (json!({"serviceOptions": {"allowedServices": {}}}), vec![]),
            (
                json!({"owners": [{"kind": "User", "name": "o", "proxySettings": [{"kind": "Nodes", "operations": ["List"]}]}]}),
                vec![],
            ),
            (
                json!({"resourceQuotas": {"items": [{"hard": {"pods": "1"}}]}}),
                vec!["spec.resourceQuotas"],
            ),
            (
                json!({"cordoned": true, "namespaceOptions": {"forbiddenLabels": {"denied": ["a"]}}}),
                vec![],
            ),
        ];
        for (spec, expected) in table {
            let found = unenforced_fields(&serde_json::from_value(spec.clone()).unwrap());
            assert_eq!(found, expected, "{spec}");
        }
    }
}
