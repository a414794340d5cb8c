//! The examples of integrations do what the manual says, and no example goes untested.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, Reply, wait_until};

use crate::tenancy::{NAMESPACES, Tenant};
use crate::views::{admin, bind, in_namespace, keys, secret};
use crate::{shared, socket};

#[test]
fn each_example_is_included_by_a_test_or_by_the_sandbox() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sources = sources_in(&root.join("tests")) + &sources_in(&root.join("src"));
    for entry in fs::read_dir(root.join("../examples")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_included = |folder| sources.contains(&format!("{folder}/{name}\")"));
        assert!(is_included("examples") || is_included("manifests"), "no test applies {name}");
    }
}

#[test]
fn a_rancher_agent_passes_and_the_users_that_it_impersonates_get_their_views() {
    let next_door = Tenant::new("ranch").namespace("a");
    admin().apply(include_str!("../../../examples/rancher.yaml")).ok();
    let (name, token) = shared::token_user();
    bind(&name, "cluster-admin", None);
    let agent = shared::gate().actor(&token);
    wait_until("the agent sees everything", || {
        keys(&agent.get(NAMESPACES).json()).contains(&next_door)
    });

    let for_user = |method| {
        (agent.request(method, NAMESPACES).header("Impersonate-User", "u-5fm3z"))
            .header("Impersonate-Group", "keycloakoidc_group://studio-leads")
            .header("Impersonate-Group", "system:cattle:authenticated")
            .header("Impersonate-Extra-Principalid", "local://u-5fm3z")
    };
    let namespace = json!({"metadata": {"name": "studio-web"}});
    let created = wait_until("the user owns the Tenant", || {
        for_user("POST").json(&namespace).send().result()
    });
    let metadata = &created.json()["metadata"];
    assert_eq!(metadata["labels"]["field.cattle.io/projectId"], "p-7xk2d");
    assert_eq!(metadata["annotations"]["field.cattle.io/projectId"], "c-m-4tq9w:p-7xk2d");
    assert_eq!(keys(&for_user("GET").send().json()), ["studio-web"]);
}

#[test]
fn an_operator_or_a_deployer_applies_and_watches_within_its_tenant() {
    let next_door = Tenant::new("operated").namespace("a");
    admin().apply(include_str!("../../../examples/operator.yaml")).ok();
    secret(&next_door, "theirs");
    let token = shared::control_plane().service_account_token("archive-operator", "operator");
    let operator = shared::gate().actor(&token);

    let namespace =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "archive-hot"}});
    wait_until("the account owns the Tenant", || {
        apply(&operator, &format!("{NAMESPACES}/archive-hot"), &namespace).result()
    });
    let ours = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "ours"}});
    apply(&operator, &in_namespace("archive-hot", "secrets/ours"), &ours).ok();
    apply(&operator, &in_namespace(&next_door, "secrets/ours"), &ours).expect_status(403);
    assert_eq!(keys(&operator.get("/api/v1/secrets").json()), ["archive-hot/ours"]);
    let mut watch = operator.request("GET", "/api/v1/secrets?watch=1").lines();
    assert_eq!(watch.next_json()["object"]["metadata"]["name"], "ours");
}

#[test]
fn a_sidecar_serves_views_over_plain_http_with_the_rights_of_its_example() {
    let (cluster, ours) =
        (shared::control_plane(), Tenant::builder("portal").token_owner().create());
    let home = ours.namespace("a");
    admin().apply(include_str!("../../../examples/sidecar.yaml")).ok();
    let deployment = admin().get("/apis/apps/v1/namespaces/portal/deployments/portal").json();
    let arguments = deployment["spec"]["template"]["spec"]["containers"][0]["args"].clone();
    let arguments: Vec<String> = serde_json::from_value(arguments).unwrap();
    let account = cluster.actor(&cluster.service_account_token("portal", "sidecar"));
    wait_until("its role is in force", || account.get(NAMESPACES).result());
    let sidecar = shared::gate_builder().kubeconfig(account.kubeconfig()).flags(&arguments[..]);
    let sidecar = sidecar.trust(&cluster.endpoint().ca_pem).start(cluster).unwrap();

    let token = ours.owner.credential().token.as_ref().unwrap();
    let mut stream = socket::tcp(sidecar.endpoint().address);
    write!(stream, "GET {NAMESPACES} HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n").unwrap();
    let answer = io::read_to_string(stream).unwrap();
    let (_, list) = answer.split_once("\r\n\r\n").unwrap();
    assert_eq!(keys(&list.parse().unwrap()), [home], "{answer}");
}

fn apply(actor: &Actor, path: &str, object: &Value) -> Reply {
    let request = actor.request("PATCH", &format!("{path}?fieldManager=deployer"));
    request.body("application/apply-patch+yaml", object.to_string()).send()
}

fn sources_in(directory: &Path) -> String {
    let read = |entry: io::Result<fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => sources_in(&path),
        path => fs::read_to_string(path).unwrap_or_default(),
    };
    fs::read_dir(directory).unwrap().map(read).collect()
}
