//! What is wrong with one of our own resources. Admission, the status of a Tenant and
//! `tenantgate check` all ask here, so they agree.

mod configuration;
pub(crate) mod fields;
mod replication;
mod tenant;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tenantgate_api::Tenant;

pub(crate) use self::tenant::compiled_tenant;
pub use self::{
    configuration::configuration,
    replication::{global_tenant_resource, tenant_resource},
    tenant::{tenant, tenant_owner},
};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Violation},
    index::Settings,
    quota::{custom, native},
    rules::{At, Fault},
    view::settings::Review,
};

const GROUP: &str = "capsule.clastix.io";

/// The family that refuses a faulty object of one kind, whoever writes it.
pub struct Validation {
    name: &'static str,
    kind: &'static str,
    place: Place,
    hook: Hook,
    reason: &'static str,
    /// Also reports an object that cannot be read as the kind.
    pub faults: fn(&Value) -> Vec<Fault>,
}

/// Where its objects are judged.
#[derive(PartialEq)]
enum Place {
    Cluster,
    Tenants,
    EveryNamespace,
}

pub const TENANTS: Validation = Validation {
    name: "tenants",
    kind: "Tenant",
    place: Place::Cluster,
    hook: Hook { mutating: "/tenants/mutating", validating: "/tenants/validating" },
    reason: "InvalidTenant",
    faults: |object| read(object, tenant),
};

pub const TENANT_OWNERS: Validation = Validation {
    name: "tenantowners",
    kind: "TenantOwner",
    place: Place::Cluster,
    hook: Hook { mutating: "/tenantowners/mutating", validating: "/tenantowners/validating" },
    reason: "InvalidTenantOwner",
    faults: |object| read(object, tenant_owner),
};

pub const CONFIGURATIONS: Validation = Validation {
    name: "config",
    kind: "CapsuleConfiguration",
    place: Place::Cluster,
    hook: Hook { mutating: "/config/mutating", validating: "/config/validating" },
    reason: "InvalidConfiguration",
    faults: |object| read(object, configuration),
};

/// Capsule has no hook for these, so they go with the configuration's.
pub const GLOBAL_SETTINGS: Validation = Validation {
    name: "globalproxysettings",
    kind: "GlobalProxySettings",
    reason: "InvalidGlobalProxySettings",
    faults: |object| read(object, |settings| Review::of_global(settings).faults),
    ..CONFIGURATIONS
};

/// Capsule has no hook for the two kinds of replication either. They share a path of ours.
pub const TENANT_RESOURCES: Validation = Validation {
    name: "tenantresources",
    kind: "TenantResource",
    place: Place::Tenants,
    hook: Hook { mutating: "/tenantresources/mutating", validating: "/tenantresources/validating" },
    reason: "InvalidTenantResource",
    faults: |object| read(object, tenant_resource),
};

pub const GLOBAL_TENANT_RESOURCES: Validation = Validation {
    name: "globaltenantresources",
    kind: "GlobalTenantResource",
    place: Place::Cluster,
    reason: "InvalidGlobalTenantResource",
    faults: |object| read(object, global_tenant_resource),
    ..TENANT_RESOURCES
};

pub const CUSTOM_QUOTAS: Validation = Validation {
    name: "namespacedcustomquotas",
    kind: "CustomQuota",
    place: Place::EveryNamespace,
    hook: Hook {
        mutating: "/custom-quotas/namespaced/mutating",
        validating: "/custom-quotas/namespaced/validating",
    },
    reason: "InvalidCustomQuota",
    faults: custom::faults,
};

pub const GLOBAL_CUSTOM_QUOTAS: Validation = Validation {
    name: "globalcustomquotas",
    kind: "GlobalCustomQuota",
    place: Place::Cluster,
    hook: Hook {
        mutating: "/custom-quotas/cluster/mutating",
        validating: "/custom-quotas/cluster/validating",
    },
    reason: "InvalidGlobalCustomQuota",
    faults: custom::global_faults,
};

pub const GLOBAL_RESOURCE_QUOTAS: Validation = Validation {
    name: "globalresourcequotas",
    kind: "GlobalResourceQuota",
    place: Place::Cluster,
    hook: Hook {
        mutating: "/globalresourcequotas/mutating",
        validating: "/globalresourcequotas/validating",
    },
    reason: "InvalidGlobalResourceQuota",
    faults: |object| read(object, native::global_faults),
};

impl Validation {
    fn coverage(&self, place: Place) -> Vec<Coverage> {
        Vec::from_iter((self.place == place).then(|| Coverage::of(GROUP, self.kind)))
    }
}

impl Family for Validation {
    fn name(&self) -> &'static str {
        self.name
    }

    fn hook(&self) -> Hook {
        self.hook
    }

    fn cluster_coverage(&self, _: &Settings) -> Vec<Coverage> {
        self.coverage(Place::Cluster)
    }

    fn everywhere_coverage(&self) -> Vec<Coverage> {
        self.coverage(Place::EveryNamespace)
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        self.coverage(Place::Tenants)
    }

    fn check(&self, _: &Context<'_>, object: &Value, findings: &mut Findings) {
        for fault in (self.faults)(object) {
            let field = format!("{}:", fault.path());
            findings.refuse(Violation::new(self.reason, "", &field, fault.problem));
        }
    }
}

/// Without the status, which is ours. The schema fills in a missing spec.
pub fn as_written<T: DeserializeOwned>(object: &Value) -> serde_json::Result<T> {
    let mut object = object.clone();
    if let Some(fields) = object.as_object_mut() {
        fields.remove("status");
        fields.entry("spec").or_insert(serde_json::json!({}));
    }
    serde_json::from_value(object)
}

fn read<T: DeserializeOwned>(object: &Value, faults: fn(&T) -> Vec<Fault>) -> Vec<Fault> {
    match as_written(object) {
        Ok(typed) => faults(&typed),
        Err(error) => {
            At::collect(|root| root.field("spec").fault(format!("cannot be read: {error}"))).1
        }
    }
}
