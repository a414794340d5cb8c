//! Takes over a copy that Capsule 0.13 applied, under field managers that are not ours. While they
//! stay, a field that the item loses would stay too, and the copy would never be pruned.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde_json::{Value, json};

use super::{Address, Live, Replication};

/// Holds Capsule's labels and owner reference, which we apply with the rest.
const MARKER: &str = "projectcapsule.dev/resource/controller";

impl Replication {
    /// The JSON patch that renames Capsule's manager to ours, if the object has one for this address.
    pub fn handover(&self, live: &Live, address: &Address) -> Option<Value> {
        // The item's origin follows, so there may be several.
        let prefix = format!("{}/{}/{}/", self.capsules_hash(), address.namespace, address.tenant);
        let first = live.managers().position(|it| it.starts_with(&prefix))?;
        let ours = self.manager(address);
        let renamed = live.managers().all(|it| it != ours).then_some(first);

        let entry = |position| format!("/metadata/managedFields/{position}");
        let replace =
            |path: String, value: &str| json!({"op": "replace", "path": path, "value": value});
        let mut patch = vec![replace("/metadata/resourceVersion".into(), &live.resource_version)];
        patch.extend(renamed.map(|position| replace(entry(position) + "/manager", &ours)));
        let managers: Vec<_> = live.managers().enumerate().collect();
        // From the end, so that the positions hold.
        for (position, manager) in managers.into_iter().rev() {
            if Some(position) != renamed && (manager == MARKER || manager.starts_with(&prefix)) {
                patch.push(json!({"op": "remove", "path": entry(position)}));
            }
        }
        Some(patch.into())
    }

    /// Of the namespace and the name, in base 36.
    fn capsules_hash(&self) -> String {
        let mut hasher = FnvHasher::default();
        hasher.write(
            format!("{}\0{}", self.namespace().unwrap_or("Cluster"), self.name()).as_bytes(),
        );
        let rests =
            std::iter::successors(Some(hasher.finish()), |it| (*it >= 36).then_some(it / 36));
        let digits: Vec<_> =
            rests.filter_map(|it| char::from_digit((it % 36) as u32, 36)).collect();
        digits.into_iter().rev().collect()
    }
}
