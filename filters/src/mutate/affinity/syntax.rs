//! What a valid affinity looks like.

use serde_json::Value;
use tenantgate_api::names;

use super::{MOST_ALTERNATIVES, NODES, PODS, PREFERRED, REQUIRED, TERMS};
use crate::{
    mutate::{
        lists::slice,
        shape::{
            LABEL_KEY, LABEL_VALUE, OBJECT_NAME, SELECTOR,
            Shape::{self, Integer, List, Object, OneOf, Text, With},
            label_keys_need_selector,
        },
    },
    rules::At,
};

pub const AFFINITY: Shape =
    Object(&[], &[(NODES, NODE_BRANCH), (PODS[0], POD_BRANCH), (PODS[1], POD_BRANCH)]);

const WEIGHT: (&str, Shape) = ("weight", Integer(1, 100));

const NODE_BRANCH: Shape = Object(
    &[],
    &[
        (REQUIRED, Object(&[(TERMS, With(&List(&NODE_TERM), check_alternatives))], &[])),
        (PREFERRED, List(&Object(&[WEIGHT, ("preference", NODE_TERM)], &[]))),
    ],
);
const NODE_TERM: Shape = Object(
    &[],
    &[
        ("matchExpressions", List(&With(&BY_LABEL, check_values))),
        ("matchFields", List(&With(&BY_FIELD, check_one_name))),
    ],
);
const BY_LABEL: Shape = Object(
    &[
        ("key", LABEL_KEY),
        ("operator", OneOf(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])),
    ],
    &[("values", List(&LABEL_VALUE))],
);
const BY_FIELD: Shape = Object(
    &[("key", OneOf(&["metadata.name"])), ("operator", OneOf(&["In", "NotIn"]))],
    &[("values", List(&OBJECT_NAME))],
);

const POD_BRANCH: Shape = Object(
    &[],
    &[
        (REQUIRED, List(&POD_TERM)),
        (PREFERRED, List(&Object(&[WEIGHT, ("podAffinityTerm", POD_TERM)], &[]))),
    ],
);
const POD_TERM: Shape = With(
    &Object(
        &[("topologyKey", LABEL_KEY)],
        &[
            ("labelSelector", SELECTOR),
            ("namespaceSelector", SELECTOR),
            ("namespaces", List(&Text(names::is_dns_label, "a valid name for a namespace"))),
            ("matchLabelKeys", List(&LABEL_KEY)),
            ("mismatchLabelKeys", List(&LABEL_KEY)),
        ],
    ),
    label_keys_need_selector,
);

fn check_alternatives(terms: &Value, at: &At) {
    at.at_most(MOST_ALTERNATIVES, slice(terms).len());
    if slice(terms).is_empty() {
        at.fault("needs at least one term");
    }
}

fn check_values(requirement: &Value, at: &At) {
    let is_integer = |it: &Value| it.as_str().is_some_and(|it| it.parse::<i64>().is_ok());
    let problem = match (requirement["operator"].as_str(), slice(&requirement["values"])) {
        (Some("In" | "NotIn"), []) => "needs at least one value",
        (Some("Exists" | "DoesNotExist"), [_, ..]) => "must be empty for this operator",
        (Some("Gt" | "Lt"), [only]) if is_integer(only) => return,
        (Some("Gt" | "Lt"), _) => "must be one integer for this operator",
        _ => return,
    };
    at.field("values").fault(problem);
}

fn check_one_name(requirement: &Value, at: &At) {
    if slice(&requirement["values"]).len() != 1 {
        at.field("values").fault("must be one node's name");
    }
}
