//! A neighbour's namespace reads like a missing one, whatever a ClusterRoleBinding says.

use tenantgate_integration::{Reply, TENANT_GROUP};

use super::*;
use crate::tenancy::NAMESPACES;

/// `@` stands for the namespace.
const REQUESTS: [&str; 19] = [
    "GET /api/v1/namespaces/@",
    "GET /api/v1/namespaces/@/status",
    "DELETE /api/v1/namespaces/@",
    "PATCH /api/v1/namespaces/@",
    "PUT /api/v1/namespaces/@",
    "PUT /api/v1/namespaces/@/finalize",
    "GET /api/v1/namespaces/@/configmaps/there",
    "GET /api/v1/namespaces/@/pods/web/log",
    "GET /apis/apps/v1/namespaces/@/deployments/web",
    "GET /api/v1/namespaces/@/configmaps",
    "GET /api/v1/namespaces/@/configmaps?fieldSelector=metadata.name=there",
    "GET /api/v1/namespaces/@/configmaps?watch=1",
    "GET /api/v1/watch/namespaces/@/configmaps/there",
    "POST /api/v1/namespaces/@/configmaps",
    "POST /api/v1/namespaces/@/pods/web/exec",
    "PUT /api/v1/namespaces/@/configmaps/there",
    "PATCH /apis/apps/v1/namespaces/@/deployments/web/scale",
    "DELETE /api/v1/namespaces/@/configmaps/there",
    "DELETE /api/v1/namespaces/@/configmaps",
];

fn send(actor: &Actor, line: &str, namespace: &str) -> Reply {
    let line = line.replace('@', namespace);
    let (method, path) = line.split_once(' ').unwrap();
    let request = actor.request(method, path);
    let body = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
    match method {
        "PATCH" => request.body("application/merge-patch+json", "{}").send(),
        "POST" | "PUT" => request.json(&body).send(),
        _ => request.send(),
    }
}

#[test]
fn a_neighbours_namespace_answers_like_a_missing_one_in_the_api_servers_words() {
    let Pair { ours, next_door, .. } = Pair::new("closed");
    config_map(&next_door, "there");
    let missing = next_door.replace("-a", "-z");
    let unproxied = shared::control_plane().actor(ours.owner.credential());
    // A get reads as it would to someone who may look; all else as RBAC's refusal.
    let expected = REQUESTS.map(|line| match send(&ours.owner, line, &missing).status {
        404 => send(admin(), line, &missing),
        _ => send(&unproxied, line, &missing).expect_status(403),
    });
    let check = || {
        for (line, expected) in REQUESTS.iter().zip(&expected) {
            let [hidden, absent] = [&next_door, &missing].map(|name| {
                let mut reply = send(&ours.owner, line, name).expect_status(expected.status);
                reply.headers.remove("date");
                reply
            });
            assert_eq!(hidden.text().replace(&next_door, &missing), absent.text(), "{line}");
            assert_eq!(hidden.headers, absent.headers, "{line}");
            assert_eq!(absent.json(), expected.json(), "{line}");
        }
    };
    check();
    bind(&ours.owner_name, "admin", None);
    let there = in_namespace(&next_door, "configmaps/there");
    wait_until("the binding works without the proxy", || unproxied.get(&there).result());
    check();
    let across = ours.owner.get(&format!("{CONFIG_MAPS}?{MADE}"));
    assert_eq!(keys(&across.json()), [""; 0]);
}

#[test]
fn a_binding_in_a_neighbours_namespace_opens_it_until_it_is_removed() {
    let Pair { ours, next_door, .. } = Pair::new("invited");
    config_map(&next_door, "there");
    bind(&ours.owner_name, "view", None);
    let status = || ours.owner.get(&in_namespace(&next_door, "configmaps/there")).status;
    assert_eq!(status(), 404);
    let binding = bind(&ours.owner_name, "view", Some(&next_door));
    wait_until("it opens", || status() == 200);
    admin().request("DELETE", &binding).send().ok();
    wait_until("it closes", || status() == 404);
}

#[test]
fn a_namespace_of_no_tenant_follows_rbac() {
    let name = crate::tenancy::unique("unowned");
    create(NAMESPACES, json!({"metadata": {"name": name}}));
    config_map(&name, "there");
    let user = shared::gate().actor(&shared::control_plane().certificate(&name, &[TENANT_GROUP]));
    let there = in_namespace(&name, "configmaps/there");
    user.get(&there).expect_status(404);
    user.get(&in_namespace(&name, "configmaps")).expect_status(403);
    bind(&name, "view", None);
    wait_until("the binding works", || user.get(&there).result());
}
