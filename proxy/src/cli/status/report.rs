//! Gathers the report. Its fields are those of `-o json`.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use k8s_openapi::api::core::v1::{Namespace, ResourceQuota};
use kube::ResourceExt;
use serde::Serialize;
use tenantgate_api::{
    CustomQuota, GlobalCustomQuota, GlobalResourceQuota, ResourcePool, ResourcePoolClaim, Tenant,
};
use tenantgate_controller::install::roles::READER_ROLE;
use tenantgate_filters::{
    index::{NamespaceFacts, TenantRef},
    life::has_cordon_label,
    quota::statement::{self, Entry, Readings},
    rules::Policy,
    wording::{self, RuleWords, Unusable},
};

use super::{
    StatusFlags,
    classes::{Classes, Offer},
    cluster::{Answer, Cluster, Listing},
};

#[derive(Serialize)]
pub struct Report {
    pub tenants: Vec<TenantReport>,
    /// What the server added, such as the quotas that it hides.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TenantReport {
    pub name: String,
    pub state: &'static str,
    /// Of the whole Tenant, which a member may not see.
    pub namespace_count: usize,
    pub namespaces: Vec<Space>,
    pub classes: Vec<Offer>,
    pub options: Vec<String>,
    pub rules: Vec<RuleWords>,
    pub unusable: Vec<Unusable>,
    pub quotas: Vec<Entry>,
    pub claims: Vec<Claim>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Space {
    pub name: String,
    pub state: &'static str,
}

#[derive(Serialize)]
pub struct Claim {
    pub namespace: String,
    pub name: String,
    pub pool: String,
    pub amounts: BTreeMap<String, String>,
    /// The reason of its condition `Bound`.
    pub state: String,
    pub message: String,
}

/// What is read once for all Tenants.
struct Shared {
    classes: Classes,
    global_quotas: Listing<GlobalResourceQuota>,
    global_custom_quotas: Listing<GlobalCustomQuota>,
    pools: Listing<ResourcePool>,
}

impl Report {
    pub async fn of(flags: &StatusFlags, cluster: &Cluster) -> anyhow::Result<Self> {
        let (mut tenants, mut notes) = own_tenants(cluster).await?;
        if let Some(name) = &flags.tenant {
            let yours = Vec::from_iter(tenants.iter().map(ResourceExt::name_any)).join(", ");
            tenants.retain(|it| it.name_any() == *name);
            ensure!(!tenants.is_empty(), "you have no Tenant {name:?}; yours are {yours}");
        }

        let listing = cluster.all::<Namespace>().await?;
        ensure!(listing.answer == Answer::Listed, "{}", not_the_proxy(cluster, "namespaces").await);
        let mut namespaces = Vec::from_iter(listing.items.iter().map(|it| (&it.metadata).into()));
        if let Some(name) = &flags.namespace {
            namespaces.retain(|it: &NamespaceFacts| it.name == *name);
            tenants.retain(|tenant| namespaces.iter().any(|it| belongs(it, tenant)));
            let whose = flags.tenant.as_ref().map_or("a Tenant".into(), |it| format!("{it:?}"));
            ensure!(!tenants.is_empty(), "you see no namespace {name:?} in {whose}");
        }

        let (classes, global_quotas, global_custom_quotas, pools) = futures::try_join!(
            Classes::read(cluster),
            cluster.all(),
            cluster.all(),
            cluster.all()
        )?;
        let shared = Shared { classes, global_quotas, global_custom_quotas, pools };
        notes.extend(shared.global_quotas.remarks("GlobalResourceQuotas"));
        notes.extend(shared.global_custom_quotas.remarks("GlobalCustomQuotas"));
        notes.extend(shared.pools.remarks("ResourcePools"));

        let mut reports = Vec::new();
        for tenant in &tenants {
            let own = Vec::from_iter(namespaces.iter().filter(|it| belongs(it, tenant)).cloned());
            let mut report = TenantReport::of(cluster, tenant, &own, &shared).await?;
            if flags.namespace.is_some() {
                report.quotas.retain(|quota| !quota.namespaces.is_empty());
            }
            reports.push(report);
        }
        Ok(Self { tenants: reports, notes })
    }
}

impl TenantReport {
    async fn of(
        cluster: &Cluster,
        tenant: &Tenant,
        namespaces: &[NamespaceFacts],
        shared: &Shared,
    ) -> anyhow::Result<Self> {
        let resource_quotas = cluster.in_each::<ResourceQuota>(namespaces).await?;
        let custom_quotas = cluster.in_each::<CustomQuota>(namespaces).await?;
        let claims = cluster.in_each::<ResourcePoolClaim>(namespaces).await?;

        let mut notes = Vec::from_iter(unreadiness(tenant));
        notes.extend(unread([
            ("ResourceQuotas", &resource_quotas.forbidden),
            ("CustomQuotas", &custom_quotas.forbidden),
            ("claims", &claims.forbidden),
        ]));
        notes.extend([resource_quotas.warnings, custom_quotas.warnings, claims.warnings].concat());

        let policy = Policy::compile(tenant);
        let (rules, mut unusable) = wording::rules(tenant, &policy, namespaces);
        // The server finds no fault in a Tenant that is ready, so it knows more than we do.
        if unreadiness(tenant).is_none() {
            notes.extend(unusable.drain(..).map(|Unusable { fault, .. }| {
                format!("A rule is left out, since this version cannot read it ({fault})")
            }));
        }

        let quotas = statement::of(&Readings {
            tenant,
            namespaces,
            resource_quotas: &resource_quotas.found,
            custom_quotas: &custom_quotas.found,
            global_quotas: &shared.global_quotas.items,
            global_custom_quotas: &shared.global_custom_quotas.items,
            pools: &shared.pools.items,
        });

        let cordoned = tenant.spec.cordoned;
        let space = |it: &NamespaceFacts| Space {
            name: it.name.clone(),
            state: state(it.terminating, cordoned || has_cordon_label(it)),
        };
        let size = tenant.status.as_ref().and_then(|it| usize::try_from(it.size).ok());
        Ok(Self {
            name: tenant.name_any(),
            state: state(tenant.metadata.deletion_timestamp.is_some(), cordoned),
            namespace_count: size.unwrap_or_default().max(namespaces.len()),
            namespaces: namespaces.iter().map(space).collect(),
            classes: shared.classes.offered(&policy),
            options: wording::options(tenant),
            rules,
            unusable,
            quotas,
            claims: claims.found.values().flatten().map(Claim::from).collect(),
            notes,
        })
    }
}

impl From<&ResourcePoolClaim> for Claim {
    fn from(claim: &ResourcePoolClaim) -> Self {
        let conditions = || claim.status.iter().flat_map(|it| &it.conditions);
        let failure = conditions().find(|it| it.type_ == "Ready" && it.status == "False");
        let telling = failure.or_else(|| conditions().find(|it| it.type_ == "Bound"));

        Self {
            namespace: claim.namespace().unwrap_or_default(),
            name: claim.name_any(),
            pool: claim.spec.pool.clone(),
            amounts: claim.spec.claim.iter().map(|(it, n)| (it.clone(), n.0.clone())).collect(),
            state: telling.map_or("Pending", |it| &it.reason).into(),
            message: telling.map(|it| it.message.clone()).unwrap_or_default(),
        }
    }
}

impl<T> Listing<T> {
    fn remarks(&self, kind: &str) -> Vec<String> {
        match self.answer {
            Answer::Forbidden => vec![format!("You may not list {kind}, so some may be missing")],
            _ => self.warnings.clone(),
        }
    }
}

async fn own_tenants(cluster: &Cluster) -> anyhow::Result<(Vec<Tenant>, Vec<String>)> {
    let Listing { answer, items, warnings } = cluster.all::<Tenant>().await?;
    let server = &cluster.server;

    match answer {
        Answer::Forbidden => bail!(not_the_proxy(cluster, "Tenants").await),
        Answer::NotServed => bail!("{server} serves no Tenants; is it the right cluster?"),
        Answer::Listed if items.is_empty() && !warnings.is_empty() => {
            bail!("{}", warnings.join("; ").escape_debug())
        }
        Answer::Listed if items.is_empty() => bail!(
            "no Tenant at {server} has {} as an owner or a member; ask an administrator to add you",
            cluster.user().await
        ),
        Answer::Listed => Ok((items, warnings)),
    }
}

/// The proxy passes on the API server's refusal of an outsider, so the two cannot be told apart.
async fn not_the_proxy(cluster: &Cluster, kind: &str) -> String {
    format!(
        "{} does not let {} list {kind}.\n\
         If that is the API server, use a kubeconfig that points at the proxy.\n\
         If it is the proxy, you are not a tenant user: ask an administrator.",
        cluster.server,
        cluster.user().await
    )
}

fn belongs(namespace: &NamespaceFacts, tenant: &Tenant) -> bool {
    namespace.tenant == Some(TenantRef::of(&tenant.metadata))
}

fn state(is_terminating: bool, is_cordoned: bool) -> &'static str {
    match (is_terminating, is_cordoned) {
        (true, _) => "Terminating",
        (false, true) => "Cordoned",
        (false, false) => "Active",
    }
}

fn unreadiness(tenant: &Tenant) -> Option<String> {
    let status = tenant.status.as_ref();
    let status = status.filter(|it| it.observed_generation == tenant.metadata.generation);

    match status.and_then(|it| it.conditions.iter().find(|it| it.type_ == "Ready")) {
        Some(ready) if ready.status == "True" => None,
        Some(ready) => Some(format!("The Tenant is not ready: {}", ready.message)),
        None => Some("The Tenant has just changed, so these figures may be behind".into()),
    }
}

/// One note for the kinds that are forbidden in the same namespaces.
fn unread(kinds: [(&str, &Vec<String>); 3]) -> Vec<String> {
    let mut by_place = BTreeMap::<_, Vec<_>>::new();
    for (kind, namespaces) in kinds.into_iter().filter(|(_, namespaces)| !namespaces.is_empty()) {
        by_place.entry(namespaces.join(", ")).or_default().push(kind);
    }

    let note = |(place, kinds): (String, Vec<&str>)| {
        format!(
            "You may not list {} in {place}, so quotas or figures may be missing. \
             The role {READER_ROLE} allows it",
            kinds.join(", ")
        )
    };
    by_place.into_iter().map(note).collect()
}
