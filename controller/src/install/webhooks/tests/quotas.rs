//! How the registration follows the quotas.

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::LabelSelector, jiff::Timestamp};
use tenantgate_filters::{
    admit::quotas,
    labels::{NAME, TENANT},
    quota::{Amounts, Counted, Measure, Meter, Named, ObjectKind, Quota, QuotaId, Reach},
};

use super::{super::areas::Areas, *};

#[test]
fn selectors_are_widened_and_merged_into_few_webhooks() {
    let of_tenants =
        (0..1000).map(|it| selected(json!({"matchLabels": {"a": "b", TENANT: it.to_string()}})));
    let except =
        json!({"matchExpressions": [{"key": "tier", "operator": "NotIn", "values": ["system"]}]});
    let others = [
        selected(json!({"matchLabels": {"team": "red", "zone": "a"}})),
        selected(json!({"matchLabels": {"team": "blue"}})),
        selected(except),
        Reach::Namespace("free".into()),
        Reach::Namespace("loose".into()),
        Reach::Namespace("home".into()),
    ];
    let plan = plan_for(&with_quotas(of_tenants.chain(others)));
    let mut selectors = Vec::new();
    for webhook in json!(plan.webhooks(Phase::Validating).rendered).as_array().unwrap() {
        if webhook["rules"].as_array().unwrap().iter().any(|it| it["resources"] == json!(["carts"]))
        {
            let all = &webhook["namespaceSelector"]["matchExpressions"];
            assert_eq!(all[1]["values"], json!(["kube-system", "own"]));
            selectors.push(all[0].clone());
        }
    }
    let expected = json!([
        {"key": TENANT, "operator": "Exists"},
        {"key": NAME, "operator": "In", "values": ["free", "loose"]},
        {"key": "team", "operator": "In", "values": ["blue", "red"]},
        {"key": "tier", "operator": "NotIn", "values": ["system"]},
    ]);
    assert_eq!(json!(selectors), expected);
}

#[test]
fn a_quota_is_covered_exactly_where_the_registration_selects() {
    let team = |name: &str| selected(json!({"matchLabels": {"team": name}}));
    let snapshot = with_quotas([team("red"), Reach::Namespace("free".into())]);
    let mut webhooks = in_force(plan_for(&snapshot));
    webhooks.expected = true;
    let inspection = quotas::inspections(&quota(0, team("red"))).next().unwrap();
    let table = [
        ("new", "red", true),
        ("new", "blue", false),
        ("free", "blue", true),
        ("kube-system", "red", false),
    ];
    for (name, team, expected) in table {
        let write = (&User::default(), Operation::Create, &Resource::default());
        let namespace = labelled(name, json!({"team": team}));
        let covers = webhooks.covers(&inspection, write, Some(&namespace), snapshot.settings());
        assert_eq!(covers, expected, "{name} {team}");
    }
    let table =
        [(team("red"), true), (team("blue"), false), (Reach::Namespace("home".into()), false)];
    for (reach, expected) in table {
        assert_eq!(webhooks.enforce_quota(&quota(9, reach), &snapshot), expected);
    }
}

#[test]
fn a_webhook_never_leaves_a_write_to_one_with_another_selector() {
    let snapshot = with_quotas([
        Reach::Namespace("home".into()),
        selected(json!({"matchLabels": {"team": "red"}})),
    ]);
    let plan = plan_for(&snapshot);
    let Plan { demand, .. } = &*plan;
    let all = plan.webhooks(Phase::Validating);
    let by_team = all.groups.iter().position(|it| {
        demand.areas.requirements(&it.anchor).first().is_some_and(|it| it.key == "team")
    });
    let webhook = &by_team.unwrap().to_string();
    let table = [
        (json!({"team": "red"}), Turn::First),
        (json!({"team": "red", TENANT: "oak"}), Turn::Probably),
    ];
    for (labels, expected) in table {
        let (group, plural) = ("shop.example".into(), "carts".into());
        let write = Write {
            operation: Operation::Create,
            resource: &Resource { group, plural, ..Resource::default() },
            kind: "Cart",
            namespace: Some(&labelled("new", labels)),
            user: &User::default(),
            standing: Standing::TenantUser,
            by_controller: false,
            dry_run: false,
            old: None,
        };
        let lookups = &Lookups::default();
        let engine = Engine { write: &write, snapshot: &snapshot, lookups, inspections: &[] };
        let route = Route { phase: Phase::Validating, digest: &all.digest, webhook };
        assert_eq!(in_force(plan.clone()).turn(route, &engine, None), expected);
    }
}

#[test]
fn the_areas_are_worked_out_again_only_when_a_quota_or_its_place_changes() {
    let old = with_quotas([Reach::Namespace("home".into())]);
    type Edit = fn(&mut Snapshot);
    let table: [(Edit, bool); 4] = [
        (|it| it.set_namespace("other", Some(namespace("other"))), false),
        (|it| it.set_namespace("home", Some(labelled("home", json!({TENANT: "elm"})))), false),
        (|it| it.set_namespace("home", Some(labelled("home", json!({})))), true),
        (|it| it.set_quota(&QuotaId::GlobalCustom("0".into()), None), true),
    ];
    for (change, expected) in table {
        let mut new = old.clone();
        change(&mut new);
        assert_eq!(Areas::may_differ(&old, &new, &new.changes_since(&old)), expected);
        assert_eq!(Areas::of(&old) != Areas::of(&new), expected);
    }
}

#[derive(Debug)]
struct Carts([Counted; 1]);

impl Meter for Carts {
    fn counted(&self) -> &[Counted] {
        &self.0
    }

    fn measure(&self, _: &ObjectKind, _: &Value, _: Timestamp) -> Measure {
        Measure::default()
    }
}

fn quota(number: usize, reach: Reach) -> Quota {
    let (group, named) = ("shop.example".into(), Named::Plural("carts".into()));
    let counted = Counted { group, version: None, named, reads_content: false, can_grow: false };
    Quota {
        id: QuotaId::GlobalCustom(number.to_string()),
        uid: String::new(),
        limits: Amounts::default(),
        reach,
        meter: Arc::new(Carts([counted])),
        basis: String::new(),
        faults: Vec::new(),
    }
}

fn selected(selector: Value) -> Reach {
    let written: LabelSelector = from_value(selector).unwrap();
    Reach::Selected(vec![(written.clone(), (&written).try_into().unwrap())])
}

fn labelled(name: &str, mut labels: Value) -> NamespaceFacts {
    labels[NAME] = name.into();
    NamespaceFacts { labels: from_value(labels).unwrap(), ..namespace(name) }
}

/// With the namespace `home`, which has the tenant label.
fn with_quotas(reaches: impl IntoIterator<Item = Reach>) -> Snapshot {
    let mut snapshot = Snapshot::default();
    snapshot.set_namespace("home", Some(namespace("home")));
    for quota in reaches.into_iter().enumerate().map(|(number, reach)| quota(number, reach)) {
        snapshot.set_quota(&quota.id.clone(), Some(quota));
    }
    snapshot
}

fn plan_for(snapshot: &Snapshot) -> Arc<Plan> {
    planned(Demand::of(snapshot, Arc::new(Areas::of(snapshot))), snapshot.settings())
}
