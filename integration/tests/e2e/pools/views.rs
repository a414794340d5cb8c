//! A tenant sees the pools and global quotas that select only their namespaces.

use serde_json::{Value, json};
use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{API, create, object, of_tenants};
use crate::{
    shared,
    tenancy::Tenant,
    views::access::{grants, report},
};

#[test]
fn gets_lists_and_watches_follow_what_a_pool_or_a_global_quota_selects() {
    let admin = shared::control_plane().admin();
    let (ours, theirs) = (Tenant::new("sharer"), Tenant::new("sharer"));
    ours.namespace("web");
    let quota = json!({"quota": {"hard": {"pods": 9}}});
    let custom =
        json!({"limit": 9, "sources": [{"apiVersion": "v1", "kind": "Pod", "op": "count"}]});
    let kinds = [
        ("ResourcePool", "selectors", &quota),
        ("GlobalResourceQuota", "namespaceSelectors", &quota),
        ("GlobalCustomQuota", "namespaceSelectors", &custom),
    ];
    let (both, hidden, owner) = (&ours.name, &theirs.name, &ours.owner);
    let mut watches = kinds.map(|(kind, field, spec)| {
        let plural = format!("{}s", kind.to_lowercase());
        let path = format!("{API}/{plural}");
        let mut watch = owner.request("GET", &format!("{path}?watch=true")).lines();
        for (name, tenants) in [(hidden, &[&theirs][..]), (both, &[&ours, &theirs])] {
            let mut spec = Value::clone(spec);
            spec[field] = of_tenants(tenants);
            create(admin, &path, &object(kind, name, spec));
        }
        assert_eq!(watch.next_json()["object"]["metadata"]["name"], **both);
        let listed = owner.kubectl(["get", &plural, "-o", "name"]).lines();
        assert_eq!(listed, [format!("{}.capsule.clastix.io/{both}", kind.to_lowercase())]);
        owner.get(&format!("{path}/{both}")).ok();
        owner.get(&format!("{path}/{hidden}")).expect_status(404);
        (path, watch)
    });
    let may_get = |name| owner.kubectl(["auth", "can-i", "get", &format!("resourcepools/{name}")]);
    assert!(may_get(both).succeeded() && !may_get(hidden).succeeded());

    let report = report(&format!("{} --group {TENANT_GROUP}", ours.owner_name));
    for (kind, ..) in kinds {
        let resource = format!("{}s.capsule.clastix.io", kind.to_lowercase());
        assert_eq!(grants(&report["objects"], Some(&resource)), [format!("{both} Namespaces")]);
    }

    theirs.namespace("web");
    for (path, watch) in &mut watches {
        watch.wait_for("\"DELETED\"");
        assert!(watch.seen().iter().all(|it| !it.contains(&format!("\"name\":\"{hidden}\""))));
        assert_eq!(owner.get(path).ok().json()["items"], json!([]));
        wait_until("the neighbour sees theirs", || {
            theirs.owner.get(&format!("{path}/{hidden}")).result()
        });
        for name in [both, hidden] {
            admin.request("DELETE", &format!("{path}/{name}")).send().ok();
        }
    }
}
