//! Which identity a replication gets: a named ServiceAccount, a default, its author, or none.

use serde_json::{Value, json};
use tenantgate_integration::{Authority, ControlPlane, TENANT_GROUP, wait_until};

use super::{AUTHOR, CAPSULE, Site, WRITER_ROLE, apply, authors::KEY, config_map, keeping, merge};
use crate::shared;

fn site() -> Site {
    Site::new(shared::control_plane(), shared::gate(), json!({}))
}

/// Makes a ServiceAccount with no rights, and returns its user name.
fn account(site: &Site, name: &str) -> String {
    let path = format!("/api/v1/namespaces/{}/serviceaccounts", site.home);
    site.root.request("POST", &path).json(&json!({"metadata": {"name": name}})).send().ok();
    format!("system:serviceaccount:{}:{name}", site.home)
}

fn acting_as(account: Value, item: &str) -> Value {
    let mut spec = keeping(config_map(item));
    spec["serviceAccount"] = account;
    spec
}

#[test]
fn a_named_account_gives_its_own_rights_and_no_others() {
    let site = site();
    let (user, reference) =
        (account(&site, "seeder"), json!({"name": "seeder", "namespace": site.home}));
    site.create(&site.owner, "seed", acting_as(json!({"name": "seeder"}), "local"));
    let paths = [site.path("seed"), site.global(acting_as(reference.clone(), "global"))];
    for path in &paths {
        let status = site.status_with(path, "False", "forbidden");
        let message = status["processedItems"][0]["status"]["message"].as_str().unwrap();
        assert!(message.contains(&user), "{status}");
    }
    site.bind("edit", &user);
    for (path, item) in paths.iter().zip(["local", "global"]) {
        assert_eq!(site.status_with(path, "True", item)["serviceAccount"], reference);
        site.root.get(&site.config_map(item)).ok();
    }
}

#[test]
fn an_author_needs_the_right_to_impersonate_the_account_that_they_name() {
    let site = site();
    site.bind("edit", &account(&site, "seeder"));
    let name = format!("{}-guest", site.tenant.name);
    let guest = shared::gate().actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
    site.bind(WRITER_ROLE, &name);
    wait_until("the guest's role works", || guest.get(&site.collection()).result());
    site.create(&guest, "borrowed", acting_as(json!({"name": "seeder"}), "a"));
    site.create(&guest, "own", keeping(config_map("a")));
    site.status_with(&site.path("borrowed"), "False", "may not impersonate");
    site.status_with(&site.path("own"), "False", &name);
    site.root.get(&site.config_map("a")).expect_status(404);
}

#[test]
fn what_is_written_past_both_doors_does_nothing_until_somebody_takes_it_on() {
    let site = site();
    let direct = shared::control_plane().actor(site.owner.credential());
    site.create(&direct, "missing", keeping(config_map("missing")));
    site.create(&site.admin, "forged", json!({"resources": []}));
    merge(&direct, &site.path("forged"), json!({"spec": keeping(config_map("forged"))})).ok();
    for name in ["missing", "forged"] {
        let (path, copy) = (site.path(name), site.config_map(name));
        site.status_with(&path, "False", "author is unknown");
        site.root.get(&copy).expect_status(404);
        let claim =
            format!("-n {} annotate --overwrite tenantresource {name} {AUTHOR}=me", site.home);
        site.owner.kubectl(claim).ok();
        site.status_with(&path, "True", name);
        site.root.get(&copy).ok();
    }
}

#[test]
fn the_configured_defaults_and_endpoint_are_followed_and_a_lost_key_comes_back() {
    let control_plane = ControlPlane::start().unwrap();
    let gate = shared::gate_builder().start(&control_plane).unwrap();
    let site = Site::new(&control_plane, &gate, json!({}));
    let configure = |impersonation: Value| {
        let path = format!("/apis/{CAPSULE}/capsuleconfigurations/default");
        merge(&site.root, &path, json!({"spec": {"impersonation": impersonation}})).ok();
    };
    let key = site.root.get(KEY).ok().json()["data"].clone();
    site.root.request("DELETE", KEY).send().ok();
    assert_eq!(wait_until("the key is back", || site.root.get(KEY).result()).json()["data"], key);

    ["local", "global"].iter().for_each(|name| site.bind("edit", &account(&site, name)));
    configure(json!({
        "tenantDefaultServiceAccount": "local",
        "globalDefaultServiceAccount": "global", "globalDefaultServiceAccountNamespace": site.home,
    }));
    // With a default, it needs no author.
    site.create(&site.root, "seed", keeping(config_map("a")));
    let path = site.path("seed");
    site.status_with(&path, "True", r#""serviceAccount":{"name":"local""#);
    let global = site.global(keeping(config_map("b")));
    site.status_with(&global, "True", r#""serviceAccount":{"name":"global""#);

    let trust = |pem: &str| {
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "trust"}, "stringData": {"root": pem}});
        apply(&site.root, "/api/v1/namespaces/default/secrets/trust", &secret).ok();
    };
    // Each round changes the copy, which passes the guard only with the replicators' group.
    let mut round = 0;
    let mut comes_to = |ready: &str, text: &str| {
        wait_until(&format!("Ready is {ready} with {text:?}"), || {
            round += 1;
            let mut item = config_map("a");
            item["data"]["by"] = round.to_string().into();
            let generation = merge(&site.root, &path, json!({"spec": keeping(item)})).json()["metadata"]["generation"].clone();
            let status = wait_until("it is looked at", || {
                Some(site.root.get(&path).json()["status"].clone())
                    .filter(|it| it["observedGeneration"] == generation)
            });
            anyhow::ensure!(
                super::is_ready(&status, ready) && status.to_string().contains(text),
                "{status}"
            );
            Ok(())
        });
    };
    configure(json!({
        "endpoint": gate.endpoint().url(),
        "caSecretName": "trust", "caSecretNamespace": "default", "caSecretKey": "root",
    }));
    comes_to("False", "default/trust cannot be read");
    trust(Authority::new("stranger").unwrap().certificate_pem());
    comes_to("False", "certificate");
    trust(&gate.endpoint().ca_pem);
    comes_to("True", "");
    trust("no certificate");
    comes_to("False", "not a PEM certificate");
    configure(json!({"skipTlsVerify": true}));
    comes_to("True", "");
    configure(json!({"endpoint": gate.endpoint().url().replace("https", "http")}));
    comes_to("False", "not an https URL");
}
