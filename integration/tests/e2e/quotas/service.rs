//! Puts two replicas behind the one address that a registration has.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Balancer, Credential, Gate, wait_until};

use super::items;
use crate::{
    tenancy::{NAMESPACES, TENANTS},
    webhook,
};

/// Has the API server call the webhook through a balancer, until it is dropped.
pub struct Service<'a> {
    pub balancer: Balancer,
    first: &'a Gate,
    admin: &'a Actor,
    /// The first replica's address and authority.
    own: [String; 2],
}

impl<'a> Service<'a> {
    pub fn before(first: &'a Gate, second: &Gate, admin: &'a Actor) -> Self {
        let secret = admin.get(&format!("{NAMESPACES}/capsule-system/secrets/capsule-tls")).json();
        let ca = BASE64_STANDARD.decode(secret["data"]["ca.crt"].as_str().unwrap()).unwrap();
        let ca = String::from_utf8(ca).unwrap();
        let ports = [first, second].map(|it| it.webhook_endpoint(&ca).unwrap());
        let backends = ports.iter().map(|it| it.actor(&Credential::default())).collect();
        let balancer = Balancer::start(backends).unwrap();
        let service = Self { balancer, first, admin, own: [ports[0].url(), ca] };
        service.point_at(&service.balancer.url, &service.balancer.ca_pem);
        service
    }

    /// The replicas accept any address by which their probe reaches one of them.
    fn point_at(&self, url: &str, ca_pem: &str) {
        let names_it =
            |client: &Value| client["url"].as_str().unwrap().starts_with(&format!("{url}/"));
        let converts_there = || {
            let definition = self.admin.get(webhook::versions::DEFINITION).json();
            names_it(&definition["spec"]["conversion"]["webhook"]["clientConfig"])
        };
        let former_watch = (!converts_there()).then(|| {
            self.admin.request("GET", &format!("{TENANTS}?watch=1&labelSelector=none")).lines()
        });

        // A replica that saw the two registrations differ for too long has taken its address back.
        let is_registered = (0..3).any(|_| {
            self.register(url, ca_pem);
            let all =
                [webhook::MUTATING, webhook::VALIDATING].map(|it| items(self.admin, it).remove(0));
            all.iter()
                .flat_map(|it| it["webhooks"].as_array().unwrap())
                .all(|it| names_it(&it["clientConfig"]))
        });
        assert!(is_registered, "the replicas do not accept {url}");
        wait_until("the conversion follows", converts_there);

        // Seconds later the API server ends every watch of Tenants, and the replicas refuse all
        // writes until its new cache is filled.
        if let Some(mut watch) = former_watch {
            let is_cached = || self.admin.get(&format!("{TENANTS}?resourceVersion=0")).result();
            wait_until("the new cache fills", is_cached);
            watch.wait_for_end();
            wait_until("the new cache is filled", is_cached);
            wait_until("the first replica is in step", || self.first.is_ready());
        }
    }

    fn register(&self, url: &str, ca_pem: &str) {
        let confirmations = || self.first.log().matches("the webhook is in force").count();
        let before = confirmations();
        let mut has_changed = false;
        for collection in [webhook::MUTATING, webhook::VALIDATING] {
            // A replica whose probe has failed may be taking its address back meanwhile.
            wait_until("the registration has the address", || {
                let stored = items(self.admin, collection).remove(0);
                let mut wanted = stored.clone();
                for webhook in wanted["webhooks"].as_array_mut().unwrap() {
                    let route =
                        webhook["clientConfig"]["url"].as_str().unwrap().splitn(4, '/').last();
                    let url = format!("{url}/{}", route.unwrap());
                    webhook["clientConfig"] =
                        json!({"url": url, "caBundle": BASE64_STANDARD.encode(ca_pem)});
                }
                let path = format!("{collection}/{}", stored["metadata"]["name"].as_str().unwrap());
                self.admin.request("PUT", &path).json(&wanted).send().result()?;
                has_changed |= wanted != stored;
                anyhow::Ok(())
            });
        }
        wait_until("the new address is in force", || !has_changed || confirmations() > before);
    }
}

impl Drop for Service<'_> {
    fn drop(&mut self) {
        // After a failure, the replica takes its address back by itself.
        if !std::thread::panicking() {
            self.point_at(&self.own[0], &self.own[1]);
        }
    }
}
