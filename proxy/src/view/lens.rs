//! The part of one collection that one user sees. Lists and watches cut by the same lens.

use std::collections::BTreeSet;

use tenantgate_filters::view::Sight;

use crate::wire::item::ItemMeta;

#[derive(Clone, Debug, PartialEq)]
pub enum Lens {
    /// Of a namespaced kind, all that is in these namespaces.
    Across(BTreeSet<String>),
    /// Of a cluster-scoped kind, the objects that a grant selects.
    Selected(Sight),
    /// Of a cluster-scoped kind, all: RBAC allows it.
    Whole,
}

impl Lens {
    pub fn shows(&self, object: &ItemMeta) -> bool {
        match self {
            Self::Across(namespaces) => namespaces.contains(&object.namespace),
            Self::Selected(sight) => sight.shows(&object.item()),
            Self::Whole => true,
        }
    }

    /// Whether an edit of the object of this name may take it into or out of sight.
    pub fn depends_on_edits_of(&self, name: &str) -> bool {
        matches!(self, Self::Selected(sight)
            if !sight.is_empty() && sight.names().is_none_or(|names| names.contains(name)))
    }

    /// Whether `wider` shows all that this does. No, where the names do not tell.
    pub fn is_within(&self, wider: &Self) -> bool {
        match (self, wider) {
            (_, Self::Whole) => true,
            (Self::Across(these), Self::Across(those)) => these.is_subset(those),
            (Self::Selected(this), Self::Selected(that)) => {
                let names = this.names().zip(that.names());
                this == that || this.is_empty() || names.is_some_and(|(a, b)| a.is_subset(b))
            }
            _ => false,
        }
    }

    /// A lens on at least what this shows and `other` does not. `None` when that is nothing.
    pub fn beyond(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (_, Self::Whole) => None,
            (Self::Across(these), Self::Across(those)) => {
                (!these.is_subset(those)).then(|| Self::Across(these - those))
            }
            _ => (self != other).then(|| self.clone()),
        }
    }
}
