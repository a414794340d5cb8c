//! A control plane of the test's own with two replicas, on which steps are carried out.

use std::cell::Cell;

use serde_json::{Value, json};
use tenantgate_integration::{ControlPlane, Credential, Gate, TENANT_GROUP, wait_until};

use super::layout::{HOME, Kind, Layout, Namespace, OPERATOR, POOLS, Role};
use super::manifests::{self, ACCOUNT, BORN, GROUP, NAMED_USER, keeper_name, tenant_name};
use super::record::Object;
use super::steps::{NODES, SHADES, Step};
use crate::shared;
use crate::tenancy::{NAMESPACES, TENANTS};
use crate::views::{RBAC, in_namespace};

pub struct Cluster {
    pub replicas: [Gate; 2],
    pub plane: ControlPlane,
    /// Makes each write a change.
    writes: Cell<usize>,
}

impl Cluster {
    pub fn start(layout: &Layout) -> Self {
        let plane = ControlPlane::builder().token_user("in-group", &[TENANT_GROUP, GROUP]);
        let plane = plane.start().unwrap();
        let replica = Gate::builder(shared::PROGRAM).flags("--enable-reflector");
        let replicas = [(); 2].map(|()| replica.start(&plane).unwrap());
        let cluster = Self { replicas, plane, writes: Cell::new(0) };
        cluster.furnish(layout);
        cluster
    }

    pub fn credential(&self, user: usize) -> Credential {
        match user {
            OPERATOR => self.plane.service_account_token(HOME, ACCOUNT),
            1 => self.plane.certificate(NAMED_USER, &[TENANT_GROUP]),
            _ => self.plane.token("in-group"),
        }
    }

    /// What the API server lists to the administrator.
    pub fn list(&self, kind: Kind) -> Vec<Object> {
        let list = self.plane.admin().get(&format!("/api/v1/{}", kind.resource())).ok().json();
        list["items"].as_array().unwrap().iter().map(|item| Object::of(&item["metadata"])).collect()
    }

    /// `layout` is as the step leaves it.
    pub fn take(&self, step: &Step, layout: &Layout) {
        match step {
            Step::Tenant(number, tenant) => self.apply(TENANTS, manifests::tenant(*number, tenant)),
            Step::Bind { namespace, user, binding } => {
                let bindings = format!("{RBAC}/namespaces/{namespace}/rolebindings");
                let path = format!("{bindings}/{}", manifests::binding_name(*user));
                let wanted = binding.map(|binding| manifests::binding(*user, binding));
                // A binding's role cannot be changed.
                let role = |binding: &Value| binding["roleRef"]["name"].clone();
                if wanted.as_ref().map(role) != Some(role(&self.plane.admin().get(&path).json())) {
                    self.delete(&path);
                }
                wanted.into_iter().for_each(|wanted| self.apply(&bindings, wanted));
            }
            Step::FickleReads(reads) => self.apply_role(manifests::role(Role::Fickle, *reads)),
            Step::Create { namespace, facts, replica } => self.create(namespace, facts, *replica),
            Step::Move { namespace, tenant } => self.patch(namespace, self.membership(*tenant)),
            Step::Delete { namespace } => self.delete(&format!("{NAMESPACES}/{namespace}")),
            Step::Shade { namespace, shade } => {
                self.patch(namespace, json!({"labels": {"shade": shade}}))
            }
            Step::Write(writes) => {
                for (namespace, name, shade) in writes {
                    self.config_map(namespace, *name, *shade, layout.namespaces[namespace].born);
                }
            }
            Step::Nodes(writes) => {
                writes.iter().for_each(|&(name, labels)| self.node(name, labels))
            }
        }
    }

    fn furnish(&self, layout: &Layout) {
        for (role, reads) in
            [(Role::Reader, true), (Role::Blind, false), (Role::Fickle, layout.fickle_reads)]
        {
            self.apply_role(manifests::role(role, reads));
        }
        let [role, binding] = manifests::operator_rights();
        self.apply_role(role);
        self.apply(&format!("{RBAC}/clusterrolebindings"), binding);
        for (number, tenant) in layout.tenants.iter().enumerate() {
            self.apply(TENANTS, manifests::tenant(number, tenant));
        }
        layout.namespaces.iter().for_each(|(name, facts)| self.create(name, facts, None));
        (0..NODES).for_each(|node| self.node(node, Some((node % (POOLS + 1), SHADES[node % 2]))));
        let account =
            json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": ACCOUNT}});
        self.apply(&in_namespace(HOME, "serviceaccounts"), account);

        // Until a replica knows that the account lives in a Tenant, it is no tenant user there.
        let operator = self.credential(OPERATOR);
        for replica in &self.replicas {
            let operator = replica.actor(&operator);
            let path = format!("{NAMESPACES}/kube-system");
            wait_until("the operator is confined", || operator.get(&path).status == 404);
        }
        let (direct, path) = (self.plane.actor(&operator), "/api/v1/configmaps");
        wait_until("RBAC shows the operator everything", || {
            direct.get(path).text().contains("kube-system")
        });
    }

    /// Its first objects follow at once, so they may precede its bindings.
    fn create(&self, name: &str, facts: &Namespace, replica: Option<usize>) {
        let admin = self.plane.admin();
        let path = format!("{NAMESPACES}/{name}");
        wait_until("the name is free", || admin.get(&path).status == 404);
        let (creator, mut metadata) = match replica.zip(facts.tenant) {
            Some((replica, tenant)) => {
                let keeper = self.plane.certificate(&keeper_name(tenant), &[TENANT_GROUP]);
                (self.replicas[replica].actor(&keeper), json!({}))
            }
            None if facts.tenant.is_none() => (admin.clone(), json!({})),
            None => (admin.clone(), self.membership(facts.tenant)),
        };
        metadata["name"] = name.into();
        metadata["labels"]["shade"] = SHADES[facts.born % 2].into();
        metadata["annotations"][BORN] = facts.born.to_string().into();
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        creator.request("POST", NAMESPACES).json(&namespace).send().expect_status(201);
        (0..2).for_each(|number| self.config_map(name, number, Some(SHADES[number]), facts.born));
    }

    fn membership(&self, tenant: Option<usize>) -> Value {
        let name = tenant.map(tenant_name);
        let references = name.as_ref().map(|name| {
            let stored = self.plane.admin().get(&format!("{TENANTS}/{name}")).ok().json();
            let (version, uid) = (&stored["apiVersion"], &stored["metadata"]["uid"]);
            json!([{"apiVersion": version, "kind": "Tenant", "name": name, "uid": uid}])
        });
        json!({"labels": {"capsule.clastix.io/tenant": name}, "ownerReferences": references})
    }

    fn config_map(&self, namespace: &str, number: usize, shade: Option<&str>, born: usize) {
        let (path, name) = (in_namespace(namespace, "configmaps"), format!("map-{number}"));
        let Some(shade) = shade else { return self.delete(&format!("{path}/{name}")) };
        let annotations = json!({BORN: born.to_string(), "write": self.next_write()});
        let metadata =
            json!({"name": name, "labels": {"shade": shade}, "annotations": annotations});
        self.apply(&path, json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}));
    }

    fn node(&self, number: usize, labels: Option<(usize, &str)>) {
        let (path, name) = ("/api/v1/nodes", format!("node-{number}"));
        let Some((pool, shade)) = labels else { return self.delete(&format!("{path}/{name}")) };
        let labels = json!({"pool": pool.to_string(), "shade": shade});
        let metadata =
            json!({"name": name, "labels": labels, "annotations": {"write": self.next_write()}});
        self.apply(path, json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata}));
    }

    fn next_write(&self) -> String {
        self.writes.replace(self.writes.get() + 1).to_string()
    }

    fn apply_role(&self, role: Value) {
        self.apply(&format!("{RBAC}/clusterroles"), role);
    }

    fn apply(&self, collection: &str, object: Value) {
        let name = object["metadata"]["name"].as_str().unwrap();
        let path = format!("{collection}/{name}?fieldManager=test&force=true");
        let request = || self.plane.admin().request("PATCH", &path);
        // The API server's admission may still take a name that was just reused for terminating.
        wait_until("the object is applied", || {
            request().body("application/apply-patch+yaml", object.to_string()).send().result()
        });
    }

    fn patch(&self, namespace: &str, metadata: Value) {
        let request = self.plane.admin().request("PATCH", &format!("{NAMESPACES}/{namespace}"));
        let patch = json!({"metadata": metadata}).to_string();
        request.body("application/merge-patch+json", patch).send().ok();
    }

    fn delete(&self, path: &str) {
        let reply = self.plane.admin().request("DELETE", path).send();
        assert!(matches!(reply.status, 200 | 404), "{reply}");
    }
}
