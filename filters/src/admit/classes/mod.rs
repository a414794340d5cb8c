//! The Tenant options that limit classes and give them defaults: one implementation, run for each
//! row of `kinds`.

mod allowance;
mod kinds;

#[cfg(test)]
mod tests;

use serde_json::Value;
use tenantgate_api::Tenant;

pub use self::{
    allowance::{Allowance, ClassOptions},
    kinds::{ClassKind, DEVICE, GATEWAY, INGRESS, KINDS, PRIORITY, RUNTIME, STORAGE},
};
use super::{
    Context, Coverage, Family, Findings, Found, Hook, Lookup, Violation,
    fields::{items, map_mut},
};

/// A place where an object names a class.
pub(super) struct Choice<'a> {
    pub field: String,
    pub name: &'a str,
}

impl Family for ClassKind {
    fn name(&self) -> &'static str {
        self.plural
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/defaults", validating: self.validating_hook }
    }

    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        let Some((_, default)) = (self.read_option)(&tenant.spec) else { return Vec::new() };
        let (group, kinds) = self.users;
        kinds.iter().map(|kind| Coverage::of(group, kind).mutating(default.is_some())).collect()
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, _: &mut Findings) {
        let default = self.allowance(context).and_then(|it| it.default.as_deref());
        if let Some(default) = default.filter(|it| self.takes_default(context, object, it))
            && let Some(spec) = map_mut(object, &["spec"])
        {
            spec.insert(self.fields[0].trim_start_matches("spec.").into(), default.into());
            // The API server's plugins fill these in: after the proxy, and again after a webhook
            // that changed the object.
            spec.retain(|name, _| !self.derived.contains(&name.as_str()));
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let Some(allowance) = self.allowance(context) else { return };
        let choices = self.choices(object);
        if let Some(reason) = self.missing.filter(|_| choices.is_empty()) {
            let problem = format!("is required; allowed: {allowance}");
            findings.refuse(Violation::new(reason, self.option, self.fields[0], problem));
        }
        for Choice { field, name } in choices {
            if !findings.is_full() && !self.may_be_allowed(context, allowance, name) {
                let problem = format!("is not an allowed {}; allowed: {allowance}", self.kind);
                let violation = Violation::new(self.forbidden, self.option, &field, problem);
                findings.refuse(violation.of_value(name));
            }
        }
    }
}

impl ClassKind {
    pub fn of_resource(group: &str, plural: &str) -> Option<&'static Self> {
        KINDS.into_iter().find(|kind| (kind.group, kind.plural) == (group, plural))
    }

    /// Whether this class says that it is the cluster's default.
    pub fn is_marked_as_default(&self, class: &Value) -> bool {
        let mut marks = self.cluster_default.iter().filter_map(|pointer| class.pointer(pointer));
        marks.any(|mark| *mark == true || *mark == "true")
    }

    /// Of several that are marked, Kubernetes takes the lowest priority, or else the newest.
    pub fn cluster_default_among<'c>(
        &self,
        classes: impl IntoIterator<Item = &'c Value>,
    ) -> Option<&'c Value> {
        let marked = classes.into_iter().filter(|class| self.is_marked_as_default(class));
        marked.min_by_key(|class| {
            let created = class["metadata"]["creationTimestamp"].as_str();
            (
                class["value"].as_i64(),
                std::cmp::Reverse(created),
                class["metadata"]["name"].as_str(),
            )
        })
    }

    /// Gives an object that names no class the cluster's default, as the API server would before a
    /// webhook sees it. Only where the Tenant limits this kind of class, since it takes a lookup.
    pub(crate) fn fill_in_cluster_default(&self, context: &Context<'_>, object: &mut Value) {
        let (group, kinds) = self.users;
        if self.cluster_default.is_empty()
            || !kinds.iter().any(|kind| context.write.is(group, kind))
            || self.allowance(context).is_none()
            || !self.choices(object).is_empty()
        {
            return;
        }

        let (group, version, plural) = (self.group, "v1".into(), self.plural);
        let all = Lookup { group, version, plural, namespace: None, name: None, excerpt: None };
        if let Found::Objects(classes) = context.look_up(all)
            && let Some(class) = self.cluster_default_among(classes)
            && let Some(spec) = map_mut(object, &["spec"])
        {
            let field = self.fields[0].trim_start_matches("spec.");
            spec.insert(field.into(), class["metadata"]["name"].clone());
        }
    }

    fn allowance<'a>(&self, context: &Context<'a>) -> Option<&'a Allowance> {
        context.options()?.classes.of(self)
    }

    fn takes_default(&self, context: &Context<'_>, object: &Value, default: &str) -> bool {
        match (context.write.old, self.choices(object).as_slice()) {
            (None, []) => true,
            // A webhook is shown the cluster's default as if the caller had named it, so at both
            // doors naming it counts as naming none.
            (None, [Choice { field, name }]) if field == self.fields[0] && *name != default => {
                self.is_cluster_default(context, name)
            }
            // An object that never had a class is not moved to one by an unrelated edit.
            (Some(old), []) => self.mutable && !self.choices(old).is_empty(),
            _ => false,
        }
    }

    fn is_cluster_default(&self, context: &Context<'_>, name: &str) -> bool {
        !self.cluster_default.is_empty()
            && matches!(self.look_up(context, name), Found::Objects([class]) if self.is_marked_as_default(class))
    }

    /// True also while the class has not been fetched.
    fn may_be_allowed(&self, context: &Context<'_>, allowance: &Allowance, name: &str) -> bool {
        let is_selected =
            |class| allowance.allows_labels(&Context::metadata(class).labels.unwrap_or_default());
        allowance.allows_name(name)
            || (allowance.reads_labels()
                && match self.look_up(context, name) {
                    Found::Objects(classes) => classes.iter().any(is_selected),
                    Found::Unknown => true,
                })
    }

    pub(super) fn look_up<'a>(&self, context: &Context<'a>, name: &str) -> Found<'a> {
        // A cluster that serves claims only in a beta version serves their classes only there.
        let written = context.write.resource;
        let version = if written.group == self.group { written.version.as_str() } else { "v1" };
        context.look_up(Lookup {
            group: self.group,
            version: version.into(),
            plural: self.plural,
            namespace: None,
            name: Some(name.into()),
            excerpt: None,
        })
    }

    /// Field and annotation both count, since controllers differ on which one wins.
    pub(super) fn choices<'a>(&self, object: &'a Value) -> Vec<Choice<'a>> {
        let mut choices: Vec<_> = self.fields.iter().flat_map(|it| follow(object, it)).collect();
        choices.retain(|choice| self.empty_is_a_choice || !choice.name.is_empty());
        choices.extend(self.annotation.and_then(|key| {
            let name = object["metadata"]["annotations"][key].as_str()?;
            Some(Choice { field: format!("metadata.annotations[{key:?}]"), name })
        }));
        choices
    }
}

/// The strings at a path of `ClassKind::fields`.
fn follow<'a>(object: &'a Value, path: &str) -> Vec<Choice<'a>> {
    let descend = |path: &str| path.split('.').fold(object, |value, name| &value[name]);
    let Some((list, rest)) = path.split_once("[].") else {
        return Vec::from_iter(
            descend(path).as_str().map(|name| Choice { field: path.into(), name }),
        );
    };
    let of_item = |(index, item)| {
        let placed =
            move |it: Choice<'a>| Choice { field: format!("{list}[{index}].{}", it.field), ..it };
        follow(item, rest).into_iter().map(placed)
    };
    items(descend(list)).flat_map(of_item).collect()
}
