//! The webhook that warns the writer of a Tenant. Its answers name objects all over the cluster, so
//! its path holds a pass, which tells the API server's reviews from forged ones.
//!
//! It is a webhook of its own because it fails open: the API server quotes the path of a failed call
//! to the writer otherwise.

use aws_lc_rs::constant_time::verify_slices_are_equal;
use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, MutatingWebhook, RuleWithOperations,
};
use tenantgate_filters::admit::Phase;

use super::{
    DOMAIN, Route,
    plan::{Group, blank},
};

const GROUP: &str = "capsule.clastix.io";
const CHANGES_THE_SPEC: &str = "request.operation != 'UPDATE' || !has(object.spec) \
                                || !has(oldObject.spec) || object.spec != oldObject.spec";

/// `None` unless Tenants are validated in this phase.
pub fn webhook(phase: Phase, groups: &[Group]) -> Option<MutatingWebhook> {
    let mut coverages = groups.iter().flat_map(|it| &it.coverages);
    coverages.find(|it| phase == Phase::Validating && it.group == GROUP && it.kind == "Tenant")?;

    let all = |values: &[&str]| Some(values.iter().map(ToString::to_string).collect());
    Some(MutatingWebhook {
        rules: Some(vec![RuleWithOperations {
            api_groups: all(&[GROUP]),
            api_versions: all(&["*"]),
            resources: all(&["tenants"]),
            operations: all(&["CREATE", "UPDATE", "DELETE"]),
            scope: Some("Cluster".into()),
        }]),
        namespace_selector: Some(Default::default()),
        object_selector: Some(Default::default()),
        match_conditions: Some(vec![MatchCondition {
            name: "changes-the-spec".into(),
            expression: CHANGES_THE_SPEC.into(),
        }]),
        ..blank(name(), phase)
    })
}

pub fn name() -> String {
    format!("tenant-warnings.{DOMAIN}")
}

pub fn new_pass() -> Result<String, String> {
    let mut random = [0; 16];
    aws_lc_rs::rand::fill(&mut random).map_err(|_| "the system gives no random bytes")?;
    Ok(format!("{}{:032x}", Route::PASS, u128::from_be_bytes(random)))
}

pub fn is_same_pass(one: &str, other: &str) -> bool {
    verify_slices_are_equal(one.as_bytes(), other.as_bytes()).is_ok()
}
