//! Which Tenant a namespace is in. A cluster knows; here it is told or inferred, and never guessed.

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tenantgate_filters::{
    admit::namespace::assign,
    index::{NamespaceFacts, TenantFacts},
    labels,
};

use super::cluster::Cluster;

/// The Tenant and what tells so, or else why nothing does.
pub fn tenant_of(
    name: &str,
    manifest: Option<&ObjectMeta>,
    cluster: &Cluster<'_>,
) -> Result<(Arc<TenantFacts>, &'static str), String> {
    let Cluster { snapshot, flags } = cluster;
    let declared = manifest.map(NamespaceFacts::from).and_then(|mut facts| {
        facts.tenant.map(|tenant| tenant.name).or(facts.labels.remove(labels::TENANT))
    });
    let joined = manifest.filter(|_| flags.user.is_some()).and_then(|manifest| {
        Some(&assign(&cluster.writer(None), manifest, snapshot).ok()?.reference.name)
    });
    let told = [
        (declared.as_ref(), "its manifest"),
        (joined, "the user who creates it"),
        (flags.tenant.as_ref(), "--tenant"),
    ];
    if let Some((tenant, basis)) = told.into_iter().find_map(|(it, basis)| Some((it?, basis))) {
        let missing =
            || format!("namespace {name:?} is in Tenant {tenant:?}, which is not in the input");
        return Ok((snapshot.tenant(tenant).ok_or_else(missing)?.clone(), basis));
    }
    let all: Vec<_> = snapshot.tenants().collect();
    let is_prefix = |it: &&Arc<TenantFacts>| name.starts_with(&format!("{}-", it.reference.name));
    let by_prefix: Vec<_> = snapshot.tenants().filter(is_prefix).collect();
    match (by_prefix.as_slice(), all.as_slice()) {
        ([only], _) => Ok((Arc::clone(only), "its prefix")),
        (_, [only]) => Ok((Arc::clone(only), "the only Tenant")),
        (_, []) => Err(format!("the input has no Tenant to judge namespace {name:?} by")),
        ([], candidates) | (candidates, _) => {
            let names: Vec<_> = candidates.iter().map(|it| it.reference.name.as_str()).collect();
            Err(format!(
                "namespace {name:?} could be in any of the Tenants {}; give --tenant, or its \
                 Namespace with the label {}",
                names.join(", "),
                labels::TENANT
            ))
        }
    }
}
