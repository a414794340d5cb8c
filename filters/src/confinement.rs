//! The ways into another tenant that name none of its namespaces, and that RBAC cannot narrow.

use crate::{
    index::Snapshot,
    request::{Resource, Verb},
    user::User,
    view::{DEFINITIONS, Kind, View},
};

const CAPSULE: &str = "capsule.clastix.io";
/// The cluster-scoped kinds of ours that can name any Tenant, or select any namespace.
const TENANCY: [&str; 7] = [
    "capsuleconfigurations",
    "globalcustomquotas",
    "globalproxysettings",
    "globalresourcequotas",
    "globaltenantresources",
    "resourcepools",
    "tenantowners",
];

/// Why a tenant user is refused what RBAC allows them. None tells whether an object exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Bar {
    #[error("a kubelet's API reaches the Pods of every tenant")]
    Kubelet,
    #[error("this kind bears on every tenant, so a tenant user may not write it")]
    Tenancy,
    #[error("the collection holds objects outside your view; delete yours by name")]
    Collection,
    #[error("a tenant user must name a namespace")]
    NoNamespace,
    #[error("a tenant user may write only a Tenant that they own")]
    ForeignTenant,
    #[error("a tenant user may write only a volume that is labelled for a Tenant that they own")]
    ForeignVolume,
    #[error("a tenant user may write only the objects of this kind that are in their view")]
    Hidden,
    #[error("it asks about a namespace that is closed to you")]
    Review,
}

impl Bar {
    /// What is refused to every tenant user, on every object of a cluster-scoped resource.
    pub fn of(verb: Verb, resource: &Resource) -> Option<Self> {
        let is_proxy = verb == Verb::Proxy || resource.subresource.as_deref() == Some("proxy");
        match (resource.group.as_str(), resource.plural.as_str()) {
            ("", "nodes") if is_proxy => Some(Self::Kubelet),
            (CAPSULE, plural) if TENANCY.contains(&plural) && !is_read(verb) => Some(Self::Tenancy),
            ("", "namespaces" | "persistentvolumes") | (CAPSULE, "tenants")
                if verb == Verb::DeleteCollection =>
            {
                Some(Self::Collection)
            }
            _ => None,
        }
    }

    /// What is refused to the user of this view, on every object of a cluster-scoped resource.
    pub fn in_view(verb: Verb, resource: &Resource, view: &View) -> Option<Self> {
        let sweeps = verb == Verb::DeleteCollection && is_walled(resource, view);
        Self::of(verb, resource).or(sweeps.then_some(Self::Collection))
    }
}

/// Whether the objects outside the view may be other tenants', so that no right in RBAC writes them.
/// A CRD is nobody's, and comes into view only with a right on its kind.
pub fn is_walled(Resource { group, plural, .. }: &Resource, view: &View) -> bool {
    Kind::of(group, plural).is_some_and(|kind| kind != DEFINITIONS)
        && !view.yields_to_rbac(group, plural)
}

pub fn is_read(verb: Verb) -> bool {
    matches!(verb, Verb::Get | Verb::List | Verb::Watch)
}

pub fn owns_tenant(user: &User, name: &str, snapshot: &Snapshot) -> bool {
    snapshot.tenant(name).is_some_and(|tenant| tenant.is_owned_by(user))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::RequestInfo;

    #[test]
    fn what_reaches_every_tenant_is_barred() {
        let table = [
            ("GET /api/v1/nodes/n/proxy/pods", Some(Bar::Kubelet)),
            ("POST /api/v1/nodes/https:n:10250/proxy", Some(Bar::Kubelet)),
            ("GET /api/v1/proxy/nodes/n", Some(Bar::Kubelet)),
            ("GET /api/v1/nodes/proxy", None),
            ("PATCH /api/v1/nodes/n/status", None),
            ("GET /apis/example.org/v1/nodes/n/proxy", None),
            ("POST /apis/capsule.clastix.io/v1beta2/tenantowners", Some(Bar::Tenancy)),
            ("PUT /apis/capsule.clastix.io/v1beta2/resourcepools/p/status", Some(Bar::Tenancy)),
            ("GET /apis/capsule.clastix.io/v1beta2/tenantowners?watch=1", None),
            ("POST /apis/capsule.clastix.io/v1beta2/tenants", None),
            ("DELETE /apis/capsule.clastix.io/v1beta2/tenants", Some(Bar::Collection)),
            (
                "DELETE /api/v1/persistentvolumes?fieldSelector=metadata.name=v",
                Some(Bar::Collection),
            ),
            ("DELETE /api/v1/persistentvolumes/v", None),
        ];
        for (line, expected) in table {
            let (method, target) = line.split_once(' ').unwrap();
            let (path, query) = target.split_once('?').unwrap_or((target, ""));
            let info = RequestInfo::parse(&method.parse().unwrap(), path, Some(query)).unwrap();
            assert_eq!(Bar::of(info.verb, &info.resource.unwrap()), expected, "{line}");
        }
    }
}
