//! The names, labels and annotations by which our ResourceQuotas are known.

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::Value;
use tenantgate_api::quantity::Quantity;

use crate::{labels, quota::QuotaId};

const GLOBAL_PREFIX: &str = "capsule-global-quota-";
pub(super) const GLOBAL_LABEL: &str = "projectcapsule.dev/global-resource-quota";
pub(super) const ITEM_LABEL: &str = "capsule.clastix.io/resource-quota";
pub(super) const ANNOTATION_PREFIX: &str = "quota.capsule.clastix.io/";
const LONGEST_WORD: usize = 63;

/// `None` for a kind of quota that has no ResourceQuotas.
pub fn mirror_name(id: &QuotaId) -> Option<String> {
    match id {
        QuotaId::TenantItem { tenant, index } => Some(item_name(tenant, index)),
        QuotaId::GlobalResource(name) => Some(format!("{GLOBAL_PREFIX}{}", hash(name))),
        _ => None,
    }
}

/// Labels are not enough: an owner who starts from one of ours keeps them under another name.
pub fn is_a_mirror(stored: &Value) -> bool {
    let label = |key| stored["metadata"]["labels"][key].as_str();
    let name = stored["metadata"]["name"].as_str().unwrap_or_default();
    let is_hash = |it: &str| it.len() == 20 && it.bytes().all(|it| it.is_ascii_hexdigit());
    let item = label(labels::TENANT).or(label(labels::PROJECT_TENANT)).zip(label(ITEM_LABEL));
    item.is_some_and(|(tenant, index)| name == item_name(tenant, index))
        || label(GLOBAL_LABEL).is_some() && name.strip_prefix(GLOBAL_PREFIX).is_some_and(is_hash)
}

/// What the whole Tenant uses of a resource, as one of its ResourceQuotas says.
pub fn reported_use(stored: &Value, resource: &str) -> Option<Quantity> {
    stored["metadata"]["annotations"][annotation("used", resource)].as_str()?.parse().ok()
}

pub(super) fn item_name(tenant: &str, index: impl std::fmt::Display) -> String {
    format!("capsule-{tenant}-{index}")
}

pub(super) fn annotation(what: &str, resource: &str) -> String {
    format!("{ANNOTATION_PREFIX}{}", shortened(&format!("{what}-{}", resource.replace('/', "_"))))
}

/// Within what a label's value, or the name in a key, may hold. A cut one ends in a hash.
pub(super) fn shortened(word: &str) -> String {
    match word.len() <= LONGEST_WORD {
        true => word.into(),
        false => format!("{}-{}", &word[..word.floor_char_boundary(42)], hash(word)),
    }
}

fn hash(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&digest(&SHA256, text.as_bytes()).as_ref()[..10])
}
