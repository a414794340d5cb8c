//! Reads a write to `scale` as the change of `spec.replicas` that it is.

use std::borrow::Cow;

use serde_json::Value;

use super::{Context, Coverage, Found, Lookup, Operation, fields::map_mut};
use crate::request::Resource;

/// By group, kind and plural. A custom kind says in its CRD where it keeps its replicas.
const SCALABLE: [(&str, &str, &str); 4] = [
    ("", "ReplicationController", "replicationcontrollers"),
    ("apps", "Deployment", "deployments"),
    ("apps", "ReplicaSet", "replicasets"),
    ("apps", "StatefulSet", "statefulsets"),
];

/// The kind of the object whose `scale` this is, if a family can judge it.
pub fn scaled_kind(resource: &Resource) -> Option<&'static str> {
    row(resource).map(|(_, kind, _)| kind)
}

/// `name` is a kind or its plural. The coverage is by plural, since the API server tells a webhook
/// that the kind is Scale.
pub fn scale_coverage(group: &str, name: &str) -> Option<Coverage> {
    let mut rows = SCALABLE.into_iter();
    let (.., plural) =
        rows.find(|(of, kind, plural)| *of == group && [*kind, *plural].contains(&name))?;
    Some(Coverage {
        subresources: &["scale"],
        operations: &[Operation::Update],
        ..Coverage::of_plural(group, plural)
    })
}

/// The object before and after this write, also where the write is to its `scale`. `None` until a
/// scaled object has been looked up, or if it has gone.
pub(crate) fn before_and_after<'a>(
    context: &Context<'a>,
    new: &'a Value,
) -> Option<(Option<Cow<'a, Value>>, Cow<'a, Value>)> {
    if context.write.subresource() != "scale" {
        return Some((context.write.old.map(Cow::Borrowed), Cow::Borrowed(new)));
    }

    let resource = context.write.resource;
    let (group, _, plural) = row(resource)?;
    let Found::Objects([stored]) = context.look_up(Lookup {
        group,
        version: resource.version.clone(),
        plural,
        namespace: resource.namespace.clone(),
        name: Some(new["metadata"]["name"].as_str()?.into()),
        excerpt: None,
    }) else {
        return None;
    };
    // A Scale leaves out a zero.
    let with_replicas_of = |scale: &Value| {
        let (mut object, replicas) = (stored.clone(), scale["spec"]["replicas"].as_i64());
        map_mut(&mut object, &["spec"])?.insert("replicas".into(), replicas.unwrap_or(0).into());
        Some(Cow::Owned(object))
    };
    Some((Some(with_replicas_of(context.write.old?)?), with_replicas_of(new)?))
}

fn row(resource: &Resource) -> Option<(&'static str, &'static str, &'static str)> {
    let mut rows =
        SCALABLE.into_iter().filter(|_| resource.subresource.as_deref() == Some("scale"));
    rows.find(|(group, _, plural)| resource.group == *group && resource.plural == *plural)
}
