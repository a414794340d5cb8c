//! `CapsuleConfiguration.spec.admission`: each entry tunes the families behind one of Capsule's
//! webhook paths, and what it exempts is exempt at both doors.

use std::borrow::Cow;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use serde_json::Value;
use tenantgate_api::{AdmissionConfiguration, Selector, Webhook};

use super::{Context, Engine, Family};
use crate::{
    admit::managed::ManagedObjects,
    cel::{Expression, Footprint},
    labels::CREATED_BY,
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

/// What an entry asks of the registration. It holds only what compiled, so the API server exempts
/// nothing that we would not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    /// Its position among all entries, and its name.
    pub entry: Option<(usize, String)>,
    pub conditions: Vec<String>,
    pub namespaces: Vec<LabelSelectorRequirement>,
    pub objects: Vec<LabelSelectorRequirement>,
    pub fails_open: bool,
    pub seconds: Option<i32>,
    pub never_again: bool,
}

struct Entry {
    phase: Phase,
    tuning: Tuning,
    spec: Webhook,
    conditions: Vec<Expression>,
    footprint: Footprint,
    namespaces: Selector,
    objects: Selector,
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Mutating, Self::Validating];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Mutating => "mutating",
            Self::Validating => "validating",
        }
    }
}

impl Tuning {
    /// Whether it keeps any write from the webhook.
    pub fn narrows(&self) -> bool {
        !(self.conditions.is_empty() && self.namespaces.is_empty() && self.objects.is_empty())
    }

    /// Whether one webhook can serve both.
    pub fn is_like(&self, other: &Self) -> bool {
        let settings = |it: &Self| Self { entry: None, fails_open: false, ..it.clone() };
        settings(self) == settings(other)
    }
}

impl Hook {
    pub fn path(self, phase: Phase) -> &'static str {
        match phase {
            Phase::Mutating => self.mutating,
            Phase::Validating => self.validating,
        }
    }

    fn is_at(self, phase: Phase, path: &str) -> bool {
        path.trim_matches('/') == self.path(phase).trim_matches('/')
    }
}

impl Hooks {
    /// A condition or selector with a fault exempts nothing.
    pub fn compile(admission: Option<&AdmissionConfiguration>, at: &At) -> Self {
        let mut entries = Vec::new();
        if let Some(mutating) = admission.and_then(|it| it.mutating.as_ref()) {
            let compile = |it: &tenantgate_api::MutatingWebhook, at: &At| {
                let mut entry = Entry::compile(Phase::Mutating, &it.webhook, at);
                entry.tuning.never_again = it.reinvocation_policy.as_deref() == Some("Never");
                Some(entry)
            };
            entries.extend(at.field("mutating.webhooks").each(&mutating.webhooks, compile));
        }
        if let Some(validating) = admission.and_then(|it| it.validating.as_ref()) {
            let compile = |it, at: &At| Some(Entry::compile(Phase::Validating, it, at));
            entries.extend(at.field("validating.webhooks").each(&validating.webhooks, compile));
        }
        for (position, entry) in entries.iter_mut().enumerate() {
            entry.tuning.entry = Some((position, entry.spec.name.clone()));
        }
        Self(entries)
    }

    /// One for each entry that tunes a hook. With none, it has its defaults.
    pub fn tunings(&self, hook: Hook, phase: Phase) -> Vec<Tuning> {
        let all: Vec<_> = self.entries(hook, phase).map(|entry| entry.tuning.clone()).collect();
        if all.is_empty() { vec![Tuning::default()] } else { all }
    }

    /// Whether the API server should call a webhook with this tuning, as far as we can tell.
    pub fn calls(&self, tuning: &Tuning, engine: &Engine<'_>, object: Option<&Value>) -> bool {
        let entry = tuning.entry.as_ref().and_then(|(position, _)| self.0.get(*position));
        entry.is_some_and(|entry| entry.tuning == *tuning && entry.matches(engine, object))
    }

    /// Whether a tenant user gets past the hook neither by what they write nor by our being down.
    pub fn is_airtight(&self, hook: Hook, phase: Phase) -> bool {
        let holds = |Entry { tuning, spec, .. }: &Entry| {
            let reads_object = |it: &String| {
                ["object", "oldObject", "request.name", "request.operation"]
                    .iter()
                    .any(|name| it.contains(name))
            };
            !tuning.fails_open
                && tuning.namespaces.is_empty()
                && tuning.objects.is_empty()
                && !tuning.conditions.iter().any(reads_object)
                && spec.opts.as_ref().is_none_or(|only| only.capsule_users || !only.administrators)
        };
        let mut entries = self.entries(hook, phase).peekable();
        entries.peek().is_none() || entries.any(holds)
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
        self.0.iter().filter(move |it| it.phase == phase && hook.is_at(phase, &it.spec.path))
    }
}

impl Entry {
    fn compile(phase: Phase, spec: &Webhook, at: &At) -> Self {
        let selector = |name, written: &Option<LabelSelector>| {
            let compile = |it| Selector::try_from(it).map(|compiled| (compiled, requirements(it)));
            at.field(name)
                .ok(written.as_ref().map(compile).transpose())
                .flatten()
                .unwrap_or_default()
        };
        let namespaces = selector("namespaceSelector", &spec.namespace_selector);
        let objects = selector("objectSelector", &object_selector(spec));
        let conditions = at.field("matchConditions").each(&spec.match_conditions, |it, at| {
            let compiled =
                at.field("expression").ok(Expression::compile(&it.expression, &VARIABLES))?;
            Some((compiled, it.expression.clone()))
        });
        let (conditions, texts): (Vec<_>, _) = conditions.into_iter().unzip();
        let seconds = spec.timeout_seconds.and_then(|it| i32::try_from(it).ok());
        let seconds = seconds.filter(|it| (1..=30).contains(it));
        let tuning = Tuning {
            conditions: texts,
            namespaces: namespaces.1,
            objects: objects.1,
            fails_open: spec.failure_policy.as_deref() == Some("Ignore"),
            seconds,
            ..Tuning::default()
        };
        let (namespaces, objects) = (namespaces.0, objects.0);
        let footprint = Footprint::of(&conditions);
        Self { phase, tuning, spec: spec.clone(), conditions, footprint, namespaces, objects }
    }

    fn selects(&self, engine: &Engine<'_>, object: Option<&Value>) -> bool {
        let (user, snapshot) = (engine.write.user, engine.snapshot);
        let by_writer = self.spec.opts.as_ref().is_none_or(|only| {
            !only.capsule_users && !only.administrators
                || only.capsule_users && Standing::of(user, snapshot) == Standing::TenantUser
                || only.administrators && snapshot.settings().administrators.name(user)
        });
        by_writer && self.matches(engine, object)
    }

    /// The part of the selection that the API server makes too.
    fn matches(&self, engine: &Engine<'_>, object: Option<&Value>) -> bool {
        let write = engine.write;
        let labels = |object| Context::metadata(object).labels.unwrap_or_default();
        let mut versions = [write.old, object].into_iter().flatten();
        let in_namespaces = match (write.namespace, object.or(write.old)) {
            (Some(namespace), _) => self.namespaces.matches(&namespace.labels),
            (None, Some(own)) if write.resource.is_namespaces() => {
                self.namespaces.matches(&labels(own))
            }
            (None, _) => true,
        };
        // A condition that fails exempts nothing, but one that is false beside it does.
        let by_conditions = || {
            let variables = self.footprint.variables(|name| match name {
                "request" => Cow::Owned(write.request(object)),
                "oldObject" => Cow::Borrowed(write.old.unwrap_or(&Value::Null)),
                _ => Cow::Borrowed(object.unwrap_or(&Value::Null)),
            });
            self.conditions.iter().all(|condition| condition.holds(&variables).unwrap_or(true))
        };
        in_namespaces
            && versions.any(|version| self.objects.matches(&labels(version)))
            && (self.conditions.is_empty() || by_conditions())
    }
}

/// Capsule's default for managed objects selects on a label that ours do not have. Taken as it is
/// written, it would turn the guard off.
fn object_selector(spec: &Webhook) -> Option<LabelSelector> {
    let mut selector = spec.object_selector.clone()?;
    if ManagedObjects.hook().is_at(Phase::Validating, &spec.path) {
        selector.match_labels.iter_mut().for_each(|labels| drop(labels.remove(CREATED_BY)));
        selector.match_expressions.iter_mut().for_each(|all| all.retain(|it| it.key != CREATED_BY));
    }
    Some(selector)
}

/// In the one form that the API server stores unchanged.
fn requirements(selector: &LabelSelector) -> Vec<LabelSelectorRequirement> {
    let equalities = selector.match_labels.iter().flatten().map(|(key, value)| {
        let values = Some(vec![value.clone()]);
        LabelSelectorRequirement { key: key.clone(), operator: "In".into(), values }
    });
    let mut all: Vec<_> =
        equalities.chain(selector.match_expressions.iter().flatten().cloned()).collect();
    all.iter_mut().for_each(|it| drop(it.values.take_if(|values| values.is_empty())));
    all
}
