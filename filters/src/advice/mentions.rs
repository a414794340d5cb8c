//! Finds each place where a Tenant names something of the cluster, or allows registries by pattern.

use tenantgate_api::{
    Action, AdditionalRoleBinding, AudienceKind, Enforcement, Mutation, Rule, TenantSpec,
    names::{is_dns_label, is_label_key, is_label_value},
};

use super::{facts::Labels, patterns::Subject};
use crate::{
    admit::classes::{ClassKind, DEVICE, KINDS},
    index::Settings,
    rules::At,
    user::service_account,
};

#[derive(Clone, Copy)]
pub enum Mention<'a> {
    Role(&'a str),
    Class(&'static ClassKind, &'a str),
    Account {
        namespace: &'a str,
        name: &'a str,
    },
    /// The user name of a ServiceAccount that is an owner.
    OwningAccount(&'a str),
    Nodes(&'a Labels),
    AllowedRegistries(Subject, &'a str),
}

/// Each with the path of its field. What a template gives differs by namespace, and is left out.
pub fn of<'a>(spec: &'a TenantSpec, settings: &Settings) -> Vec<(String, Mention<'a>)> {
    let (mut found, root) = (Mentions(Vec::new()), At::default());
    let at = root.field("spec");

    for (owner, at) in placed(&spec.owners, at.field("owners")) {
        if found.user(&owner.name, &at.field("name")) {
            found.add(&at.field("name"), Mention::OwningAccount(&owner.name));
        }
        for (role, at) in placed(&owner.cluster_roles, at.field("clusterRoles")) {
            // An owner's entry may still call a role of ours by its default name.
            if settings.current_name(role) == role {
                found.add(&at, Mention::Role(role));
            }
        }
    }
    found.bindings(&spec.additional_role_bindings, at.field("additionalRoleBindings"));

    for kind in KINDS {
        let Some((option, default)) = (kind.read_option)(spec) else { continue };
        let at = root.field(kind.option);
        if let Some(name) = default {
            found.add(&at.field("default"), Mention::Class(kind, name));
        }
        found.classes(kind, &option.names.allowed, at.field("allowed"));
    }
    found.add(&at.field("nodeSelector"), Mention::Nodes(&spec.node_selector));
    if let Some(pattern) =
        spec.container_registries.as_ref().and_then(|it| it.allowed_regex.as_ref())
    {
        let at = at.field("containerRegistries.allowedRegex");
        found.add(&at, Mention::AllowedRegistries(Subject::Host, pattern));
    }

    placed(&spec.rules, at.field("rules")).for_each(|(rule, at)| found.rule(rule, &at));
    found.0
}

struct Mentions<'a>(Vec<(String, Mention<'a>)>);

impl<'a> Mentions<'a> {
    fn rule(&mut self, rule: &'a Rule, at: &At) {
        for (audience, at) in placed(&rule.audience, at.field("audience")) {
            if matches!(audience.kind, AudienceKind::ServiceAccount | AudienceKind::User) {
                self.user(&audience.name, &at.field("name"));
            }
        }
        placed(&rule.mutate, at.field("mutate")).for_each(|(it, at)| self.mutation(it, &at));
        if let Some(enforce) = &rule.enforce {
            self.enforcement(enforce, &at.field("enforce"));
        }

        let Some(permissions) = &rule.permissions else { return };
        self.bindings(&permissions.bindings, at.field("permissions.bindings"));
        for (promotion, at) in placed(&permissions.promotions, at.field("permissions.promotions")) {
            for (role, at) in placed(&promotion.cluster_roles, at.field("clusterRoles")) {
                self.add(&at, Mention::Role(role));
            }
        }
    }

    fn mutation(&mut self, mutation: &'a Mutation, at: &At) {
        if let Some(class) = mutation.devices.as_ref().and_then(|it| it.class.as_ref()) {
            self.add(&at.field("devices.class"), Mention::Class(&DEVICE, class));
        }
        let placement = mutation.workloads.as_ref().and_then(|it| it.placement.as_ref());
        if let Some(selector) = placement.and_then(|it| it.node_selector.as_ref()) {
            self.add(&at.field("workloads.placement.nodeSelector"), Mention::Nodes(selector));
        }
    }

    fn enforcement(&mut self, enforce: &'a Enforcement, at: &At) {
        let classes = enforce.devices.known.classes.as_deref().unwrap_or_default();
        for (matcher, at) in placed(classes, at.field("devices.classes")) {
            self.classes(&DEVICE, &matcher.name.exact, at.field("exact"));
        }

        let registries = enforce.workloads.as_ref().map_or(&[][..], |it| &it.registries);
        for (registry, at) in placed(registries, at.field("workloads.registries")) {
            // To deny all but a pattern is to allow by it.
            let allows = matches!(
                (enforce.action, registry.reference.negate),
                (Action::Allow, false) | (Action::Deny, true)
            );
            if let Some(pattern) = registry.reference.exp.as_ref().filter(|_| allows) {
                self.add(&at.field("exp"), Mention::AllowedRegistries(Subject::Image, pattern));
            }
        }
    }

    fn bindings(&mut self, bindings: &'a [AdditionalRoleBinding], at: At) {
        for (binding, at) in placed(bindings, at) {
            self.add(&at.field("clusterRoleName"), Mention::Role(&binding.cluster_role_name));
            for (subject, at) in placed(&binding.subjects, at.field("subjects")) {
                // With no namespace it stands for one in each, which tenants make as they go.
                match (subject.kind.as_str(), subject.namespace.as_deref()) {
                    ("ServiceAccount", Some(namespace)) => {
                        self.add(&at, Mention::Account { namespace, name: &subject.name });
                    }
                    ("User", _) => drop(self.user(&subject.name, &at)),
                    _ => {}
                }
            }
        }
    }

    fn classes(&mut self, kind: &'static ClassKind, names: &'a [String], at: At) {
        placed(names, at).for_each(|(name, at)| self.add(&at, Mention::Class(kind, name)));
    }

    /// Whether the user is a ServiceAccount.
    fn user(&mut self, user: &'a str, at: &At) -> bool {
        let Some((namespace, name)) = service_account(user) else { return false };
        self.add(at, Mention::Account { namespace, name });
        true
    }

    fn add(&mut self, at: &At, mention: Mention<'a>) {
        let is_literal = |text: &str| !text.is_empty() && !text.contains("{{");
        let is_judged = match mention {
            Mention::Role(text)
            | Mention::Class(_, text)
            | Mention::OwningAccount(text)
            | Mention::AllowedRegistries(_, text) => is_literal(text),
            // These go into a request. What is not well formed is a template, or else a fault.
            Mention::Account { namespace, name } => is_dns_label(namespace) && is_literal(name),
            Mention::Nodes(labels) => {
                !labels.is_empty()
                    && labels.iter().all(|(key, value)| is_label_key(key) && is_label_value(value))
            }
        };
        if is_judged {
            self.0.push((at.path(), mention));
        }
    }
}

fn placed<T>(items: &[T], at: At) -> impl Iterator<Item = (&T, At)> {
    items.iter().enumerate().map(move |(index, item)| (item, at.index(index)))
}
