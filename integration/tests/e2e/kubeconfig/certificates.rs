//! A user's certificate, approved by its requester or by somebody else.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::subcommand::command;

const REQUESTS: &str = "/apis/certificates.k8s.io/v1/certificatesigningrequests";

/// The names of those that were made for this Tenant.
fn requests(tenant: &Tenant) -> Vec<String> {
    let list = shared::control_plane().admin().get(REQUESTS).ok().json();
    let names =
        list["items"].as_array().unwrap().iter().map(|it| it["metadata"]["name"].as_str().unwrap());
    names
        .filter(|it| it.starts_with(&format!("tenantgate-{}-", tenant.name)))
        .map(Into::into)
        .collect()
}

#[test]
fn a_user_gets_a_certificate_that_makes_them_a_tenant_user() {
    let admin = admin();
    let tenant = Tenant::builder("signed")
        .spec(json!({"owners": [{"kind": "Group", "name": "signed, & leads"}]}))
        .create();

    let more = "--user Zoë --group 'signed, & leads' --group second --duration 2h -f zoe -o json";
    let report = write(&admin, &tenant, more).json();
    assert_eq!((&report["namespace"], &report["warnings"]), (&Value::Null, &json!([])));
    assert_eq!(requests(&tenant), [""; 0]);

    let who = kubectl(&admin, "zoe", "auth whoami -o json").json()["status"]["userInfo"].take();
    assert_eq!(who["username"], "Zoë");
    let sorted = |groups: &Value| {
        std::collections::BTreeSet::from_iter(
            groups.as_array().unwrap().iter().map(Value::to_string),
        )
    };
    let groups = json!(["signed, & leads", "second", TENANT_GROUP, "system:authenticated"]);
    assert_eq!(
        [sorted(&who["groups"]), sorted(&report["groups"])],
        [sorted(&groups), sorted(&groups)]
    );
    kubectl(&admin, "zoe", &format!("create namespace {}-dev", tenant.name)).ok();

    // The signer grants a year at most.
    let stranger = write(&admin, &tenant, "--user stranger --duration 20000h -f stranger -o json");
    stranger.says("stranger has no access to Tenant");
    stranger.says("the cluster allows no such duration");
    let days = (expiry(&stranger.json()) - expiry(&report)) / (24 * 3600);
    assert_eq!(
        (days, &stranger.json()["namespace"]),
        (364, &json!(format!("{}-dev", tenant.name)))
    );
}

#[test]
fn a_requester_who_may_not_approve_waits_and_leaves_nothing_behind() {
    let (tenant, admin) = (Tenant::new("awaited"), admin());
    let (name, owner) = (&tenant.name, &tenant.owner);
    let more = format!("--user {} -f waited", tenant.owner_name);
    let arguments = format!("kubeconfig --tenant {name} {more}");
    run(owner, &arguments).fails_with("cannot create resource \"certificatesigningrequests\"");

    admin.kubectl(format!("create clusterrole {name} --verb create,get,delete --resource certificatesigningrequests")).ok();
    admin
        .kubectl(format!(
            "create clusterrolebinding {name} --clusterrole {name} --user {}",
            tenant.owner_name
        ))
        .ok();
    wait_until("the role is bound", || owner.get(&format!("{REQUESTS}/absent")).status == 404);

    let waiting = |decide: &dyn Fn(&Child, &str)| {
        let mut command = command(owner, &format!("{arguments} --wait 1m"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        decide(&child, &wait_until("it has made its request", || requests(&tenant).pop()));
        Run::from(child.wait_with_output().unwrap())
    };
    let decide =
        |verdict: &str, request: &str| drop(admin.kubectl(["certificate", verdict, request]).ok());

    let impatient = run(owner, &format!("{arguments} --wait 0"));
    impatient.says(&format!("kubectl certificate approve tenantgate-{name}-"));
    impatient.fails_with("nobody approved the request within --wait");
    waiting(&|_, request| decide("deny", request)).fails_with("the request was denied");
    waiting(&|child, _| kill_process(Pid::from_child(child), Signal::INT).unwrap())
        .fails_with("interrupted");
    assert!(requests(&tenant).is_empty() && !owner.home().join("waited").exists());

    let approved = waiting(&|_, request| decide("approve", request));
    assert!(
        approved.text().contains(&format!("kubectl create namespace {name}-dev")),
        "{approved:?}"
    );
    assert_eq!(requests(&tenant), [""; 0]);
    kubectl(owner, "waited", &format!("get tenant {name}")).ok();
}
