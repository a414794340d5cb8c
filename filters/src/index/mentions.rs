//! Finds namespaced objects by the users and groups that they name.

use imbl::{OrdMap, OrdSet};

use super::update::relink;
use crate::user::{Principal, User};

/// By principal, then namespace. Tenants write these objects, so a search costs one step for a
/// namespace however many of them it holds.
#[derive(Clone, Default)]
pub(super) struct Mentions(OrdMap<Principal, OrdMap<String, OrdSet<String>>>);

impl Mentions {
    pub fn replace(&mut self, namespace: &str, name: &str, old: &[Principal], new: &[Principal]) {
        let namespace = namespace.to_owned();
        for principal in old {
            let Some(places) = self.0.get_mut(principal) else { continue };
            relink(places, name, [&namespace], []);
            if places.is_empty() {
                self.0.remove(principal);
            }
        }
        for principal in new {
            relink(self.0.entry(principal.clone()).or_default(), name, [], [&namespace]);
        }
    }

    /// Each namespace in which the user is named, with the first object that does it. A namespace
    /// comes once for each name that they have there.
    pub fn of(&self, user: &User) -> Vec<(&str, &str)> {
        let groups = user.groups.iter().cloned().map(Principal::Group);
        let principals = [Principal::User(user.name.clone())].into_iter().chain(groups);
        let places = principals.filter_map(|principal| self.0.get(&principal)).flatten();
        places.filter_map(|(namespace, names)| Some((&**namespace, &**names.get_min()?))).collect()
    }
}
