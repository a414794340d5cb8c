//! Capsule's QuantityLedger lacks fields that we keep in ours. Adding them prunes nothing.

use serde_json::Value;

/// The `versions` of the stored CRD's spec with those fields, if any is missing.
pub fn completed(stored: &Value, wanted: &Value) -> Option<Value> {
    const STATUS: &str = "/0/schema/openAPIV3Schema/properties/status/properties";
    const RESERVATION: &str = "/reservations/items/properties";
    if wanted["names"]["kind"] != "QuantityLedger" {
        return None;
    }
    let (ours, mut theirs) = (&wanted["versions"], stored["versions"].clone());
    let mut has_added = false;
    for (place, field) in [("", "account"), (RESERVATION, "amounts"), (RESERVATION, "replaces")] {
        let place = format!("{STATUS}{place}");
        let fields = theirs.pointer_mut(&place)?.as_object_mut()?;
        if !fields.contains_key(field) {
            fields.insert(field.into(), ours.pointer(&place)?[field].clone());
            has_added = true;
        }
    }
    has_added.then_some(theirs)
}

#[cfg(test)]
mod tests {
    use kube::CustomResourceExt;
    use serde_json::json;
    use tenantgate_api::QuantityLedger;

    use super::*;

    #[test]
    fn only_what_is_missing_is_added_and_foreign_fields_stay() {
        let ours = json!(QuantityLedger::crd().spec);
        assert_eq!(completed(&ours, &ours), None);

        let status = "/versions/0/schema/openAPIV3Schema/properties/status/properties";
        let mut whole = ours.clone();
        whole.pointer_mut(status).unwrap()["foreign"] = json!({"type": "string"});
        let mut theirs = whole.clone();
        let fields = theirs.pointer_mut(status).unwrap();
        fields.as_object_mut().unwrap().remove("account");
        let reservation = fields["reservations"]["items"]["properties"].as_object_mut().unwrap();
        reservation.retain(|name, _| name != "amounts" && name != "replaces");
        assert_eq!(completed(&theirs, &ours).unwrap(), whole["versions"]);
    }
}
