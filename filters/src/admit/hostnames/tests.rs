use serde_json::{Value, json};

use super::kinds::KINDS;
use crate::fixtures::{Cluster, Trial};

fn ingress(namespace: &str, name: &str, path: &str) -> Value {
    let rule =
        json!({"host": "shop.test", "http": {"paths": [{"path": path, "pathType": "Prefix"}]}});
    json!({
        "apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
        "metadata": {"namespace": namespace, "name": name}, "spec": {"rules": [rule]},
    })
}

#[test]
fn every_kind_is_judged_in_its_own_fields_and_only_when_named() {
    let hosts = |host| json!({"host": host, "hostnames": [host], "listeners": [{"hostname": host}], "rules": [{"host": host}]});
    for (kind, ruled) in KINDS.iter().flat_map(|kind| KINDS.iter().map(move |it| (kind, it))) {
        let rule = json!({"types": [ruled.name], "hostnames": [{"exact": ["shop.test"]}]});
        let cluster =
            Cluster::oak(json!({"rules": [{"enforce": {"action": "allow", "ingress": rule}}]}));
        let table = [
            (hosts("shop.test"), false),
            (hosts("bank.test"), true),
            (hosts(" "), true),
            (json!(3), true),
        ];
        for (spec, is_bad) in table {
            let object = json!({"apiVersion": format!("{}/v1", kind.group), "kind": kind.name, "spec": spec});
            let found = cluster.write(object).violations();
            let expected = usize::from(is_bad && kind.id == ruled.id);
            assert_eq!(found.len(), expected, "{} under {}: {found:?}", kind.name, ruled.name);
        }
    }
}

#[test]
fn a_collision_counts_within_its_scope_and_names_no_other_tenant() {
    let table = [
        ("Namespace", ingress("oak-web", "first", "/cart/"), Some("the Ingress oak-web/first")),
        ("Namespace", ingress("oak-web", "first", "/pay"), None),
        ("Namespace", ingress("oak-web", "new", "/cart"), None),
        ("Namespace", ingress("oak-api", "first", "/cart"), None),
        ("Tenant", ingress("oak-api", "new", "/cart"), Some("the Ingress oak-api/new")),
        ("Tenant", ingress("elm-web", "first", "/cart"), None),
        ("Cluster", ingress("elm-web", "first", "/cart"), Some("another Tenant")),
        ("Cluster", ingress("plain", "first", "/cart"), None),
        ("Disabled", ingress("oak-web", "first", "/cart"), None),
    ];
    for (scope, other, holder) in table {
        let cluster = Cluster::oak(json!({"ingressOptions": {"hostnameCollisionScope": scope}}))
            .tenant("elm", json!({}))
            .namespace("oak-api", Some("oak"))
            .namespace("elm-web", Some("elm"))
            .namespace("plain", None);
        let new = ingress("oak-web", "new", "/cart");
        let trial = |old| Trial {
            old,
            others: vec![("ingresses", other.clone())],
            ..cluster.write(new.clone())
        };
        let expected = holder.map(|holder| format!(
            r#"spec.rules[0].host "shop.test" with the path "/cart" is already used by {holder} (spec.ingressOptions.hostnameCollisionScope)"#
        ));
        assert_eq!(trial(None).violations(), Vec::from_iter(expected), "{scope} {other}");
        assert!(trial(Some(new.clone())).violations().is_empty(), "an unrelated edit");
    }
}

#[test]
fn a_rule_with_hostnames_and_no_types_closes_every_kind() {
    let cluster =
        Cluster::oak(json!({"rules": [{"enforce": {"ingress": {"hostnames": [{"exp": "a"}]}}}]}));
    let found = cluster.write(ingress("oak-web", "new", "/")).violations();
    assert!(matches!(&found[..], [only] if only.contains("enforce.ingress.types")), "{found:?}");
}

#[test]
fn a_flood_of_violations_is_cut_short_and_hides_no_new_one() {
    let rule = |action, exp| {
        let ingress = json!({"types": ["Ingress"], "hostnames": [{"exp": exp}]});
        json!({"enforce": {"action": action, "ingress": ingress}})
    };
    let cluster = Cluster::oak(json!({"rules": [rule("audit", "."), rule("allow", "^shop")]}));
    let mut flood = ingress("oak-web", "it", "/");
    flood["spec"]["tls"] = json!([{"hosts": vec!["bank.test"; 5000]}]);
    let (_, findings) = cluster.write(flood.clone()).run();
    assert_eq!((findings.violations.len(), findings.audits.len()), (1002, 1000));

    flood["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z".into();
    let (mut grown, released) = (flood.clone(), flood.clone());
    flood["metadata"]["finalizers"] = json!(["example.test/hold"]);
    let update = |new| Trial { old: Some(flood.clone()), ..cluster.write(new) }.violations();
    grown["spec"]["tls"][0]["hosts"][4999] = "mint.test".into();
    assert_eq!(update(grown), ["the write has too many violations to be judged: over 1000"]);
    assert_eq!(update(released), [""; 0]);
}
