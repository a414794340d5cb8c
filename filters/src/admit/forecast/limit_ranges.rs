//! The requests and limits that the API server's LimitRanger would give a Pod. Without them, a Pod
//! that is going to be Burstable would be forecast as BestEffort.

use serde_json::Value;
use tenantgate_api::PodPart;

use crate::admit::{
    Context, Found, Lookup,
    fields::{items, map_mut},
    workloads::members_mut,
};

pub(super) fn fill_in(context: &Context<'_>, pod: &mut Value) {
    let lookup = Lookup {
        group: "",
        version: "v1".into(),
        plural: "limitranges",
        namespace: context.write.resource.namespace.clone(),
        name: None,
        excerpt: None,
    };
    let (Found::Objects(ranges), Some(spec)) = (context.look_up(lookup), pod.get_mut("spec"))
    else {
        return;
    };
    let entries = ranges.iter().flat_map(|range| items(&range["spec"]["limits"]));
    let entries: Vec<_> =
        entries.map(|(_, it)| it).filter(|it| it["type"] == "Container").collect();
    for (list, source) in [("limits", "default"), ("requests", "defaultRequest")] {
        // Only what bears on the QoS class, so that the work does not grow with the LimitRanges.
        for name in ["cpu", "memory"] {
            let Some(default) = entries.iter().find_map(|it| it[source].get(name)) else {
                continue;
            };
            for part in [PodPart::InitContainers, PodPart::Containers] {
                for container in members_mut(spec, part.field()) {
                    if let Some(amounts) = map_mut(container, &["resources", list]) {
                        amounts.entry(name).or_insert_with(|| default.clone());
                    }
                }
            }
        }
    }
}
