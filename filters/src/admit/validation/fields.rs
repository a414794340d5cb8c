//! The kinds of field that several of our resources have.

use std::collections::BTreeMap;

use k8s_openapi::{api::rbac::v1 as rbac, apimachinery::pkg::apis::meta::v1::LabelSelector};
use tenantgate_api::{AdditionalRoleBinding, Selector, SubjectKind, names};

use crate::{rules::At, user::service_account};

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

/// Checks each item of the list at `at`.
pub fn each<T>(items: &[T], at: &At, check: impl Fn(&T, &At)) {
    items.iter().enumerate().for_each(|(index, item)| check(item, &at.index(index)));
}

/// A fault that `text` is not `what`, unless it `is`.
pub fn require(text: &str, is: impl Fn(&str) -> bool, what: &str, at: &At) {
    if !is(text) {
        at.fault(format!("{text:?} is not {what}"));
    }
}

pub fn one_of(text: Option<&str>, known: &[&str], at: &At) {
    if let Some(text) = text {
        require(text, |it| known.contains(&it), &format!("one of {}", known.join(", ")), at);
    }
}

pub fn namespace_name(name: &str, at: &At) {
    require(name, names::is_dns_label, "a valid name for a namespace", at);
}

pub fn object_name(name: &str, at: &At) {
    require(name, names::is_dns_subdomain, "a valid name for an object", at);
}

pub fn role_name(name: &str, at: &At) {
    let is_segment = |name: &str| !["", ".", ".."].contains(&name) && !name.contains(['/', '%']);
    require(name, is_segment, "a valid name for a ClusterRole", at);
}

pub fn role_names(names: &[String], at: &At) {
    each(names, at, |name, at| role_name(name, at));
}

pub fn selector(selector: &LabelSelector, at: &At) {
    at.ok(Selector::try_from(selector));
}

fn labels(labels: &BTreeMap<String, String>, at: &At) {
    for (key, value) in labels {
        require(key, names::is_label_key, "a valid label key", &at.key(key));
        require(value, names::is_label_value, "a valid label value", &at.key(key));
    }
}

/// The `labels` and `annotations` of what is at `at`.
pub fn metadata(own: &BTreeMap<String, String>, annotations: &BTreeMap<String, String>, at: &At) {
    labels(own, &at.field("labels"));
    let is_key = |key: &str| names::is_label_key(&key.to_ascii_lowercase());
    for key in annotations.keys() {
        require(key, is_key, "a valid annotation key", &at.field("annotations").key(key));
    }
}

/// The subject at `at`, whose name is the one that it authenticates with.
pub fn subject(kind: SubjectKind, name: &str, at: &At) {
    let at = at.field("name");
    let is_account = |name: &str| {
        service_account(name).is_some_and(|(namespace, name)| {
            names::is_dns_label(namespace) && names::is_dns_subdomain(name)
        })
    };
    match kind {
        SubjectKind::ServiceAccount => {
            require(name, is_account, "of the form system:serviceaccount:<namespace>:<name>", &at);
        }
        _ if name.is_empty() => at.fault("must not be empty"),
        _ => {}
    }
}

pub fn binding(binding: &AdditionalRoleBinding, at: &At) {
    role_name(&binding.cluster_role_name, &at.field("clusterRoleName"));
    each(&binding.subjects, &at.field("subjects"), bound_subject);
    metadata(&binding.labels, &binding.annotations, at);
}

/// As the API server validates the subject of a RoleBinding.
fn bound_subject(subject: &rbac::Subject, at: &At) {
    one_of(Some(&subject.kind), &["User", "Group", "ServiceAccount"], &at.field("kind"));
    let group = subject.api_group.as_deref().filter(|group| !group.is_empty());
    if subject.kind == "ServiceAccount" {
        object_name(&subject.name, &at.field("name"));
        if let Some(namespace) = subject.namespace.as_deref().filter(|name| !name.is_empty()) {
            namespace_name(namespace, &at.field("namespace"));
        }
        if group.is_some() {
            at.field("apiGroup").fault("must be empty for a ServiceAccount");
        }
    } else {
        self::subject(SubjectKind::User, &subject.name, at);
        one_of(group, &[RBAC_GROUP], &at.field("apiGroup"));
    }
}
