//! What a Tenant would refuse of what is already there: the command, the warning and the metric.

mod command;

use std::time::Duration;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until, wait_within};

use crate::{
    admission::door::{self, Door},
    tenancy::Tenant,
};

/// A Tenant that allows two registries, with a namespace that uses both.
struct Shop {
    tenant: Tenant,
    home: String,
    admin: &'static Actor,
}

impl Shop {
    fn open(door: &Door) -> Self {
        let tenant = Tenant::builder("impact").control_plane(door.control_plane).gate(door.gate);
        let tenant = tenant.create();
        let shop =
            Self { home: tenant.namespace("web"), tenant, admin: door.control_plane.admin() };

        let labels = json!({"app": "web"});
        let template = json!({"metadata": {"labels": labels}, "spec": pod_spec("hub.example/web")});
        let spec =
            json!({"replicas": 2, "selector": {"matchLabels": labels}, "template": template});
        shop.create("/apis/apps/v1", "deployments", "web", json!({"spec": spec}));
        for (name, image) in [("fine", "harbor.example/a"), ("stray", "other.example/a")] {
            shop.create("/api/v1", "pods", name, json!({"spec": pod_spec(image)}));
        }
        wait_until("the Deployment has its Pods", || {
            let pods = shop.admin.get(&shop.path("/api/v1", "pods")).json();
            pods["items"].as_array().is_some_and(|all| all.len() == 4)
        });

        door.change(&shop.tenant, &json!({"spec": allowing(&["harbor.example", "hub.example"])}));
        shop
    }

    fn path(&self, api: &str, plural: &str) -> String {
        format!("{api}/namespaces/{}/{plural}", self.home)
    }

    fn create(&self, api: &str, plural: &str, name: &str, mut object: Value) {
        object["metadata"]["name"] = name.into();
        // A Pod waits for its namespace's ServiceAccount.
        wait_until("it is created", || {
            self.admin.request("POST", &self.path(api, plural)).json(&object).send().result()
        });
    }

    fn write(&self, writer: &Actor, query: &str, spec: Value) -> Vec<String> {
        let request = writer.request("PATCH", &format!("{}{query}", self.tenant.path()));
        let patch = json!({"spec": spec}).to_string();
        warnings(&request.body("application/merge-patch+json", patch).send().ok())
    }

    fn wait_for_count(&self, door: &Door, count: Option<usize>) {
        let series = format!("tenantgate_refused_objects{{tenant=\"{}\"}} ", self.tenant.name);
        let mut probes = 0;
        // The Tenants of other tests wait for their scans in the same slow queue.
        let counted = wait_within(Duration::from_secs(120), "the metric has the count", || {
            let text = door.gate.metrics()?;
            let found = text.lines().find_map(|line| line.strip_prefix(&series)?.parse().ok());
            probes += 1;
            // An edit jumps that queue, unless it comes so soon that it counts as part of the create.
            if found.is_none() && count.is_some() && probes % 20 == 0 {
                door.change(
                    &self.tenant,
                    &json!({"spec": {"namespaceOptions": {"quota": probes}}}),
                );
            }
            anyhow::ensure!(found == count, "{found:?} is not {count:?}");
            Ok(())
        });
        counted.unwrap();
    }
}

#[test]
fn tightening_a_tenant_warns_at_both_doors_and_the_metric_keeps_the_count() {
    for door in door::all() {
        let shop = Shop::open(&door);
        let (name, home) = (&shop.tenant.name, &shop.home);
        // The shared gate runs as the usual administrator, and gives itself no advice.
        let writer =
            door.actor(&door.control_plane.certificate("impact-admin", &["system:masters"]));
        shop.wait_for_count(&door, Some(1));

        let expected = [
            format!(
                "Tenant \"{name}\" would refuse to create again 2 live objects in 1 namespace \
                 (1 refused already); for the list: tenantgate check --cluster -f FILE"
            ),
            format!("spec.containerRegistries refuses the Pods of Deployment {home}/web: "),
            format!("spec.containerRegistries refuses Pod {home}/stray: "),
        ];
        let is_expected = |all: &[String]| {
            all.len() == 3 && all.iter().zip(&expected).all(|(it, start)| it.starts_with(start))
        };
        // On a starved machine a scan may be partial, so each is tried until it is not.
        let wait_for_warnings = |query, before: &dyn Fn()| {
            wait_until("the write is warned of", || {
                before();
                let warnings = shop.write(&writer, query, allowing(&["harbor.example"]));
                if is_expected(&warnings) {
                    Ok(())
                } else {
                    Err(format!("{}: {warnings:#?}", door.name))
                }
            });
        };
        wait_for_warnings("?dryRun=All", &|| ());
        assert_eq!(shop.write(&writer, "?dryRun=All", json!({"cordoned": true})), [""; 0]);
        wait_until("a Tenant that refuses nothing gets no warning", || {
            let everything = allowing(&["harbor.example", "hub.example", "other.example"]);
            shop.write(&writer, "?dryRun=All", everything).is_empty()
        });

        let lax = json!({"spec": allowing(&["harbor.example", "hub.example"])});
        wait_for_warnings("", &|| door.change(&shop.tenant, &lax));
        shop.wait_for_count(&door, Some(2));

        // It was no false alarm.
        let pod = json!({"metadata": {"name": "again"}, "spec": pod_spec("hub.example/web")});
        let pods = shop.path("/api/v1", "pods");
        shop.tenant.owner.request("POST", &pods).json(&pod).send().expect_status(403);
    }
}

#[test]
fn the_series_of_a_tenant_go_with_it() {
    let door = door::all().remove(0);
    let tenant = Tenant::new("impact-gone");
    let shop = Shop { tenant, home: String::new(), admin: door.control_plane.admin() };
    door.change(&shop.tenant, &json!({"spec": allowing(&["harbor.example"])}));
    shop.wait_for_count(&door, Some(0));

    shop.admin.request("DELETE", &shop.tenant.path()).send().ok();
    shop.wait_for_count(&door, None);
    assert!(!door.gate.metrics().unwrap().contains(&format!("\"{}\"", shop.tenant.name)));
}

fn allowing(registries: &[&str]) -> Value {
    json!({"containerRegistries": {"allowed": registries}})
}

fn pod_spec(image: &str) -> Value {
    json!({"containers": [{"name": "app", "image": image}]})
}

/// Those of the scan, without their code and quotes.
fn warnings(reply: &Reply) -> Vec<String> {
    let all = reply.headers.get_all("warning").iter().map(|header| {
        let quoted = header.to_str().unwrap().strip_prefix("299 - ").unwrap();
        serde_json::from_str::<String>(quoted).unwrap()
    });
    all.filter(|it| it.contains("refuse") || it.contains("scan")).collect()
}
