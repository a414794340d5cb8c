//! Foresees the API server's verdict under one ResourceQuota of a namespace, whoever keeps it.

use k8s_openapi::{api::core::v1::ResourceQuota, jiff::Timestamp};
use serde_json::Value;

use super::{meter::Native, spec};
use crate::{
    quota::{Amounts, Meter, ObjectKind, account::Shortfall},
    rules::At,
};

/// Why the API server will refuse the change. `None` too where that cannot be told.
pub fn local_refusal(
    quota: &ResourceQuota,
    kind: &ObjectKind,
    (old, new): (Option<&Value>, &Value),
) -> Option<String> {
    // The API server goes by the status, which follows the spec a moment later.
    let (written, status) = (quota.spec.as_ref()?, quota.status.as_ref()?);
    let hard = Amounts::parse(status.hard.as_ref()?).ok()?;
    let used = Amounts::parse(status.used.as_ref()?).ok()?;
    let ((_, scopes), faults) = At::collect(|root| spec::compile(written, root));
    let meter = Native::new(hard.iter().map(|(name, _)| name.into()), scopes);
    if !faults.is_empty() || !meter.counted().iter().any(|it| it.is(kind)) {
        return None;
    }
    let measure = |object| meter.measure(kind, object, Timestamp::UNIX_EPOCH).amounts;
    let growth = measure(new).growth_since(&old.map(measure).unwrap_or_default());
    let objection = meter.objection(kind, new).filter(|_| old.is_none());
    objection
        .or_else(|| Some(Shortfall::of(&hard, &used, &Amounts::default(), &growth)?.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_the_status_leaves_no_room_for_is_refused() {
        let [group, version, kind, plural] = ["", "v1", "Pod", "pods"].map(String::from);
        let kind = ObjectKind { group, version, kind, plural };
        let pod = json!({"spec": {"containers": [{"name": "app"}]}});
        let full = Some("exceeded quota on pods: the limit is 2, 2 in use, 1 requested");
        let table = [
            (json!([]), json!({"hard": {"pods": "2"}, "used": {"pods": "1"}}), None, None),
            (json!([]), json!({"hard": {"pods": "2"}, "used": {"pods": "2"}}), None, full),
            (json!([]), json!({"hard": {"pods": "2"}, "used": {"pods": "2"}}), Some(&pod), None),
            (json!(["NotBestEffort"]), json!({"hard": {"pods": "0"}, "used": {}}), None, None),
            (json!([]), json!({"hard": {"secrets": "0"}, "used": {"secrets": "0"}}), None, None),
            (json!([]), json!({}), None, None),
        ];
        for (scopes, status, old, expected) in table {
            let quota =
                json!({"spec": {"hard": {"pods": "0"}, "scopes": scopes}, "status": status});
            let refusal =
                local_refusal(&serde_json::from_value(quota.clone()).unwrap(), &kind, (old, &pod));
            assert_eq!(refusal.as_deref(), expected, "{quota}");
        }
    }
}
