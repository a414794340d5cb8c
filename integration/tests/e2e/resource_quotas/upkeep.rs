//! Repairing and pruning what is kept for quotas, with the webhook on.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{GLOBAL, create, expect, expect_ready, global, global_mirror, merge, mirror, read};
use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant, unique},
};

fn tenant(name: &str, spec: Value) -> Tenant {
    let (control_plane, gate) = shared::with_webhook();
    Tenant::builder("").named(name).control_plane(control_plane).gate(gate).spec(spec).create()
}

#[test]
fn resource_quotas_are_repaired_rescoped_and_pruned() {
    let admin = shared::with_webhook().0.admin();
    let class = json!([{"scopeName": "PriorityClass", "operator": "Exists", "values": []}]);
    let items = json!([
        {"hard": {"secrets": 4, "requests.storage": "1024Mi", "resourcequotas": 0}},
        {"hard": {"cpu": "0.0001"}, "scopes": [], "scopeSelector": {"matchExpressions": class}},
    ]);
    let tenant = tenant(&unique("kept"), json!({"resourceQuotas": {"items": items}}));
    let (name, [one, two]) = (&tenant.name, ["a", "b"].map(|it| tenant.namespace(it)));
    let selected = json!({"kubernetes.io/metadata.name": two});
    create(admin, GLOBAL, &global(name, selected, json!({"hard": {"secrets": 9}})));
    create(
        &tenant.owner,
        &format!("{NAMESPACES}/{one}/secrets"),
        &json!({"metadata": {"name": "s"}}),
    );
    let [first, second] = [0, 1].map(|it| mirror(&two, &format!("capsule-{name}-{it}")));
    let (wide, secrets) = (global_mirror(&two, name), "/spec/hard/secrets");
    expect(admin, &first, secrets, json!("3"));
    expect(admin, &wide, secrets, json!("9"));
    tenant.owner.request("DELETE", &first).send().expect_status(403);

    merge(admin, &first, json!({"spec": {"hard": {"secrets": "99", "pods": "1"}}}));
    expect(admin, &first, "/spec/hard/pods", json!(null));
    expect(admin, &first, secrets, json!("3"));
    merge(admin, &wide, json!({"metadata": {"labels": null, "ownerReferences": null}}));
    expect(admin, &wide, "/metadata/ownerReferences/0/name", json!(name));
    admin.request("DELETE", &second).send().ok();
    expect(admin, &second, "/spec/hard/cpu", json!("1m"));

    let quota = format!("{GLOBAL}/{name}");
    let own = json!({"name": "own", "labels": read(admin, &wide, "/metadata/labels")});
    let items = json!([{"hard": {"pods": 5}, "scopes": ["BestEffort"]}]);
    tenant.patch(json!({"resourceQuotas": {"scope": "Namespace", "items": items}}));
    expect(admin, &first, "/spec", json!({"hard": {"pods": "5"}, "scopes": ["BestEffort"]}));
    expect(admin, &first, "/metadata/annotations", json!(null));
    expect(admin, &second, "/code", json!(404));
    create(admin, &format!("{NAMESPACES}/{two}/resourcequotas"), &json!({"metadata": own}));

    let reselected =
        |limit| json!({"spec": {"namespaceSelectors": [], "quota": {"hard": {"secrets": limit}}}});
    let request = admin.request("PATCH", &quota);
    let refused = request.body("application/merge-patch+json", reselected(8).to_string()).send();
    assert!(refused.text().contains("selector changes too"), "{refused}");
    merge(admin, &quota, reselected(9));
    expect(admin, &wide, "/code", json!(404));
    tenant.patch(json!({"resourceQuotas": null}));
    expect(admin, &first, "/code", json!(404));
    admin.get(&mirror(&two, "own")).ok();
}

#[test]
fn a_rule_keeps_its_own_quota_and_says_why_it_cannot() {
    let admin = shared::with_webhook().0.admin();
    let rules = |name, hard: Value| json!({"rules": [{"quota": [{"name": name, "hard": hard}]}]});
    let stem = unique("ruled");
    let first = tenant(&format!("{stem}-b"), rules("c", json!({"secrets": 1})));
    let quota = format!("{GLOBAL}/{stem}-b-c");
    expect_ready(admin, &first.path(), "True", "reconciled");
    expect_ready(admin, &quota, "True", "reconciled");
    merge(admin, &quota, json!({"spec": {"quota": {"hard": {"secrets": 7}}}}));
    expect(admin, &quota, "/spec/quota/hard", json!({"secrets": "1"}));

    let second = tenant(&stem, rules("b-c", json!({"secrets": 2})));
    expect_ready(admin, &second.path(), "False", "exists and is not this Tenant's");
    assert_eq!(read(admin, &quota, "/metadata/ownerReferences/0/uid"), first.uid);
    first.patch(rules("d", json!({"count/nothings.absent.test": 1})));
    expect_ready(admin, &first.path(), "False", "nothings");
    expect_ready(admin, &second.path(), "True", "reconciled");
    assert_eq!(read(admin, &quota, "/metadata/ownerReferences/0/uid"), second.uid);

    let malformed = json!({"quota.resources.capsule.clastix.io/jobs.batch": "1"});
    let patch = json!({"metadata": {"annotations": malformed}}).to_string();
    let refused = admin.request("PATCH", &first.path()).body("application/merge-patch+json", patch);
    let refused = refused.send();
    assert!(refused.text().contains("must end in"), "{refused}");
    first.patch(json!({"rules": null}));
    let orphan = format!("{}?propagationPolicy=Orphan", second.path());
    admin.request("DELETE", &orphan).send().ok();
    expect(admin, &second.path(), "/code", json!(404));
    for name in ["b-c", "b-d"] {
        wait_until("it is pruned", || {
            read(admin, &format!("{GLOBAL}/{stem}-{name}"), "/code") == 404
        });
    }
}
