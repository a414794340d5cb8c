//! `tenantgate kubeconfig`: each kind of file works with kubectl, through the gate.

mod certificates;
mod endpoints;

use std::{fs, os::unix::fs::PermissionsExt};

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use tenantgate_integration::{
    Actor, IssuerKey, OidcIssuer, Outcome, TENANT_GROUP, Tool, wait_until,
};

use crate::{
    shared,
    subcommand::{Run, run},
    tenancy::Tenant,
};

/// An administrator with a home of their own.
fn admin() -> Actor {
    shared::control_plane().actor(shared::control_plane().admin().credential())
}

/// For the shared gate, whose CA is left to be found.
fn arguments(tenant: &Tenant, more: &str) -> String {
    format!(
        "kubeconfig --tenant {} --server {} {more}",
        tenant.name,
        shared::gate().endpoint().url()
    )
}

fn write(caller: &Actor, tenant: &Tenant, more: &str) -> Run {
    run(caller, &arguments(tenant, more))
}

/// With nothing but a file in the caller's home.
fn kubectl(caller: &Actor, file: &str, arguments: &str) -> Outcome {
    caller.kubectl(format!("--kubeconfig {} {arguments}", caller.home().join(file).display()))
}

/// As kubectl reads it.
fn contents(caller: &Actor, file: &str) -> Value {
    kubectl(caller, file, "config view --raw -o json").json()
}

fn expiry(report: &Value) -> i64 {
    report["expires"].as_str().unwrap().parse::<Timestamp>().unwrap().as_second()
}

#[test]
fn a_service_account_gets_a_private_file_with_a_token_that_expires() {
    let (tenant, admin) = (Tenant::new("minted"), admin());
    let (dev, prod) = (tenant.namespace("dev"), tenant.namespace("prod"));
    tenant.owner.kubectl(format!("-n {prod} create serviceaccount robot")).ok();
    let (file, robot) =
        (format!("{}.kubeconfig", tenant.name), format!("--service-account {prod}/robot"));
    let path = admin.home().join(&file);

    let unbound = write(&admin, &tenant, &robot);
    unbound.says(&format!("robot has no access to Tenant {}", tenant.name));
    assert!(unbound.text().contains("Expires:"), "{unbound:?}");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let first = fs::read(&path).unwrap();

    let table = [
        // No such account exists, so the file is looked at before a token is asked for.
        ("--service-account absent".to_owned(), "exists; name another --file"),
        ("--service-account absent --force".to_owned(), "there is no such ServiceAccount"),
        (format!("{robot} --force -n default"), "has no namespace \"default\""),
        (format!("{robot} --force -f kubeconfig"), "the kubeconfig that you are using"),
    ];
    for (more, expected) in table {
        write(&admin, &tenant, &more).fails_with(expected);
    }
    run(&admin, &format!("kubeconfig --tenant absent {robot}")).fails_with("none that you can see");
    assert_eq!(fs::read(&path).unwrap(), first);
    assert_eq!(fs::read_dir(admin.home()).unwrap().count(), 2);

    tenant
        .owner
        .kubectl(format!(
            "-n {prod} create rolebinding robot --clusterrole edit --serviceaccount {prod}:robot"
        ))
        .ok();
    let written = write(&admin, &tenant, &format!("{robot} --force --duration 20m -o json"));
    let (report, stored) = (written.json(), contents(&admin, &file));
    assert_eq!((&report["namespace"], &*written.stderr), (&json!(prod), ""));
    let token = stored["users"][0]["user"]["token"].as_str().unwrap();
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1).unwrap()).unwrap();
    let claims: Value = serde_json::from_slice(&claims).unwrap();
    assert_eq!(
        [claims["exp"].as_i64(), claims["iat"].as_i64()],
        [0, 1200].map(|it| Some(expiry(&report) - it))
    );
    assert!(!written.stdout.contains(token));
    assert!(fs::read_to_string(&path).unwrap().contains(&format!("token: {token}\n")));
    wait_until("the token works", || kubectl(&admin, &file, "create configmap made").result());
    admin.get(&format!("/api/v1/namespaces/{prod}/configmaps/made")).ok();

    // An owner can read neither the proxy's Secret nor the configuration.
    let own = format!("kubeconfig --tenant {} {robot} -n {dev} -f -", tenant.name);
    let piped = run(&tenant.owner, &own);
    piped.says(&format!("no access to the namespace {dev}, but has to {prod}"));
    fs::write(admin.home().join("piped"), &piped.stdout).unwrap();
    let stored = contents(&admin, "piped");
    assert_eq!(stored["clusters"][0]["cluster"]["server"], shared::gate().endpoint().url());
    assert!(!piped.stderr.contains(stored["users"][0]["user"]["token"].as_str().unwrap()));
    kubectl(&admin, "piped", &format!("-n {prod} get configmap made")).ok();
}

#[test]
fn an_oidc_login_runs_kubelogin_as_a_plugin_of_kubectl() {
    let key = IssuerKey::ec("key").unwrap();
    let issuer = OidcIssuer::start(&[&key]).unwrap();
    let gate = shared::gate_builder()
        .flags(issuer.flags())
        .flags("--oidc-username-prefix=- --oidc-groups-claim=groups");
    let gate = gate.start(shared::control_plane()).unwrap();
    let (tenant, admin) = (Tenant::new("login"), admin());
    let namespace = tenant.namespace("dev");
    tenant.owner_at(&gate);

    let claims =
        issuer.claims(&json!({"preferred_username": tenant.owner_name, "groups": [TENANT_GROUP]}));
    let answer = json!({
        "apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential",
        "status": {"token": key.sign(&claims).unwrap()},
    });
    let plugin = admin.home().join("kubectl-oidc_login");
    fs::write(
        &plugin,
        format!("#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$HOME/asked\"\necho '{answer}'\n"),
    )
    .unwrap();
    fs::set_permissions(&plugin, fs::Permissions::from_mode(0o700)).unwrap();
    let programs = shared::control_plane().assets().path(Tool::Kubectl).parent().unwrap();
    let path = format!("{}:{}", admin.home().display(), programs.display());
    let admin = admin.with_env("PATH", &path);

    fs::write(admin.home().join("secret"), "hush\n").unwrap();
    let [url, client, ca] = issuer.flags();
    let more = "--oidc-client-secret-file secret --oidc-extra-scope groups --oidc-arg --grant-type=device-code";
    let flags = format!("--server {} {url} {client} {ca} {more}", gate.endpoint().url());
    let written = run(&admin, &format!("kubeconfig --tenant {} -f login {flags}", tenant.name));
    assert!(
        written.text().contains("kubelogin") && !format!("{written:?}").contains("hush"),
        "{written:?}"
    );

    let listed = wait_until("the login works", || {
        kubectl(&admin, "login", "get namespaces -o name").result()
    });
    assert_eq!(listed, format!("namespace/{namespace}\n"));
    let authority = fs::read_to_string(ca.trim_start_matches("--oidc-ca-file=")).unwrap();
    let authority = format!("--certificate-authority-data={}", BASE64_STANDARD.encode(authority));
    let expected = [
        "get-token",
        &url,
        &client,
        "--oidc-client-secret=hush",
        &authority,
        "--oidc-extra-scope=groups",
        "--grant-type=device-code",
    ];
    assert_eq!(
        Vec::from_iter(fs::read_to_string(admin.home().join("asked")).unwrap().lines()),
        expected
    );
}
