//! Puts two replicas behind the one address that a registration has.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Balancer, Credential, Gate, wait_until};

use super::items;
use crate::{tenancy::NAMESPACES, webhook};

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
        wait_until("the conversion follows", || {
            names_it(
                &self.admin.get(webhook::versions::DEFINITION).json()["spec"]["conversion"]["webhook"]
                    ["clientConfig"],
            )
        });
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
