//! The cluster that the input describes: its index, and who writes to it.

use std::{collections::BTreeSet, sync::Arc};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tenantgate_api::{
    CapsuleConfiguration, OwnerStatus, SpaceStatus, SubjectKind, Tenant, TenantState, TenantStatus,
};
use tenantgate_filters::{
    admit::{defaults, fields::text},
    index::{DEFAULT_USER_GROUP, Snapshot, TenantFacts},
    labels,
    quota::pool::Pool,
    user::{AUTHENTICATED, Principal, User, account_groups, service_account},
    view::Standing,
};

use super::{
    CheckFlags,
    manifest::{CAPSULE, Manifest},
    report::{Remark, Report},
};

/// The group that RBAC allows everything in any cluster.
pub const MASTERS: &str = "system:masters";

pub struct Cluster<'a> {
    pub snapshot: Snapshot,
    pub flags: &'a CheckFlags,
}

impl<'a> Cluster<'a> {
    /// Also settles each manifest's namespace. `None` when the input contradicts itself.
    pub fn of(
        manifests: &mut [Manifest],
        flags: &'a CheckFlags,
        report: &mut Report,
    ) -> Option<Self> {
        settle_namespaces(manifests, flags, report);
        let (mut snapshot, mut seen) = (Snapshot::default(), BTreeSet::new());
        for manifest in &*manifests {
            let name = manifest.name();
            let identity = match (manifest.resource.group.as_str(), manifest.kind.as_str()) {
                (CAPSULE, "CapsuleConfiguration") => {
                    if let Some(it) = typed::<CapsuleConfiguration>(manifest, report) {
                        snapshot.set_settings((&it.spec).into());
                    }
                    "a CapsuleConfiguration".into()
                }
                (CAPSULE, "TenantOwner") => {
                    snapshot.set_tenant_owner(name, typed(manifest, report).map(Arc::new));
                    format!("TenantOwner {name:?}")
                }
                (CAPSULE, "Tenant") => {
                    snapshot.set_tenant(name, typed(manifest, report).map(stored));
                    format!("Tenant {name:?}")
                }
                (CAPSULE, "ResourcePool") => {
                    snapshot.set_pool(name, typed(manifest, report).map(Pool::new));
                    format!("ResourcePool {name:?}")
                }
                ("", "Namespace") => format!("Namespace {name:?}"),
                _ => continue,
            };
            if let Some(identity) = seen.replace(identity) {
                let problem = format!("the input has {identity} already, and only one can count");
                report.errors.push(manifest.place.remark("", problem));
            }
        }
        if let Some(name) = flags.tenant.as_ref().filter(|name| snapshot.tenant(name).is_none()) {
            let problem = format!("Tenant {name:?} is not in the input");
            report.errors.push(Remark::in_file("--tenant", problem));
        }
        report.errors.is_empty().then_some(Self { snapshot, flags })
    }

    /// Gives each Tenant the status that its templates may read.
    pub fn fill_in_statuses(&mut self) {
        for tenant in self.snapshot.clone().tenants() {
            let namespaces = self.snapshot.namespaces_of(&tenant.reference);
            let namespaces: Vec<_> = namespaces.map(|it| it.name.clone()).collect();
            let space = |name: &String| SpaceStatus { name: name.clone(), ..Default::default() };
            let owners = tenant.owners.iter().map(|owner| OwnerStatus {
                kind: owner.kind,
                name: owner.name.clone(),
                cluster_roles: owner.cluster_roles.clone(),
            });
            let mut object = Tenant::clone(&tenant.object);
            object.status = Some(TenantStatus {
                state: if object.spec.cordoned {
                    TenantState::Cordoned
                } else {
                    TenantState::Active
                },
                size: namespaces.len().try_into().unwrap_or(i64::MAX),
                spaces: namespaces.iter().map(space).collect(),
                owners: owners.collect(),
                namespaces,
                ..TenantStatus::default()
            });
            self.snapshot.set_tenant(&tenant.reference.name, Some(Arc::new(object)));
        }
    }

    /// The user of `--as`, or else the Tenant's first owner. Unless their groups are given, they are
    /// taken for a tenant user: leaving a group out must not switch rules off.
    pub fn writer(&self, tenant: Option<&TenantFacts>) -> User {
        let owner = tenant.and_then(|tenant| tenant.owners.first()).map(|owner| &owner.principal);
        let mut user = match (&self.flags.user, owner) {
            (Some(name), _) | (None, Some(Principal::User(name))) => user(name, &self.flags.groups),
            (None, Some(Principal::Group(group))) => user("owner", std::slice::from_ref(group)),
            (None, None) => user("owner", &[]),
        };
        if self.flags.groups.is_empty() && self.standing(&user) == Standing::Outsider {
            let spec = &self.snapshot.settings().spec;
            let groups = spec.users.iter().filter(|subject| subject.kind == SubjectKind::Group);
            let group = groups.map(|it| &it.name).chain(&spec.user_groups).next();
            user.groups.push(group.map_or(DEFAULT_USER_GROUP, String::as_str).into());
        }
        user
    }

    pub fn standing(&self, user: &User) -> Standing {
        if user.in_group(MASTERS) { Standing::Exempt } else { Standing::of(user, &self.snapshot) }
    }
}

/// With the groups that the API server adds.
pub fn user(name: &str, groups: &[String]) -> User {
    let mut groups = groups.to_vec();
    if let Some((namespace, _)) = service_account(name).filter(|_| groups.is_empty()) {
        groups = account_groups(namespace);
    }
    groups.push(AUTHENTICATED.into());
    User { name: name.into(), groups, ..User::default() }
}

fn settle_namespaces(manifests: &mut [Manifest], flags: &CheckFlags, report: &mut Report) {
    let definitions: Vec<Value> = (manifests.iter())
        .filter(|it| it.is("apiextensions.k8s.io", "CustomResourceDefinition"))
        .map(|it| it.object["spec"].clone())
        .collect();
    for manifest in manifests {
        if !manifest.is_cluster_scoped(&definitions) {
            let own = text(&manifest.object["metadata"]["namespace"]);
            let Some(namespace) = own.or(flags.namespace.as_deref()).map(String::from) else {
                let problem = "is missing; set it, or give --namespace";
                report.errors.push(manifest.place.remark("metadata.namespace", problem));
                continue;
            };
            manifest.object["metadata"]["namespace"] = json!(namespace);
            manifest.resource.namespace = Some(namespace);
        }
        defaults::fill_in(&manifest.resource, &manifest.kind, &mut manifest.object);
    }
}

fn typed<T: DeserializeOwned>(manifest: &Manifest, report: &mut Report) -> Option<T> {
    let unreadable = |error| manifest.place.remark("", format!("it cannot be read: {error}"));
    T::deserialize(&manifest.object).map_err(|error| report.errors.push(unreadable(error))).ok()
}

/// With what the API server and the controller add.
fn stored(mut tenant: Tenant) -> Arc<Tenant> {
    let name = tenant.metadata.name.clone().unwrap_or_default();
    tenant.metadata.uid.get_or_insert_with(|| name.clone());
    tenant.metadata.labels.get_or_insert_default().insert(labels::NAME.into(), name);
    Arc::new(tenant)
}
