use serde_json::from_value;

use super::*;
use crate::{
    fixtures::{Cluster, user, yaml},
    request::Resource,
};

const HARBOR: &str = "containerRegistries: {allowed: [harbor.example]}";
const FOREIGN: &str = "{containers: [{name: app, image: hub.example/app}]}";
const TEAM_ON_ALL: &str = "rules: [{enforce: {action: allow, metadata: [
    {apiGroups: ['*'], kinds: ['*'], labels: {team: {required: true}}}]}}]";

fn proposing(cluster: &Cluster, spec: &str) -> Study {
    let mut spec = yaml(&format!("{{{spec}}}"));
    spec["owners"] = json!([{"kind": "User", "name": "owner"}]);
    Study::of_proposed(&cluster.0, &Tenant::new("oak", from_value(spec).unwrap())).unwrap()
}

fn study(spec: &str) -> Study {
    proposing(&Cluster::oak(json!({})), spec)
}

/// `Pod` or `apps/Deployment`.
fn kind(name: &str) -> Kind {
    let (group, name) = name.split_once('/').unwrap_or(("", name));
    let resource = Resource { group: group.into(), version: "v1".into(), ..Resource::default() };
    Kind { name: name.into(), resource }
}

/// Lookups find the `others` of their plural.
fn verdict(study: &Study, of: &str, object: &str, others: &[(&str, &str)]) -> Verdict {
    let (site, mut object) = (study.site(&study.namespaces()[0]), yaml(&format!("{{{object}}}")));
    if object["metadata"]["name"].is_null() {
        object["metadata"]["name"] = "web".into();
    }

    let mut lookups = Lookups::default();
    loop {
        let verdict = study.judge(&site, &kind(of), &object, &lookups);
        let wanted = lookups.take_unanswered();
        if wanted.is_empty() {
            return verdict;
        }
        for lookup in wanted {
            let found = others.iter().filter(|(plural, _)| *plural == lookup.plural);
            let found = found.map(|(_, other)| yaml(other)).collect();
            lookups.answer(lookup, found);
        }
    }
}

/// For a refusal, what is refused: `itself`, or the kind that is made of it.
fn brief(verdict: Verdict) -> String {
    match verdict {
        Verdict::PassedOver => "passed over".into(),
        Verdict::Admitted => "admitted".into(),
        Verdict::Refused(refused) => {
            let made =
                refused.objections.iter().map(|it| it.template.as_deref().unwrap_or("itself"));
            Vec::from_iter(made).join(" ")
        }
    }
}

fn refusal(verdict: Verdict) -> Refused {
    let Verdict::Refused(refused) = verdict else { panic!("{verdict:?}") };
    refused
}

#[test]
fn only_the_kinds_that_the_tenant_asks_something_of_are_read() {
    let workloads = "Pod ReplicationController apps/Deployment apps/StatefulSet batch/CronJob";
    let others = "Service PersistentVolumeClaim Secret Event";
    let secrets = "metadata: [{kinds: [Secret], labels: {team: {required: true}}}]";
    let elsewhere = "namespaceSelector: {matchLabels: {stage: production}}";
    let table = [
        ("cordoned: true, resourceQuotas: {items: [{hard: {pods: '1'}}]}".into(), String::new()),
        (HARBOR.into(), workloads.into()),
        (
            "storageClasses: {allowed: [fast]}".into(),
            "apps/StatefulSet PersistentVolumeClaim".into(),
        ),
        (format!("rules: [{{enforce: {{{secrets}}}}}]"), "Secret:metadata".into()),
        (format!("rules: [{{{elsewhere}, enforce: {{{secrets}}}}}]"), String::new()),
        (
            format!("rules: [{{enforce: {{conditions: [{{expression: 'true'}}], {secrets}}}}}]"),
            "Secret".into(),
        ),
        (
            TEAM_ON_ALL.into(),
            format!("{workloads} Service:metadata PersistentVolumeClaim:metadata Secret:metadata"),
        ),
    ];
    for (spec, expected) in table {
        let study = study(&spec);
        let site = study.site(&study.namespaces()[0]);
        let read = workloads.split(' ').chain(others.split(' ')).filter_map(|name| {
            let is_whole = study.reading(&site, &kind(name))? == Reading::Whole;
            Some(format!("{name}{}", if is_whole { "" } else { ":metadata" }))
        });
        assert_eq!(Vec::from_iter(read).join(" "), expected, "{spec}");
    }
    assert_eq!(study("cordoned: true").group_patterns(), [""; 0]);
    assert_eq!(study(HARBOR).group_patterns(), ["", "apps", "batch"]);
}

#[test]
fn addresses_are_judged_in_the_tenants_own_policies_and_services() {
    let study = study(
        "rules: [{enforce: {network: {policies: {egress: {cidrs: [10.0.0.0/8]}}}, services: {externalIPs: {}}},
            mutate: [{action: replace, ingress: {listenerSets: {parentRef: {name: edge}}}}]}]",
    );
    let (policy, ours) =
        ("networking.k8s.io/NetworkPolicy", "labels: {projectcapsule.dev/managed-by: controller}");
    let table = [
        (policy, "spec: {egress: [{}], policyTypes: [Egress]}".into(), "itself"),
        (policy, "spec: {egress: [{}], policyTypes: [Ingress]}".into(), "admitted"),
        (policy, format!("metadata: {{{ours}}}, spec: {{egress: [{{}}]}}"), "passed over"),
        ("Service", "spec: {externalIPs: [192.0.2.1]}".into(), "itself"),
        ("Service", "spec: {clusterIP: 10.0.0.1}".into(), "admitted"),
        (
            "gateway.networking.k8s.io/ListenerSet",
            "spec: {parentRef: {name: own}}".into(),
            "admitted",
        ),
    ];
    for (of, object, expected) in table {
        assert_eq!(brief(verdict(&study, of, &object, &[])), expected, "{object}");
    }

    let site = study.site(&study.namespaces()[0]);
    assert_eq!(study.reading(&site, &kind(policy)), Some(Reading::Whole));
}

#[test]
fn a_live_budget_overlaps_another_but_not_itself() {
    let study =
        study("rules: [{enforce: {workloads: {disruptionBudgets: {allowOverlap: false}}}}]");
    let spec = "spec: {selector: {}}";
    let [own, second] = ["web", "second"].map(|it| format!("{{metadata: {{name: {it}}}, {spec}}}"));
    let (budgets, pod) = ("poddisruptionbudgets", ("pods", "{metadata: {name: web}}"));
    let (alone, both) = ([pod, (budgets, &own)], [pod, (budgets, &own), (budgets, &second)]);
    let table = [
        ("policy/PodDisruptionBudget", spec, "itself"),
        ("Pod", "spec: {}", "itself"),
        ("apps/Deployment", "spec: {template: {spec: {}}}", "Pod"),
    ];
    for (of, object, refused) in table {
        assert!(study.reading(&study.site(&study.namespaces()[0]), &kind(of)).is_some(), "{of}");
        assert_eq!(brief(verdict(&study, of, object, &alone)), "admitted", "{of}");
        assert_eq!(brief(verdict(&study, of, object, &both)), refused, "{of}");
    }
}

#[test]
fn resources_are_judged_as_a_recreation_would_set_them() {
    let study = study(
        "rules: [{enforce: {workloads: {targets: [pod/containers],
            resources: {limits: {cpu: {policy: Ratio, value: 2}}}}}}]",
    );
    let range = "spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}";
    let table = [
        ("{requests: {cpu: 1}}", None, ["admitted"; 2]),
        ("{requests: {cpu: 1}, limits: {cpu: 3}}", None, ["itself", "Pod"]),
        ("{}", None, ["itself", "Pod"]),
        ("{}", Some(("limitranges", range)), ["admitted"; 2]),
    ];
    for (resources, others, expected) in table {
        let pod = format!("spec: {{containers: [{{resources: {resources}}}]}}");
        let deployment = format!("spec: {{template: {{{pod}}}}}");
        let found = [("Pod", pod), ("apps/Deployment", deployment)]
            .map(|(kind, object)| brief(verdict(&study, kind, &object, others.as_slice())));
        assert_eq!(found, expected, "{resources}");
    }
}

#[test]
fn a_template_stands_for_what_is_made_of_it_and_what_is_over_is_passed_over() {
    let pod = format!("spec: {FOREIGN}");
    let template = format!("template: {{{pod}}}");
    let of = |version: &str, kind: &str| {
        format!(
            "metadata: {{ownerReferences: [{{apiVersion: {version}, kind: {kind}, controller: true}}]}}"
        )
    };
    let (deployment, rollout) = (of("apps/v1", "Deployment"), of("argoproj.io/v1", "Rollout"));
    let job = |condition| format!("spec: {{{template}}}, status: {{conditions: [{condition}]}}");
    let debugged =
        "spec: {containers: [{image: harbor.example/app}], ephemeralContainers: [{image: a}]}";
    let table = [
        ("Pod", pod.clone(), "itself"),
        ("Pod", debugged.into(), "admitted"),
        ("Pod", format!("{pod}, status: {{phase: Succeeded}}"), "passed over"),
        ("Pod", format!("{pod}, metadata: {{deletionTimestamp: soon}}"), "passed over"),
        ("Pod", format!("{pod}, {}", of("apps/v1", "ReplicaSet")), "passed over"),
        ("Pod", format!("{pod}, {}", of("v1", "ReplicationController")), "passed over"),
        ("Pod", format!("{pod}, {}", of("apps.kruise.io/v1", "StatefulSet")), "itself"),
        ("Pod", format!("{pod}, {deployment}"), "itself"),
        ("apps/Deployment", format!("spec: {{replicas: 0, {template}}}"), "Pod"),
        (
            "apps/ReplicaSet",
            format!("spec: {{replicas: 1, {template}}}, {deployment}"),
            "passed over",
        ),
        ("apps/ReplicaSet", format!("spec: {{replicas: 1, {template}}}, {rollout}"), "Pod"),
        ("apps/ReplicaSet", format!("spec: {{replicas: 0, {template}}}, {rollout}"), "passed over"),
        ("ReplicationController", format!("spec: {{{template}}}"), "Pod"),
        ("batch/CronJob", format!("spec: {{jobTemplate: {{spec: {{{template}}}}}}}"), "Pod"),
        ("batch/Job", job("{type: Suspended, status: 'True'}"), "Pod"),
        ("batch/Job", job("{type: Complete, status: 'True'}"), "passed over"),
    ];
    let study = study(&format!("{HARBOR}, cordoned: true"));
    let current = format!("{{spec: {{{template}}}}}");
    for (kind, object, expected) in table {
        let found = verdict(&study, kind, &object, &[("deployments", &current)]);
        assert_eq!(brief(found), expected, "{kind} {object}");
    }

    let former = format!("spec: {{replicas: 1, {template}}}, {deployment}");
    let paused = "{spec: {template: {spec: {containers: [{image: harbor.example/app}]}}}}";
    assert_eq!(
        brief(verdict(&study, "apps/ReplicaSet", &former, &[("deployments", paused)])),
        "Pod"
    );
}

#[test]
fn a_volume_rule_objects_only_to_a_claim_that_still_waits_for_a_free_volume() {
    let study = study("rules: [{enforce: {storage: {volumes: [{selector: {}}]}}}]");
    assert_eq!(
        study.reading(&study.site(&study.namespaces()[0]), &kind("PersistentVolumeClaim")),
        Some(Reading::Whole)
    );

    let claim = "metadata: {namespace: oak-web, uid: u}, spec: {volumeName: v}";
    for (volume, expected) in [
        ("metadata: {}", "itself"),
        ("metadata: {labels: {capsule.clastix.io/tenant: oak}}", "admitted"),
        ("spec: {claimRef: {namespace: oak-web, name: web, uid: u}}", "admitted"),
    ] {
        let found =
            verdict(&study, "PersistentVolumeClaim", claim, &[("persistentvolumes", volume)]);
        assert_eq!(brief(found), expected, "{volume}");
    }
}

#[test]
fn an_object_is_judged_as_its_create_would_be() {
    let pod = format!("spec: {FOREIGN}");
    let deployment = format!("spec: {{template: {{{pod}}}}}");
    let pulled = "imagePullPolicies: [Always]";
    let pulling = format!(
        "{pulled}, rules: [{{mutate: [{{workloads: {{registries: {{imagePullPolicy: Always}}}}, action: replace}}]}}]"
    );
    let lazy = "spec: {containers: [{image: 'app:1', imagePullPolicy: IfNotPresent}]}";
    let unpinned = "rules: [{enforce: {conditions: [{expression: 'has(object.spec.nodeName)'}], workloads: {targets: [pod]}}}]";
    let (fast, claims) =
        ("storageClasses: {allowed: [fast]}", "spec: {volumeClaimTemplates: [{spec: {}}]}");
    let marked = "{metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}";
    let usual = [("priorityclasses", "{metadata: {name: usual}, globalDefault: true}")];
    let route = "spec: {rules: [{host: shop.example}]}";
    let ingress = |name| format!("{{metadata: {{name: {name}, namespace: oak-web}}, {route}}}");
    let (same, other) = (ingress("web"), ingress("rival"));
    let unique = "ingressOptions: {hostnameCollisionScope: Tenant}";
    let table: [(&str, _, &str, &[_], _); 14] = [
        (pulled, "Pod", lazy, &[], "itself"),
        (&pulling, "Pod", lazy, &[], "admitted"),
        (unpinned, "Pod", "spec: {nodeName: chosen-by-the-scheduler}", &[], "admitted"),
        (fast, "apps/StatefulSet", claims, &[], "PersistentVolumeClaim"),
        (fast, "apps/StatefulSet", claims, &[("storageclasses", marked)], "admitted"),
        (
            fast,
            "PersistentVolumeClaim",
            "spec: {storageClassName: fast, volumeName: v}",
            &[],
            "admitted",
        ),
        ("priorityClasses: {allowed: [low]}", "apps/Deployment", &deployment, &[], "admitted"),
        ("priorityClasses: {allowed: [low]}", "apps/Deployment", &deployment, &usual, "Pod"),
        (unique, "networking.k8s.io/Ingress", route, &[("ingresses", &same)], "admitted"),
        (unique, "networking.k8s.io/Ingress", route, &[("ingresses", &other)], "itself"),
        (TEAM_ON_ALL, "ConfigMap", "", &[], "itself"),
        (TEAM_ON_ALL, "ConfigMap", "metadata: {name: kube-root-ca.crt}", &[], "admitted"),
        (TEAM_ON_ALL, "ServiceAccount", "metadata: {name: default}", &[], "admitted"),
        (
            TEAM_ON_ALL,
            "LimitRange",
            "metadata: {labels: {projectcapsule.dev/managed-by: controller}}",
            &[],
            "passed over",
        ),
    ];
    for (spec, kind, object, others, expected) in table {
        assert_eq!(
            brief(verdict(&study(spec), kind, object, others)),
            expected,
            "{spec}: {object}"
        );
    }
}

#[test]
fn the_writer_is_the_first_owner_unless_kubernetes_makes_the_object() {
    let deployment = format!("spec: {{template: {{spec: {FOREIGN}}}}}");
    let denying = |audience| {
        study(&format!(
            "rules: [{{audience: [{audience}], enforce: {{workloads: {{targets: [pod]}}}}}}]"
        ))
    };
    let verdicts = |study: &Study| {
        [("Pod", "spec: {}"), ("apps/Deployment", &deployment)]
            .map(|(kind, object)| brief(verdict(study, kind, object, &[])))
    };

    assert_eq!(verdicts(&denying("{kind: Custom, name: TenantOwner}")), ["itself", "admitted"]);
    assert_eq!(verdicts(&denying("{kind: Custom, name: CapsuleUser}")), ["itself", "admitted"]);
    assert_eq!(
        verdicts(&denying("{kind: Group, name: 'system:serviceaccounts'}")),
        ["admitted", "Pod"]
    );
    let for_robots = denying("{kind: User, name: robot}");
    assert_eq!(verdicts(&for_robots), ["admitted", "admitted"]);
    assert_eq!(verdicts(&for_robots.written_by(&user("robot", &[]))), ["itself", "admitted"]);
}

#[test]
fn what_the_stored_tenant_refuses_too_is_not_new() {
    let cluster = Cluster::oak(json!({"containerRegistries": {"allowed": ["hub.example"]}}));
    let study = proposing(&cluster, HARBOR);
    for (image, is_new) in [("hub.example/app", true), ("other.example/app", false)] {
        let pod = format!("spec: {{containers: [{{image: {image}}}]}}");
        assert_eq!(refusal(verdict(&study, "Pod", &pod, &[])).is_new, is_new, "{image}");
    }

    assert!(study.may_change_verdicts());
    let cordoned = "containerRegistries: {allowed: [hub.example]}, cordoned: true";
    assert!(!proposing(&cluster, cordoned).may_change_verdicts());
}

#[test]
fn rules_select_on_the_labels_that_the_proposed_tenant_gives_and_takes_back() {
    let giving = "namespaceOptions: {additionalMetadata: {labels: {stage: live}}}";
    let rules = "rules: [{namespaceSelector: {matchLabels: {stage: live}}, enforce: {workloads: {targets: [pod]}}}]";
    let pod = |study: &Study| brief(verdict(study, "Pod", "spec: {}", &[]));
    assert_eq!(pod(&study(rules)), "admitted");
    assert_eq!(pod(&study(&format!("{giving}, {rules}"))), "itself");

    let given = Cluster::oak(yaml(giving)).labelled("oak-web", json!({"stage": "live"}));
    assert_eq!(pod(&proposing(&given, rules)), "admitted");
}

#[test]
fn a_namespace_is_held_to_what_binds_every_writer() {
    let cluster = Cluster::oak(json!({})).labelled("oak-web", json!({"zone": "east"}));
    let table = [
        ("namespaceOptions: {requiredMetadata: {labels: {team: .+}}}", "itself"),
        ("namespaceOptions: {requiredMetadata: {labels: {zone: east}}}", "admitted"),
        ("namespaceOptions: {forbiddenLabels: {denied: [zone]}, quota: 1}", "admitted"),
        (
            "rules: [{enforce: {metadata: [{kinds: [Namespace], labels: {zone: {values: [{exact: [east]}]}}}]}}]",
            "itself",
        ),
    ];
    for (spec, expected) in table {
        let study = proposing(&cluster, spec);
        let verdict =
            study.judge_namespace(&study.site(&study.namespaces()[0]), &Lookups::default());
        assert_eq!(brief(verdict), expected, "{spec}");
        assert_eq!(study.group_patterns(), [""; 0]);
    }
}

#[test]
fn a_new_tenant_is_held_against_the_namespaces_that_wait_for_it() {
    let mut cluster = Cluster::default().namespace("other", None);
    let metadata = json!({
        "name": "oak-web", "labels": {labels::TENANT: "oak"},
        "annotations": {crate::life::AWAITS_TENANT: "oak"},
    });
    let waiting = Context::metadata(&json!({"metadata": metadata}));
    cluster.0.set_namespace("oak-web", Some((&waiting).into()));

    let study = proposing(&cluster, HARBOR);
    assert_eq!(study.namespaces().len(), 1);
    assert_eq!(brief(verdict(&study, "Pod", &format!("spec: {FOREIGN}"), &[])), "itself");
}

#[test]
fn the_data_in_kubectls_copy_of_a_secret_is_not_shown() {
    let key = crate::index::LAST_APPLIED;
    let annotations = format!("annotations: {{{key}: {{values: [{{exp: .+}}]}}}}");
    let study =
        study(&format!("rules: [{{enforce: {{metadata: [{{kinds: ['*'], {annotations}}}]}}}}]"));
    let object = format!("metadata: {{annotations: {{{key}: hunter2}}}}");
    for (kind, is_shown) in [("ConfigMap", true), ("Secret", false)] {
        let refused = refusal(verdict(&study, kind, &object, &[]));
        assert_eq!(format!("{refused:?}").contains("hunter2"), is_shown, "{kind}");
    }
}

#[test]
fn a_warning_is_short_and_its_examples_are_what_is_new() {
    let cluster = Cluster::oak(json!({"containerRegistries": {"allowed": ["hub.example"]}}));
    let (study, mut tally) = (proposing(&cluster, HARBOR), Tally::keeping(1));
    let long = format!("hub.example/{}", "a".repeat(300));
    for (name, image) in [("fine", "harbor.example/a"), ("old", "a"), ("\"new\\e\"", &long)] {
        let pod = format!("metadata: {{name: {name}}}, spec: {{containers: [{{image: {image}}}]}}");
        tally.add(verdict(&study, "Pod", &pod, &[]));
    }

    let warnings = tally.warnings("oak");
    let summary = "Tenant \"oak\" would refuse to create again 2 live objects in 1 namespace \
                   (1 refused already); for the list: tenantgate check --cluster -f FILE";
    assert_eq!((warnings.len(), warnings[0].as_str()), (2, summary));
    assert!(warnings[1].starts_with("spec.containerRegistries refuses Pod oak-web/new : spec."));
    assert_eq!(warnings[1].len(), 256);

    tally.miss("pods", "forbidden");
    assert!(
        tally.warnings("oak")[2].starts_with("the scan is partial, with 3 live objects judged")
    );
}
