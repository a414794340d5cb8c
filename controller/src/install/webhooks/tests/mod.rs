//! The registration, what it covers and when it is overwritten, as tables.

mod quotas;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, from_value, json, value::to_raw_value};
use tenantgate_api::CapsuleConfigurationSpec;
use tenantgate_filters::{
    admit::{
        Coverage, Effort, Engine, Family, Inspection, Lookups, Operation, Phase, Write,
        namespace::Namespaces,
    },
    index::{NamespaceFacts, Settings, Snapshot},
    request::Resource,
    user::User,
    view::Standing,
};

use super::{
    Address, Installation, Route, Turn, Webhooks,
    in_force::Confirmed,
    pace::{Dispute, Pace},
    plan::{Demand, Plan},
    plurals::Plurals,
    registration::{Draft, configured_metadata},
};
use crate::discovery::Scope;

#[test]
fn effort_and_label_choose_the_webhook_and_its_failure_policy() {
    let all = [
        pods(),
        Coverage { label: Some(("kept", "yes")), ..Coverage::of("*", "*") },
        Coverage { only_cordoned: true, ..Coverage::of("*", "*") },
        Coverage { effort: Effort::Advice, ..Coverage::of("apps", "Deployment") },
        Coverage { effort: Effort::Convenience, ..Coverage::of("*", "*") },
    ];
    let plan = plan(&all, &Settings::default());
    let summary = |phase| {
        let all = plan.webhooks(phase).rendered.iter();
        let all = all.map(|it| {
            format!(
                "{} {}",
                it.name.split('.').next().unwrap(),
                it.failure_policy.as_ref().unwrap()
            )
        });
        all.collect::<Vec<_>>()
    };
    assert_eq!(summary(Phase::Mutating), ["labels Ignore", "probe Fail"]);
    assert_eq!(
        summary(Phase::Validating),
        ["tenants Fail", "tenants-labelled Fail", "cordoned Fail", "advice Ignore", "probe Fail"]
    );
    let webhooks = json!(plan.webhooks(Phase::Validating).rendered);
    assert_eq!(
        webhooks[1]["objectSelector"]["matchExpressions"],
        json!([{"key": "kept", "operator": "In", "values": ["yes"]}])
    );
    assert_eq!(
        webhooks[2]["namespaceSelector"]["matchExpressions"][0],
        json!({"key": "projectcapsule.dev/cordoned", "operator": "In", "values": ["true"]})
    );
    assert_eq!(
        webhooks[0]["namespaceSelector"]["matchExpressions"][1]["values"],
        json!(["kube-system", "own"])
    );
}

#[test]
fn a_kind_that_cannot_be_resolved_is_its_whole_group_narrowed_by_a_condition() {
    let table = [
        ("", "Pod", Some(("", "pods")), None),
        ("shop.example", "Cart", Some(("shop.example", "*")), Some("kind.kind == 'Cart'")),
        ("*.example", "*Set", Some(("*", "*")), Some("group.matches('^.*[.]example$')")),
        ("", "Pod') || ('", None, None),
    ];
    for (group, kind, rule, condition) in table {
        let plan = plan(&[Coverage::of(group, kind)], &Settings::default());
        let webhooks = json!(plan.webhooks(Phase::Validating).rendered);
        let Some((group, resource)) = rule else {
            assert!(webhooks[1].is_null(), "{kind} has more than the probe");
            continue;
        };
        let (rule, narrowing) = (&webhooks[0]["rules"][0], &webhooks[0]["matchConditions"][1]);
        assert_eq!((&rule["apiGroups"], &rule["resources"]), (&json!([group]), &json!([resource])));
        assert_eq!(narrowing.is_null(), condition.is_none(), "{kind}");
        assert!(narrowing.to_string().contains(condition.unwrap_or_default()), "{narrowing}");
    }
}

#[test]
fn only_what_every_registration_in_play_holds_is_covered() {
    let (settings, services) = (Settings::default(), Coverage::of("", "Service"));
    let covers =
        |webhooks: &Webhooks, coverage: &Coverage, user: &User, namespace: &NamespaceFacts| {
            let inspection = Inspection { family: &Namespaces, coverage: coverage.clone() };
            webhooks.covers(
                &inspection,
                (user, Operation::Create, &Resource::default()),
                Some(namespace),
                &settings,
            )
        };
    let (anyone, home) = (User::default(), namespace("home"));
    let mut webhooks = in_force(plan(&[pods()], &settings));
    assert!(covers(&webhooks, &pods(), &anyone, &home));
    let kubelet = User { groups: vec!["system:nodes".into()], ..User::default() };
    assert!(!covers(&webhooks, &pods(), &kubelet, &home));
    assert!(!covers(&webhooks, &pods(), &anyone, &namespace("kube-system")));
    assert!(!covers(
        &webhooks,
        &pods(),
        &anyone,
        &NamespaceFacts { labels: [].into(), ..home.clone() }
    ));

    let wider = plan(&[pods(), services.clone()], &settings);
    webhooks.foresee(wider.clone());
    store(&mut webhooks, &wider, |_| {});
    assert!(covers(&webhooks, &pods(), &anyone, &home));
    assert!(!covers(&webhooks, &services, &anyone, &home));

    let damages: [fn(&mut Value); 4] = [
        |it| it[0]["rules"] = json!([]),
        |it| it[0]["failurePolicy"] = "Ignore".into(),
        |it| it[0]["clientConfig"]["url"] = "https://other.example/validating/0/0".into(),
        |it| *it = json!([]),
    ];
    for damage in damages {
        let mut webhooks = webhooks.clone();
        store(&mut webhooks, &wider, damage);
        assert!(!covers(&webhooks, &pods(), &anyone, &home));
        store(&mut webhooks, &wider, |_| {});
        assert!(!covers(&webhooks, &pods(), &anyone, &home), "a repair counts only once probed");
    }
}

#[test]
fn of_the_webhooks_that_select_a_write_only_the_first_speaks() {
    let advice = Coverage { effort: Effort::Advice, ..pods() };
    let named = |name: &str| json!({"matchConditions": [{"name": "a", "expression": format!("object.metadata.name == '{name}'")}]});
    let table = [
        (vec![], "0", Turn::First),
        (vec![], "1", Turn::Taken),
        (vec![named("web"), named("other")], "1", Turn::Probably),
        (vec![named("other"), named("web")], "1", Turn::First),
    ];
    for (hooks, position, expected) in table {
        let mut snapshot = Snapshot::default();
        snapshot.set_settings(tuned(hooks));
        let plan = plan(&[pods(), advice.clone()], snapshot.settings());
        let write = Write {
            operation: Operation::Create,
            resource: &Resource::default(),
            kind: "Pod",
            namespace: Some(&namespace("home")),
            user: &User::default(),
            standing: Standing::TenantUser,
            by_controller: false,
            dry_run: false,
            old: None,
        };
        let engine = Engine {
            write: &write,
            snapshot: &snapshot,
            lookups: &Lookups::default(),
            inspections: &[],
        };
        let (webhooks, object) = (in_force(plan.clone()), json!({"metadata": {"name": "web"}}));
        let turn = |digest| {
            webhooks.turn(
                Route { phase: Phase::Validating, digest, webhook: position },
                &engine,
                Some(&object),
            )
        };
        assert_eq!(turn(&plan.webhooks(Phase::Validating).digest), expected);
        assert_eq!(turn("unknown"), Turn::First);
    }
}

#[test]
fn namespaces_are_guarded_unless_a_tenant_user_could_slip_past_the_hook() {
    let condition = |text: &str| json!({"matchConditions": [{"name": "a", "expression": text}]});
    let table = [
        (json!({"objectSelector": {}, "failurePolicy": "Fail"}), true),
        (condition("!('operators' in request.userInfo.groups)"), true),
        (condition("!has(object.metadata.labels)"), false),
        (json!({"failurePolicy": "Ignore"}), false),
        (json!({"namespaceSelector": {"matchLabels": {"a": "b"}}}), false),
        (json!({"opts": {"administrators": true, "capsuleUsers": false}}), false),
    ];
    for (hook, expected) in table {
        assert_eq!(plan(&[], &tuned(vec![hook.clone()])).guards_namespaces, expected, "{hook}");
    }
}

#[test]
fn an_address_is_read_back_from_its_client_configuration() {
    let route = Route { phase: Phase::Mutating, digest: "ab", webhook: "1" };
    let table = [
        (Address::url("https://[::1]:9443/hooks/"), "::1"),
        (Address::service("gate", "own"), "gate.own.svc"),
        (Address::service("other/gate:8443", "own"), "gate.other.svc"),
    ];
    for (address, host) in table {
        let address = address.unwrap();
        assert_eq!(address.host(), host);
        assert_eq!(Address::of_client(&address.client(route, None)), Some((address, route)));
    }
    for text in ["http://gate", "gate", "https://user@gate", "https://gate?a"] {
        assert!(Address::url(text).is_err(), "{text}");
    }
    for text in ["", "a/b/c", "gate:0", "gate:x", "Gate"] {
        assert!(Address::service(text, "own").is_err(), "{text}");
    }
}

#[test]
fn damage_is_repaired_at_once_and_a_rival_is_overwritten_ever_more_slowly() {
    let mut now = Instant::now();
    assert_eq!(Pace::default().delay(Dispute::Damage, now), None);
    let mut pace = Pace::default();
    for seconds in [2, 4, 8, 16, 32, 60, 60].map(Duration::from_secs) {
        assert_eq!(pace.delay(Dispute::Rival, now), Some(seconds));
        now += seconds;
        assert_eq!(pace.delay(Dispute::Rival, now), None);
    }
}

fn pods() -> Coverage {
    Coverage::of("", "Pod")
}

fn namespace(name: &str) -> NamespaceFacts {
    (&from_value::<kube::core::ObjectMeta>(
        json!({"name": name, "labels": {"capsule.clastix.io/tenant": "oak"}}),
    )
    .unwrap())
        .into()
}

fn tuned(mut hooks: Vec<Value>) -> Settings {
    let required = json!({"name": "a.b.c", "path": "/namespaces/validating", "admissionReviewVersions": ["v1"], "sideEffects": "None"});
    for hook in &mut hooks {
        hook.as_object_mut().unwrap().extend(required.as_object().unwrap().clone());
    }
    let spec = json!({"admission": {"validating": {"client": {}, "webhooks": hooks}}});
    (&from_value::<CapsuleConfigurationSpec>(spec).unwrap()).into()
}

fn plan(coverages: &[Coverage], settings: &Settings) -> Arc<Plan> {
    let key =
        |it: &Coverage| ((Scope::Namespaced, Namespaces.name(), it.clone()), Namespaces.hook());
    let demand = Demand {
        inspections: coverages.iter().map(key).collect(),
        admission: settings.spec.admission.clone(),
        ..Demand::default()
    };
    planned(demand, settings)
}

fn planned(demand: Demand, settings: &Settings) -> Arc<Plan> {
    let plurals = Plurals(from_value(json!({"": {"Pod": "pods"}})).unwrap());
    let [namespace, configuration, user] = ["own", "default", "gate"].map(String::from);
    let own = Installation { namespace, configuration, user, label_objects: true };
    Arc::new(Plan::new(demand, &settings.hooks, &plurals, &own))
}

fn store(webhooks: &mut Webhooks, plan: &Plan, damage: fn(&mut Value)) {
    for phase in Phase::BOTH {
        let metadata = configured_metadata(&CapsuleConfigurationSpec::default(), phase);
        let address = &Address::url("https://gate.example").unwrap();
        let draft = Draft {
            phase,
            metadata,
            webhooks: plan.webhooks(phase),
            address,
            ca: None,
            pass: "pass-1".into(),
        };
        let mut object = json!({"metadata": draft.metadata, "webhooks": draft.addressed()});
        if phase == Phase::Validating {
            damage(&mut object["webhooks"]);
        }
        webhooks.receive(
            phase,
            draft.metadata.name.as_ref().unwrap(),
            Some(&to_raw_value(&object).unwrap()),
        );
    }
}

fn in_force(plan: Arc<Plan>) -> Webhooks {
    let mut webhooks = Webhooks::default();
    store(&mut webhooks, &plan, |_| {});
    let registrations = Vec::from_iter(webhooks.stored.values().cloned()).try_into().ok().unwrap();
    webhooks.confirm(Confirmed { plan, registrations });
    webhooks
}
