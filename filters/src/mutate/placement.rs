//! The scheduler, the node selector and spread constraints.

use serde_json::Value;

use super::{
    lists::{texts, upsert},
    property::{Property, fill, overwrite},
    shape::{LABEL_KEY, OBJECT_NAME, SELECTOR, Shape, distinct, label_keys_need_selector},
};
use crate::rules::At;

pub static SCHEDULER: Property = Property {
    merge: fill,
    ..Property::new("placement.scheduler", &["schedulerName"], &OBJECT_NAME)
};

pub static NODE_SELECTOR: Property = Property {
    merge: merge_labels,
    may_change: |old, new, is_gated| {
        is_gated && old.as_object().into_iter().flatten().all(|(key, it)| new[key] == *it)
    },
    ..Property::new("placement.nodeSelector", &["nodeSelector"], &Shape::Labels)
};

pub static SPREAD: Property = Property {
    merge: |list, supplied| {
        upsert(list, supplied, |it| texts(it, &SPREAD_IDENTITY), Value::clone_from);
        Ok(())
    },
    ..Property::new(
        "placement.topologySpreadConstraints",
        &["topologySpreadConstraints"],
        &Shape::With(&Shape::List(&Shape::With(&CONSTRAINT, check_constraint)), |list, at| {
            distinct(list, &SPREAD_IDENTITY, at);
        }),
    )
};

const SPREAD_IDENTITY: [&str; 2] = ["topologyKey", "whenUnsatisfiable"];
const POSITIVE: Shape = Shape::Integer(1, i32::MAX as i64);
const NODE_POLICY: Shape = Shape::OneOf(&["Honor", "Ignore"]);
const CONSTRAINT: Shape = Shape::Object(
    &[
        ("topologyKey", LABEL_KEY),
        ("whenUnsatisfiable", Shape::OneOf(&["DoNotSchedule", "ScheduleAnyway"])),
        ("maxSkew", POSITIVE),
    ],
    &[
        ("labelSelector", SELECTOR),
        ("matchLabelKeys", Shape::List(&LABEL_KEY)),
        ("minDomains", POSITIVE),
        ("nodeAffinityPolicy", NODE_POLICY),
        ("nodeTaintsPolicy", NODE_POLICY),
    ],
);

fn merge_labels(labels: &mut Value, supplied: &Value) -> Result<(), String> {
    match (labels, supplied) {
        (Value::Object(labels), Value::Object(supplied)) => labels.extend(supplied.clone()),
        (labels @ Value::Null, _) => overwrite(labels, supplied)?,
        _ => {}
    }
    Ok(())
}

fn check_constraint(constraint: &Value, at: &At) {
    label_keys_need_selector(constraint, at);
    if !constraint["minDomains"].is_null() && constraint["whenUnsatisfiable"] == "ScheduleAnyway" {
        at.field("minDomains").fault("needs whenUnsatisfiable: DoNotSchedule");
    }
}
