//! Tolerations. The API server gives every Pod two of its own: before a webhook sees it, and after
//! the proxy has. So that both doors store the same list, those two always end up last, and go only
//! where the API server would not have added them.

use std::collections::HashSet;

use serde_json::{Value, json};
use tenantgate_api::names;

use super::{
    lists::{slice, upsert},
    property::Property,
    shape::{LABEL_VALUE, Shape},
};
use crate::{admit::fields::text, rules::At};

pub static TOLERATIONS: Property = Property {
    merge,
    replace,
    may_change: |old, new, _| {
        let kept: HashSet<_> = slice(new).iter().map(identity).collect();
        slice(old).iter().all(|it| is_default(it) || kept.contains(&identity(it)))
    },
    ..Property::new(
        "placement.tolerations",
        &["tolerations"],
        &Shape::List(&Shape::With(&TOLERATION, check)),
    )
};

const DEFAULT_KEYS: [&str; 2] = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
const DEFAULT_SECONDS: i64 = 300;
const SECONDS: &str = "tolerationSeconds";
const TOLERATION: Shape = Shape::Object(
    &[],
    &[
        ("key", Shape::Text(|it| it.is_empty() || names::is_label_key(it), "a valid label key")),
        ("operator", Shape::OneOf(&["Equal", "Exists", ""])),
        ("value", LABEL_VALUE),
        ("effect", Shape::OneOf(&["NoSchedule", "PreferNoSchedule", "NoExecute", ""])),
        (SECONDS, Shape::Integer(i64::MIN, i64::MAX)),
    ],
);

pub fn is_default(toleration: &Value) -> bool {
    toleration[SECONDS] == DEFAULT_SECONDS
        && matches!(
            identifying(toleration),
            [Some(key), Some("Exists"), None, Some("NoExecute")] if DEFAULT_KEYS.contains(&key)
        )
}

/// As the API server's `DefaultTolerationSeconds` plugin does.
pub fn add_defaults(spec: &mut Value) {
    let own = slice(TOLERATIONS.read(spec));
    let missing = DEFAULT_KEYS.into_iter().filter(|key| !covers(own, key)).map(default);
    let all = own.iter().cloned().chain(missing).collect();
    TOLERATIONS.write(spec, all);
}

fn merge(list: &mut Value, supplied: &Value) -> Result<(), String> {
    if slice(supplied).is_empty() {
        return Ok(());
    }
    let own = slice(list).iter().rposition(|it| !is_default(it)).map_or(0, |last| last + 1);
    let defaults = list.as_array_mut().map(|all| all.split_off(own)).unwrap_or_default();
    upsert(list, supplied, identity, |toleration, new| {
        let Some(fields) = toleration.as_object_mut() else { return };
        fields.remove(SECONDS);
        fields.extend(new.get(SECONDS).map(|seconds| (SECONDS.into(), seconds.clone())));
    });
    put_back(list, &defaults, supplied);
    Ok(())
}

fn replace(list: &mut Value, supplied: &Value) -> Result<(), String> {
    let old = std::mem::replace(list, supplied.clone());
    put_back(list, slice(&old), supplied);
    Ok(())
}

fn put_back(list: &mut Value, old: &[Value], supplied: &Value) {
    let Some(list) = list.as_array_mut() else { return };
    for key in DEFAULT_KEYS.into_iter().filter(|key| !covers(slice(supplied), key)) {
        list.extend(old.iter().find(|it| it["key"] == key && is_default(it)).cloned());
    }
}

/// Whether the API server would see no need for its toleration of `key`.
fn covers(tolerations: &[Value], key: &str) -> bool {
    let is_or_any = |field: &Value, wanted| text(field).is_none_or(|it| it == wanted);
    tolerations.iter().any(|it| is_or_any(&it["key"], key) && is_or_any(&it["effect"], "NoExecute"))
}

fn default(key: &str) -> Value {
    json!({"key": key, "operator": "Exists", "effect": "NoExecute", SECONDS: DEFAULT_SECONDS})
}

fn identity(toleration: &Value) -> Value {
    json!(identifying(toleration))
}

fn identifying(toleration: &Value) -> [Option<&str>; 4] {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|name| text(&toleration[name]));
    [key, operator.or(Some("Equal")), value, effect]
}

fn check(toleration: &Value, at: &At) {
    let exists = toleration["operator"] == "Exists";
    if !exists && text(&toleration["key"]).is_none() {
        at.field("operator").fault("must be Exists when there is no key");
    }
    if exists && text(&toleration["value"]).is_some() {
        at.field("value").fault("must be empty when the operator is Exists");
    }
    if !toleration[SECONDS].is_null() && toleration["effect"] != "NoExecute" {
        at.field("effect").fault("must be NoExecute beside tolerationSeconds");
    }
}
