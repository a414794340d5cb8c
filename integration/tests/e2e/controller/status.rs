//! A Tenant's status and columns, for good Tenants and bad ones.

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{admin, reassign, wait_equal};
use crate::tenancy::Tenant;

#[test]
fn the_status_and_the_columns_describe_the_tenant() {
    let tenant = Tenant::builder("status").spec(json!({"namespaceOptions": {"quota": 5}})).create();
    Tenant::new("near").namespace("web");
    let (second, first) = (tenant.namespace("b"), tenant.namespace("a"));
    let summary = || {
        let status = status(&tenant);
        json!([status["state"], status["size"], status["namespaces"]])
    };
    wait_equal("both are counted", json!(["Active", 2, [first, second]]), summary);
    tenant.owner.kubectl(["wait", "--for=condition=Ready", "tenant", &tenant.name]).ok();
    let roles = ["admin", "capsule-namespace-deleter"];
    let owners = json!([{"kind": "User", "name": tenant.owner_name, "clusterRoles": roles}]);
    assert_eq!(status(&tenant)["owners"], owners);

    let table = tenant.owner.kubectl("get tnt").lines();
    let words = |line: &String| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let [header, row] = &table.iter().map(words).collect::<Vec<_>>()[..] else {
        panic!("expected one Tenant: {table:?}")
    };
    assert_eq!(header, "NAME STATE NAMESPACE QUOTA NAMESPACE COUNT NODE SELECTOR READY STATUS AGE");
    assert!(row.starts_with(&format!("{} Active 5 2 True reconciled ", tenant.name)), "{row}");
    let by_label = format!("get tnt -o name -l kubernetes.io/metadata.name={}", tenant.name);
    assert_eq!(admin().kubectl(by_label).lines().len(), 1);

    reassign(&first, json!([]));
    tenant.patch(json!({"cordoned": true}));
    wait_equal("it follows", json!(["Cordoned", 1, [second]]), summary);
}

#[test]
fn a_bad_tenant_says_what_is_wrong_and_harms_no_other() {
    let deep = (0..200).fold(json!({}), |inner, _| json!({"a": inner}));
    let selector = json!({"matchExpressions": [{"key": "a", "operator": "Near"}]});
    let table = [
        (json!({"owners": [{"kind": "ServiceAccount", "name": "bare"}]}), "is not of the form"),
        (json!({"owners": [{"kind": "User", "name": "o", "clusterRoles": ["a/b"]}]}), "a/b"),
        (json!({"permissions": {"matchOwners": [selector]}}), "matchOwners[0]"),
        (json!({"data": deep}), "cannot be read"),
    ];
    let good = Tenant::new("good");
    for (number, (spec, cause)) in table.into_iter().enumerate() {
        let bad = Tenant::new("bad");
        bad.namespace("web");
        bad.patch(spec);
        wait_ready(&bad, "False", cause);
        good.namespace(&number.to_string());
        wait_equal("the other is counted", json!(number + 1), || status(&good)["size"].take());
        wait_ready(&good, "True", "reconciled");
        bad.patch(json!({"owners": null, "permissions": null, "data": null}));
        wait_ready(&bad, "True", "reconciled");
    }
}

fn status(tenant: &Tenant) -> Value {
    admin().get(&tenant.path()).ok().json()["status"].take()
}

/// Read from the columns, which a Tenant has however deeply its spec is nested.
#[track_caller]
fn wait_ready(tenant: &Tenant, ready: &str, message: &str) {
    wait_until("the Ready condition says so", || {
        let request = admin().request("GET", &format!("{}?includeObject=None", tenant.path()));
        let table = request.header("Accept", "application/json;as=Table;g=meta.k8s.io;v=v1").send();
        let cells = table.ok().json()["rows"][0]["cells"].take();
        let said = cells[6].as_str().is_some_and(|text| text.contains(message));
        if cells[5] == ready && said { Ok(()) } else { Err(cells) }
    });
}
