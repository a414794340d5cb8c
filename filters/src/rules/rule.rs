//! One entry of `spec.rules`, compiled: one field for each family.

use std::{collections::BTreeSet, sync::Arc};

use tenantgate_api::{self as api, Action};

use super::{At, audience::Audience};
use crate::{
    admit::{
        devices::ClassMatcher, hostnames::HostnameRule, metadata::MetadataPolicy,
        network::NetworkRule, services::ServiceRule, volumes::VolumeMatcher, workloads,
    },
    cel::{Expression, Footprint},
    mutate::Mutation,
};

const MOST_CONDITIONS: usize = 64;
const CONDITION_VARIABLES: [&str; 3] = ["object", "request", "volume"];

pub struct Rule {
    /// Its path in the Tenant, as messages name it.
    pub source: Arc<str>,
    /// The rule as written, with its templates rendered.
    pub spec: api::Rule,
    pub(crate) audience: Vec<Audience>,
    pub mutations: Vec<Mutation>,
    pub action: Action,
    /// They gate everything under `enforce`.
    pub conditions: Conditions,
    pub device_classes: Vec<ClassMatcher>,
    pub volumes: Vec<VolumeMatcher>,
    pub workloads: Option<workloads::Policy>,
    pub disruption_budgets: Option<workloads::budgets::BudgetPolicy>,
    pub services: Option<ServiceRule>,
    pub hostnames: Option<HostnameRule>,
    pub network: Option<NetworkRule>,
    pub metadata: Vec<MetadataPolicy>,
}

/// CEL expressions that must all hold, each with the name that messages give it.
#[derive(Default)]
pub struct Conditions {
    pub(crate) named: Vec<(String, Expression)>,
    pub(crate) footprint: Footprint,
}

impl Rule {
    pub(super) fn compile(spec: api::Rule, at: &At) -> Self {
        let none = api::Enforcement::default();
        let enforce = spec.enforce.as_ref().unwrap_or(&none);
        let at_enforce = at.field("enforce");
        Self {
            source: at.path().into(),
            audience: at.field("audience").each(&spec.audience, Audience::compile),
            mutations: Mutation::compile_all(&spec, at),
            action: enforce.action,
            conditions: Conditions::compile(&enforce.conditions, &at_enforce.field("conditions")),
            device_classes: ClassMatcher::compile_all(enforce, &at_enforce),
            volumes: VolumeMatcher::compile_all(enforce, &at_enforce),
            workloads: workloads::Policy::compile(enforce, &at_enforce),
            disruption_budgets: workloads::budgets::BudgetPolicy::compile(enforce, &at_enforce),
            services: ServiceRule::compile(enforce, &at_enforce),
            hostnames: HostnameRule::compile(enforce, &at_enforce),
            network: NetworkRule::compile(enforce, &at_enforce),
            metadata: at_enforce.field("metadata").each(&enforce.metadata, MetadataPolicy::compile),
            spec,
        }
    }
}

impl Conditions {
    pub fn compile(specs: &[api::RuleCondition], at: &At) -> Self {
        at.at_most(MOST_CONDITIONS, specs.len());
        let mut names = BTreeSet::new();
        let mut conditions = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            let at = at.index(index);
            if let Some(name) = &spec.name {
                if !api::names::is_dns_label(name) {
                    at.field("name").fault(format!("{name:?} is not a DNS label"));
                } else if !names.insert(name) {
                    at.field("name").fault(format!("{name:?} is used twice"));
                }
            }
            let expression = Expression::compile(&spec.expression, &CONDITION_VARIABLES);
            let name = spec.name.clone().unwrap_or_else(|| format!("conditions[{index}]"));
            conditions.extend(at.field("expression").ok(expression).map(|it| (name, it)));
        }
        Self { footprint: Footprint::of(conditions.iter().map(|it| &it.1)), named: conditions }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }
}
