//! What a mutation can set on a Pod. Each property is a row: its place, its syntax and its merge.

use serde_json::Value;
use tenantgate_api::MutationAction;

use super::{affinity, lists::normal, placement, registries, security, shape::Shape, tolerations};
use crate::admit::fields::map_mut;

pub static PROPERTIES: [&Property; 11] = [
    &placement::SCHEDULER,
    &placement::NODE_SELECTOR,
    &tolerations::TOLERATIONS,
    &placement::SPREAD,
    &affinity::AFFINITY,
    &security::READ_ONLY_ROOT,
    &security::HOST_USERS,
    &security::SECCOMP,
    &security::APP_ARMOR,
    &registries::PULL_POLICY,
    &registries::PULL_SECRETS,
];

pub struct Property {
    /// Its path below `workloads`.
    pub name: &'static str,
    pub level: Level,
    /// Its path in the Pod spec or the container.
    pub field: &'static [&'static str],
    pub linux_only: bool,
    pub shape: &'static Shape,
    pub merge: Combine,
    pub replace: Combine,
    /// Whether the API server may let a Pod's field go from the first value to the second, given
    /// whether the Pod has a scheduling gate.
    pub may_change: fn(&Value, &Value, bool) -> bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Pod,
    Container,
}

/// Changes the Pod's value, which is null when absent, by the supplied one, or says why not. A value
/// of the wrong type is left for the API server to refuse.
pub type Combine = fn(&mut Value, &Value) -> Result<(), String>;

impl Property {
    /// One of the Pod spec that both actions overwrite and that no update may change.
    pub const fn new(
        name: &'static str,
        field: &'static [&'static str],
        shape: &'static Shape,
    ) -> Self {
        Self {
            name,
            level: Level::Pod,
            field,
            linux_only: false,
            shape,
            merge: overwrite,
            replace: overwrite,
            may_change: |_, _, _| false,
        }
    }

    /// `holder` is a Pod spec or a container, here and below.
    pub fn apply(
        &self,
        action: MutationAction,
        holder: &mut Value,
        supplied: &Value,
    ) -> Result<(), String> {
        let combine = match action {
            MutationAction::Merge => self.merge,
            MutationAction::Replace => self.replace,
        };
        let mut value = self.read(holder).clone();
        combine(&mut value, supplied)?;
        self.write(holder, value);
        Ok(())
    }

    pub fn read<'a>(&self, holder: &'a Value) -> &'a Value {
        self.field.iter().fold(holder, |value, name| &value[name])
    }

    /// A null, an empty list or an empty map removes the field.
    pub fn write(&self, holder: &mut Value, value: Value) {
        let Some((name, parents)) = self.field.split_last() else { return };
        let clears = value.is_null()
            || value.as_array().is_some_and(Vec::is_empty)
            || value.as_object().is_some_and(|fields| fields.is_empty());
        if *self.read(holder) == value || (clears && self.read(holder).is_null()) {
            return;
        }
        match map_mut(holder, parents) {
            Some(parent) if clears => drop(parent.remove(*name)),
            Some(parent) => drop(parent.insert((*name).into(), value)),
            None => {}
        }
    }

    /// Whether both mean the same, apart from the tolerations that the API server adds.
    pub fn agrees(&self, one: &Value, other: &Value) -> bool {
        let meaning = |holder| match self.read(holder) {
            Value::Array(items) => {
                normal(&items.iter().filter(|it| !tolerations::is_default(it)).cloned().collect())
            }
            value => normal(value),
        };
        self.read(one) == self.read(other) || meaning(one) == meaning(other)
    }
}

pub fn overwrite(value: &mut Value, supplied: &Value) -> Result<(), String> {
    value.clone_from(supplied);
    Ok(())
}

pub fn fill(value: &mut Value, supplied: &Value) -> Result<(), String> {
    if value.is_null() || *value == "" { overwrite(value, supplied) } else { Ok(()) }
}
