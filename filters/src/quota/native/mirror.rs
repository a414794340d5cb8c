//! The ResourceQuota that stands for a quota in each of its namespaces.

use aws_lc_rs::digest::{SHA256, digest};

use crate::quota::QuotaId;

const GLOBAL_PREFIX: &str = "capsule-global-quota-";

/// `None` for a kind of quota that has no ResourceQuotas.
pub fn mirror_name(id: &QuotaId) -> Option<String> {
    match id {
        QuotaId::TenantItem { tenant, index } => Some(format!("capsule-{tenant}-{index}")),
        QuotaId::GlobalResource(name) => Some(format!("{GLOBAL_PREFIX}{}", hash(name))),
        _ => None,
    }
}

fn hash(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&digest(&SHA256, text.as_bytes()).as_ref()[..10])
}
