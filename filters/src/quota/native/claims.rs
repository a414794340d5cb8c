//! What a claim for a volume, or for devices, uses under a ResourceQuota.

use serde_json::Value;

use super::{
    meter::{Unreadable, amounts, most},
    resources::{BY_DEVICE_CLASS, BY_STORAGE_CLASS},
};
use crate::{
    admit::fields::{items, text},
    quota::Amounts,
};

/// It wins over `spec.storageClassName`, even when it is empty.
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
/// What a request for all devices is charged: the most that a claim can be given.
const ALL_DEVICES: i64 = 32;

pub(super) fn storage(claim: &Value) -> Result<Amounts, Unreadable> {
    let requested = amounts(&claim["spec"]["resources"]["requests"], "spec.resources.requests")?;
    // An expansion that was taken back may have happened all the same.
    let allocated = amounts(&claim["status"]["allocatedResources"], "status.allocatedResources")?;
    let bytes = most(&requested, &allocated).get("storage").rounded_up(0);
    let mut used = Amounts::of("requests.storage", bytes);
    let annotated = claim["metadata"]["annotations"].get(CLASS_ANNOTATION);
    if let Some(class) = text(annotated.unwrap_or(&claim["spec"]["storageClassName"])) {
        used.add(&format!("{class}{BY_STORAGE_CLASS}persistentvolumeclaims"), 1.into());
        used.add(&format!("{class}{BY_STORAGE_CLASS}requests.storage"), bytes);
    }
    Ok(used)
}

/// A request with alternatives is charged, for each class, the most that any of them takes.
pub(super) fn devices(claim: &Value) -> Amounts {
    let mut used = Amounts::default();
    for (_, request) in items(&claim["spec"]["devices"]["requests"]) {
        // Version v1beta1 has the fields of `exactly` on the request itself.
        let alternatives = items(&request["firstAvailable"]).map(|(_, it)| it);
        let each = alternatives.chain([&request["exactly"], request]).filter_map(of_one_class);
        used.add_all(&each.fold(Amounts::default(), |all, one| most(&all, &one)));
    }
    used
}

fn of_one_class(request: &Value) -> Option<Amounts> {
    let count = match text(&request["allocationMode"]) {
        None | Some("ExactCount") => request["count"].as_i64().unwrap_or(1).max(1),
        Some("All") => ALL_DEVICES,
        Some(_) => 0,
    };
    let class = text(&request["deviceClassName"])?;
    Some(Amounts::of(&format!("{class}{BY_DEVICE_CLASS}"), count.into()))
}
