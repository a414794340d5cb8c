//! The namespaces in which a RoleBinding names a user. Kept only while the reflector is on.

use super::{BindingFacts, Snapshot, mentions::Mentions};
use crate::user::{Principal, User};

#[derive(Clone, Default)]
pub(super) struct Reflection {
    plain: Mentions,
    labelled: Mentions,
}

impl Snapshot {
    /// An empty index.
    pub fn with_reflector(is_on: bool) -> Self {
        Self { reflection: is_on.then(Reflection::default), ..Self::default() }
    }

    /// The namespaces and names of bindings that name the user, with or without the label.
    pub(crate) fn reflected(&self, user: &User, labelled: bool) -> Vec<(&str, &str)> {
        let Some(reflection) = &self.reflection else { return Vec::new() };
        if labelled { reflection.labelled.of(user) } else { reflection.plain.of(user) }
    }

    /// Before the binding itself is replaced.
    pub(super) fn reflect(&mut self, namespace: &str, name: &str, new: Option<&BindingFacts>) {
        let Some(Reflection { plain, labelled }) = &mut self.reflection else { return };
        let old = self.bindings.get(namespace).and_then(|all| all.get(name)).map(|old| &**old);
        for (mentions, labelled) in [(plain, false), (labelled, true)] {
            mentions.replace(namespace, name, named(old, labelled), named(new, labelled));
        }
    }
}

fn named(binding: Option<&BindingFacts>, labelled: bool) -> &[Principal] {
    binding.filter(|it| it.reflects_contents == labelled).map_or(&[], |it| &it.principals)
}
