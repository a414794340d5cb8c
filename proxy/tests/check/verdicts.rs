//! What is judged, by which Tenant and as whom.

use serde_json::{Value, json};

use super::{APP, check, object, report};

fn namespace(name: &str, labels: Value) -> String {
    object("v1", "Namespace", json!({"name": name, "labels": labels}), json!({}))
}

#[test]
fn a_workload_fails_when_its_pods_would_be_refused() {
    let (code, output) = check("-f tenants.yaml -n shop-web", APP);
    let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(code, 1, "{output}");
    assert!(words.contains("refused: line 25: its Pods: spec.containers[0].image"), "{output}");
    assert!(words.contains(r#"mutated: metadata.labels["team"] is set to "sales""#), "{output}");
    assert!(output.lines().all(|line| line.chars().count() <= 80), "{output}");
    assert_eq!(
        report("-n shop-web", APP.replace("elsewhere.example", "registry.example/shop")).0,
        0
    );
}

/// The Tenant `mill`, whose namespaces start with `mill-`.
fn mill(spec: Value) -> String {
    object("capsule.clastix.io/v1beta2", "Tenant", json!({"name": "mill"}), spec)
}

#[test]
fn what_a_controller_makes_has_the_labels_that_it_would_give() {
    let template = json!({"spec": {"containers": [{"name": "c", "image": "web"}]}});
    let claims = json!([{"metadata": {"name": "data"}, "spec": {}}]);
    let spec = json!({"selector": {"matchLabels": {"team": "a"}}, "template": template, "volumeClaimTemplates": claims});
    let set = object("apps/v1", "StatefulSet", json!({"name": "db"}), spec);
    let spec = json!({"jobTemplate": {"spec": {"template": template}}});
    let timed = object("batch/v1", "CronJob", json!({"name": "sweep"}), spec);

    let metadata = json!({"name": "web", "labels": {"cost": "a"}});
    let web = object("apps/v1", "Deployment", metadata, json!({"template": template}));

    for (workload, kind, label, refused_at) in [
        (&web, "ReplicaSet", "cost", Some("spec.template.metadata")),
        (&web, "*", "cost", Some("spec.template.metadata")),
        (&web, "Pod", "pod-template-hash", None),
        (&set, "PersistentVolumeClaim", "team", None),
        (&set, "PersistentVolumeClaim", "cost", Some("spec.volumeClaimTemplates[0].metadata")),
        (&timed, "Pod", "job-name", None),
        (&timed, "Pod", "cost", Some("spec.jobTemplate.spec.template.metadata")),
        (&timed, "Job", "cost", Some("spec.jobTemplate.metadata")),
    ] {
        let demand = json!({"apiGroups": ["*"], "kinds": [kind], "labels": {label: {"required": true, "values": [{"exp": "^(a|[a-z0-9-]{5,})$"}]}}});
        let tenant =
            mill(json!({"rules": [{"enforce": {"action": "allow", "metadata": [demand]}}]}));
        let (_, report) = report("-n mill-web", tenant + workload);
        let refusals = report["objects"][1]["refusals"].as_array().unwrap().iter();
        let places = refusals.filter_map(|it| it["field"].as_str()?.split(".labels").next());
        assert_eq!(Vec::from_iter(places), Vec::from_iter(refused_at), "{report}");
    }
}

#[test]
fn a_pod_is_judged_with_the_defaults_of_its_limit_ranges() {
    let rules =
        json!([{"enforce": {"action": "deny", "workloads": {"qosClasses": ["BestEffort"]}}}]);
    let limits = json!({"limits": [{"type": "Container", "max": {"cpu": "1"}}]});
    let range = |namespace| {
        object("v1", "LimitRange", json!({"name": "a", "namespace": namespace}), limits.clone())
    };
    let spec = json!({"containers": [{"name": "c", "image": "web"}]});
    let pod = object("v1", "Pod", json!({"name": "web"}), spec);

    for (input, expected) in [
        (mill(json!({"rules": rules})) + &range("mill-db"), 1),
        (mill(json!({"rules": rules})) + &range("mill-web"), 0),
        (mill(json!({"rules": rules, "limitRanges": {"items": [limits]}})), 0),
    ] {
        let (code, output) = check("-n mill-web", input + &pod);
        assert!(code == expected && !output.contains("mutated"), "{output}");
    }
}

#[test]
fn a_namespace_is_placed_by_its_manifest_the_flag_or_its_prefix_and_never_guessed() {
    let labelled = namespace("web", json!({"capsule.clastix.io/tenant": "shop"}));
    let table = [
        ("-n web", format!("{labelled}\n---\n"), 1, json!("shop")),
        ("-n web --as shop-owner", namespace("web", json!({})) + "\n---\n", 1, json!("shop")),
        ("-n shop-web --tenant lab", String::new(), 0, json!("lab")),
        ("-n lab-web", String::new(), 0, json!("lab")),
        ("-n web", String::new(), 2, Value::Null),
        ("-n web --tenant absent", String::new(), 2, Value::Null),
        ("", String::new(), 2, Value::Null),
    ];
    for (arguments, more, code, tenant) in table {
        let (actual, report) = report(arguments, more + APP);
        assert_eq!((actual, &report["namespaces"][0]["tenant"]), (code, &tenant), "{report}");
    }
    assert!(check("-n web", APP).1.contains("has no Tenant"));
}

#[test]
fn rules_select_by_the_namespace_in_the_input_and_by_the_user() {
    let spec = json!({"type": "NodePort", "ports": [{"port": 80}]});
    let service = object("v1", "Service", json!({"name": "cart"}), spec);
    for (user, stage, code) in [
        ("", "live", 1),
        ("", "test", 0),
        ("--as shop-owner", "live", 1),
        ("--as operator --as-group system:masters", "live", 0),
    ] {
        let input = namespace("shop-web", json!({"stage": stage})) + &service;
        let (actual, report) = report(&format!("-n shop-web {user}"), input);
        assert_eq!(actual, code, "{user} {stage}: {report}");
    }
}

#[test]
fn the_budgets_and_workloads_in_the_input_are_held_against_each_other() {
    let limits = json!({"allowOverlap": false, "evictableReplicas": {"min": 1}});
    let workloads = json!({"targets": ["pod", "deployment"], "disruptionBudgets": limits});
    let spec = json!({
        "owners": [{"kind": "User", "name": "owner"}], "rules": [{"enforce": {"workloads": workloads}}],
    });
    let tenant = object("capsule.clastix.io/v1beta2", "Tenant", json!({"name": "farm"}), spec);
    let template = json!({"spec": {"containers": [{"name": "c", "image": "web"}]}});
    let spec = json!({"replicas": 2, "template": template});
    let deployment = object("apps/v1", "Deployment", json!({"name": "web"}), spec);
    let budget = |name: &str, namespace: &str, available: i64| {
        let metadata = json!({"name": name, "namespace": namespace});
        let spec = json!({"selector": {}, "minAvailable": available});
        object("policy/v1", "PodDisruptionBudget", metadata, spec)
    };

    let table = [
        (budget("a", "farm-web", 1) + &budget("b", "farm-db", 2), "admitted admitted admitted"),
        (budget("a", "farm-web", 2), "refused refused"),
        (budget("a", "farm-web", 1) + &budget("b", "farm-web", 1), "refused refused refused"),
    ];
    for (budgets, expected) in table {
        let (_, report) = report("-n farm-web", format!("{tenant}{deployment}{budgets}"));
        let objects = report["objects"].as_array().unwrap().iter();
        let verdicts = objects.filter_map(|it| it["verdict"].as_str()).filter(|it| *it != "valid");
        assert_eq!(Vec::from_iter(verdicts).join(" "), expected, "{report}");
        assert!(report["needsCluster"].to_string().contains("poddisruptionbudgets"), "{report}");
    }
}

#[test]
fn a_class_in_the_input_is_judged_and_one_that_is_not_is_named() {
    let spec = json!({"storageClassName": "fast"});
    let claim = object("v1", "PersistentVolumeClaim", json!({"name": "data"}), spec);
    for (tier, code) in [("standard", 0), ("premium", 1)] {
        let class = json!({
            "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass",
            "metadata": {"name": "fast", "labels": {"tier": tier}},
        });
        let (actual, report) = report("-n shop-web", format!("{claim}{class}"));
        assert_eq!((actual, &report["needsCluster"]), (code, &json!([])), "{report}");
    }
    let (code, report) = report("-n shop-web", claim);
    let open = json!([r#"storageclasses "fast", which is not in the input"#]);
    assert_eq!((code, &report["needsCluster"]), (0, &open));
}

#[test]
fn more_namespaces_than_the_quota_are_refused() {
    let input = ["shop-a", "shop-b", "shop-c"].map(|name| namespace(name, json!({})));
    assert_eq!([report("", input[..2].concat()).0, report("", input.concat()).0], [0, 1]);
}

#[test]
fn a_definition_that_admission_would_refuse_is_refused_with_its_field() {
    let rules = json!([{"enforce": {"workloads": {"registries": [{"exp": "("}]}}}]);
    let table = [
        ("Tenant", json!({"rules": rules}), "spec.rules[0].enforce.workloads.registries[0].exp"),
        ("TenantOwner", json!({"kind": "ServiceAccount", "name": "bare"}), "spec.name"),
        ("CapsuleConfiguration", json!({"protectedNamespaceRegex": "("}), "spec.protectedName"),
    ];
    for (kind, spec, field) in table {
        let input = object("capsule.clastix.io/v1beta2", kind, json!({"name": "default"}), spec);
        let (code, report) = report("", input);
        let refusals = report["objects"][0]["refusals"].to_string();
        assert!(code == 1 && refusals.contains(field), "{report}");
    }
}

#[test]
fn proxy_settings_are_held_to_their_schemas_and_global_ones_to_their_selectors() {
    let rules = |key: &str| {
        let entry = json!({"apiGroups": [""], "resources": ["nodes"], "selector": {"matchLabels": {key: "a"}}});
        json!({"rules": [{"subjects": [], "clusterResources": [entry]}]})
    };
    let table = [
        ("GlobalProxySettings", rules("pool"), 0, "valid"),
        ("GlobalProxySettings", rules("no key"), 1, "spec.rules[0].clusterResources[0].selector"),
        (
            "ProxySetting",
            json!({"subjects": [{"kind": "Robot", "name": "a"}]}),
            2,
            "spec.subjects[0].kind",
        ),
    ];
    for (kind, spec, expected, text) in table {
        let input = object("capsule.clastix.io/v1beta1", kind, json!({"name": "shown"}), spec);
        let (code, report) = report("-n shop-web", input);
        assert!(code == expected && report.to_string().contains(text), "{report}");
    }
}

#[test]
fn both_kinds_of_replication_are_validated() {
    for kind in ["GlobalTenantResource", "TenantResource"] {
        for (template, expected, text) in [("a: b", 0, kind), ("{{ if }}", 1, "line 1, column")] {
            let spec = json!({"resources": [{"generators": [{"template": template}]}]});
            let input = object("capsule.clastix.io/v1beta2", kind, json!({"name": "seed"}), spec);
            let (code, report) = report("-n shop-web", input);
            assert!(code == expected && report.to_string().contains(text), "{report}");
        }
    }
}

#[test]
fn the_tolerations_that_a_cluster_would_add_are_judged() {
    let spec = json!({"containers": [{"name": "c", "image": "web"}]});
    let pod = object("v1", "Pod", json!({"name": "web"}), spec.clone());
    let daemons = json!({"template": {"spec": spec}});
    let daemons = object("apps/v1", "DaemonSet", json!({"name": "agent"}), daemons);
    let table = [("unreachable", &pod, 1), ("pressure", &pod, 0), ("pressure", &daemons, 1)];
    for (key, workload, expected) in table {
        let denied = json!({"placement": {"tolerations": [{"key": {"exp": key}}]}});
        let spec = json!({
            "owners": [{"kind": "User", "name": "lab-owner"}],
            "rules": [{"enforce": {"workloads": denied}}],
        });
        let tenant = object("capsule.clastix.io/v1beta2", "Tenant", json!({"name": "lab"}), spec);
        let (code, output) = check("-n lab-web", format!("{tenant}{workload}"));
        assert_eq!((code, output.contains(key)), (expected, expected == 1), "{output}");
    }
}

#[test]
fn what_a_mutation_rule_would_set_is_shown() {
    let spec = json!({"containers": [{"name": "app", "image": "images.example/web:1"}]});
    let pod = object("v1", "Pod", json!({"name": "web"}), spec);
    let (code, output) = check("-f ../../../examples/hardened.yaml -n vault-web", pod);
    let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(code, 0, "{output}");
    for change in [
        "spec.hostUsers is set to false",
        r#"spec.schedulerName changes from "default-scheduler" to "bin-packer""#,
    ] {
        assert!(words.contains(change), "{output}");
    }
}

#[test]
fn custom_quotas_are_validated() {
    let spec = |source| json!({"limit": 3, "sources": [source]});
    for kind in ["GlobalCustomQuota", "CustomQuota"] {
        for (source, code, expected) in [
            (json!({"kind": "Pod", "op": "count"}), 0, "0 not judged"),
            (json!({"kind": "Pod", "path": "spec"}), 1, "spec.sources[0].path"),
            (json!({"kind": "Pod", "path": ".a", "cel": "1"}), 1, "spec.sources[0].cel"),
        ] {
            let quota =
                object("capsule.clastix.io/v1beta2", kind, json!({"name": "q"}), spec(source));
            let (found, output) = check("-f ../../../examples/hardened.yaml -n vault-web", quota);
            assert_eq!((found, output.contains(expected)), (code, true), "{output}");
        }
    }
}

#[test]
fn pools_and_claims_are_judged_and_a_claim_is_shown_its_pool() {
    let of =
        |kind, spec| object("capsule.clastix.io/v1beta2", kind, json!({"name": "cores"}), spec);
    let table = [
        ("2", "1", 0, r#"spec.pool changes from "" to "cores""#),
        ("-2", "1", 1, "spec.quota.hard"),
        ("2", "1u", 1, "a multiple of 1m"),
    ];
    for (hard, claimed, expected, text) in table {
        let pool = of("ResourcePool", json!({"selectors": [{}], "quota": {"hard": {"cpu": hard}}}));
        let claim = of("ResourcePoolClaim", json!({"claim": {"cpu": claimed}}));
        let (code, output) = check("-f tenants.yaml -n shop-web", format!("{pool}{claim}"));
        let words = output.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(code == expected && words.contains(text), "{output}");
    }
}

#[test]
fn a_volume_rule_is_judged_by_the_volume_in_the_input() {
    let storage = json!({"volumes": [{"selector": {"matchLabels": {"pool": "a"}}}]});
    let rules = json!({"rules": [{"enforce": {"action": "allow", "storage": storage}}]});
    let tenant = object("capsule.clastix.io/v1beta2", "Tenant", json!({"name": "mill"}), rules);
    let claim =
        object("v1", "PersistentVolumeClaim", json!({"name": "a"}), json!({"volumeName": "v"}));
    for (pool, code) in [("a", 0), ("b", 1)] {
        let metadata = json!({"name": "v", "labels": {"pool": pool}});
        let volume = object("v1", "PersistentVolume", metadata, json!({}));
        let (actual, output) = check("-n mill-web", format!("{tenant}{volume}{claim}"));
        assert_eq!(actual, code, "{output}");
    }
}

#[test]
fn addresses_are_judged_and_a_listener_set_gets_its_parent() {
    let cidrs = json!({"cidrs": ["10.0.0.0/8"]});
    let rule = json!({
        "enforce": {"network": {"policies": {"egress": cidrs}}, "services": {"externalIPs": cidrs}},
        "mutate": [{"ingress": {"listenerSets": {"parentRef": {"name": "shared-edge"}}}}],
    });
    let name = json!({"name": "mill"});
    let tenant =
        object("capsule.clastix.io/v1beta2", "Tenant", name.clone(), json!({"rules": [rule]}));
    for (version, kind, spec, code, text) in [
        ("networking.k8s.io/v1", "NetworkPolicy", json!({"egress": [{}]}), 1, "10.0.0.0/8"),
        ("networking.k8s.io/v1", "NetworkPolicy", json!({"ingress": [{}]}), 0, "admitted"),
        ("v1", "Service", json!({"externalIPs": ["10.1.2.3"]}), 1, "10.1.2.3"),
        ("gateway.networking.k8s.io/v1", "ListenerSet", json!({}), 0, "shared-edge"),
    ] {
        let input = format!("{tenant}{}", object(version, kind, name.clone(), spec));
        let (actual, output) = check("-n mill-web", input);
        assert!(actual == code && output.contains(text), "{kind}: {output}");
    }
}

#[test]
fn unbuilt_rule_fields_and_bad_quota_expressions_are_named() {
    let rule = json!({
        "enforce": {
            "fields": [], "workloads": {"classes": {}}, "ingress": {"classes": []},
            "storage": {"classes": [], "attributeClasses": []},
        },
        "mutate": [{"workloads": {"classes": {}}, "storage": {}, "ingress": {"class": "a"}}],
    });
    let unbuilt = "enforce.fields enforce.workloads.classes enforce.ingress.classes \
        enforce.storage.classes enforce.storage.attributeClasses mutate[0].workloads.classes \
        mutate[0].storage mutate[0].ingress";
    let source = |cel, test| json!({"limit": 1, "sources": [{"kind": "Pod", "cel": cel, "selectors": [{"celExpressions": [test]}]}]});
    for (kind, spec, paths) in [
        ("Tenant", json!({"rules": [rule]}), unbuilt),
        ("GlobalCustomQuota", source("object.size", "1"), "[0].cel celExpressions[0]"),
        ("GlobalCustomQuota", source("quantity(object.size)", "true"), ""),
    ] {
        let input = object("capsule.clastix.io/v1beta2", kind, json!({"name": "mill"}), spec);
        let (code, report) = report("", input);
        assert_eq!(code == 0, paths.is_empty(), "{report}");
        for path in paths.split_whitespace() {
            assert!(report.to_string().contains(path), "{path}: {report}");
        }
    }
}
