//! The URLs by which a TLSRoute, an Ingress or a load balancer leads to the proxy's Service.

use std::net::Ipv6Addr;

use serde_json::Value;

/// The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    PassesTlsThrough,
    LoadBalancer,
    /// Clients see another certificate than the proxy's, and the proxy does not see theirs.
    EndsTls,
}

/// `gateways` has one for each of its `parentRefs`, and their listeners have the ports.
pub fn of_tls_route(route: &Value, gateways: &[Value], service: &Value) -> Vec<(String, Way)> {
    let mut backends = items(&route["spec"]["rules"]).flat_map(|rule| items(&rule["backendRefs"]));
    if !backends.any(|backend| is(backend, service)) {
        return Vec::new();
    }

    let mut addresses = Vec::new();
    for (parent, gateway) in items(&route["spec"]["parentRefs"]).zip(gateways) {
        let is_meant = |listener: &&Value| {
            let fits = |wanted: &str, own: &str| {
                parent[wanted].is_null() || parent[wanted] == listener[own]
            };
            listener["protocol"] == "TLS" && fits("sectionName", "name") && fits("port", "port")
        };
        for listener in items(&gateway["spec"]["listeners"]).filter(is_meant) {
            let passes = listener["tls"]["mode"] == "Passthrough";
            let way = if passes { Way::PassesTlsThrough } else { Way::EndsTls };
            let hosts = items(&route["spec"]["hostnames"]);
            addresses.extend(
                hosts.filter_map(|host| Some((url(host, listener["port"].as_u64()?)?, way))),
            );
        }
    }
    addresses
}

pub fn of_ingress(ingress: &Value, service: &Value) -> Vec<(String, Way)> {
    // Several controllers have such an annotation, each under a prefix of its own.
    let mut annotations = ingress["metadata"]["annotations"].as_object().into_iter().flatten();
    let passes =
        annotations.any(|(key, value)| key.ends_with("/ssl-passthrough") && value == "true");
    let way = if passes { Way::PassesTlsThrough } else { Way::EndsTls };

    let leads_there = |path: &Value| {
        matches!(path["path"].as_str(), None | Some("" | "/"))
            && is(&path["backend"]["service"], service)
    };
    let rules =
        items(&ingress["spec"]["rules"]).filter(|it| items(&it["http"]["paths"]).any(leads_there));
    rules.filter_map(|rule| Some((url(&rule["host"], 443)?, way))).collect()
}

/// Its addresses are as good as each other.
pub fn of_load_balancer(service: &Value, port: &Value) -> Option<(String, Way)> {
    let first = &service["status"]["loadBalancer"]["ingress"][0];
    let host = first.get("hostname").unwrap_or(&first["ip"]);
    Some((url(host, port["port"].as_u64()?)?, Way::LoadBalancer))
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is(backend: &Value, service: &Value) -> bool {
    let (own, namespace) = (&service["metadata"], &backend["namespace"]);
    own["name"].is_string()
        && backend["name"] == own["name"]
        && (namespace.is_null() || *namespace == own["namespace"])
}

fn url(host: &Value, port: u64) -> Option<String> {
    let host = host.as_str().filter(|host| !host.is_empty() && !host.contains('*'))?;
    let host = if host.parse::<Ipv6Addr>().is_ok() { format!("[{host}]") } else { host.into() };
    Some(if port == 443 { format!("https://{host}") } else { format!("https://{host}:{port}") })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn service() -> Value {
        json!({"metadata": {"name": "gate", "namespace": "system"}})
    }

    #[test]
    fn a_tls_route_has_the_port_of_its_listener() {
        let gateways = [json!({"spec": {"listeners": [
            {"name": "web", "protocol": "HTTPS", "port": 443},
            {"name": "pass", "protocol": "TLS", "port": 6443, "tls": {"mode": "Passthrough"}},
            {"name": "end", "protocol": "TLS", "port": 443, "tls": {"mode": "Terminate"}},
        ]}})];
        let passing = ("https://api.example:6443", Way::PassesTlsThrough);
        let table = [
            (json!({"sectionName": "pass"}), json!({"name": "gate"}), vec![passing]),
            (
                json!({"port": 443}),
                json!({"name": "gate"}),
                vec![("https://api.example", Way::EndsTls)],
            ),
            (json!({"sectionName": "web"}), json!({"name": "gate"}), vec![]),
            (json!({}), json!({"name": "other"}), vec![]),
            (json!({}), json!({"name": "gate", "namespace": "other"}), vec![]),
        ];
        for (parent, backend, expected) in table {
            let route = json!({"spec": {
                "parentRefs": [parent],
                "hostnames": ["*.example", "api.example"],
                "rules": [{"backendRefs": [backend]}],
            }});
            let found = of_tls_route(&route, &gateways, &service());
            assert!(
                found.iter().map(|(url, way)| (&**url, *way)).eq(expected),
                "{route}: {found:?}"
            );
        }
    }

    #[test]
    fn an_ingress_counts_for_the_hosts_whose_root_is_the_proxy() {
        let rule = |host, path, name| json!({"host": host, "http": {"paths": [{"path": path, "backend": {"service": {"name": name}}}]}});
        let rules = [
            rule("a.example", "/", "gate"),
            rule("b.example", "/k8s", "gate"),
            rule("c.example", "/", "login"),
        ];
        let ingress = json!({"spec": {"rules": rules}});
        assert_eq!(of_ingress(&ingress, &service()), [("https://a.example".into(), Way::EndsTls)]);
    }

    #[test]
    fn a_load_balancer_has_an_address_once_it_is_given_one() {
        let table = [
            (json!([]), None),
            (json!([{"ip": "2001:db8::1"}]), Some("https://[2001:db8::1]:9001")),
            (
                json!([{"ip": "192.0.2.1", "hostname": "lb.example"}]),
                Some("https://lb.example:9001"),
            ),
        ];
        for (addresses, expected) in table {
            let service = json!({"status": {"loadBalancer": {"ingress": addresses}}});
            let found = of_load_balancer(&service, &json!({"port": 9001}));
            assert_eq!(found.map(|(url, _)| url).as_deref(), expected);
        }
    }
}
