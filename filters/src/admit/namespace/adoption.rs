//! Turns the tenant label that a configured administrator sets into an owner reference.

use serde_json::{Value, json};

use super::Denial;
use crate::{
    admit::{Context, Found, Lookup, fields::map_mut},
    index::{NamespaceFacts, TenantRef},
    labels,
    life::{AWAITS_TENANT, awaited_tenant},
};

/// For an administrator's write.
pub(super) fn adopt(context: &Context<'_>, object: &mut Value) -> Result<(), Denial> {
    let (old, new) = (facts(context.write.old.unwrap_or(&Value::Null)), facts(object));
    let label = new.labels.get(labels::TENANT);
    let asked =
        label.filter(|_| label != old.labels.get(labels::TENANT) || awaited_tenant(&old).is_some());
    let referenced = new.tenant.as_ref().filter(|_| new.tenant != old.tenant).map(|it| &it.name);
    let name = match (asked, referenced) {
        (Some(label), Some(reference)) if label != reference => {
            return Err(Denial::TwoTenants { label: label.clone(), reference: reference.clone() });
        }
        (Some(name), _) | (None, Some(name)) => name,
        (None, None) => {
            // A manifest that has the label alone is applied again and again.
            if let Some(kept) = old.tenant.as_ref().filter(|it| Some(&it.name) == label) {
                place(object, &kept.name, Some(kept));
            } else if label.is_none() {
                stop_waiting(object);
            }
            return Ok(());
        }
    };
    match find(context, name) {
        Some((tenant, true)) if old.tenant.as_ref() != Some(&tenant) => {
            return Err(Denial::Terminating(tenant.name));
        }
        Some((tenant, _)) => place(object, name, Some(&tenant)),
        // A slip of the pen must not take a namespace from its Tenant.
        None if old.tenant.is_some() => return Err(Denial::UnknownTenant(name.clone())),
        None => place(object, name, None),
    }
    Ok(())
}

/// For anyone who is not exempt. The annotation may be older than the label that gives it force.
pub(super) fn guard_waiting(old: Option<&Value>, new: &Value) -> Result<(), Denial> {
    let (old, new) = (facts(old.unwrap_or(&Value::Null)), facts(new));
    let is_unchanged = old.annotations.get(AWAITS_TENANT) == new.annotations.get(AWAITS_TENANT)
        && awaited_tenant(&old) == awaited_tenant(&new);
    if is_unchanged { Ok(()) } else { Err(Denial::Waiting) }
}

/// The Tenant, and whether it is being deleted. It is read live: the index may lack one that was
/// applied a moment ago, and a UID that is out of date would have the namespace collected.
fn find(context: &Context<'_>, name: &str) -> Option<(TenantRef, bool)> {
    let lookup = Lookup {
        group: "capsule.clastix.io",
        version: "v1beta2".into(),
        plural: "tenants",
        namespace: None,
        name: Some(name.into()),
        excerpt: None,
    };
    let metadata = match context.look_up(lookup) {
        Found::Objects(found) => Context::metadata(found.first()?),
        Found::Unknown => context.snapshot.tenant(name)?.object.metadata.clone(),
    };
    Some((TenantRef::of(&metadata), metadata.deletion_timestamp.is_some()))
}

/// Leaves the namespace with a reference to this Tenant and to no other, or waiting for it.
fn place(object: &mut Value, name: &str, tenant: Option<&TenantRef>) {
    let sent = Context::metadata(object).owner_references.unwrap_or_default();
    let mut references = sent.clone();
    references.retain(|it| TenantRef::of_reference(it).is_none_or(|it| Some(&it) == tenant));
    let missing = tenant.filter(|tenant| references.iter().all(|it| it.uid != tenant.uid));
    references.extend(missing.map(TenantRef::owner_reference));
    if let Some(metadata) = map_mut(object, &["metadata"]).filter(|_| references != sent) {
        metadata.insert("ownerReferences".into(), json!(references));
    }
    if let Some(all) = map_mut(object, &["metadata", "labels"]) {
        all.insert(labels::TENANT.into(), name.into());
        all.entry(labels::PROJECT_TENANT).and_modify(|value| *value = name.into());
    }
    if tenant.is_some() {
        stop_waiting(object);
    } else if let Some(all) = map_mut(object, &["metadata", "annotations"]) {
        all.insert(AWAITS_TENANT.into(), name.into());
    }
}

fn stop_waiting(object: &mut Value) {
    if let Some(all) = object.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut) {
        all.remove(AWAITS_TENANT);
    }
}

fn facts(namespace: &Value) -> NamespaceFacts {
    NamespaceFacts::from(&Context::metadata(namespace))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{Cluster, Trial, reference, user};

    fn namespace(label: Option<&str>, owner: Option<Value>, awaits: Option<&str>) -> Value {
        let metadata = json!({
            "name": "web",
            "labels": label.map(|it| json!({labels::TENANT: it})),
            "annotations": awaits.map(|it| json!({AWAITS_TENANT: it})),
            "ownerReferences": Vec::from_iter(owner),
        });
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
    }

    fn labelled(tenant: &str) -> Value {
        namespace(Some(tenant), None, None)
    }

    fn member(tenant: &str) -> Value {
        namespace(Some(tenant), Some(reference(tenant)), None)
    }

    fn waiting(tenant: &str) -> Value {
        namespace(Some(tenant), None, Some(tenant))
    }

    /// `elm` is too new for the index, `ash` does not exist, and `yew` is being deleted.
    fn write(by: &str, old: Option<Value>, new: Value) -> Result<NamespaceFacts, Vec<String>> {
        let administrators = json!({"administrators": [{"kind": "User", "name": "restorer"}]});
        let cluster = Cluster::oak(json!({})).configuration(administrators);
        let live = |name: &str, deleted: Option<&str>| {
            let uid = &reference(name)["uid"];
            (
                "tenants",
                json!({"metadata": {"name": name, "uid": uid, "deletionTimestamp": deleted}}),
            )
        };
        let others =
            vec![live("oak", None), live("elm", None), live("yew", Some("2030-01-01T00:00:00Z"))];
        let (stored, findings) =
            Trial { user: user(by, &[]), old, others, ..cluster.write(new) }.run();
        match findings.is_refused() {
            true => Err(findings.violations.iter().map(ToString::to_string).collect()),
            false => Ok(facts(&stored)),
        }
    }

    #[test]
    fn an_administrators_label_decides_the_tenant() {
        let stale = |name| {
            let mut owner = reference(name);
            owner["uid"] = "from-the-backup".into();
            namespace(Some(name), Some(owner), None)
        };
        let free = || namespace(None, None, None);
        let owned = |label, owner| namespace(Some(label), Some(reference(owner)), None);
        let two = Denial::TwoTenants { label: "oak".into(), reference: "elm".into() };
        let table = [
            (None, labelled("oak"), Ok(member("oak"))),
            (None, labelled("elm"), Ok(member("elm"))),
            (None, stale("oak"), Ok(member("oak"))),
            (None, stale("ash"), Ok(waiting("ash"))),
            (None, free(), Ok(free())),
            (None, labelled("yew"), Err(Denial::Terminating("yew".into()))),
            (None, owned("oak", "elm"), Err(two)),
            (Some(free()), labelled("oak"), Ok(member("oak"))),
            (Some(labelled("oak")), labelled("oak"), Ok(labelled("oak"))),
            (Some(member("oak")), labelled("oak"), Ok(member("oak"))),
            (Some(member("oak")), stale("oak"), Ok(member("oak"))),
            (Some(member("oak")), owned("elm", "oak"), Ok(member("elm"))),
            (Some(member("oak")), owned("oak", "elm"), Ok(member("elm"))),
            (Some(member("oak")), labelled("ash"), Err(Denial::UnknownTenant("ash".into()))),
            (Some(member("oak")), free(), Ok(free())),
            (Some(waiting("ash")), labelled("ash"), Ok(waiting("ash"))),
            (Some(waiting("elm")), waiting("elm"), Ok(member("elm"))),
            (Some(waiting("ash")), namespace(None, None, Some("ash")), Ok(free())),
        ];
        for (row, (old, new, expected)) in table.into_iter().enumerate() {
            let expected = expected.map(|it| facts(&it)).map_err(|it| vec![it.to_string()]);
            let placement = |it: NamespaceFacts| {
                (it.tenant, it.labels.get(labels::TENANT).cloned(), it.annotations)
            };
            assert_eq!(
                write("restorer", old, new).map(placement),
                expected.map(placement),
                "row {row}"
            );
        }
    }

    #[test]
    fn nobody_else_gets_a_namespace_adopted_now_or_later() {
        assert_eq!(write("monitoring", None, labelled("oak")).map(|it| it.tenant), Ok(None));
        let planted = namespace(Some("oak"), Some(reference("oak")), Some("oak"));
        for (old, new) in [
            (None, waiting("ash")),
            (Some(namespace(None, None, Some("ash"))), waiting("ash")),
            (Some(member("oak")), planted),
        ] {
            assert_eq!(write("monitoring", old, new), Err(vec![Denial::Waiting.to_string()]));
        }
    }
}
