//! The webhook's port and certificate, and living beside a Capsule that has our names.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tenantgate_integration::{Actor, Authority, ControlPlane, Credential, wait_until};

use super::{MUTATING, REGISTERED, VALIDATING, message};
use crate::{shared, tenancy::NAMESPACES};

const ROUTE: &str = "/validating/0/0";

#[test]
fn a_bad_review_gets_an_error_and_deep_managed_fields_hide_nothing() {
    let port = shared_port();
    let send = |text: String| port.request("POST", ROUTE).body("application/json", text).send();

    port.get(ROUTE).expect_status(404);
    for text in ["", "[]", r#"{"apiVersion":"admission.k8s.io/v1","request":{}}"#] {
        assert!(message(&send(text.into()).expect_status(400)).contains("not an AdmissionReview"));
    }
    send(review().to_string().replace("k8s.io/v1", "k8s.io/v2")).expect_status(400);
    let deep = format!("{}{{}}{}", r#"{"f:a":"#.repeat(5000), "}".repeat(5000));
    let answer = |field: &str| {
        let mut review = review();
        review["request"]["object"]["metadata"][field] = "DEEP".into();
        send(review.to_string().replace(r#""DEEP""#, &deep)).ok().json()["response"].clone()
    };
    for (field, cause) in [("managedFields", "owns no Tenant"), ("labels", "cannot be judged")] {
        let response = answer(field);
        assert_eq!((&response["uid"], &response["allowed"]), (&json!("one"), &json!(false)));
        assert!(response["status"]["message"].as_str().unwrap().contains(cause), "{response}");
    }
}

#[test]
fn only_a_caller_with_the_registered_pass_gets_the_warnings_about_a_tenant() {
    let port = shared_port();
    let stored = shared::with_webhook().0.admin().get(&format!("{VALIDATING}/{REGISTERED}")).json();
    let mut webhooks = stored["webhooks"].as_array().unwrap().iter();
    let adviser = webhooks.find(|it| it["name"].as_str().unwrap().starts_with("tenant-warnings."));
    let client = adviser.unwrap()["clientConfig"].to_string();
    let pass = client.split(['/', '"']).find(|it| it.starts_with("pass-")).unwrap();

    let mut review = review();
    let owners = json!([{"kind": "User", "name": "ada", "clusterRoles": ["veiw"]}]);
    review["request"]["object"] =
        json!({"metadata": {"name": "forged"}, "spec": {"owners": owners}});
    let [group, version] = ["capsule.clastix.io", "v1beta2"];
    review["request"]["kind"] = json!({"group": group, "version": version, "kind": "Tenant"});
    review["request"]["resource"] =
        json!({"group": group, "version": version, "resource": "tenants"});
    let send = |last| port.request("POST", &format!("/validating/0/{last}")).json(&review).send();

    wait_until("the pass is answered", || send(pass).text().contains("did you mean"));
    send("pass-0").expect_status(404);
    let verdict = send("0").ok().json()["response"].clone();
    assert!(verdict["allowed"] == true && !verdict.to_string().contains("veiw"), "{verdict}");
}

#[test]
fn a_capsules_objects_are_left_alone_and_a_certificate_from_files_is_followed() {
    let control_plane = ControlPlane::start().unwrap();
    let admin = control_plane.admin();
    admin.kubectl("create namespace capsule-system").ok();
    admin
        .kubectl(
            "create secret generic capsule-tls -n capsule-system --from-literal=tls.crt=theirs",
        )
        .ok();
    admin.kubectl("create clusterrole capsule-namespace-provisioner --verb=create,patch --resource=namespaces").ok();
    admin.request("POST", VALIDATING).json(&json!({"metadata": {"name": REGISTERED}})).send().ok();
    let theirs = || {
        let role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/capsule-namespace-provisioner";
        let secret = format!("{NAMESPACES}/capsule-system/secrets/capsule-tls");
        [role, &secret, &format!("{VALIDATING}/{REGISTERED}")].map(|path| admin.get(path).json())
    };
    let before = theirs();
    let gate = shared::gate_builder().webhook().start(&control_plane).unwrap();
    shared::wait_for_webhook(&control_plane);
    admin.get(&format!("{VALIDATING}/tenantgate-{REGISTERED}")).ok();
    assert_eq!(theirs(), before);
    let may_patch =
        admin.kubectl("auth can-i patch namespaces --as=anyone --as-group=projectcapsule.dev");
    assert!(!may_patch.succeeded());
    drop(gate);

    let directory = control_plane.directory().join("webhook");
    fs::create_dir(&directory).unwrap();
    let issue = |name| {
        let authority = Authority::new(name).unwrap();
        let (certificate, key) = authority.serving().unwrap();
        for (file, pem) in
            [("crt", &*certificate), ("key", &key), ("ca.crt", authority.certificate_pem())]
        {
            fs::write(directory.join(file), pem).unwrap();
        }
        authority
    };
    let wait_registered = |authority: &Authority| {
        let bundle = BASE64_STANDARD.encode(authority.certificate_pem());
        for all in [MUTATING, VALIDATING] {
            wait_until("the CA is registered", || admin.get(all).text().contains(&bundle));
        }
        shared::wait_for_webhook(&control_plane);
    };
    let first = issue("first");
    let flags = [
        "--webhook-cert-name=crt",
        "--webhook-cert-key=key",
        "--webhook-cert-path",
        directory.to_str().unwrap(),
    ];
    let builder = shared::gate_builder().webhook().flags(flags);
    let gate = builder.start(&control_plane).unwrap();
    wait_registered(&first);
    let second = issue("second");
    wait_registered(&second);
    drop(gate);

    let (clients, file) = (Authority::new("clients").unwrap(), directory.join("clients.crt"));
    fs::write(&file, clients.certificate_pem()).unwrap();
    let builder = builder.flags(["--webhook-client-ca-file", file.to_str().unwrap()]);
    let gate = builder.start(&control_plane).unwrap();
    let port = gate.webhook_endpoint(second.certificate_pem()).unwrap();
    let send =
        |credential| port.actor(&credential).request("POST", ROUTE).json(&review()).send().status;
    let [known, unknown] = [&clients, &first].map(|it| it.client("api-server", &[]).unwrap());
    assert_eq!([known, unknown, Credential::default()].map(send), [200, 401, 401]);
}

fn shared_port() -> Actor {
    let (control_plane, gate) = shared::with_webhook();
    let secret =
        control_plane.admin().get(&format!("{NAMESPACES}/capsule-system/secrets/capsule-tls"));
    let ca = BASE64_STANDARD.decode(secret.json()["data"]["ca.crt"].as_str().unwrap()).unwrap();
    gate.webhook_endpoint(str::from_utf8(&ca).unwrap()).unwrap().actor(&Credential::default())
}

/// Of a namespace, by a tenant user who owns no Tenant.
fn review() -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "one", "operation": "CREATE", "dryRun": true,
        "kind": {"group": "", "version": "v1", "kind": "Namespace"},
        "resource": {"group": "", "version": "v1", "resource": "namespaces"},
        "userInfo": {"username": "newcomer", "groups": ["projectcapsule.dev"]},
        "object": {"metadata": {"name": "reviewed"}},
    }})
}
