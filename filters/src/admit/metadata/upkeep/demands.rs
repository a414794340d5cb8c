//! What a Tenant's options and rules say about keys in one namespace, with no write in hand.

use serde_json::Value;
use tenantgate_api::Action;

use super::{Gift, Gifts, Kind, Kinds};
use crate::{
    admit::{
        Coverage, Operation, Write,
        metadata::{Entries, Key, namespaces::is_guarded_elsewhere, reserved::is_reserved},
    },
    index::{NamespaceFacts, Snapshot},
    labels,
    request::Resource,
    rules::Rule,
    user::User,
    view::Standing,
};

/// Our other reconcilers keep their marks under this.
const OWN_KEYS: &str = "tenantgate.projectcapsule.dev/";

#[derive(Clone, Default, PartialEq)]
pub struct Demands {
    /// In order of precedence, the strongest last.
    all: Vec<Demand>,
    /// What a broken rule or option covers. We cannot tell what it wants, so that is left alone.
    unknown: Vec<Coverage>,
    managed_only: bool,
}

#[derive(Clone, PartialEq)]
struct Demand {
    to: Kinds,
    key: Key,
    force: Force,
}

#[derive(Clone, PartialEq)]
enum Force {
    /// Ours to set.
    Kept(String),
    /// Managed at admission alone, since it depends on the write.
    Conditional(String),
    Default(String),
    Required,
}

impl Demands {
    pub fn of(namespace: &NamespaceFacts, controller: &User, snapshot: &Snapshot) -> Self {
        let Some(tenant) = snapshot.tenant_of(namespace) else { return Self::default() };
        let options = &tenant.policy().options;
        let effective = tenant.policy().effective(&tenant.object, namespace);
        let own = &options.namespace_metadata;
        let mut demands = Self {
            all: Vec::new(),
            unknown: effective.broken.iter().flat_map(|it| it.coverage.clone()).collect(),
            managed_only: own.managed_only,
        };
        for (key, _) in &own.required {
            demands.add(&Kinds::core("Namespace"), key, Force::Required);
        }
        for (kind, given) in [
            ("Namespace", &own.given),
            ("Service", &options.service_metadata.given),
            ("Pod", &options.pod_metadata.given),
        ] {
            for (key, value) in given.of(namespace) {
                demands.add(&Kinds::core(kind), &key, Force::Kept(value));
            }
        }
        let ours = Write {
            operation: Operation::Update,
            resource: &Resource::default(),
            kind: "",
            namespace: Some(namespace),
            user: controller,
            standing: Standing::Exempt,
            by_controller: true,
            dry_run: false,
            old: None,
        };
        for rule in &effective.rules {
            let addresses_us = rule.audience.is_empty()
                || rule.audience.iter().any(|it| it.holds(&ours, tenant, snapshot));
            demands.add_rule(rule, addresses_us && rule.conditions.is_empty());
        }
        demands
    }

    /// What to remember: all that is given now, and what of `former` could not be taken back.
    pub fn gifts(&self, former: &Gifts) -> Gifts {
        let given = self.all.iter().filter_map(|Demand { to, key, force }| match force {
            Force::Kept(value) => {
                Some(Gift { to: to.clone(), key: key.clone(), value: value.clone() })
            }
            _ => None,
        });
        given.chain(former.iter().filter(|_| !self.unknown.is_empty()).cloned()).collect()
    }

    /// The values that we keep on objects of this kind.
    pub fn kept(&self, kind: &Kind) -> Entries {
        let kept = self.on(kind).filter_map(|it| match &it.force {
            Force::Kept(value) => Some((it.key.clone(), value.clone())),
            _ => None,
        });
        kept.collect()
    }

    /// `stored` with what is demanded, and without what was given and no longer is.
    pub fn revise(&self, kind: &Kind, former: &Gifts, stored: &Value) -> Value {
        let mut object = stored.clone();
        let is_namespace = kind.group.is_empty() && kind.name == "Namespace";
        let metadata = &stored["metadata"];
        if metadata["deletionTimestamp"].is_string()
            || !is_namespace && metadata["labels"][labels::MANAGED_BY] == labels::CONTROLLER
            || self.unknown.iter().any(|it| it.covers_kind(&kind.group, &kind.name))
        {
            return object;
        }
        let forces = |key: &Key| {
            Vec::from_iter(self.on(kind).filter(|it| it.key == *key).map(|it| &it.force))
        };
        for Gift { key, value, .. } in former.iter().filter(|it| it.to.cover(kind)) {
            // Admission would put it back, or refuse the object without it.
            let is_wanted = forces(key).into_iter().any(|force| match force {
                Force::Kept(it) | Force::Conditional(it) | Force::Default(it) => it == value,
                Force::Required => true,
            });
            if key.get(stored) == Some(value) && !is_wanted && !is_guarded_elsewhere(key) {
                key.remove(&mut object);
            }
        }
        if is_namespace && self.managed_only {
            let is_foreign = |key: &Key| {
                !(is_reserved(key)
                    || is_guarded_elsewhere(key)
                    || key.is_of_a_client(stored)
                    || key.name.starts_with(OWN_KEYS))
                    && forces(key).is_empty()
            };
            Key::all_of(stored).filter(is_foreign).for_each(|key| key.remove(&mut object));
        }
        for (key, value) in self.kept(kind) {
            let last_first = forces(&key).into_iter().rev();
            let is_overruled = (last_first.take_while(|it| !matches!(it, Force::Kept(_))))
                .any(|it| matches!(it, Force::Conditional(it) if key.get(stored) == Some(it)));
            if !is_overruled {
                key.set(&mut object, &value);
            }
        }
        object
    }

    fn on(&self, kind: &Kind) -> impl Iterator<Item = &Demand> {
        self.all.iter().filter(|it| it.to.cover(kind))
    }

    fn add_rule(&mut self, rule: &Rule, is_ours: bool) {
        let managed = if is_ours { Force::Kept } else { Force::Conditional };
        for entry in &rule.metadata {
            for (Coverage { group, kind, .. }, version) in entry.kinds.iter().cloned() {
                let to = Kinds { group, version, kind };
                for (key, policy) in &entry.keys {
                    let forces = [
                        (policy.required && rule.action == Action::Allow)
                            .then_some(Force::Required),
                        policy.default.clone().map(Force::Default),
                        policy.managed.clone().map(managed),
                    ];
                    forces.into_iter().flatten().for_each(|force| self.add(&to, key, force));
                }
            }
        }
    }

    fn add(&mut self, to: &Kinds, key: &Key, force: Force) {
        self.all.push(Demand { to: to.clone(), key: key.clone(), force });
    }
}
