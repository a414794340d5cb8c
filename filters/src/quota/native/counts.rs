//! The annotations of a Tenant that limit how many objects of one kind it has.

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tenantgate_api::names::{is_dns_label, is_dns_subdomain};

use crate::{
    index::TenantRef,
    quota::{
        Amounts, Counted, Measure, Meter, Named, ObjectKind, Quota, QuotaId, Reach, fingerprint,
    },
    rules::At,
};

/// Each is followed by `<plural>.<group>_<version>`.
pub const LIMIT_PREFIX: &str = "quota.resources.capsule.clastix.io/";
pub const USED_PREFIX: &str = "used.resources.capsule.clastix.io/";

#[derive(Debug)]
struct Count([Counted; 1]);

/// `None` for another annotation, and for one that names no kind.
pub(super) fn compile(tenant: &TenantRef, key: &str, limit: &str, root: &At) -> Option<Quota> {
    let resource = key.strip_prefix(LIMIT_PREFIX)?;
    let at = root.field("metadata.annotations").key(key);
    let counted = at.ok(counted(resource)
        .ok_or("must end in <plural>.<group>_<version>, such as buckets.storage.example.com_v1"))?;
    let whole = limit.parse::<i64>().ok().filter(|it| *it >= 0);
    let limit =
        at.ok(whole.ok_or_else(|| format!("{limit:?} is not a whole number, zero or more")));
    Some(Quota {
        id: QuotaId::TenantCount { tenant: tenant.name.clone(), resource: resource.into() },
        uid: tenant.uid.clone(),
        limits: Amounts::of(Amounts::SOLE, limit.unwrap_or_default().into()),
        reach: Reach::Tenant(tenant.clone()),
        meter: Arc::new(Count([counted])),
        basis: fingerprint(&resource),
        faults: Vec::new(),
    })
}

/// The version is not kept: the count is the same in each, and must outlast any one of them.
fn counted(resource: &str) -> Option<Counted> {
    let (name, version) = resource.split_once('_')?;
    let (plural, group) = name.split_once('.').unwrap_or((name, ""));
    let is_group = group.is_empty() || is_dns_subdomain(group);
    (is_dns_label(plural) && is_group && is_dns_label(version)).then(|| Counted {
        group: group.into(),
        version: None,
        named: Named::Plural(plural.into()),
        reads_content: false,
        can_grow: false,
    })
}

impl Meter for Count {
    fn counted(&self) -> &[Counted] {
        &self.0
    }

    fn measure(&self, kind: &ObjectKind, _: &Value, _: Timestamp) -> Measure {
        let amounts = self.0[0].is(kind).then(|| Amounts::of(Amounts::SOLE, 1.into()));
        Measure { amounts: amounts.unwrap_or_default(), ..Measure::default() }
    }
}
