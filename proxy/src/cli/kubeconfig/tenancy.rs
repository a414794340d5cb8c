//! An index of one Tenant, from as much of the cluster as the caller may read.

use std::sync::Arc;

use anyhow::{Context, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::{core::v1::Namespace, rbac::v1::RoleBinding};
use kube::{Api, ResourceExt, api::ListParams, core::ObjectMeta};
use tenantgate_api::{CapsuleConfiguration, Tenant, TenantOwner};
use tenantgate_controller::objects;
use tenantgate_filters::{
    index::{Snapshot, TenantFacts, TenantRef},
    roster::newcomer,
    user::{User, service_account},
};

use super::{
    KubeconfigFlags,
    cluster::{Answer, Cluster},
};

const IN_FLIGHT: usize = 8;

pub struct Tenancy {
    pub snapshot: Snapshot,
    tenant: Arc<TenantFacts>,
    /// Whether it is known who is a tenant user. Otherwise the default is assumed.
    knows_users: bool,
    knows_bindings: bool,
}

impl Tenancy {
    pub async fn read(flags: &KubeconfigFlags, cluster: &Cluster) -> anyhow::Result<Self> {
        let (name, client, mut snapshot) = (&flags.tenant, &cluster.client, Snapshot::default());
        let missing = "there is none that you can see; `kubectl get tenants` lists them";
        let tenant = cluster.ask(Api::<Tenant>::all(client.clone()).get(name)).await;
        let tenant = tenant.and_then(|it| it.required(missing));
        let tenant = tenant.with_context(|| format!("cannot read the Tenant {name:?}"))?;

        let configurations = Api::<CapsuleConfiguration>::all(client.clone());
        let configuration =
            cluster.ask(configurations.get(&flags.capsule_configuration_name)).await;
        let configuration = configuration.context("cannot read the CapsuleConfiguration")?.found();
        let owners = cluster.ask(objects::all::<TenantOwner>(client)).await;
        let owners = owners.context("cannot read the TenantOwners")?.found();
        let knows_users = configuration.is_some() && owners.is_some();

        snapshot.set_configuration(configuration.map(Arc::new));
        for owner in owners.into_iter().flatten() {
            snapshot.set_tenant_owner(&owner.name_any(), Some(Arc::new(owner)));
        }
        for namespace in namespaces(&tenant, cluster).await.context("cannot read the namespaces")? {
            snapshot.set_namespace(
                namespace.name.as_deref().unwrap_or_default(),
                Some((&namespace).into()),
            );
        }
        snapshot.set_tenant(name, Some(Arc::new(tenant)));

        let tenant = snapshot.tenant(name).context("the Tenant is not in the index")?.clone();
        let knows_bindings = add_bindings(&mut snapshot, &tenant.reference, cluster).await;
        let knows_bindings = knows_bindings.context("cannot read the RoleBindings")?;
        Ok(Self { snapshot, tenant, knows_users, knows_bindings })
    }

    /// The default namespace: the one asked for, a ServiceAccount's own, or a fitting one.
    pub fn namespace(
        &self,
        asked: Option<&str>,
        user: Option<&User>,
    ) -> anyhow::Result<Option<String>> {
        let (tenant, reference) = (&self.tenant.reference.name, &self.tenant.reference);
        let own = |name: &str| {
            self.snapshot.namespace(name).filter(|it| it.tenant.as_ref() == Some(reference))
        };

        if let Some(name) = asked {
            let namespace =
                own(name).with_context(|| format!("Tenant {tenant} has no namespace {name:?}"))?;
            ensure!(!namespace.terminating, "the namespace {name} is being deleted");
            return Ok(Some(name.into()));
        }

        let home = user.and_then(|it| service_account(&it.name)).map(|(namespace, _)| namespace);
        let home = home.filter(|name| own(name).is_some_and(|it| !it.terminating));
        let fitting = || newcomer::default_namespace(user, &self.tenant, &self.snapshot);
        Ok(home.or_else(fitting).map(Into::into))
    }

    /// Nothing is known of whoever will log in with OIDC.
    pub fn warnings(&self, user: Option<&User>, namespace: Option<&str>) -> Vec<String> {
        let Some(user) = user else { return Vec::new() };
        let (who, mut warnings) = (&user.name, Vec::new());

        if let Some(lack) = newcomer::lack_of_access(user, &self.tenant, namespace, &self.snapshot)
        {
            warnings.push(match self.knows_bindings {
                true => lack,
                false => format!("{who} may have no access to the Tenant; you may not read all of its RoleBindings"),
            });
        }

        let odd = newcomer::odd_standing(user, &self.snapshot);
        // The accounts of a Tenant's namespaces are tenant users under any configuration.
        let is_certain = self.knows_users || odd.is_none() && service_account(who).is_some();
        warnings.extend(if is_certain {
            odd
        } else {
            Some(format!("{who} may not be a tenant user; the CapsuleConfiguration or the TenantOwners cannot be read"))
        });
        warnings
    }
}

/// All that the caller sees, since a ServiceAccount's standing depends on its own namespace.
async fn namespaces(tenant: &Tenant, cluster: &Cluster) -> anyhow::Result<Vec<ObjectMeta>> {
    let (api, all) = (Api::<Namespace>::all(cluster.client.clone()), ListParams::default());
    if let Answer::Found(listed) = cluster.ask(api.list_metadata(&all)).await? {
        return Ok(listed.into_iter().map(|it| it.metadata).collect());
    }

    // Only the controller writes the status.
    let reference = TenantRef::of(&tenant.metadata).owner_reference();
    let names = tenant.status.iter().flat_map(|status| &status.namespaces);
    let owned = |name: &String| ObjectMeta {
        name: Some(name.clone()),
        owner_references: Some(vec![reference.clone()]),
        ..ObjectMeta::default()
    };
    Ok(names.map(owned).collect())
}

/// Returns whether those of every namespace could be read.
async fn add_bindings(
    snapshot: &mut Snapshot,
    tenant: &TenantRef,
    cluster: &Cluster,
) -> anyhow::Result<bool> {
    let list = async |namespace: String| {
        let api = Api::<RoleBinding>::namespaced(cluster.client.clone(), &namespace);
        anyhow::Ok((namespace, cluster.ask(api.list(&ListParams::default())).await?.found()))
    };
    let names = Vec::from_iter(snapshot.namespaces_of(tenant).map(|it| it.name.clone()));
    let mut lists = stream::iter(names).map(list).buffered(IN_FLIGHT);

    let mut is_complete = true;
    while let Some((namespace, bindings)) = lists.try_next().await? {
        is_complete &= bindings.is_some();
        for binding in bindings.into_iter().flatten() {
            snapshot.set_binding(&namespace, &binding.name_any(), Some(binding.into()));
        }
    }
    Ok(is_complete)
}
