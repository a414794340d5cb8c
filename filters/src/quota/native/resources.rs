//! The names that a ResourceQuota can limit, and the kind whose objects use each.

use tenantgate_api::names::is_label_key;

pub(super) const PODS: (&str, &str) = ("", "pods");
pub(super) const SERVICES: (&str, &str) = ("", "services");
pub(super) const VOLUME_CLAIMS: (&str, &str) = ("", "persistentvolumeclaims");
pub(super) const DEVICE_CLAIMS: (&str, &str) = ("resource.k8s.io", "resourceclaims");

pub(super) const BY_STORAGE_CLASS: &str = ".storageclass.storage.k8s.io/";
pub(super) const BY_DEVICE_CLASS: &str = ".deviceclass.resource.k8s.io/devices";

/// Every container must state these, and a resize changes them.
pub(super) const COMPUTE: [&str; 6] =
    ["cpu", "limits.cpu", "limits.memory", "memory", "requests.cpu", "requests.memory"];
const EPHEMERAL: [&str; 3] =
    ["ephemeral-storage", "limits.ephemeral-storage", "requests.ephemeral-storage"];
const OF_SERVICES: [&str; 2] = ["services.loadbalancers", "services.nodeports"];
/// Each means the same as with `count/` before it.
const OLD_COUNTS: [&str; 6] = [
    "configmaps",
    "persistentvolumeclaims",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
];
/// Kubernetes takes a limit on these, and never counts them.
const NEVER_COUNTED: [&str; 4] = [
    "bindings",
    "events",
    "events.events.k8s.io",
    "localsubjectaccessreviews.authorization.k8s.io",
];

/// How objects use a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Use {
    /// One for each that exists.
    Count,
    /// By what the object said when it was created.
    Fixed,
    Changing,
}

/// The group and plural of the kind that uses the resource, and how. `None` where nothing does.
pub(super) fn user(name: &str) -> Option<((&str, &str), Use)> {
    if let Some(counted) =
        name.strip_prefix("count/").or(OLD_COUNTS.contains(&name).then_some(name))
    {
        let (plural, group) = counted.split_once('.').unwrap_or((counted, ""));
        return (!NEVER_COUNTED.contains(&counted)).then_some(((group, plural), Use::Count));
    }
    let of_class = name.split_once(BY_STORAGE_CLASS).map(|(_, resource)| resource);
    Some(match name {
        _ if COMPUTE.contains(&name) => (PODS, Use::Changing),
        _ if OF_SERVICES.contains(&name) => (SERVICES, Use::Changing),
        "requests.storage" => (VOLUME_CLAIMS, Use::Changing),
        // A claim that has no class can be given one.
        _ if matches!(of_class, Some("requests.storage" | "persistentvolumeclaims")) => {
            (VOLUME_CLAIMS, Use::Changing)
        }
        _ if name.ends_with(BY_DEVICE_CLASS) => (DEVICE_CLAIMS, Use::Fixed),
        _ if name == "pods" || EPHEMERAL.contains(&name) || is_huge_pages(name) => {
            (PODS, Use::Fixed)
        }
        _ if name.strip_prefix("requests.").is_some_and(is_extended) => (PODS, Use::Fixed),
        _ => return None,
    })
}

/// Whether a ResourceQuota may have the name with no domain before it.
pub(super) fn is_standard(name: &str) -> bool {
    is_standard_count(name)
        || COMPUTE.contains(&name)
        || EPHEMERAL.contains(&name)
        || name == "requests.storage"
        || is_huge_pages(name)
}

/// Whether the API server refuses a fraction as its limit.
pub(super) fn is_whole(name: &str) -> bool {
    is_standard_count(name) || is_extended(name)
}

pub(super) fn is_extended(name: &str) -> bool {
    name.contains('/')
        && !name.contains("kubernetes.io/")
        && !name.starts_with("requests.")
        && is_label_key(&format!("requests.{name}"))
}

fn is_standard_count(name: &str) -> bool {
    name == "pods" || OLD_COUNTS.contains(&name) || OF_SERVICES.contains(&name)
}

fn is_huge_pages(name: &str) -> bool {
    name.strip_prefix("requests.").unwrap_or(name).starts_with("hugepages-")
}
