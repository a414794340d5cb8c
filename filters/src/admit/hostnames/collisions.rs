//! Two Ingresses collide when they route the same host and path.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tenantgate_api::CollisionScope;

use super::kinds::NETWORKING;
use crate::admit::{Context, Findings, Found, Lookup, Violation, fields::items};

const SOURCE: &str = "spec.ingressOptions.hostnameCollisionScope";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Route<'a> {
    host: &'a str,
    path: &'a str,
}

pub fn check(
    scope: CollisionScope,
    context: &Context<'_>,
    ingress: &Value,
    findings: &mut Findings,
) {
    let (Some(namespace), Some(tenant)) = (&context.namespace, context.tenant) else { return };
    if scope == CollisionScope::Disabled || routes(ingress).next().is_none() {
        return;
    }
    let Found::Objects(others) = context.look_up(Lookup {
        group: NETWORKING,
        version: "v1".into(),
        plural: "ingresses",
        namespace: (scope == CollisionScope::Namespace).then(|| namespace.name.clone()),
        name: None,
        excerpt: None,
    }) else {
        return;
    };

    // Each route in the scope, with its Ingress if the writer's Tenant has it.
    let mut taken = HashMap::new();
    for other in others {
        let [place, name] = ["namespace", "name"].map(|it| text(&other["metadata"][it]));
        let owner = match place == namespace.name {
            true if ingress["metadata"]["name"] == name => continue,
            true => Some(tenant),
            false => {
                context.snapshot.namespace(place).and_then(|it| context.snapshot.tenant_of(it))
            }
        };
        let is_ours = owner.is_some_and(|owner| owner.reference == tenant.reference);
        if is_ours || owner.is_some() && scope == CollisionScope::Cluster {
            for (_, route) in routes(other) {
                taken.entry(route).or_insert(is_ours.then_some((place, name)));
            }
        }
    }

    let mut seen = HashSet::new();
    for (index, route) in routes(ingress).filter(|(_, route)| seen.insert(*route)) {
        let Some(holder) = taken.get(&route) else { continue };
        let holder = match holder {
            Some((place, name)) => format!("the Ingress {place}/{name}"),
            None => "another Tenant".into(),
        };
        let problem = format!("with the path {:?} is already used by {holder}", route.path);
        let field = format!("spec.rules[{index}].host");
        let violation = Violation::new("IngressHostnameCollision", SOURCE, &field, problem);
        findings.refuse(violation.of_value(route.host));
    }
}

/// With the position of the rule. A rule with no paths takes the root of its host.
fn routes(ingress: &Value) -> impl Iterator<Item = (usize, Route<'_>)> {
    items(&ingress["spec"]["rules"]).flat_map(|(index, rule)| {
        let paths = &rule["http"]["paths"];
        let root = items(paths).next().is_none().then_some("/");
        let paths = items(paths).map(|(_, entry)| path(entry)).chain(root);
        paths.map(move |path| (index, Route { host: text(&rule["host"]), path }))
    })
}

/// A last slash counts only in an exact path.
fn path(entry: &Value) -> &str {
    let path = text(&entry["path"]);
    let path = if entry["pathType"] == "Exact" { path } else { path.trim_end_matches('/') };
    if path.is_empty() { "/" } else { path }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
