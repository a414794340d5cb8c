//! What a replication may do to an object that exists. Field managers tell whose it is: each
//! replication has one for each Tenant and namespace that it makes the object for.

use std::hash::Hasher;

use fnv::FnvHasher;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{Address, Item, Labels, Replication};
use crate::{admit::fields::map_mut, labels};

const MANAGERS: &str = "projectcapsule.dev/resource/";
const GLOBAL_MANAGERS: &str = "projectcapsule.dev/resource/cluster/";
const LONGEST_MANAGER: usize = 128;

/// The metadata of an object as it is stored.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Live {
    pub namespace: String,
    pub name: String,
    pub uid: String,
    pub resource_version: String,
    pub labels: Labels,
    owner_references: Vec<OwnerReference>,
    managed_fields: Vec<Managed>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Managed {
    manager: String,
    /// Unparsed, since its author can nest it past any limit.
    fields_v1: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// By this or another replication, now or earlier.
    Created,
    Adopted,
}

/// How an item that is no longer wanted is taken back.
#[derive(Debug, PartialEq)]
pub enum Removal {
    Nothing,
    Delete,
    /// Take away our fields and leave the object.
    Revert,
    /// Leave the fields too. This JSON patch removes our marks.
    Release(Value),
}

impl Live {
    /// Changes when another writer takes or removes one of this manager's fields.
    pub fn fingerprint(&self, manager: &str) -> Option<u64> {
        let entry = self.managed_fields.iter().find(|entry| entry.manager == manager)?;
        let fields = entry.fields_v1.as_deref().map_or("", RawValue::get);
        // A sum, because the order of the fields depends on how the object was decoded.
        Some(fields.split(['{', '}', ',']).map(hash).fold(0, u64::wrapping_add))
    }

    fn has_label(&self, key: &str, value: &str) -> bool {
        self.labels.get(key).is_some_and(|own| own == value)
    }

    fn is_marked(&self, key: &str) -> bool {
        [labels::REPLICATION, labels::CAPSULES_REPLICATION].iter().any(|it| self.has_label(key, it))
    }

    pub(super) fn managers(&self) -> impl Iterator<Item = &str> {
        self.managed_fields.iter().map(|entry| entry.manager.as_str())
    }
}

impl Replication {
    pub fn manager(&self, address: &Address) -> String {
        let [plain, short] = self.manager_prefixes();
        let target = format!("{}/{}/", address.namespace, address.tenant);
        match plain.len() + target.len() <= LONGEST_MANAGER {
            true => plain + &target,
            false => format!("{short}{:016x}/", hash(&target)),
        }
    }

    /// For whichever Tenant and namespace.
    pub fn is_own_manager(&self, manager: &str) -> bool {
        self.manager_prefixes().iter().any(|prefix| manager.starts_with(prefix))
    }

    /// `was_created` is what the status says, for a copy whose label somebody has removed.
    pub fn claim(
        &self,
        live: Option<&Live>,
        address: &Address,
        was_created: bool,
    ) -> Result<Claim, String> {
        let Some(live) = live else { return Ok(Claim::Created) };
        let is_global = |manager: &str| manager.starts_with(GLOBAL_MANAGERS);
        if live.has_label(labels::MANAGED_BY, labels::CONTROLLER) {
            Err("it exists, and is kept for the Tenant by Tenantgate".into())
        } else if self.namespace().is_some() && live.managers().any(is_global) {
            Err("it exists, and is kept by a GlobalTenantResource".into())
        } else if live.is_marked(labels::CREATED_BY)
            || was_created && live.fingerprint(&self.manager(address)).is_some()
        {
            Ok(Claim::Created)
        } else if self.spec()?.settings.adopt {
            Ok(Claim::Adopted)
        } else {
            Err("it exists and cannot be adopted; settings.adopt allows that".into())
        }
    }

    /// Whether to take fields from this manager. In an object that a replication created, any
    /// but a replication of the same rank has tampered with it.
    pub fn overrides(&self, claim: Claim, rival: &str) -> bool {
        let peers = if self.namespace().is_some() { MANAGERS } else { GLOBAL_MANAGERS };
        self.spec().is_ok_and(|spec| spec.settings.force)
            || claim == Claim::Created && !rival.starts_with(peers)
    }

    /// What to apply. It holds only for the object that was judged: for `live`, or for a new one.
    pub fn applied(
        &self,
        item: &Item,
        namespace: Option<&str>,
        claim: Claim,
        live: Option<&Live>,
    ) -> Value {
        let mut object = item.object.clone();
        if let Some(marks) = map_mut(&mut object, &["metadata", "labels"]) {
            marks.insert(labels::MANAGED_BY.into(), labels::REPLICATION.into());
            if claim == Claim::Created {
                marks.insert(labels::CREATED_BY.into(), labels::REPLICATION.into());
            }
        }
        let Some(metadata) = map_mut(&mut object, &["metadata"]) else { return object };
        metadata.insert("namespace".into(), json!(namespace));
        // Owning an empty map would make it a field to quarrel over.
        metadata.retain(|_, value| !value.is_null() && *value != json!({}));
        match live {
            Some(live) => metadata.insert("uid".into(), json!(live.uid)),
            // No object has this version, and a missing one is created whatever the version.
            None => metadata.insert("resourceVersion".into(), json!("1")),
        };
        // An owner cannot be in another namespace, so a TenantResource is nobody's.
        if claim == Claim::Created
            && self.namespace().is_none()
            && let Value::Array(owners) = metadata.entry("ownerReferences").or_insert(json!([]))
        {
            owners.push(json!({
                "apiVersion": "capsule.clastix.io/v1beta2", "kind": "GlobalTenantResource",
                "name": self.name(), "uid": self.metadata.uid,
            }));
        }
        object
    }

    pub fn removal(&self, live: &Live, address: &Address, prunes: bool) -> Removal {
        let manager = self.manager(address);
        let Some(entry) = live.managers().position(|it| it == manager) else {
            return Removal::Nothing;
        };
        let others: Vec<_> =
            live.managers().filter(|it| it.starts_with(MANAGERS) && *it != manager).collect();
        if prunes {
            let is_created = live.is_marked(labels::CREATED_BY);
            return if is_created && others.is_empty() { Removal::Delete } else { Removal::Revert };
        }
        let remove = |path: String| json!({"op": "remove", "path": format!("/metadata/{path}")});
        let replace = |field: &str, value: Value| json!({"op": "replace", "path": format!("/metadata/{field}"), "value": value});
        let mut patch = vec![replace("resourceVersion", json!(live.resource_version))];
        patch.push(match live.managed_fields.len() {
            // The API server takes an empty list to mean no change.
            1 => replace("managedFields", json!([{}])),
            _ => remove(format!("managedFields/{entry}")),
        });
        if others.is_empty() && live.is_marked(labels::MANAGED_BY) {
            patch.push(remove(format!("labels/{}", labels::MANAGED_BY.replace('/', "~1"))));
        }
        if !others.iter().any(|other| self.is_own_manager(other)) {
            let is_ours = |it: &OwnerReference| Some(&it.uid) == self.metadata.uid.as_ref();
            let owner = live.owner_references.iter().position(is_ours);
            patch.extend(owner.map(|owner| remove(format!("ownerReferences/{owner}"))));
        }
        Removal::Release(patch.into())
    }

    /// Spelled out, and hashed for names that leave no room.
    fn manager_prefixes(&self) -> [String; 2] {
        let scope = if self.namespace().is_some() { "namespace" } else { "cluster" };
        let own = format!("{}/{}", self.name(), self.namespace().unwrap_or_default());
        [format!("{MANAGERS}{scope}/{own}/"), format!("{MANAGERS}{scope}/#{:016x}/", hash(&own))]
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
