//! Capsule's QuantityLedger lacks fields that we keep in ours. Adding them prunes nothing.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde_json::{Value, json};

/// A merge patch, if any is missing.
pub fn additions(
    stored: &CustomResourceDefinition,
    wanted: &CustomResourceDefinition,
) -> Option<Value> {
    const STATUS: &str = "/0/schema/openAPIV3Schema/properties/status/properties";
    const RESERVATION: &str = "/reservations/items/properties";
    if wanted.spec.names.kind != "QuantityLedger" {
        return None;
    }
    let (ours, mut theirs) = (json!(wanted.spec.versions), json!(stored.spec.versions));
    let mut has_added = false;
    for (place, field) in [("", "account"), (RESERVATION, "amounts"), (RESERVATION, "replaces")] {
        let place = format!("{STATUS}{place}");
        let fields = theirs.pointer_mut(&place)?.as_object_mut()?;
        if !fields.contains_key(field) {
            fields.insert(field.into(), ours.pointer(&place)?[field].clone());
            has_added = true;
        }
    }
    let metadata = json!({"resourceVersion": stored.metadata.resource_version});
    has_added.then(|| json!({"metadata": metadata, "spec": {"versions": theirs}}))
}

#[cfg(test)]
mod tests {
    use kube::CustomResourceExt;
    use tenantgate_api::QuantityLedger;

    use super::*;

    #[test]
    fn only_what_is_missing_is_added_and_foreign_fields_stay() {
        let ours = QuantityLedger::crd();
        assert_eq!(additions(&ours, &ours), None);

        let status = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties";
        let mut whole = json!(ours);
        whole.pointer_mut(status).unwrap()["foreign"] = json!({"type": "string"});
        let mut theirs = whole.clone();
        let fields = theirs.pointer_mut(status).unwrap();
        fields.as_object_mut().unwrap().remove("account");
        let reservation = fields["reservations"]["items"]["properties"].as_object_mut().unwrap();
        reservation.retain(|name, _| name != "amounts" && name != "replaces");
        let patch = additions(&serde_json::from_value(theirs).unwrap(), &ours).unwrap();
        assert_eq!(patch["spec"]["versions"], whole["spec"]["versions"]);
    }
}
