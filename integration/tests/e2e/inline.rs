//! The mechanics of admission in the proxy, seen through one metadata rule.

mod forms;
mod options;
mod reach;

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Outcome};

use crate::{
    shared,
    tenancy::{NAMESPACES, Tenant},
};

const MERGE: &str = "application/merge-patch+json";
const DENIED: &str = r#"metadata.labels["tier"] "tin" is denied"#;

/// A namespace where ConfigMaps are given the label `seal` and refused the label `tier=tin`.
struct Shop {
    tenant: Tenant,
    namespace: String,
}

impl Shop {
    fn new(stem: &str) -> Self {
        let labels = json!({"seal": {"managed": "on"}, "tier": {"values": [{"exact": ["tin"]}]}});
        let tenant = Tenant::builder(stem).spec(rules("deny", labels)).create();
        Self { namespace: tenant.namespace("web"), tenant }
    }

    fn kubectl(&self, command: &str) -> Outcome {
        self.tenant.owner.kubectl(format!("-n {} {command}", self.namespace))
    }

    fn kubectl_with(&self, command: &str, input: impl ToString) -> Outcome {
        let command = format!("-n {} {command}", self.namespace);
        self.tenant.owner.kubectl_with_stdin(command, input.to_string())
    }

    fn collection(&self) -> String {
        format!("{NAMESPACES}/{}/configmaps", self.namespace)
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.collection())
    }

    #[track_caller]
    fn create(&self, object: &Value) -> Value {
        self.tenant.owner.request("POST", &self.collection()).json(object).send().ok().json()
    }

    #[track_caller]
    fn stored(&self, name: &str) -> Value {
        admin().get(&self.path(name)).ok().json()
    }

    #[track_caller]
    fn assert_sealed(&self, name: &str, tier: &str) {
        let labels = self.stored(name)["metadata"]["labels"].take();
        assert_eq!([&labels["seal"], &labels["tier"]], ["on", tier], "{name}");
    }
}

fn admin() -> &'static Actor {
    shared::control_plane().admin()
}

fn rules(action: &str, labels: Value) -> Value {
    let metadata = json!([{"kinds": ["ConfigMap"], "labels": labels}]);
    json!({"rules": [{"enforce": {"action": action, "metadata": metadata}}]})
}

fn config_map(name: &str, tier: &str) -> Value {
    let metadata = json!({"name": name, "labels": {"tier": tier, "seal": "off"}});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})
}
