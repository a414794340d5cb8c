//! What the delete of a Tenant takes with it: its namespaces, and the volumes of their claims.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde_json::Value;
use tenantgate_api::{Tenant, quantity::Quantity};

use super::wording::{counted, listed};
use crate::{
    admit::fields::text,
    index::{Snapshot, TenantRef},
    labels,
    life::Fate,
};

/// What a delete asks for the object's dependents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Propagation {
    /// The object's finalizers decide.
    #[default]
    Unstated,
    Background,
    Foreground,
    Orphan,
}

pub struct Deletion {
    pub tenant: String,
    /// The namespaces that go.
    pub doomed: BTreeSet<String>,
    spared: BTreeSet<String>,
    fate: Fate,
    is_repeated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Destroyed,
    LeftBehind,
}

impl Propagation {
    /// Reads `DeleteOptions`.
    pub fn of(options: &Value) -> Self {
        match (options["orphanDependents"].as_bool(), options["propagationPolicy"].as_str()) {
            (Some(true), _) | (None, Some("Orphan")) => Self::Orphan,
            (None, Some("Foreground")) => Self::Foreground,
            (Some(false), _) | (None, Some("Background")) => Self::Background,
            (None, _) => Self::Unstated,
        }
    }
}

impl Deletion {
    pub fn of(tenant: &Tenant, propagation: Propagation, snapshot: &Snapshot) -> Self {
        let reference = TenantRef::of(&tenant.metadata);
        let has = |finalizer| tenant.metadata.finalizers.iter().flatten().any(|it| it == finalizer);
        let is_held_back = tenant.spec.prevent_deletion
            || snapshot.resolve(&reference).is_some_and(|it| !it.readable);
        let fate = match propagation {
            Propagation::Orphan => Fate::Orphaned,
            Propagation::Unstated if has("orphan") => Fate::Orphaned,
            // The garbage collector does this one, and asks nobody.
            Propagation::Foreground => Fate::Deleted,
            Propagation::Unstated if has("foregroundDeletion") => Fate::Deleted,
            _ if is_held_back => Fate::Kept,
            _ => Fate::Deleted,
        };

        let (mut doomed, mut spared) = (BTreeSet::new(), BTreeSet::new());
        for namespace in snapshot.namespaces_of(&reference) {
            let goes = fate == Fate::Deleted || namespace.terminating;
            if goes { &mut doomed } else { &mut spared }.insert(namespace.name.clone());
        }
        let is_repeated = tenant.metadata.deletion_timestamp.is_some();
        Self { tenant: reference.name, doomed, spared, fate, is_repeated }
    }

    /// `volumes` are PersistentVolumes, among them those with the Tenant's label and those whose
    /// claim is in a doomed namespace.
    pub fn warnings(&self, volumes: &[Value]) -> Vec<String> {
        let spared = match self.fate {
            Fate::Orphaned => "with no Tenant, rules or owners' bindings",
            _ => "in place while it has preventDeletion or cannot be read",
        };
        let effects = [
            self.on_namespaces(&self.doomed, "deletes", "with all contents"),
            self.on_namespaces(&self.spared, "leaves", spared),
            self.on_volumes(volumes, Outcome::Destroyed),
            self.on_volumes(volumes, Outcome::LeftBehind),
        ];

        let again = if self.is_repeated { ", which is under way," } else { "" };
        let said = |effect| format!("deleting Tenant {:?}{again} {effect}", self.tenant);
        effects.into_iter().flatten().map(said).collect()
    }

    fn on_namespaces(&self, names: &BTreeSet<String>, verb: &str, how: &str) -> Option<String> {
        let command = format!("kubectl get ns -l {}={}", labels::TENANT, self.tenant);
        let (count, list) = (names.len(), listed(&Vec::from_iter(names), Some(&command)));
        (count > 0).then(|| format!("{verb} {} {how}: {list}", counted(count, "namespace")))
    }

    fn on_volumes(&self, volumes: &[Value], outcome: Outcome) -> Option<String> {
        let mut volumes: Vec<_> =
            volumes.iter().filter(|it| self.outcome(it) == Some(outcome)).collect();
        // The largest first, since the list may be cut.
        volumes
            .sort_by_cached_key(|it| (std::cmp::Reverse(size(it)), text(&it["metadata"]["name"])));
        let total = volumes.iter().map(|it| size(it)).reduce(Quantity::saturating_add)?;

        let described: Vec<_> = volumes.iter().map(|it| describe(it)).collect();
        let (count, list) =
            (counted(volumes.len(), "volume"), listed(&described, Some("kubectl get pv")));
        Some(match outcome {
            Outcome::Destroyed => format!("destroys the data of {count} ({total}): {list}"),
            Outcome::LeftBehind => format!("leaves {count} ({total}) behind: {list}"),
        })
    }

    /// A label is never changed, so after a namespace has moved only the claim tells whose it is.
    fn outcome(&self, volume: &Value) -> Option<Outcome> {
        let (claim, phase) = (&volume["spec"]["claimRef"], text(&volume["status"]["phase"]));
        let is_doomed = text(&claim["namespace"]).is_some_and(|it| self.doomed.contains(it));
        let is_labelled = volume["metadata"]["labels"][labels::TENANT] == *self.tenant;
        let is_retained = volume["spec"]["persistentVolumeReclaimPolicy"] == "Retain";
        // A reference with no UID only reserves the volume.
        let is_in_use =
            text(&claim["uid"]).is_some() && !matches!(phase, Some("Released" | "Failed"));

        match is_in_use {
            true if !is_doomed => None,
            true if is_retained => Some(Outcome::LeftBehind),
            true => Some(Outcome::Destroyed),
            // It is being reclaimed already.
            false if phase == Some("Released") && !is_retained => None,
            false => is_labelled.then_some(Outcome::LeftBehind),
        }
    }
}

fn size(volume: &Value) -> Quantity {
    let size = text(&volume["spec"]["capacity"]["storage"]).and_then(|it| it.parse().ok());
    size.unwrap_or_default()
}

/// `pvc-1 (10Gi, oak-web/data)`.
fn describe(volume: &Value) -> String {
    let claim = &volume["spec"]["claimRef"];
    let claim = text(&claim["namespace"]).zip(text(&claim["name"]));
    let claim = claim.map(|(namespace, name)| format!(", {namespace}/{name}")).unwrap_or_default();
    format!("{} ({}{claim})", text(&volume["metadata"]["name"]).unwrap_or_default(), size(volume))
}
