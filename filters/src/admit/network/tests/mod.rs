mod model;

use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial, fault_paths, user, yaml};

fn policy(spec: Value) -> Value {
    let (version, metadata) = ("networking.k8s.io/v1", json!({"name": "web"}));
    json!({"apiVersion": version, "kind": "NetworkPolicy", "metadata": metadata, "spec": spec})
}

/// One egress rule with these blocks.
fn to(blocks: impl IntoIterator<Item = Value>) -> Value {
    let peers = Vec::from_iter(blocks.into_iter().map(|block| json!({"ipBlock": block})));
    policy(json!({"egress": [{"to": peers}]}))
}

/// A range, and then its exceptions.
fn block(ranges: &str) -> Value {
    let ranges = Vec::from_iter(ranges.split(' '));
    json!({"cidr": ranges[0], "except": ranges[1..]})
}

/// Egress rules, each an action and then its ranges.
fn ruled(rules: &[&str]) -> Cluster {
    let rule = |words: &&str| {
        let words = Vec::from_iter(words.split(' '));
        let network = json!({"policies": {"egress": {"cidrs": words[1..]}}});
        json!({"enforce": {"action": words[0], "network": network}})
    };
    Cluster::oak(json!({"rules": Vec::from_iter(rules.iter().map(rule))}))
}

#[test]
fn a_refusal_names_the_peer_the_rule_and_the_offending_prefixes() {
    let table: [(&[&str], _, _); 5] = [
        (&["deny 10.0.0.0/8"], "0.0.0.0/0", "denied: 10.0.0.0/8 (spec.rules[0])"),
        (
            &["deny 10.0.0.0/8", "allow 10.0.0.0/10"],
            "10.0.0.0/8",
            "denied: 10.64.0.0/10, 10.128.0.0/9 (spec.rules[0])",
        ),
        (
            &["allow 10.0.0.0/10", "allow 10.64.0.0/10"],
            "10.0.0.0/8",
            "not allowed: 10.128.0.0/9; allowed: 10.0.0.0/10, 10.64.0.0/10 (spec.rules[0], spec.rules[1])",
        ),
        (
            &["deny ::/0"],
            "::/0 ::/128",
            "denied: ::1/128, ::2/127, ::4/126, ::8/125, ::10/124 and more (spec.rules[0])",
        ),
        (&["deny 10.9.9.9/8"], "10.1.2.3/16", "denied: 10.1.0.0/16 (spec.rules[0])"),
    ];
    for (rules, ranges, ending) in table {
        let cidr = &block(ranges)["cidr"];
        let expected =
            format!("spec.egress[0].to[0].ipBlock.cidr {cidr} grants addresses that are {ending}");
        assert_eq!(ruled(rules).write(to([block(ranges)])).violations(), [expected]);
    }
}

#[test]
fn what_names_no_peer_grants_every_address_in_the_directions_that_are_on() {
    let table = [
        ("egress: [{}]", Some("spec.egress[0]")),
        ("egress: [{to: [], ports: [{port: 53}]}], policyTypes: []", Some("spec.egress[0]")),
        ("egress: [null]", Some("spec.egress[0]")),
        ("egress: [{to: [{podSelector: {}}, {}]}]", Some("spec.egress[0].to[1]")),
        ("egress: [{to: [{podSelector: null, ipBlock: null}]}]", Some("spec.egress[0].to[0]")),
        ("egress: [{to: [3]}]", Some("spec.egress[0].to[0]")),
        ("egress: [{to: [{podSelector: {}}, {namespaceSelector: {}}]}]", None),
        ("egress: [{}], policyTypes: [Ingress]", None),
        ("egress: [], policyTypes: [Egress]", None),
        ("ingress: [{}]", None),
    ];
    let cluster = ruled(&["deny 0.0.0.0/0 ::/0"]);
    for (spec, field) in table {
        let problem = "names no peer, and so grants addresses that are denied: 0.0.0.0/0, ::/0";
        let expected = Vec::from_iter(field.map(|it| format!("{it} {problem} (spec.rules[0])")));
        let found = cluster.write(policy(yaml(&format!("{{{spec}}}")))).violations();
        assert_eq!(found, expected, "{spec}");
    }
}

#[test]
fn a_condition_sees_the_types_that_the_api_server_would_fill_in() {
    let enforce = json!({
        "conditions": [{"expression": "object.spec.policyTypes == ['Ingress', 'Egress']"}],
        "network": {"policies": {"ingress": {"cidrs": ["10.0.0.0/8"]}}},
    });
    let cluster = Cluster::oak(json!({"rules": [{"enforce": enforce}]}));
    for (egress, violations) in [(json!([{}]), 1), (json!([]), 0)] {
        let found = cluster.write(policy(json!({"ingress": [{}], "egress": egress}))).violations();
        assert_eq!(found.len(), violations, "{found:?}");
        assert!(found.iter().all(|it| it.starts_with("spec.ingress[0] names no peer")));
    }
}

#[test]
fn a_range_with_two_readings_is_refused_where_addresses_are_restricted() {
    let table = [
        ("012.0.0.0/8", Some(("cidr", "12.0.0.0/8"))),
        ("12.0.0.0/010", Some(("cidr", "12.0.0.0/10"))),
        ("::ffff:12.0.0.0/104", Some(("cidr", "12.0.0.0/8"))),
        ("::ffff:12.0.0.0/64", Some(("cidr", "::/64"))),
        ("02001:db8::/32", Some(("cidr", "2001:db8::/32"))),
        ("0.0.0.0/0 010.0.0.0/8", Some(("except[0]", "10.0.0.0/8"))),
        ("0.0.0.0/0 ::ffff:10.0.0.0/104", Some(("except[0]", "10.0.0.0/8"))),
        ("0.0.0.0/0 10.0.0.1/8", Some(("except[0]", "10.0.0.0/8"))),
        ("12.0.0.0/8 12.1.0.1/16", None),
        ("12.0.0.1/8", None),
        ("2001:0DB8:0::/48", None),
    ];
    for (ranges, expected) in table {
        let found = ruled(&["deny 10.0.0.0/8"]).write(to([block(ranges)])).violations();
        assert_eq!(found.len(), usize::from(expected.is_some()), "{ranges}: {found:?}");
        for (found, (field, plain)) in found.iter().zip(expected) {
            assert!(
                found.starts_with(&format!("spec.egress[0].to[0].ipBlock.{field} ")),
                "{found}"
            );
            assert!(found.ends_with(&format!("write {plain} (spec.rules[0])")), "{found}");
        }
        assert_eq!(ruled(&["audit 10.0.0.0/8"]).write(to([block(ranges)])).violations(), [""; 0]);
    }

    for block in [block("12.0.0.1"), block("12.0.0.0/8 x"), json!({"cidr": 3}), json!("x")] {
        let found = ruled(&["deny 10.0.0.0/8"]).write(to([block])).violations();
        assert!(matches!(&found[..], [only] if only.contains("is not a CIDR range")), "{found:?}");
    }
}

#[test]
fn a_stored_ambiguous_range_may_stay_but_not_grow() {
    let cluster = ruled(&["deny 10.0.0.0/8"]);
    let old = to([block("010.0.0.0/8 010.1.0.0/16")]);
    let update = |new| Trial { old: Some(old.clone()), ..cluster.write(new) }.violations();

    assert_eq!(update(to([block("11.0.0.0/8"), block("010.0.0.0/8 010.1.0.0/16")])), [""; 0]);
    let found = update(to([block("010.0.0.0/8")]));
    assert!(matches!(&found[..], [only] if only.contains("denied: 10.1.0.0/16 (")), "{found:?}");
}

#[test]
fn a_policy_that_comes_under_a_rule_by_its_update_has_no_excuse() {
    let enforce = json!({
        "conditions": [{"expression": "has(object.metadata.labels)"}],
        "network": {"policies": {"egress": {"cidrs": ["10.0.0.0/8"]}}},
    });
    let cluster = Cluster::oak(json!({"rules": [{"enforce": enforce}]}));
    let old = to([block("10.0.0.0/8")]);
    let mut new = old.clone();
    new["metadata"]["labels"] = json!({"stage": "live"});

    assert_eq!(Trial { old: Some(old), ..cluster.write(new) }.violations().len(), 1);
}

#[test]
fn tens_of_thousands_of_peers_get_a_verdict_and_a_short_message() {
    let cluster = ruled(&["deny 10.0.0.0/8", "audit 10.0.0.0/8"]);
    let hosts = (0..20_000).map(|it| format!("10.{}.{}.1/32", it / 256, it % 256));
    let old = to(hosts.clone().map(|it| block(&it)));
    let update = |new| Trial { old: Some(old.clone()), ..cluster.write(new) }.run().1;

    let narrowed = update(to(hosts.clone().skip(1).map(|it| block(&it))));
    assert_eq!((narrowed.violations.len(), narrowed.all_warnings().count()), (0, 2));

    // Each of these overlaps all the gaps between the stored ones.
    let widened = update(to(hosts.clone().map(|_| block("10.0.0.0/8"))));
    assert!(widened.refusal("it").unwrap().len() < 12_000);

    let holed = to([json!({"cidr": "10.0.0.0/8", "except": Vec::from_iter(hosts)})]);
    assert_eq!(cluster.write(holed).violations().len(), 1);
}

#[test]
fn only_what_we_keep_for_the_tenant_is_exempt() {
    let cluster = ruled(&["deny 10.0.0.0/8"]);
    let table = [
        ("tenantgate", "controller", false),
        ("tenantgate", "resources", true),
        ("owner", "controller", true),
    ];
    for (writer, manager, is_judged) in table {
        let mut object = to([block("10.0.0.0/8")]);
        object["metadata"]["labels"] = json!({"projectcapsule.dev/managed-by": manager});
        let found = Trial { user: user(writer, &[]), ..cluster.write(object) }.violations();
        assert_eq!(found.concat().contains("denied: 10.0.0.0/8"), is_judged, "{writer} {manager}");
    }
}

#[test]
fn an_invalid_rule_is_a_fault_at_its_field_and_closes_network_policies() {
    let egress = |cidrs: Value| json!({"policies": {"egress": {"cidrs": cidrs}}});
    let many = |count| egress((0..count).map(|it| format!("10.{it}.0.0/16")).collect());
    let table = [
        (egress(json!(["10.0.0.1"])), "network.policies.egress.cidrs[0]"),
        (egress(json!(["10.0.0.0/33"])), "network.policies.egress.cidrs[0]"),
        (egress(json!(["010.0.0.0/8"])), "network.policies.egress.cidrs[0]"),
        (egress(json!(["::ffff:10.0.0.0/104"])), "network.policies.egress.cidrs[0]"),
        (egress(json!(["::/0", "::/0"])), "network.policies.egress.cidrs[1]"),
        (many(65), "network.policies.egress.cidrs"),
        (json!({"policies": {"ingress": {"cidr": []}}}), "network.policies.ingress.cidr"),
        (json!({"policies": {"outbound": {}}}), "network.policies.outbound"),
        (json!({"policy": {}}), "network.policy"),
        (egress(json!("10.0.0.0/8")), "network"),
    ];
    for (network, path) in table {
        assert_eq!(fault_paths(json!({"network": network})), [path]);
        let cluster = Cluster::oak(json!({"rules": [{"enforce": {"network": network}}]}));
        let found = cluster.write(policy(json!({}))).violations();
        assert!(matches!(&found[..], [only] if only.contains(path)), "{found:?}");
    }
    assert_eq!(fault_paths(json!({"network": many(64)})), [""; 0]);
}
