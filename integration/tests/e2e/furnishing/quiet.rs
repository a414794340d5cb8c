//! A cluster of its own, where nothing else happens: a new leader, late APIs, and resyncs.

use std::{collections::BTreeMap, time::Duration};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, wait_until, wait_within};

use super::{DEFINITIONS, Site, copies, definition, managing, pod, volumes};
use crate::shared;

const CONFIGURATION: &str = "/apis/capsule.clastix.io/v1beta2/capsuleconfigurations/default";

#[test]
fn drift_is_repaired_and_then_two_resyncs_write_nothing() {
    let control_plane = ControlPlane::start().unwrap();
    let builder = shared::gate_builder().webhook();
    let mut gate = builder.start(&control_plane).unwrap();
    shared::wait_for_webhook(&control_plane);
    let site = Site::new((&control_plane, &gate), everything());
    let counted = json!({"quota.resources.capsule.clastix.io/services_v1": "5"});
    site.merge(&site.tenant.path(), json!({"metadata": {"annotations": counted}}));
    let pod = site.create(&site.path("/api/v1", "pods"), pod("web"));
    let service = json!({"metadata": {"name": "web"}, "spec": {"clusterIP": "None"}});
    site.create(&site.path("/api/v1", "services"), service);
    site.expect(&volumes::pair(&site, "data", json!({})), volumes::LABEL, json!(site.tenant.name));

    let group = "gateway.networking.k8s.io";
    site.create(DEFINITIONS, definition(group, "GatewayClass", "gatewayclasses", "Cluster"));
    let class = json!({"apiVersion": format!("{group}/v1"), "kind": "GatewayClass", "metadata": {"name": "late"}});
    site.create(&format!("/apis/{group}/v1/gatewayclasses"), class);
    site.expect(&site.tenant.path(), "/status/classes/gateway", json!(["late"]));

    let options = json!({"additionalMetadataList": [{"labels": {"only": "yes"}}]});
    let plain = Site::new((&control_plane, &gate), json!({"namespaceOptions": options}));
    let plain_namespace = format!("{}/{}", crate::tenancy::NAMESPACES, plain.namespace);
    plain.expect(&plain_namespace, "/metadata/labels/only", json!("yes"));
    plain.ready("True");

    // With no gate and no webhook, an administrator changes a Pod and takes options away.
    gate.terminate().unwrap();
    gate.wait_exit().unwrap();
    let hooks = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
    site.admin.kubectl(["delete", hooks, "--all"]).ok();
    let drift = json!({"metadata": {"labels": {"audited": "no"}}}).to_string();
    wait_until("the API server has dropped the webhook", || {
        let request = site.admin.request("PATCH", &pod);
        request.body("application/merge-patch+json", drift.clone()).send().result()
    });
    assert_eq!(site.read(&pod, "/metadata/labels/former"), "yes");
    site.tenant.patch(json!({"podOptions": {"additionalMetadata": {"labels": {"former": null}}}}));
    plain.tenant.patch(json!({"namespaceOptions": null}));
    let gate = builder.start(&control_plane).unwrap();
    // Only the record tells that a Tenant which gives nothing any more has something to take back.
    plain.expect(&plain_namespace, "/metadata/labels/only", Value::Null);
    site.expect(&pod, "/metadata/labels/audited", json!("yes"));
    site.expect(&pod, "/metadata/labels/former", Value::Null);
    shared::wait_for_webhook(&control_plane);
    site.ready("True");

    site.merge(CONFIGURATION, json!({"spec": {"cacheInvalidation": "2s"}}));
    let resyncs = || {
        let is_a_sweep = |it: &str| {
            [r#"resource="podtemplates""#, r#"scope="namespace""#, r#"verb="LIST""#]
                .iter()
                .all(|label| it.contains(label))
        };
        let sweeps = requests(&site.admin, is_a_sweep).into_values().sum();
        [sweeps, gate.log().matches("\"resync\"").count()]
    };
    // Kubernetes' own controllers may still be busy at first. A write at each resync never passes.
    let quiet = wait_within(Duration::from_secs(90), "two whole periods see no write", || {
        let (before, start) = (requests(&site.admin, is_a_write), resyncs());
        wait_until("a third resync begins", || {
            resyncs().into_iter().zip(start).all(|(now, start)| now >= start + 3)
        });
        let mut written = requests(&site.admin, is_a_write);
        assert!(written.keys().any(|it| it.contains("limitranges")), "the metric counts writes");
        written.retain(|series, count| before.get(series) != Some(count));
        if written.is_empty() { Ok(()) } else { Err(format!("{written:#?}")) }
    });
    quiet.unwrap();
    site.ready("True");
}

fn everything() -> Value {
    let added = json!({"labels": {"former": "yes"}, "annotations": {"place": "{{namespace}}"}});
    let mut templated = managing(&[], &["Namespace"], "sized");
    templated["enforce"]["metadata"][0]["labels"]["sized"]["managed"] =
        "n{{ .tenant.status.size }}".into();
    let registries = json!({"action": "allow", "workloads": {"registries": [{"exp": "^shop"}]}});
    let mut spec = copies::spec();
    spec["nodeSelector"] = json!({"rack": "east"});
    spec["namespaceOptions"] =
        json!({"quota": 3, "managedMetadataOnly": true, "additionalMetadataList": [added]});
    spec["podOptions"] = json!({"additionalMetadata": added});
    spec["serviceOptions"] = json!({"additionalMetadata": added});
    spec["priorityClasses"] = json!({"allowedRegex": "^system-node"});
    spec["rules"] =
        json!([managing(&["*"], &["*"], "audited"), templated, {"enforce": registries}]);
    let class = json!([{"scopeName": "PriorityClass", "operator": "Exists", "values": []}]);
    let narrow = json!({"hard": {"cpu": "0.0001"}, "scopes": [], "scopeSelector": {"matchExpressions": class}});
    spec["resourceQuotas"] =
        json!({"items": [narrow, {"hard": {"requests.storage": "1048576Mi"}}]});
    spec["rules"][2]["quota"] = json!([{"name": "all", "hard": {"pods": 1000, "services": "5"}}]);
    spec
}

fn is_a_write(series: &str) -> bool {
    let has = |verb: &&str| series.contains(&format!("verb=\"{verb}\""));
    !["GET", "LIST", "WATCH"].iter().any(has) && !series.contains(r#"resource="leases""#)
}

/// The API server's count of requests, for each series that is `wanted`.
fn requests(admin: &Actor, wanted: impl Fn(&str) -> bool) -> BTreeMap<String, usize> {
    let metrics = admin.get("/metrics").ok().text();
    let all = metrics.lines().filter_map(|it| it.strip_prefix("apiserver_request_total{"));
    let counts = all.filter(|it| wanted(it)).filter_map(|it| it.rsplit_once(' '));
    counts.map(|(series, count)| (series.to_owned(), count.parse().unwrap())).collect()
}
