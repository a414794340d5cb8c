//! The cluster-scoped kinds that have a rule of their own.

use tenantgate_api::ProxyKind;

use crate::admit::classes::{self, ClassKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub group: &'static str,
    pub plural: &'static str,
}

pub const NAMESPACES: Kind = Kind { group: "", plural: "namespaces" };
pub const TENANTS: Kind = Kind { group: "capsule.clastix.io", plural: "tenants" };
pub const NODES: Kind = Kind { group: "", plural: "nodes" };
pub const NODE_METRICS: Kind = Kind { group: "metrics.k8s.io", plural: "nodes" };
pub const VOLUMES: Kind = Kind { group: "", plural: "persistentvolumes" };
pub const POOLS: Kind = Kind { group: "capsule.clastix.io", plural: "resourcepools" };
pub const GLOBAL_CUSTOM_QUOTAS: Kind = Kind { plural: "globalcustomquotas", ..POOLS };
pub const GLOBAL_RESOURCE_QUOTAS: Kind = Kind { plural: "globalresourcequotas", ..POOLS };
pub const DEFINITIONS: Kind =
    Kind { group: "apiextensions.k8s.io", plural: "customresourcedefinitions" };

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [NAMESPACES, TENANTS, NODES, NODE_METRICS, VOLUMES, DEFINITIONS];
        let quotas = [POOLS, GLOBAL_CUSTOM_QUOTAS, GLOBAL_RESOURCE_QUOTAS];
        others.into_iter().chain(quotas).chain(classes::KINDS.map(Self::from))
    }

    pub fn of(group: &str, plural: &str) -> Option<Self> {
        Self::all().find(|kind| (kind.group, kind.plural) == (group, plural))
    }
}

impl From<&ClassKind> for Kind {
    fn from(class: &ClassKind) -> Self {
        Self { group: class.group, plural: class.plural }
    }
}

impl From<ProxyKind> for Kind {
    fn from(kind: ProxyKind) -> Self {
        match kind {
            ProxyKind::Nodes => NODES,
            ProxyKind::PersistentVolumes => VOLUMES,
            ProxyKind::StorageClasses => (&classes::STORAGE).into(),
            ProxyKind::IngressClasses => (&classes::INGRESS).into(),
            ProxyKind::PriorityClasses => (&classes::PRIORITY).into(),
            ProxyKind::RuntimeClasses => (&classes::RUNTIME).into(),
        }
    }
}
