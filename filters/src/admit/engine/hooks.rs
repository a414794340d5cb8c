//! `CapsuleConfiguration.spec.admission`: each entry tunes the families behind one of Capsule's
//! webhook paths, and what it exempts is exempt at both doors.

use serde_json::Value;
use tenantgate_api::{AdmissionConfiguration, Selector, Webhook};

use super::{Context, Engine};
use crate::{
    cel::{Expression, Variables},
    rules::At,
    view::Standing,
};

const VARIABLES: [&str; 3] = ["object", "oldObject", "request"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Mutating,
    Validating,
}

/// Capsule's paths for a family's two phases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hook {
    pub mutating: &'static str,
    pub validating: &'static str,
}

#[derive(Default)]
pub struct Hooks(Vec<Entry>);

struct Entry {
    phase: Phase,
    spec: Webhook,
    conditions: Vec<Expression>,
    namespaces: Selector,
    objects: Selector,
}

impl Hook {
    pub fn path(self, phase: Phase) -> &'static str {
        match phase {
            Phase::Mutating => self.mutating,
            Phase::Validating => self.validating,
        }
    }
}

impl Hooks {
    /// A condition or selector with a fault exempts nothing.
    pub fn compile(admission: Option<&AdmissionConfiguration>, at: &At) -> Self {
        let mut entries = Vec::new();
        if let Some(mutating) = admission.and_then(|it| it.mutating.as_ref()) {
            let compile = |it: &tenantgate_api::MutatingWebhook, at: &At| {
                Some(Entry::compile(Phase::Mutating, &it.webhook, at))
            };
            entries.extend(at.field("mutating.webhooks").each(&mutating.webhooks, compile));
        }
        if let Some(validating) = admission.and_then(|it| it.validating.as_ref()) {
            let compile = |it, at: &At| Some(Entry::compile(Phase::Validating, it, at));
            entries.extend(at.field("validating.webhooks").each(&validating.webhooks, compile));
        }
        Self(entries)
    }

    /// The entries that tune a hook. With none, it has its defaults.
    pub fn specs(&self, hook: Hook, phase: Phase) -> impl Iterator<Item = &Webhook> {
        self.entries(hook, phase).map(|entry| &entry.spec)
    }

    /// Capsule lists one path several times to give it several selections, so any entry may select.
    pub(super) fn exempts(
        &self,
        hook: Hook,
        phase: Phase,
        engine: &Engine<'_>,
        object: Option<&Value>,
    ) -> bool {
        let mut entries = self.entries(hook, phase).peekable();
        entries.peek().is_some() && !entries.any(|entry| entry.selects(engine, object))
    }

    fn entries(&self, hook: Hook, phase: Phase) -> impl Iterator<Item = &Entry> {
        let is_for = move |entry: &&Entry| {
            entry.spec.path.trim_matches('/') == hook.path(phase).trim_matches('/')
        };
        self.0.iter().filter(move |entry| entry.phase == phase).filter(is_for)
    }
}

impl Entry {
    fn compile(phase: Phase, spec: &Webhook, at: &At) -> Self {
        let selector = |name, selector: &Option<_>| {
            at.field(name)
                .ok(selector.as_ref().map(Selector::try_from).transpose())
                .flatten()
                .unwrap_or_default()
        };
        Self {
            phase,
            spec: spec.clone(),
            conditions: at.field("matchConditions").each(
                &spec.match_conditions,
                |condition, at| {
                    at.field("expression")
                        .ok(Expression::compile(&condition.expression, &VARIABLES))
                },
            ),
            namespaces: selector("namespaceSelector", &spec.namespace_selector),
            objects: selector("objectSelector", &spec.object_selector),
        }
    }

    fn selects(&self, engine: &Engine<'_>, object: Option<&Value>) -> bool {
        let (write, settings) = (engine.write, engine.snapshot.settings());
        let labels = |object| Context::metadata(object).labels.unwrap_or_default();
        let mut versions = [write.old, object].into_iter().flatten();
        let in_namespaces = match (write.namespace, object.or(write.old)) {
            (Some(namespace), _) => self.namespaces.matches(&namespace.labels),
            (None, Some(own)) if write.resource.is_namespaces() => {
                self.namespaces.matches(&labels(own))
            }
            (None, _) => true,
        };
        let by_writer = self.spec.opts.as_ref().is_none_or(|only| {
            !only.capsule_users && !only.administrators
                || only.capsule_users
                    && Standing::of(write.user, engine.snapshot) == Standing::TenantUser
                || only.administrators && settings.administrators.name(write.user)
        });
        // A condition that fails exempts nothing, but one that is false beside it does.
        let by_conditions = || {
            let variables = Variables::default()
                .with("object", object.unwrap_or(&Value::Null))
                .with("oldObject", write.old.unwrap_or(&Value::Null))
                .with("request", &write.request(object));
            self.conditions.iter().all(|condition| condition.holds(&variables).unwrap_or(true))
        };
        in_namespaces
            && by_writer
            && versions.any(|version| self.objects.matches(&labels(version)))
            && (self.conditions.is_empty() || by_conditions())
    }
}
