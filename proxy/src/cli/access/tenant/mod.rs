//! `tenantgate access --tenant`: everyone who has rights in a Tenant. Its JSON form is these fields.

mod text;

use anyhow::{Context, ensure};
use serde::Serialize;
use tenantgate_controller::objects;
use tenantgate_filters::{
    index::Settings,
    roster::{self, Crowd, Source},
    user::{Principal, service_account},
};

use super::{AccessFlags, cluster::Cluster};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    tenant: String,
    namespaces: Vec<String>,
    grants: Vec<Grant>,
    cluster_role_bindings: Vec<ClusterGrant>,
    notes: Vec<String>,
    /// Whether the text leaves nothing out, as JSON never does.
    #[serde(skip)]
    in_full: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Grant {
    subject: Subject,
    r#type: &'static str,
    source: String,
    roles: Vec<String>,
    through_proxy: Vec<String>,
    namespaces: Vec<String>,
    unbound_in: Vec<String>,
    tenant_made: bool,
    #[serde(skip)]
    origin: Source,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClusterGrant {
    subject: Subject,
    name: String,
    role: String,
    control_plane: bool,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Subject {
    kind: &'static str,
    /// As it authenticates.
    name: String,
    open_to: Option<String>,
    #[serde(skip)]
    label: String,
}

impl Report {
    pub async fn of(name: &str, flags: &AccessFlags, cluster: &Cluster) -> anyhow::Result<Self> {
        let (snapshot, replications) = (&cluster.state.snapshot, &cluster.state.replications);
        let tenant = snapshot.tenant(name).with_context(|| {
            format!("this cluster has no Tenant {name:?}; `kubectl get tenants` lists them")
        })?;
        let namespaces = snapshot.namespaces_of(&tenant.reference).map(|it| it.name.clone());
        let mut namespaces = Vec::from_iter(namespaces);
        let mut grants = roster::grants(tenant, snapshot, replications);

        if let Some(asked) = &flags.namespace {
            ensure!(namespaces.contains(asked), "Tenant {name} has no namespace {asked:?}");
            namespaces.retain(|it| it == asked);
            for grant in &mut grants {
                grant.namespaces.retain(|it| it == asked);
                grant.unbound.retain(|it| it == asked);
            }
            grants.retain(|grant| !grant.namespaces.is_empty());
        }

        let bindings = cluster.ask(objects::all(&cluster.client)).await;
        let bindings = bindings.context("cannot read the ClusterRoleBindings")?;
        let across =
            roster::cluster_grants(&bindings, snapshot).into_iter().map(|it| ClusterGrant {
                subject: Subject::of(&it.subject, snapshot.settings()),
                name: it.binding,
                role: it.role,
                control_plane: it.is_control_plane,
            });

        let faults = tenant.faults().into_iter();
        Ok(Self {
            tenant: name.into(),
            namespaces,
            grants: grants.into_iter().map(|it| Grant::of(it, snapshot.settings())).collect(),
            cluster_role_bindings: across.collect(),
            notes: faults.map(|fault| format!("the Tenant has a fault: {fault}")).collect(),
            in_full: flags.all,
        })
    }
}

impl Grant {
    fn of(grant: roster::Grant, settings: &Settings) -> Self {
        Self {
            subject: Subject::of(&grant.subject, settings),
            r#type: grant.source.kind(),
            source: grant.source.to_string(),
            roles: grant.roles,
            through_proxy: grant.through_proxy,
            namespaces: grant.namespaces,
            unbound_in: grant.unbound,
            tenant_made: grant.source.is_tenant_made(),
            origin: grant.source,
        }
    }
}

impl Subject {
    fn of(principal: &Principal, settings: &Settings) -> Self {
        let (kind, name) = match principal {
            Principal::User(name) if service_account(name).is_some() => ("ServiceAccount", name),
            Principal::User(name) => ("User", name),
            Principal::Group(name) => ("Group", name),
        };
        let open_to = Crowd::of(principal, settings).map(|crowd| crowd.to_string());
        Self { kind, name: name.clone(), open_to, label: principal.to_string() }
    }
}
