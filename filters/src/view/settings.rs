//! Reads GlobalProxySettings and ProxySettings: what they grant, and what their status must say.

use std::{collections::BTreeSet, fmt, sync::Arc};

use tenantgate_api::{
    ClusterOperation, ClusterResource, GlobalProxySettings, ProxyKind, ProxyOperation,
    ProxySetting, Selector,
};

use super::sight::ANY;
use crate::{
    admit::validation::fields::{self, each},
    index::TenantFacts,
    rules::{At, Fault},
    user::{Principal, Principals},
};

pub struct Review {
    /// The parts that cannot be used. The others hold without them.
    pub faults: Vec<Fault>,
    /// The parts that are valid, and ask for what is not given.
    pub in_vain: Vec<Fault>,
}

/// One usable entry of a rule's `clusterResources`.
pub(crate) struct GlobalGrant {
    pub rule: usize,
    pub subjects: Arc<Principals>,
    pub selection: Arc<Selection>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Selection {
    pub groups: BTreeSet<String>,
    plurals: BTreeSet<String>,
    pub selector: Selector,
}

impl Review {
    pub fn of_global(settings: &GlobalProxySettings) -> Self {
        let ((), in_vain) = At::collect(|root| {
            each(&settings.spec.rules, &root.field("spec.rules"), |rule, at| {
                each(&rule.cluster_resources, &at.field("clusterResources"), |entry, at| {
                    let writes = [ClusterOperation::Update, ClusterOperation::Delete];
                    if !lists(entry) {
                        at.field("operations").fault("shows nothing without List");
                    } else if writes.iter().any(|it| entry.operations.contains(it)) {
                        at.field("operations").fault("Update and Delete are left to RBAC");
                    }
                });
            });
        });
        Self { faults: compile(settings).1, in_vain }
    }

    /// `tenant` is that of the setting's namespace.
    pub fn in_tenant(setting: &ProxySetting, tenant: Option<&TenantFacts>) -> Self {
        let Some(tenant) = tenant.filter(|it| it.readable) else {
            let owner = if tenant.is_some() { "a Tenant that cannot be read" } else { "no Tenant" };
            let problem = format!("belongs to {owner}, so there is no view to share");
            let ((), faults) = At::collect(|root| root.field("metadata.namespace").fault(problem));
            return Self { faults, in_vain: Vec::new() };
        };
        let has_nodes = !tenant.object.spec.node_selector.is_empty();
        let ((), in_vain) = At::collect(|root| {
            each(&setting.spec.subjects, &root.field("spec.subjects"), |subject, at| {
                if !subject.cluster_resources.is_empty() {
                    let why = "adds nothing to the Tenant's own view; GlobalProxySettings can";
                    at.field("clusterResources").fault(why);
                }
                each(&subject.proxy_settings, &at.field("proxySettings"), |asked, at| {
                    if asked.operations.iter().any(|it| *it != ProxyOperation::List) {
                        at.fault("only the Tenant itself can grant Update and Delete");
                    }
                    if asked.kind == ProxyKind::Nodes && !has_nodes {
                        at.fault("shows no node, since the Tenant has no nodeSelector");
                    }
                });
            });
        });
        Self { faults: subject_faults(setting), in_vain }
    }
}

impl Selection {
    pub fn covers(&self, group: &str, plural: &str) -> bool {
        let has = |names: &BTreeSet<String>, name| names.contains(name) || names.contains(ANY);
        has(&self.groups, group) && has(&self.plurals, plural)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {:?} labelled {}", self.plurals, self.groups, self.selector)
    }
}

/// In the order of the rules. A subject or an entry with a fault is left out.
pub(crate) fn compile(settings: &GlobalProxySettings) -> (Vec<GlobalGrant>, Vec<Fault>) {
    At::collect(|root| {
        let mut grants = Vec::new();
        for (position, rule) in settings.spec.rules.iter().enumerate() {
            let at = root.field("spec.rules").index(position);
            let subjects = at.field("subjects").each(&rule.subjects, |subject, at| {
                fields::subject(subject.kind, &subject.name, at);
                Principal::of_subject(subject.kind, &subject.name)
            });
            let subjects = Arc::new(Principals::from_iter(subjects));
            grants.extend(at.field("clusterResources").each(
                &rule.cluster_resources,
                |entry, at| {
                    let selection = Arc::new(Selection {
                        groups: entry.api_groups.iter().cloned().collect(),
                        plurals: entry.resources.iter().cloned().collect(),
                        selector: at.field("selector").ok(Selector::try_from(&entry.selector))?,
                    });
                    let subjects = subjects.clone();
                    lists(entry).then_some(GlobalGrant { rule: position, subjects, selection })
                },
            ));
        }
        grants
    })
}

/// What is wrong with a ProxySetting wherever it is.
fn subject_faults(setting: &ProxySetting) -> Vec<Fault> {
    let check = |root: &At| {
        each(&setting.spec.subjects, &root.field("spec.subjects"), |subject, at| {
            fields::subject(subject.kind, &subject.name, at);
        });
    };
    At::collect(check).1
}

fn lists(entry: &ClusterResource) -> bool {
    entry.operations.is_empty() || entry.operations.contains(&ClusterOperation::List)
}
