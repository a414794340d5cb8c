//! The webhooks to register, as a pure function of the rules in force and the configuration.
//!
//! What needs the same selectors and settings shares a webhook. Webhooks may overlap, and are in
//! order of precedence: see `Turn`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::{
    api::admissionregistration::v1::{MatchCondition, MutatingWebhook, RuleWithOperations},
    apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement},
};
use tenantgate_api::{AdmissionConfiguration, names::is_dns_subdomain};
use tenantgate_filters::{
    admit::{
        Coverage, Effort, Family, Hook, Hooks, Inspection, Phase, Tuning, namespace::Namespaces,
    },
    index::{Change, Snapshot},
    labels,
};

use super::{
    DOMAIN, adviser,
    areas::{Anchor, Areas},
    conditions, digest,
    plurals::Plurals,
    probe,
};
use crate::discovery::Scope;

const VERDICT_SECONDS: i32 = 20;
const OPTIONAL_SECONDS: i32 = 10;
/// The API server takes 64, and some are ours. We apply the rest ourselves.
const MOST_CONDITIONS: usize = 56;
/// Tenants can name groups in their quotas. Past this, one wildcard keeps the registration small.
const MOST_RULES: usize = 500;

/// What the flags and our credential say of this installation.
#[derive(Clone, Debug)]
pub struct Installation {
    pub namespace: String,
    pub configuration: String,
    pub user: String,
    pub label_objects: bool,
}

/// What the families look at, and how the configuration tunes them.
#[derive(Clone, Default, PartialEq)]
pub struct Demand {
    pub inspections: BTreeMap<(Scope, &'static str, Coverage), Hook>,
    pub areas: Arc<Areas>,
    pub admission: Option<AdmissionConfiguration>,
}

pub struct Plan {
    pub demand: Demand,
    pub own: Installation,
    /// Whether no tenant user's write to a namespace can get past the guards by what it holds, or
    /// by our being down. Rights on namespaces are given only then.
    pub guards_namespaces: bool,
    phases: [Webhooks; 2],
}

pub struct Webhooks {
    pub groups: Vec<Group>,
    /// One for each group, the adviser, and the probe. They have no `clientConfig` yet.
    pub rendered: Vec<MutatingWebhook>,
    pub digest: String,
}

pub struct Group {
    pub scope: Scope,
    /// Which namespaces, if its scope has any.
    pub anchor: Anchor,
    pub tuning: Tuning,
    pub coverages: BTreeSet<Coverage>,
    /// `Verdict` fails closed.
    effort: Effort,
    label: Option<(&'static str, &'static str)>,
    only_cordoned: bool,
}

impl Installation {
    pub(super) fn spared_namespaces(&self) -> [&str; 2] {
        ["kube-system", &self.namespace]
    }

    pub(super) fn spares(&self, namespace: &str) -> bool {
        self.spared_namespaces().contains(&namespace)
    }
}

impl Demand {
    pub fn of(snapshot: &Snapshot, areas: Arc<Areas>) -> Self {
        let of_cluster: Vec<_> = Inspection::of_cluster(snapshot).collect();
        let of_tenants = snapshot.tenants().flat_map(|tenant| &tenant.policy().inspections);
        let all = (of_cluster.iter().map(|it| (Scope::Cluster, it)))
            .chain(of_tenants.map(|it| (Scope::Namespaced, it)));
        Self {
            inspections: all.map(|(scope, it)| (key(scope, it), it.family.hook())).collect(),
            areas,
            admission: snapshot.settings().spec.admission.clone(),
        }
    }

    /// What [`Self::of`] gives for `new`. Most changes ask for nothing new, and cost no look at
    /// every Tenant.
    pub(super) fn revised(self, old: &Snapshot, new: &Snapshot) -> Self {
        let changes = new.changes_since(old);
        let areas = match Areas::may_differ(old, new, &changes) {
            true => Arc::new(Areas::of(new)),
            false => self.areas.clone(),
        };
        let leaves_it = |change: &Change| {
            let Change::Tenant(name) = change else { return true };
            match [old, new].map(|it| it.tenant(name).map(|it| &it.policy().inspections)) {
                [None, Some(added)] => added.iter().all(|it| self.holds(Scope::Namespaced, it)),
                [before, after] => before == after,
            }
        };
        match std::ptr::eq(old.settings(), new.settings()) && changes.iter().all(leaves_it) {
            true => Self { areas, ..self },
            false => Self::of(new, areas),
        }
    }

    pub fn holds(&self, scope: Scope, inspection: &Inspection) -> bool {
        self.inspections.contains_key(&key(scope, inspection))
    }

    pub fn all(&self) -> impl Iterator<Item = (Scope, &Anchor, &Coverage, Hook)> {
        let by_rules = self.inspections.iter();
        let by_areas = self.areas.0.iter().flat_map(|(anchor, area)| {
            let all = area.inspections.iter();
            all.map(move |((_, it), hook)| (Scope::Namespaced, anchor, it, *hook))
        });
        by_rules.map(|((scope, _, it), hook)| (*scope, &Anchor::Tenants, it, *hook)).chain(by_areas)
    }
}

impl Plan {
    pub fn new(demand: Demand, hooks: &Hooks, plurals: &Plurals, own: &Installation) -> Self {
        let phases = Phase::BOTH.map(|phase| {
            let groups = groups(&demand, hooks, phase, own);
            let mut rendered: Vec<MutatingWebhook> = Vec::new();
            for (position, group) in groups.iter().enumerate() {
                let mut webhook = group.render(phase, plurals, &demand.areas, own);
                while rendered.iter().any(|earlier| earlier.name == webhook.name) {
                    webhook.name = format!("{position}.{}", webhook.name);
                }
                rendered.push(webhook);
            }
            rendered.extend(adviser::webhook(phase, &groups));
            rendered.push(probe::webhook(phase, own));
            Webhooks { groups, digest: digest(&rendered), rendered }
        });
        let guards_namespaces = Self::would_guard_namespaces(hooks);
        Self { demand, own: own.clone(), guards_namespaces, phases }
    }

    pub fn would_guard_namespaces(hooks: &Hooks) -> bool {
        Phase::BOTH.into_iter().all(|phase| hooks.is_airtight(Namespaces.hook(), phase))
    }

    pub fn webhooks(&self, phase: Phase) -> &Webhooks {
        &self.phases[phase as usize]
    }
}

impl Group {
    fn render(
        &self,
        phase: Phase,
        plurals: &Plurals,
        areas: &Areas,
        own: &Installation,
    ) -> MutatingWebhook {
        let (mut namespaces, mut objects) =
            (self.tuning.namespaces.clone(), self.tuning.objects.clone());
        objects.extend(self.label.map(|(key, value)| requirement(key, "In", &[value])));
        namespaces
            .extend(self.only_cordoned.then(|| requirement(labels::CORDONED, "In", &["true"])));
        let is_vague = self.coverages.iter().any(|it| plurals.of(it).is_none());
        let mut ours = vec![
            ("not-by-nodes", Some(conditions::not_by_nodes())),
            ("covered-kinds", conditions::covered_kinds(&self.coverages).filter(|_| is_vague)),
            ("metadata-changes", conditions::metadata_changes(&self.coverages)),
        ];
        match self.scope {
            Scope::Namespaced => {
                namespaces.extend(areas.requirements(&self.anchor));
                namespaces.push(requirement(labels::NAME, "NotIn", &own.spared_namespaces()));
            }
            Scope::Cluster => ours.extend([
                ("not-by-node-controllers", Some(conditions::not_by_node_controllers())),
                ("not-our-start", Some(conditions::not_our_start(own))),
                ("namespace-of-a-tenant", Some(conditions::namespace_of_a_tenant(own))),
            ]),
        }
        let configured = self.tuning.conditions.iter().take(MOST_CONDITIONS).enumerate();
        let all = (ours.into_iter().filter_map(|(name, it)| Some((name.into(), it?))))
            .chain(configured.map(|(position, it)| (format!("configured-{position}"), it.clone())));

        let (failure_policy, seconds) = match self.effort {
            Effort::Verdict => ("Fail", VERDICT_SECONDS),
            _ => ("Ignore", OPTIONAL_SECONDS),
        };
        MutatingWebhook {
            rules: Some(self.rules(plurals)),
            namespace_selector: selector(namespaces),
            object_selector: selector(objects),
            match_conditions: Some(
                all.map(|(name, expression)| MatchCondition { name, expression }).collect(),
            ),
            failure_policy: Some(failure_policy.into()),
            timeout_seconds: Some(self.tuning.seconds.unwrap_or(seconds)),
            // A later webhook may add a container.
            reinvocation_policy: (phase == Phase::Mutating)
                .then(|| if self.tuning.never_again { "Never" } else { "IfNeeded" }.into()),
            ..blank(self.name(), phase)
        }
    }

    fn name(&self) -> String {
        let is_usable = |name: &&String| {
            name.len() <= 200 && is_dns_subdomain(name) && name.split('.').count() >= 3
        };
        let configured = self.tuning.entry.as_ref().map(|(_, name)| name).filter(is_usable);
        configured.filter(|name| !name.ends_with(DOMAIN)).cloned().unwrap_or_else(|| {
            let stem = match (self.effort, self.scope) {
                _ if self.only_cordoned => "cordoned",
                (Effort::Convenience, _) => "labels",
                (Effort::Advice, _) => "advice",
                (Effort::Verdict, Scope::Cluster) => "cluster",
                (Effort::Verdict, Scope::Namespaced) => match &self.anchor {
                    Anchor::Tenants => "tenants",
                    Anchor::Except(none) if none.is_empty() => "everywhere",
                    _ => "quotas",
                },
            };
            format!("{stem}{}.{DOMAIN}", self.label.map_or("", |_| "-labelled"))
        })
    }

    fn rules(&self, plurals: &Plurals) -> Vec<RuleWithOperations> {
        let distinct = self.coverages.iter().map(|it| {
            let group = if it.group.contains('*') { "*" } else { &it.group };
            (group, plurals.of(it).unwrap_or("*"), it.subresources, it.operations)
        });
        let mut rules: BTreeSet<_> = distinct.collect();
        if rules.len() > MOST_RULES {
            rules =
                rules.into_iter().map(|(_, _, parts, verbs)| ("*", "*", parts, verbs)).collect();
        }
        let rules = rules.into_iter().map(|(group, plural, subresources, operations)| {
            let resource = |part| format!("{plural}/{part}").trim_end_matches('/').to_owned();
            RuleWithOperations {
                api_groups: Some(vec![group.into()]),
                api_versions: Some(vec!["*".into()]),
                resources: Some(subresources.iter().map(resource).collect()),
                operations: Some(operations.iter().map(|it| it.as_str().into()).collect()),
                scope: Some(format!("{:?}", self.scope)),
            }
        });
        rules.collect()
    }
}

/// Has every field that the API server would default, so that it is stored as it is written.
pub fn blank(name: String, phase: Phase) -> MutatingWebhook {
    MutatingWebhook {
        name,
        admission_review_versions: vec!["v1".into()],
        side_effects: "NoneOnDryRun".into(),
        match_policy: Some("Equivalent".into()),
        failure_policy: Some("Ignore".into()),
        timeout_seconds: Some(OPTIONAL_SECONDS),
        reinvocation_policy: (phase == Phase::Mutating).then(|| "Never".into()),
        ..MutatingWebhook::default()
    }
}

pub fn requirement(key: &str, operator: &str, values: &[&str]) -> LabelSelectorRequirement {
    let values = (!values.is_empty()).then(|| values.iter().map(ToString::to_string).collect());
    LabelSelectorRequirement { key: key.into(), operator: operator.into(), values }
}

pub fn selector(requirements: Vec<LabelSelectorRequirement>) -> Option<LabelSelector> {
    let match_expressions = Some(requirements).filter(|all| !all.is_empty());
    Some(LabelSelector { match_expressions, match_labels: None })
}

fn groups(demand: &Demand, hooks: &Hooks, phase: Phase, own: &Installation) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (scope, anchor, coverage, hook) in demand.all() {
        let is_wanted = match (phase, coverage.effort) {
            (Phase::Mutating, Effort::Convenience) => own.label_objects,
            (Phase::Mutating, _) => coverage.mutates,
            (Phase::Validating, effort) => effort != Effort::Convenience,
        };
        let names = [&coverage.group, coverage.plural.as_ref().unwrap_or(&coverage.kind)];
        if !is_wanted || !names.iter().all(|it| can_exist(it)) {
            continue;
        }
        for tuning in hooks.tunings(hook, phase) {
            let most = if tuning.fails_open { Effort::Advice } else { Effort::Verdict };
            let (effort, label) = (coverage.effort.min(most), coverage.label);
            let only_cordoned = coverage.only_cordoned;
            let is_alike = |it: &&mut Group| {
                (it.scope, &it.anchor, it.effort, it.label, it.only_cordoned)
                    == (scope, anchor, effort, label, only_cordoned)
                    && it.tuning.is_like(&tuning)
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => drop(group.coverages.insert(coverage.clone())),
                None => {
                    let (anchor, coverages) = (anchor.clone(), [coverage.clone()].into());
                    groups.push(Group {
                        scope,
                        anchor,
                        tuning,
                        coverages,
                        effort,
                        label,
                        only_cordoned,
                    });
                }
            }
        }
    }
    groups.sort_by_key(|it| {
        (
            std::cmp::Reverse(it.effort),
            it.anchor.clone(),
            it.only_cordoned,
            it.tuning.narrows(),
            it.label,
        )
    });
    groups
}

fn key(scope: Scope, inspection: &Inspection) -> (Scope, &'static str, Coverage) {
    (scope, inspection.family.name(), inspection.coverage.clone())
}

/// A Tenant's text goes into rules and expressions that all Tenants share. What no group or kind
/// can be called matches nothing, and is left out.
fn can_exist(pattern: &str) -> bool {
    pattern.len() <= 253
        && pattern.chars().all(|it| it.is_ascii_alphanumeric() || "-.*".contains(it))
}
