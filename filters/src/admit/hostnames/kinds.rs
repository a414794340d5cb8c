//! The kinds that carry hostnames, and where each has them.

use serde_json::Value;
use tenantgate_api::IngressType;

use crate::admit::fields::items;

pub const NETWORKING: &str = "networking.k8s.io";
pub const GATEWAY_API: &str = "gateway.networking.k8s.io";

const LISTENERS: &[&str] = &["listeners[].hostname"];
const HOSTNAMES: &[&str] = &["hostnames[]"];

pub static KINDS: [Kind; 7] = [
    kind(IngressType::Ingress, NETWORKING, "Ingress", &["rules[].host", "tls[].hosts[]"]),
    kind(IngressType::Route, "route.openshift.io", "Route", &["host"]),
    kind(IngressType::Gateway, GATEWAY_API, "Gateway", LISTENERS),
    kind(IngressType::ListenerSet, GATEWAY_API, "ListenerSet", LISTENERS),
    kind(IngressType::HttpRoute, GATEWAY_API, "HTTPRoute", HOSTNAMES),
    kind(IngressType::TlsRoute, GATEWAY_API, "TLSRoute", HOSTNAMES),
    kind(IngressType::GrpcRoute, GATEWAY_API, "GRPCRoute", HOSTNAMES),
];

pub struct Kind {
    pub id: IngressType,
    pub group: &'static str,
    pub name: &'static str,
    /// From `spec`. `[]` stands for each item of a list.
    paths: &'static [&'static str],
}

/// A field, and its hostname unless that is missing or blank.
pub type Host<'a> = (String, Option<&'a str>);

impl Kind {
    /// Never empty: an object with no place for a hostname lacks its first.
    pub fn hosts<'a>(&self, object: &'a Value) -> Vec<Host<'a>> {
        let mut hosts = Vec::new();
        for path in self.paths {
            let is_absent = |(list, _)| items(&object["spec"][list]).next().is_none();
            if !path.split_once("[]").is_some_and(is_absent) {
                collect(&object["spec"], "spec", path, &mut hosts);
            }
        }
        if hosts.is_empty() {
            hosts.push((format!("spec.{}", self.paths[0]), None));
        }
        hosts
    }
}

const fn kind(
    id: IngressType,
    group: &'static str,
    name: &'static str,
    paths: &'static [&'static str],
) -> Kind {
    Kind { id, group, name, paths }
}

fn collect<'a>(value: &'a Value, field: &str, path: &str, hosts: &mut Vec<Host<'a>>) {
    if path.is_empty() {
        return hosts.push((field.into(), value.as_str().filter(|it| !it.trim().is_empty())));
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    let name = step.trim_end_matches("[]");
    let (value, field) = (&value[name], format!("{field}.{name}"));
    if name == step {
        collect(value, &field, rest, hosts);
    } else if items(value).next().is_none() {
        hosts.push((field, None));
    } else {
        items(value).for_each(|(at, item)| collect(item, &format!("{field}[{at}]"), rest, hosts));
    }
}
