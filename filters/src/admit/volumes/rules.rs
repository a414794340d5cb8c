//! `enforce.storage.volumes`: the verdict on a volume that has no Tenant and is reserved for no claim.

use std::{collections::BTreeSet, fmt};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::Value;
use tenantgate_api::{self as api, Action, Enforcement, Open, Selector, names::is_dns_label};

use super::{FIELD, REASON};
use crate::{
    admit::{Context, Findings},
    rules::{At, Candidate, decide},
};

const MOST_MATCHERS: usize = 64;

pub struct VolumeMatcher {
    name: Option<String>,
    selector: Selector,
}

impl VolumeMatcher {
    /// `at` is the `enforce` block.
    pub fn compile_all(enforce: &Enforcement, at: &At) -> Vec<Self> {
        let at = at.field("storage");
        let Some(storage) = enforce.storage.as_ref().and_then(|it| at.read(it)) else {
            return Vec::new();
        };
        let (specs, at) = (&at.known(storage).volumes, at.field("volumes"));
        at.at_most(MOST_MATCHERS, specs.len());

        let mut names = BTreeSet::new();
        for (index, spec) in specs.iter().enumerate() {
            let (Some(name), at) = (&spec.known.name, at.index(index).field("name")) else {
                continue;
            };
            if !is_dns_label(name) {
                at.fault(format!("{name:?} is not a DNS label"));
            } else if !names.insert(name) {
                at.fault(format!("{name:?} is used twice"));
            }
        }
        at.each(specs, Self::compile)
    }

    fn compile(spec: &Open<api::VolumeMatcher>, at: &At) -> Option<Self> {
        let (api::VolumeMatcher { name, selector }, at) = (at.known(spec), at.field("selector"));
        let selector = at.ok(selector.as_ref().ok_or("is required; {} matches every volume"))?;
        let selector = at.known(selector);
        at.field("matchExpressions").each(&selector.match_expressions, |it, at| Some(at.known(it)));

        let selector = at.ok(Selector::try_from(&LabelSelector::from(selector)))?;
        Some(Self { name: name.clone(), selector })
    }
}

/// Whether the rules allow the volume, or refuse it in `findings`. If neither, the guard stands.
pub(super) fn settle(
    context: &Context<'_>,
    claim: &Value,
    (name, volume): (&str, &Value),
    findings: &mut Findings,
) -> bool {
    let earlier = findings.violations.len();
    let rules = context.enforcing_on_volume(claim, volume, findings, |rule| {
        Some(rule.volumes.as_slice()).filter(|matchers| !matchers.is_empty())
    });

    let labels = Context::metadata(volume).labels.unwrap_or_default();
    let candidate = Candidate { field: FIELD, value: name, reason: REASON };
    decide(&rules, &candidate, |it| it.selector.matches(&labels), findings).is_some()
        || findings.violations.len() > earlier
}

/// Whatever its conditions say.
pub(super) fn any_allows(context: &Context<'_>) -> bool {
    context.rules().iter().any(|rule| rule.action == Action::Allow && !rule.volumes.is_empty())
}

/// `volumes labelled a=b (name)`.
impl fmt::Display for VolumeMatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.selector == Selector::default() {
            true => f.write_str("any volume")?,
            false => write!(f, "volumes labelled {}", self.selector)?,
        }
        self.name.iter().try_for_each(|name| write!(f, " ({name})"))
    }
}
