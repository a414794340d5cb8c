//! What kubectl, which asks in protobuf, and k9s make of the answers.

use super::*;
use crate::views::keys;

#[test]
fn kubectl_is_told_the_same_with_a_certificate_a_token_and_under_as() {
    let (certified, theirs) = (Tenant::new("told"), Tenant::new("told"));
    let token = Tenant::builder("told").token_owner().create();
    let next_door = theirs.namespace("a");
    let deputy = shared::gate().actor(admin().credential());
    let posing = format!("--as {} --as-group {TENANT_GROUP}", certified.owner_name);
    let homes = [&certified, &token].map(|tenant| tenant.namespace("a"));
    empower(&certified);
    let askers = [
        (&certified.owner, "", &certified, &homes[0]),
        (&token.owner, "", &token, &homes[1]),
        (&deputy, &posing, &certified, &homes[0]),
    ];
    for (actor, flags, tenant, home) in askers {
        let auth = |command: &str| actor.kubectl(format!("auth {command} {flags}"));
        let table = [
            ("watch namespaces".into(), "yes"),
            ("list pods -A".into(), "yes"),
            (format!("delete namespace/{home}"), "yes"),
            (format!("get pods -n {next_door}"), "no"),
        ];
        for (question, answer) in table {
            assert_eq!(
                auth(&format!("can-i {question}")).stdout.trim(),
                answer,
                "{question} {flags}"
            );
        }
        let rules = auth(&format!("can-i --list -n {home}")).lines();
        assert!(
            rules.iter().any(|it| it.starts_with("tenants.") && it.ends_with("[get list watch]"))
        );
        let user = auth("whoami -o json").json()["status"]["userInfo"].take();
        assert_eq!(user["username"], *tenant.owner_name);
        assert_eq!(user["groups"], json!([TENANT_GROUP, "system:authenticated"]));
    }
}

#[test]
fn whoami_never_shows_the_group_that_is_lent_to_namespace_writes() {
    let claimant = shared::gate().actor(&shared::control_plane().token(shared::WRITERS_CLAIMANT));
    let deputy = shared::gate().actor(admin().credential());
    for (actor, flags) in
        [(claimant, ""), (deputy, "--as x --as-group system:tenantgate:namespace-writers")]
    {
        let user = actor.kubectl(format!("auth whoami -o json {flags}")).json();
        assert_eq!(user["status"]["userInfo"]["groups"], json!(["system:authenticated"]));
        assert_eq!(
            actor.kubectl(format!("auth can-i create namespaces {flags}")).stdout.trim(),
            "no"
        );
    }
}

#[test]
fn apply_prunes_with_a_client_certificate_and_only_in_the_tenant() {
    let Pair { ours, home, next_door, .. } = Pair::new("pruned");
    config_map(&next_door, "pruned");
    let apply = |name: &str| {
        let metadata = json!({"name": name, "namespace": home, "labels": {"made": "pruned"}});
        let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
        ours.owner
            .kubectl_with_stdin("apply --prune -l made=pruned -f -", manifest.to_string())
            .ok()
    };
    apply("first");
    assert!(apply("second").contains("configmap/first pruned"));
    let left = keys(&admin().get("/api/v1/configmaps?labelSelector=made=pruned").json());
    assert_eq!(left, [format!("{next_door}/pruned"), format!("{home}/second")]);
}

/// What k9s counts in its pulses, and the CRDs that it starts with. It asks before it lists.
const PULSES: [(&str, &str); 17] = [
    ("v1", "nodes"),
    ("v1", "namespaces"),
    ("v1", "services"),
    ("v1", "events"),
    ("v1", "pods"),
    ("v1", "persistentvolumes"),
    ("v1", "persistentvolumeclaims"),
    ("v1", "serviceaccounts"),
    ("apps/v1", "deployments"),
    ("apps/v1", "statefulsets"),
    ("apps/v1", "daemonsets"),
    ("batch/v1", "jobs"),
    ("batch/v1", "cronjobs"),
    ("autoscaling/v1", "horizontalpodautoscalers"),
    ("networking.k8s.io/v1", "ingresses"),
    ("networking.k8s.io/v1", "networkpolicies"),
    ("apiextensions.k8s.io/v1", "customresourcedefinitions"),
];

#[test]
fn k9s_may_list_and_watch_all_that_it_counts_and_counts_the_tenants_own() {
    let Pair { ours, home, neighbour, .. } = Pair::new("pulse");
    volume(&neighbour.name, Some(&neighbour));
    for (served, plural) in PULSES {
        let (group, version) = served.split_once('/').unwrap_or(("", served));
        for verb in ["list", "watch"] {
            let asked =
                json!({"verb": verb, "group": group, "version": version, "resource": plural});
            let status = review(&ours.owner, "access", json!({"resourceAttributes": asked}));
            assert_eq!(status["allowed"], true, "{verb} {plural}");
        }
        let path = format!("/{}/{served}/{plural}", if group.is_empty() { "api" } else { "apis" });
        let list = ours.owner.get(&format!("{path}?resourceVersion=0&limit=500")).ok().json();
        let version = list["metadata"]["resourceVersion"].as_str().unwrap();
        drop(
            ours.owner.request("GET", &format!("{path}?watch=1&resourceVersion={version}")).lines(),
        );
        let found = keys(&list);
        match plural {
            "namespaces" => assert_eq!(found, [&*home]),
            "customresourcedefinitions" => {}
            _ => assert!(found.iter().all(|it| it.starts_with(&format!("{home}/"))), "{found:?}"),
        }
    }
}
