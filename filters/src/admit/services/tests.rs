use serde_json::{Value, json};

use crate::fixtures::{Cluster, Trial, fault_paths};

fn service(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": spec})
}

fn ruled(rules: &[(&str, Value)]) -> Cluster {
    let rule = |(action, services): &(&str, Value)| json!({"enforce": {"action": action, "services": services}});
    Cluster::oak(json!({"rules": rules.iter().map(rule).collect::<Vec<_>>()}))
}

fn cidr(range: &str) -> Value {
    json!({"loadBalancers": {"cidrs": [range]}})
}

#[test]
fn an_allow_must_hold_a_range_and_a_deny_need_only_touch_it() {
    let table = [
        ("allow", "192.0.2.128/25", true),
        ("allow", " 192.0.2.0/24 ", true),
        ("allow", "192.0.2.0/23", false),
        ("allow", "2001:db8::/32", false),
        ("deny", "192.0.2.9/32", false),
        ("deny", "0.0.0.0/0", false),
        ("deny", "::ffff:192.0.2.0/121", false),
        ("deny", "192.000.002.0/25", false),
        ("deny", "nonsense", false),
        ("deny", "192.0.3.0/24", true),
        ("audit", "nonsense", true),
    ];
    for (action, range, admitted) in table {
        let object = service(json!({"type": "LoadBalancer", "loadBalancerSourceRanges": [range]}));
        let found = ruled(&[(action, cidr("192.0.2.0/24"))]).write(object).violations();
        assert_eq!(found.is_empty(), admitted, "{action} {range}: {found:?}");
    }
}

#[test]
fn an_external_name_is_the_same_with_its_last_dot() {
    let cluster =
        ruled(&[("deny", json!({"externalNames": {"hostnames": [{"exact": ["db.test"]}]}}))]);
    for (name, violations) in [("db.test", 1), ("db.test.", 1), ("a.db.test", 0)] {
        let object = service(json!({"type": "ExternalName", "externalName": name}));
        assert_eq!(cluster.write(object).violations().len(), violations, "{name}");
    }
}

#[test]
fn a_node_port_is_named_or_inherited() {
    let cluster =
        ruled(&[("allow", json!({"nodePorts": {"ports": [{"from": 31000, "to": 31009}]}}))]);
    let ports = |ports: Value| service(json!({"type": "NodePort", "ports": ports}));
    let old = ports(json!([{"name": "a", "nodePort": 31000}]));
    let table = [
        (json!([{"name": "a"}]), None),
        (json!([{"name": "a", "nodePort": 0}, {"name": "b", "nodePort": 31001}]), None),
        (json!([{"name": "b"}]), Some("spec.ports[0].nodePort must be set")),
        (
            json!([{"name": "b", "nodePort": 31000}, {"name": "a"}]),
            Some("spec.ports[1].nodePort must be set"),
        ),
        (json!([{"name": "a", "nodePort": 31010}]), Some("is not allowed; allowed: 31000-31009")),
    ];
    for (new, expected) in table {
        let found = Trial { old: Some(old.clone()), ..cluster.write(ports(new)) }.violations();
        assert_eq!(found.len(), usize::from(expected.is_some()), "{found:?}");
        assert!(found.iter().zip(expected).all(|(it, part)| it.contains(part)), "{found:?}");
    }
}

#[test]
fn a_bad_range_is_a_fault_and_closes_services() {
    let backwards = json!({"nodePorts": {"ports": [{"from": 2, "to": 1}]}});
    let table = [
        (ruled(&[("deny", cidr("192.0.2.0/40"))]), "services.loadBalancers.cidrs[0]"),
        (ruled(&[("deny", backwards)]), "services.nodePorts.ports[0]"),
        (
            Cluster::oak(json!({"serviceOptions": {"externalIPs": {"allowed": ["x"]}}})),
            "externalIPs.allowed[0]",
        ),
    ];
    for (cluster, path) in table {
        let found = cluster.write(service(json!({}))).violations();
        assert!(matches!(&found[..], [only] if only.contains(path)), "{found:?}");
    }
}

#[test]
fn an_object_of_any_shape_is_judged() {
    let cluster = ruled(&[(
        "allow",
        json!({"types": ["NodePort"], "nodePorts": {"ports": [{"from": 1, "to": 1}]}}),
    )]);
    for spec in
        [json!(3), json!({"type": 3}), json!({"type": "NodePort", "ports": [3, {"nodePort": "x"}]})]
    {
        assert!(!cluster.write(service(spec)).violations().is_empty());
    }
}

#[test]
fn each_external_ip_has_its_own_verdict() {
    let listing = |cidrs: &[&str]| json!({"externalIPs": {"cidrs": cidrs}});
    let (all, some) = (json!({"externalIPs": {}}), listing(&["192.0.2.0/24", " 2001:db8::1 "]));
    let table = [
        (vec![("deny", all.clone())], "2001:db8::1", Some("matches a rule for all external IPs")),
        (vec![("deny", listing(&[]))], "192.0.2.1", Some("is denied")),
        (vec![("allow", all.clone()), ("audit", all.clone())], "192.0.2.1", None),
        (vec![("deny", all.clone()), ("allow", all.clone())], "192.0.2.1", Some("is denied")),
        (vec![("deny", all), ("allow", some.clone())], "192.0.2.1", None),
        (vec![("allow", some.clone())], "2001:DB8::0001", None),
        (
            vec![("allow", some.clone())],
            "2001:db8::2",
            Some("allowed: 192.0.2.0/24, 2001:db8::1/128"),
        ),
        (vec![("allow", some.clone())], "192.0.2.010", Some("write 192.0.2.10 (")),
        (vec![("allow", some.clone())], "::ffff:192.0.2.1", Some("write 192.0.2.1 (")),
        (vec![("deny", some.clone())], "192.0.0.0/8", Some("is not an IP address")),
        (vec![("audit", some)], "nonsense", None),
    ];
    for (rules, ip, expected) in table {
        let (_, findings) = ruled(&rules).write(service(json!({"externalIPs": [ip]}))).run();
        let found = Vec::from_iter(findings.violations.iter().map(ToString::to_string));
        assert_eq!(found.len(), usize::from(expected.is_some()), "{rules:?} {ip}: {found:?}");
        assert!(found.iter().zip(expected).all(|(it, part)| it.contains(part)), "{found:?}");
        assert_eq!(findings.audits, [""; 0]);
        assert_eq!(ruled(&rules).write(service(json!({}))).violations(), [""; 0]);
    }
}

#[test]
fn a_bad_rule_for_external_ips_is_a_fault_at_its_field() {
    let table = [
        (json!({"cidrs": ["192.0.2.1", ""]}), "services.externalIPs.cidrs[1]"),
        (json!({"allowed": ["192.0.2.1"]}), "services.externalIPs.allowed"),
        (json!(["192.0.2.1"]), "services.externalIPs"),
    ];
    for (rule, path) in table {
        assert_eq!(fault_paths(json!({"services": {"externalIPs": rule}})), [path]);
    }
}
