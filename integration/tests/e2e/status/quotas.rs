//! Each kind of quota is told with true figures, and one that others share tells nothing of them.

use super::*;

#[test]
fn every_quota_is_told_with_what_is_left_and_nothing_of_a_neighbour() {
    let admin = shared::control_plane().admin();
    let ((viewer, viewing), (stranger, deleting)) =
        (member("view"), member("capsule-namespace-deleter"));
    let live = json!({"matchLabels": {"stage": "live"}});
    let spec = json!({
        "namespaceOptions": {"quota": 5},
        "resourceQuotas": {"items": [{"hard": {"count/leases.coordination.k8s.io": 10}}]},
        "rules": [
            {"quota": [{"name": "all", "hard": {"secrets": 20}}]},
            {"namespaceSelector": live, "permissions": {"bindings": [viewing, deleting]}},
        ],
    });
    let (ours, theirs) = (Tenant::builder("left").spec(spec).create(), Tenant::new("beside"));
    let (web, dev, next_door) =
        (ours.namespace("web"), ours.namespace("dev"), theirs.namespace("x"));
    label(&ours, &web, json!({"stage": "live"}));

    let of = |tenants: &[&Tenant]| -> Value {
        let one = |it: &&Tenant| json!({"matchLabels": {"capsule.clastix.io/tenant": it.name}});
        tenants.iter().map(one).collect()
    };
    let secrets = |limit| json!({"limit": limit, "sources": [{"kind": "Secret", "op": "count"}]});
    let (own, both) = (ours.name.clone(), unique("both"));
    let mut global = Vec::new();
    for (name, selectors, limit) in [(&own, of(&[&ours]), 30), (&both, of(&[&ours, &theirs]), 970)]
    {
        let mut custom = secrets(limit + 1);
        custom["namespaceSelectors"] = selectors.clone();
        let quota = json!({"namespaceSelectors": selectors, "quota": {"hard": {"secrets": limit}}});
        let pool = json!({"selectors": selectors, "quota": {"hard": {"pods": limit + 2}}});
        for (kind, spec) in
            [("GlobalCustomQuota", custom), ("GlobalResourceQuota", quota), ("ResourcePool", pool)]
        {
            let path = format!("{API}/{}s", kind.to_lowercase());
            create(admin, &path, object(kind, name, spec));
            global.push(format!("{path}/{name}"));
        }
    }
    let here = format!("{API}/namespaces/{web}");
    create(admin, &format!("{here}/customquotas"), object("CustomQuota", "keys", secrets(4)));
    for (name, pods) in [("small", 2), ("huge", 99)] {
        let claim =
            object("ResourcePoolClaim", name, json!({"pool": own, "claim": {"pods": pods}}));
        create(admin, &format!("{here}/resourcepoolclaims"), claim);
    }

    let secret = json!({"metadata": {"generateName": "key-"}});
    for (tenant, namespace, count) in [(&ours, &web, 1), (&ours, &dev, 2), (&theirs, &next_door, 4)]
    {
        for _ in 0..count {
            create(&tenant.owner, &format!("{NAMESPACES}/{namespace}/secrets"), secret.clone());
        }
    }
    let leases = format!("/apis/coordination.k8s.io/v1/namespaces/{dev}/leases");
    create(admin, &leases, json!({"metadata": {"name": "held"}}));

    let for_all = [
        "namespaceOptions namespaces 5 2 3",
        "resourceQuotas[0] count/leases.coordination.k8s.io 10 1 9",
        &format!("globalquota/{own}-all secrets 20 3 17"),
        &format!("resourcepool/{both} ? ? ? ?"),
        "customquota/keys number of Secret 4 1 3",
        &format!("resourcequota/capsule-pool-{own} pods 2 0 2"),
        &format!("{web} huge {own} pods=99 PoolExhausted"),
    ];
    let hidden = |name: &str, places: &str, left: u32| {
        let lead = format!("GlobalCustomQuota \"{name}\", hidden since others share it");
        format!("{lead}, limits number of Secret in {places}: {left} left")
    };
    let for_owner = [
        &*format!("globalquota/{own} secrets 30 3 27"),
        &format!("globalcustomquota/{own} number of Secret 31 3 28"),
        &format!("resourcepool/{own} pods 32 2 30"),
        &format!("globalquota/{both} secrets ? 3 here 963"),
        &hidden(&both, &format!("{dev}, {web}"), 964),
    ];
    let for_viewer = [
        "showing 1 of 2 namespaces",
        &format!("globalquota/{own} secrets ? 1 here 27"),
        &hidden(&own, &web, 28),
    ];
    let owners = told(&ours.owner, "", &[&for_all[..], &for_owner].concat());
    let viewers = told(&viewer, "", &[&for_all[..], &for_viewer].concat());
    assert!(!viewers.contains(&dev), "{viewers}");

    let json = run(ours.owner.kubeconfig(), "-o json").unwrap();
    for report in [&owners, &viewers, &json] {
        let words = Vec::from_iter(report.split([' ', '\n', '"']));
        assert!(!report.contains(&theirs.name), "{report}");
        assert!(["970", "971", "972", "7"].iter().all(|it| !words.contains(it)), "{report}");
    }
    let listed = ours.owner.kubectl("get globalcustomquotas");
    assert!(listed.stderr.contains("964 left") && !listed.ok().contains(&both), "{listed}");

    let unread = format!("You may not list ResourceQuotas, CustomQuotas, claims in {web},");
    let unknown = "resourceQuotas[0] count/leases.coordination.k8s.io 10 ? ?";
    told(&stranger, "", &[for_all[0], unknown, &unread]);

    for path in global {
        admin.request("DELETE", &path).send().ok();
    }
}
