//! The pull policy and pull secrets.

use serde_json::{Value, json};

use super::{
    lists::{slice, texts, union},
    property::{Level, Property},
    shape::{
        OBJECT_NAME,
        Shape::{List, Object, OneOf, With},
        distinct,
    },
};
use crate::admit::{Context, Found, Lookup, fields::text};

pub static PULL_POLICY: Property = Property {
    level: Level::Container,
    ..Property::new(
        "registries.imagePullPolicy",
        &["imagePullPolicy"],
        &OneOf(&["Always", "IfNotPresent", "Never"]),
    )
};

pub static PULL_SECRETS: Property = Property {
    merge: |list, supplied| {
        union(list, supplied, |it| texts(it, &["name"]));
        Ok(())
    },
    ..Property::new(
        "registries.imagePullSecrets",
        &["imagePullSecrets"],
        &With(&List(&Object(&[("name", OBJECT_NAME)], &[])), |list, at| {
            at.at_most(MOST_SECRETS, slice(list).len());
            distinct(list, &["name"], at);
        }),
    )
};

const MOST_SECRETS: usize = 64;

pub fn account(spec: &Value) -> &str {
    text(&spec["serviceAccountName"]).unwrap_or("default")
}

/// The API server gives a Pod without pull secrets those of its ServiceAccount. After the proxy it
/// would find the rule's, and add none.
pub fn inherit_secrets(context: &Context<'_>, spec: &mut Value) {
    let own = PULL_SECRETS.read(spec);
    if !own.is_null() && *own != json!([]) {
        return;
    }
    let found = context.look_up(Lookup {
        group: "",
        version: "v1".into(),
        plural: "serviceaccounts",
        namespace: context.write.resource.namespace.clone(),
        name: Some(account(spec).into()),
        excerpt: None,
    });
    if let Found::Objects([account]) = found {
        PULL_SECRETS.write(spec, account["imagePullSecrets"].clone());
    }
}
