use super::*;
use crate::fixtures::{Cluster, Trial, fault_paths, user, yaml};

fn claim(spec: Value) -> Value {
    let metadata = json!({"name": "data", "uid": "now"});
    json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata, "spec": spec})
}

#[test]
fn the_binder_binds_what_is_the_tenants_or_was_reserved_for_the_claim() {
    let reserved = |namespace, uid| json!({"namespace": namespace, "name": "data", "uid": uid});
    let table = [
        (Some("oak"), Value::Null, true),
        (Some("elm"), reserved("oak-web", "now"), false),
        (Some(""), reserved("oak-web", "now"), false),
        (None, Value::Null, false),
        (None, reserved("oak-web", "now"), true),
        (None, reserved("oak-web", ""), true),
        (None, reserved("oak-web", "earlier"), false),
        (None, reserved("elm-web", ""), false),
    ];
    let cluster = Cluster::oak(json!({}));
    for (owner, reference, admitted) in table {
        let metadata = json!({"name": "disk", "labels": {labels::TENANT: owner}});
        let volume = json!({"metadata": metadata, "spec": {"claimRef": reference}});
        let trial = Trial {
            user: user("system:serviceaccount:kube-system:persistent-volume-binder", &[]),
            old: Some(claim(json!({}))),
            others: vec![("persistentvolumes", volume.clone())],
            ..cluster.write(claim(json!({"volumeName": "disk"})))
        };
        assert_eq!(trial.violations().is_empty(), admitted, "{volume}");
    }
}

#[test]
fn an_older_claim_keeps_its_selector_and_its_volume() {
    let old = claim(json!({"volumeName": "gone", "selector": {"matchLabels": {"a": "b"}}}));
    let cluster = Cluster::oak(json!({}));
    let (stored, findings) = Trial { old: Some(old.clone()), ..cluster.write(old.clone()) }.run();
    assert_eq!((&stored["spec"], findings.is_refused()), (&old["spec"], false));
}

const VOLUMES: [&str; 8] = [
    "metadata: {name: own, labels: {pool: a, capsule.clastix.io/tenant: oak}}",
    "{metadata: {name: kept}, spec: {claimRef: {namespace: oak-web, name: data}}}",
    "metadata: {name: pooled, labels: {pool: a}}",
    "metadata: {name: plain}",
    "metadata: {name: foreign, labels: {pool: a, capsule.clastix.io/tenant: elm}}",
    "metadata: {name: blank, labels: {pool: a, capsule.clastix.io/tenant: ''}}",
    "{metadata: {name: taken, labels: {pool: a}}, spec: {claimRef: {namespace: elm-web, name: data}}}",
    "metadata: {name: leaving, labels: {pool: a}, deletionTimestamp: '2030-01-01T00:00:00Z'}",
];
const POOL: &str = "matchLabels: {pool: a}";

/// Each is an action, a selector and a condition.
fn under(rules: &[(&str, &str, &str)]) -> Cluster {
    let rule = |(action, selector, condition): &(&str, &str, &str)| {
        json!({"enforce": {
            "action": action, "conditions": [{"expression": condition}],
            "storage": {"volumes": [{"selector": yaml(selector)}]},
        }})
    };
    Cluster::oak(json!({"rules": Vec::from_iter(rules.iter().map(rule))}))
}

fn naming<'a>(cluster: &'a Cluster, volume: &str) -> Trial<'a> {
    let mut claim = claim(json!({"volumeName": volume}));
    claim["metadata"]["namespace"] = "oak-web".into();
    let others = VOLUMES.iter().map(|it| ("persistentvolumes", yaml(it))).collect();
    Trial { others, ..cluster.write(claim) }
}

#[test]
fn rules_decide_only_on_free_volumes_and_only_a_final_allow_admits_one() {
    let (all, pool) = (("allow", "{}", "true"), ("allow", POOL, "true"));
    let table: [(&[_], _); 11] = [
        (&[], ""),
        (&[all], " pooled plain"),
        (&[pool], " pooled"),
        (&[("deny", "{}", "true")], ""),
        (&[("deny", POOL, "true")], ""),
        (&[("audit", "{}", "true")], ""),
        (&[all, ("deny", POOL, "true")], " plain"),
        (&[("deny", "{}", "true"), pool], " pooled"),
        (&[("allow", "{}", "volume.metadata.name == 'plain'")], " plain"),
        (&[all, ("deny", "{}", "volume.metadata.name == 'plain'")], " pooled"),
        (&[all, ("deny", "{}", "volume.missing")], ""),
    ];
    for (rules, expected) in table {
        let cluster = under(rules);
        let names = VOLUMES.map(|it| yaml(it)["metadata"]["name"].as_str().unwrap().to_owned());
        let names = names.iter().map(String::as_str).chain(["absent"]);
        let admitted = names.filter(|name| naming(&cluster, name).violations().is_empty());
        assert_eq!(Vec::from_iter(admitted).join(" "), format!("own kept{expected}"), "{rules:?}");
    }
}

#[test]
fn nothing_tells_a_missing_volume_from_anothers() {
    let cluster =
        under(&[("allow", POOL, "true"), ("audit", "{}", "true"), ("deny", "{}", "volume.x")]);
    let said = |name| {
        let findings = naming(&cluster, name).run().1;
        (findings.refusal("it").unwrap().replace(name, "X"), findings.audits)
    };
    for name in ["foreign", "blank", "taken", "leaving"] {
        assert_eq!(said(name), said("absent"));
    }
}

#[test]
fn an_unbound_claim_is_judged_on_what_changes_and_again_as_it_binds() {
    let cluster = under(&[("allow", POOL, "!has(object.metadata.labels.scratch) ")]);
    let (note, scratch) = ("annotations: {note: a}", "labels: {scratch: a}");
    let binding = format!("annotations: {{{BIND_COMPLETED}: 'yes'}}");
    // The volume, the phase, the edit, and how many violations and warnings it gives.
    let table = [
        ("pooled", "Pending", note, (0, 0)),
        ("pooled", "Pending", scratch, (1, 0)),
        ("pooled", "Bound", scratch, (0, 0)),
        ("foreign", "Pending", note, (0, 1)),
        ("foreign", "Pending", &binding, (1, 0)),
        ("foreign", "Bound", &binding, (0, 0)),
        ("kept", "Pending", &binding, (0, 0)),
    ];
    for (volume, phase, edit, expected) in table {
        let mut trial = naming(&cluster, volume);
        let claim = trial.object.as_mut().unwrap();
        claim["status"] = json!({"phase": phase});
        claim["metadata"]["labels"] = json!({"app": "web"});
        trial.old = Some(claim.clone());
        map_mut(claim, &["metadata"]).unwrap().append(yaml(edit).as_object_mut().unwrap());

        let findings = trial.run().1;
        let counts = (findings.violations.len(), findings.warnings.len());
        assert_eq!(counts, expected, "{volume} {phase} {edit}");
    }
}

#[test]
fn a_bad_volume_rule_is_a_fault_with_its_path() {
    let requiring = |it| yaml(&format!("[{{selector: {{matchExpressions: [{it}]}}}}]"));
    let table = [
        (json!(vec![yaml("selector: {}"); 65]), ".volumes"),
        (yaml("[{}]"), ".volumes[0].selector"),
        (yaml("[{name: A_b, selector: {}}]"), ".volumes[0].name"),
        (yaml("[{name: a, selector: {}}, {name: a, selector: {}}]"), ".volumes[1].name"),
        (yaml("[{selector: {}, exact: [a]}]"), ".volumes[0].exact"),
        (yaml("[{selector: {matchLabel: {a: b}}}]"), ".volumes[0].selector.matchLabel"),
        (requiring("{key: a, operator: In}"), ".volumes[0].selector"),
        (
            requiring("{key: a, operator: Exists, value: b}"),
            ".volumes[0].selector.matchExpressions[0].value",
        ),
        // As it may have been stored before the schema knew the field.
        (yaml("all"), ""),
        (yaml("[{selector: {matchLabels: {a: [b]}}}]"), ""),
    ];
    for (volumes, path) in table {
        let paths = fault_paths(json!({"storage": {"volumes": volumes}}));
        assert_eq!(paths, [format!("storage{path}")]);
    }

    let templated = "{{ .tenant.metadata.name }}";
    let volumes = json!([{"name": templated, "selector": {"matchLabels": {"for": templated}}}]);
    assert_eq!(fault_paths(json!({"storage": {"volumes": volumes}})), [""; 0]);
}
