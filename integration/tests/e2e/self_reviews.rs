//! `kubectl auth can-i`, its `--list` and `auth whoami` say what the proxy does.

mod clients;

use serde_json::{Value, json};
use tenantgate_filters::request::{RequestInfo, Verb};
use tenantgate_integration::{Actor, TENANT_GROUP, wait_until};

use crate::{
    confinement::{attempt, empower, volume},
    shared,
    tenancy::{Tenant, unique},
    views::{Pair, admin, config_map},
};

const REVIEWS: &str = "/apis/authorization.k8s.io/v1";

/// Whether an owner may, whether one may whom RBAC allows nearly everything, and the request.
const REQUESTS: &[(bool, bool, &str)] = &[
    (true, true, "GET /api/v1/namespaces"),
    (true, true, "GET /api/v1/namespaces?watch=1"),
    (true, true, "GET /api/v1/namespaces/$home"),
    (false, false, "GET /api/v1/namespaces/$next"),
    (false, false, "GET /api/v1/namespaces/missing"),
    (true, true, r#"POST /api/v1/namespaces {"metadata":{"name":"$ours-new"}}"#),
    (true, true, "PATCH /api/v1/namespaces/$home"),
    (true, true, r#"PUT /api/v1/namespaces/$home {"metadata":$metadata}"#),
    (false, true, "PATCH /api/v1/namespaces/$home/status"),
    (true, true, "DELETE /api/v1/namespaces/$home"),
    (false, false, "PATCH /api/v1/namespaces/$next"),
    (false, false, "DELETE /api/v1/namespaces/$next"),
    (true, true, "GET /api/v1/configmaps"),
    (true, true, "GET /apis/apps/v1/deployments"),
    (true, true, "GET /api/v1/namespaces/$home/configmaps/there"),
    (true, true, "DELETE /api/v1/namespaces/$home/configmaps?labelSelector=made=none"),
    (false, false, "GET /api/v1/namespaces/$next/configmaps"),
    (false, false, "GET /api/v1/namespaces/$next/configmaps/there"),
    (false, false, "DELETE /api/v1/namespaces/$next/configmaps/there"),
    (false, false, "GET /api/v1/namespaces/missing/configmaps"),
    (false, true, "GET /api/v1/namespaces/kube-system/configmaps"),
    (true, true, "GET /apis/capsule.clastix.io/v1beta2/tenants"),
    (true, true, "GET /apis/capsule.clastix.io/v1beta2/tenants/$ours"),
    (false, false, "GET /apis/capsule.clastix.io/v1beta2/tenants/$theirs"),
    (false, true, "PATCH /apis/capsule.clastix.io/v1beta2/tenants/$ours"),
    (false, false, "PATCH /apis/capsule.clastix.io/v1beta2/tenants/$theirs"),
    (false, false, "PATCH /apis/capsule.clastix.io/v1beta2/capsuleconfigurations/default"),
    (true, true, "GET /api/v1/persistentvolumes"),
    (true, true, "GET /api/v1/persistentvolumes/$ours"),
    (false, false, "GET /api/v1/persistentvolumes/$theirs"),
    (false, true, "DELETE /api/v1/persistentvolumes/$ours"),
    (false, false, "DELETE /api/v1/persistentvolumes/$theirs"),
    (false, false, "DELETE /api/v1/persistentvolumes?labelSelector=made=$theirs"),
    (true, true, "GET /api/v1/nodes"),
    (false, false, "GET /api/v1/nodes/none/proxy"),
    (true, true, "GET /apis/storage.k8s.io/v1/storageclasses"),
    (true, true, "GET /apis/apiextensions.k8s.io/v1/customresourcedefinitions"),
    (false, true, "GET /apis/rbac.authorization.k8s.io/v1/clusterroles/view"),
];

/// Asserts that the request and a review of it both come out as expected. As from kubectl, the
/// review has no version, and has the `current` namespace even for a cluster-scoped kind.
#[track_caller]
pub fn assert_agreement(actor: &Actor, current: &str, line: &str, expected: bool) {
    let mut words = line.split(' ');
    let (method, target) = (words.next().unwrap(), words.next().unwrap());
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let info = RequestInfo::parse(&method.parse().unwrap(), path, Some(query)).unwrap();
    let resource = info.resource.unwrap();
    let is_across =
        info.verb == Verb::List && ["configmaps", "deployments"].contains(&&*resource.plural);
    let namespace = resource.namespace.as_deref().filter(|_| !resource.is_namespaces());
    let asked = json!({
        "verb": info.verb.as_str(), "group": resource.group, "resource": resource.plural,
        "subresource": resource.subresource, "name": resource.name,
        "namespace": namespace.or((!is_across).then_some(current)),
    });
    let status = review(actor, "access", json!({"resourceAttributes": asked}));
    assert_eq!(status["allowed"], expected, "{line}: {status}");
    let reply = attempt(actor, line);
    let outcomes: &[u16] = if expected { &[200, 201] } else { &[403, 404] };
    assert!(outcomes.contains(&reply.status), "{reply}");
}

/// `verb resource`, and ` name` where there is one, for all that the rules allow.
#[track_caller]
pub fn listed(actor: &Actor, namespace: &str) -> Vec<String> {
    let status = review(actor, "rules", json!({"namespace": namespace}));
    let texts = |list: &Value| {
        serde_json::from_value::<Vec<String>>(list.clone()).unwrap_or(vec!["".into()])
    };
    let mut all = Vec::new();
    for rule in status["resourceRules"].as_array().unwrap() {
        for verb in texts(&rule["verbs"]) {
            for resource in texts(&rule["resources"]) {
                let names = texts(&rule["resourceNames"]).into_iter();
                all.extend(names.map(|name| format!("{verb} {resource} {name}").trim().to_owned()));
            }
        }
    }
    all.sort();
    all
}

#[track_caller]
fn review(actor: &Actor, kind: &str, spec: Value) -> Value {
    let request = actor.request("POST", &format!("{REVIEWS}/selfsubject{kind}reviews"));
    request.json(&json!({"spec": spec})).send().expect_status(201).json()["status"].take()
}

fn assert_table(ours: &Tenant, is_empowered: bool) {
    let theirs = Tenant::new("asked");
    let (home, next) = (ours.namespace("a"), theirs.namespace("a"));
    for (tenant, namespace) in [(ours, &home), (&theirs, &next)] {
        config_map(namespace, "there");
        volume(&tenant.name, Some(tenant));
    }
    if is_empowered {
        empower(ours);
    }
    let stored = admin().get(&format!("/api/v1/namespaces/{home}")).json();
    let metadata = json!({
        "name": home, "labels": stored["metadata"]["labels"],
        "ownerReferences": stored["metadata"]["ownerReferences"],
    });
    let names =
        [("$home", &home), ("$next", &next), ("$ours", &ours.name), ("$theirs", &theirs.name)];
    for (plain, empowered, line) in REQUESTS {
        let line = line.replace("$metadata", &metadata.to_string());
        let line = names.iter().fold(line, |line, (mark, name)| line.replace(mark, name));
        assert_agreement(&ours.owner, &home, &line, if is_empowered { *empowered } else { *plain });
    }
}

#[test]
fn a_review_agrees_with_the_request_for_an_owner_with_a_certificate() {
    assert_table(&Tenant::new("asking"), false);
}

#[test]
fn a_review_agrees_with_the_request_for_a_token_that_rbac_allows_nearly_everything() {
    assert_table(&Tenant::builder("asking").token_owner().create(), true);
}

#[test]
fn the_namespace_of_a_question_on_impersonation_counts_only_for_service_accounts() {
    let Pair { ours, home, next_door, .. } = Pair::new("posing");
    empower(&ours);
    let table = [
        ("users", "default", true),
        ("users", &next_door, true),
        ("groups", "default", true),
        ("serviceaccounts", &home, true),
        ("serviceaccounts", "default", false),
        ("serviceaccounts", &next_door, false),
    ];
    for (plural, namespace, expected) in table {
        let asked = json!({"verb": "impersonate", "resource": plural, "namespace": namespace});
        let status = review(&ours.owner, "access", json!({"resourceAttributes": asked}));
        assert_eq!(status["allowed"], expected, "{plural} in {namespace}");
    }
    ours.owner.kubectl("auth whoami --as someone --as-group some").ok();
}

#[test]
fn one_who_owns_no_tenant_may_list_namespaces_and_create_none() {
    let name = unique("landless");
    let user = shared::gate().actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
    assert_agreement(&user, "default", "GET /api/v1/namespaces", true);
    let create = format!(r#"POST /api/v1/namespaces {{"metadata":{{"name":"{name}"}}}}"#);
    assert_agreement(&user, "default", &create, false);
    assert!(!listed(&user, "default").contains(&"create namespaces".into()));

    let outsider = shared::gate().actor(&shared::control_plane().certificate(&name, &[]));
    assert_agreement(&outsider, "default", "GET /api/v1/namespaces", false);
}

#[test]
fn the_rules_have_what_the_proxy_adds_and_lack_what_it_refuses() {
    let Pair { ours, home, next_door, .. } = Pair::new("ruled");
    let rule =
        |resources: &[&str]| json!({"apiGroups": [""], "resources": resources, "verbs": ["get"]});
    let rules = [rule(&["secrets", "componentstatuses"]), rule(&["nodes/proxy"])];
    let role = json!({"metadata": {"name": ours.name}, "rules": rules});
    crate::views::create(&format!("{}/clusterroles", crate::views::RBAC), role);
    crate::views::bind(&ours.owner_name, &ours.name, None);
    let direct = shared::control_plane().actor(ours.owner.credential());
    wait_until("the binding works", || {
        listed(&direct, &next_door).contains(&"get nodes/proxy".into())
    });

    let (open, closed) = (listed(&ours.owner, &home), listed(&ours.owner, &next_door));
    let table = [
        ("list namespaces", true, true),
        ("watch tenants", true, true),
        ("list storageclasses", true, true),
        ("create namespaces", true, true),
        ("create selfsubjectaccessreviews", true, true),
        ("get componentstatuses", true, true),
        (&format!("patch namespaces {home}"), true, false),
        (&format!("patch namespaces {next_door}"), false, false),
        ("delete namespaces", true, false),
        ("get secrets", true, false),
        ("get nodes/proxy", false, false),
        ("list clusterroles", false, false),
    ];
    for (right, in_open, in_closed) in table {
        let found = [&open, &closed].map(|rights| rights.iter().any(|it| it == right));
        assert_eq!(found, [in_open, in_closed], "{right}");
    }
    assert_eq!(closed, listed(&ours.owner, "missing"));
}

#[test]
fn a_question_that_makes_no_sense_is_answered_no_or_refused_by_the_api_server() {
    let owner = Tenant::new("nonsense").owner;
    for text in ["*", "..", "a/b", "a b?c", "é", &"x".repeat(100_000)] {
        for field in ["verb", "group", "resource", "subresource", "name", "namespace"] {
            let mut asked = json!({"verb": "delete", "resource": "persistentvolumes", "name": "v"});
            asked[field] = text.into();
            let status = review(&owner, "access", json!({"resourceAttributes": asked}));
            assert_eq!(status["allowed"], false, "{field}: {status}");
        }
        assert!(listed(&owner, text).contains(&"list namespaces".into()));
    }
    let path = format!("{REVIEWS}/selfsubjectaccessreviews");
    owner.request("POST", &path).json(&json!({"spec": {}})).send().expect_status(422);
    owner.request("POST", &path).body("application/json", "{").send().expect_status(400);
    let rules = owner.request("POST", &format!("{REVIEWS}/selfsubjectrulesreviews"));
    rules.json(&json!({"spec": {}})).send().expect_status(400);
}
