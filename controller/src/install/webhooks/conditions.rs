//! The `matchConditions` that we register of our own accord. They keep from the webhook what it
//! has nothing to say about, and what must work while it is down.

use std::collections::BTreeSet;

use serde_json::json;
use tenantgate_filters::{
    admit::{Coverage, Effort, NOT_BY_WILDCARD, Operation},
    labels,
    request::Resource,
    user::{NAMESPACE_WRITERS, User},
};

use super::Installation;

/// Past these, the expression could outgrow what the API server takes, and the rules alone select.
const MOST_KINDS: usize = 200;
const LONGEST: usize = 64 * 1024;
const NODES: &str = "system:nodes";
const SYSTEM_ACCOUNTS: &str = "system:serviceaccounts:kube-system";
const CONTROLLER_MANAGER: &str = "system:kube-controller-manager";
/// What we write before we serve, besides our namespace and configuration.
const INSTALLED: [&str; 3] = ["clusterrolebindings", "clusterroles", "customresourcedefinitions"];
/// Controllers write these all the time, and rules read none of what they are meant for.
const PARTS: [&str; 2] = ["finalize", "status"];

const NAME: &str = "(has(request.name) ? request.name : '')";
const SUBRESOURCE: &str = "(has(request.subResource) ? request.subResource : '')";

/// Whether these conditions may keep from the webhook a write that a family would judge.
pub fn may_spare(own: &Installation, user: &User, resource: &Resource, verb: Operation) -> bool {
    let (is_own, creates) = (user.name == own.user, verb == Operation::Create);
    user.in_group(NODES)
        || match resource.plural.as_str() {
            "nodes" => user.name == CONTROLLER_MANAGER || user.in_group(SYSTEM_ACCOUNTS),
            "namespaces" | "capsuleconfigurations" if creates => is_own,
            "namespaces" => resource.name.as_deref().is_some_and(|it| own.spares(it)),
            plural => is_own && INSTALLED.contains(&plural),
        }
}

pub fn not_by_nodes() -> String {
    format!("!{}", in_group(NODES))
}

pub fn not_by_node_controllers() -> String {
    format!(
        "request.resource.resource != 'nodes' || !(request.userInfo.username == '{CONTROLLER_MANAGER}' || {})",
        in_group(SYSTEM_ACCOUNTS)
    )
}

pub fn not_our_start(own: &Installation) -> String {
    format!(
        "request.userInfo.username != {} || !(request.resource.resource in {} \
         || request.operation == 'CREATE' && request.resource.resource + '/' + {NAME} in {})",
        json!(own.user),
        json!(INSTALLED),
        json!([
            format!("namespaces/{}", own.namespace),
            format!("capsuleconfigurations/{}", own.configuration)
        ]),
    )
}

/// A namespace that has nothing to do with a Tenant matters only when it is created, since its
/// creator may be a tenant user, or when a lent right has strayed to it.
pub fn namespace_of_a_tenant(own: &Installation) -> String {
    let is_marked = |object: &str| {
        format!(
            "{object} != null && (has({object}.metadata.ownerReferences) \
             && {object}.metadata.ownerReferences.exists(it, it.apiVersion.startsWith('capsule.clastix.io')) \
             || has({object}.metadata.labels) && {}.exists(it, it in {object}.metadata.labels))",
            json!([labels::TENANT, labels::PROJECT_TENANT])
        )
    };
    format!(
        "request.resource.group != '' || request.resource.resource != 'namespaces' \
         || (request.operation == 'CREATE' ? !{} || {new} : !({NAME} in {}) && ({} || {new} || {}))",
        in_group("system:masters"),
        json!(own.spared_namespaces()),
        in_group(NAMESPACE_WRITERS),
        is_marked("oldObject"),
        new = is_marked("object"),
    )
}

/// `None` when no such subresource is covered.
pub fn metadata_changes(coverages: &BTreeSet<Coverage>) -> Option<String> {
    coverages.iter().flat_map(|it| it.subresources).find(|it| PARTS.contains(it))?;
    let changes = ["labels", "annotations", "ownerReferences"].map(|field| {
        let [new, old] = ["object", "oldObject"].map(|it| format!("{it}.metadata.{field}"));
        format!("has({new}) != has({old}) || has({new}) && {new} != {old}")
    });
    Some(format!("!({SUBRESOURCE} in {}) || {}", json!(PARTS), changes.join(" || ")))
}

/// Narrows rules that name every resource of a group to the kinds that are meant.
pub fn covered_kinds(coverages: &BTreeSet<Coverage>) -> Option<String> {
    let term = |coverage: &Coverage| {
        let operations: Vec<_> = coverage.operations.iter().map(|it| it.as_str()).collect();
        let (group, name) = match &coverage.plural {
            Some(plural) => ("request.resource.group", glob("request.resource.resource", plural)),
            None => ("request.kind.group", glob("request.kind.kind", &coverage.kind)),
        };
        let mut terms = vec![
            glob(group, &coverage.group),
            name,
            format!("request.operation in {}", json!(operations)),
            format!("{SUBRESOURCE} in {}", json!(coverage.subresources)),
        ];
        if coverage.kind.contains('*') {
            let spared = json!(NOT_BY_WILDCARD.map(|(group, kind)| format!("{group}/{kind}")));
            terms.push(format!("!(request.kind.group + '/' + request.kind.kind in {spared})"));
        }
        if coverage.effort == Effort::Convenience {
            terms.push(
                "request.kind.group + '/' + request.kind.kind != 'coordination.k8s.io/Lease'"
                    .into(),
            );
        }
        terms.join(" && ")
    };
    let terms = Vec::from_iter(coverages.iter().map(term).collect::<BTreeSet<_>>());
    (terms.len() <= MOST_KINDS).then(|| terms.join(" || ")).filter(|it| it.len() <= LONGEST)
}

/// The pattern holds only letters, digits, `-`, `.` and `*`.
fn glob(field: &str, pattern: &str) -> String {
    match pattern.contains('*') {
        true => format!("{field}.matches('^{}$')", pattern.replace('.', "[.]").replace('*', ".*")),
        false => format!("{field} == '{pattern}'"),
    }
}

fn in_group(group: &str) -> String {
    format!("(has(request.userInfo.groups) && '{group}' in request.userInfo.groups)")
}
