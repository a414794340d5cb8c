//! `enforce.workloads.registries`: a verdict on each image reference, then on its pull policy.

use std::fmt;

use tenantgate_api::{Action, PodPart, RegistryMatcher};

use super::{Image, Policy, Workload, image, policy::one_of_each};
use crate::{
    admit::{Findings, Violation},
    rules::{Applied, At, Candidate, Matcher, decide},
};

pub(super) const FORBIDDEN: &str = "ForbiddenContainerRegistry";
const PULL_POLICIES: [&str; 3] = ["Always", "IfNotPresent", "Never"];
const DOCKER_HUB: &str = "docker.io";

pub(super) struct Registry {
    matcher: Matcher,
    pull_policies: Vec<&'static str>,
    /// Whether the listed hosts are the unwanted ones. A reference with no host may be pulled from
    /// Docker Hub or from elsewhere, so it counts as Docker Hub's only where that goes against it.
    lists_unwanted: bool,
}

pub(super) fn check(rules: &[Applied<&Policy>], workload: &Workload<'_>, findings: &mut Findings) {
    for part in PodPart::ALL {
        let rules = rules.iter().filter(|it| it.policy.targets.select_part(workload.kind, part));
        let rules: Vec<_> = rules.map(|rule| rule.map(|it| it.registries.as_slice())).collect();
        for image in workload.images(part) {
            let (field, value) = (&image.field, image.reference);
            let candidate = Candidate { field, value, reason: FORBIDDEN };
            if let Some(allowing) = decide(&rules, &candidate, |it| it.matches(value), findings) {
                check_pull_policy(
                    &image,
                    &allowing.policy.pull_policies,
                    &allowing.source,
                    findings,
                );
            }
        }
    }
}

/// The violation is the image's, so that a new image under an old, forbidden policy is a new one.
pub(super) fn check_pull_policy(
    image: &Image<'_>,
    allowed: &[&str],
    source: &str,
    findings: &mut Findings,
) {
    if !allowed.is_empty() && !allowed.contains(&image.pull_policy) {
        let problem =
            format!("has the pull policy {:?}; allowed: {}", image.pull_policy, allowed.join(", "));
        let violation = Violation::new("ForbiddenPullPolicy", source, &image.field, problem);
        findings.refuse(violation.of_value(image.reference));
    }
}

impl Registry {
    pub(super) fn compile(spec: &RegistryMatcher, action: Action, at: &At) -> Option<Self> {
        let pull_policies = one_of_each(&PULL_POLICIES, &spec.policy, &at.field("policy"));
        let lists_unwanted = (action == Action::Allow) == spec.reference.negate;
        Some(Self {
            matcher: Matcher::compile(&spec.reference, at)?,
            pull_policies,
            lists_unwanted,
        })
    }

    fn matches(&self, reference: &str) -> bool {
        let host = image::host(reference);
        let may_be_hub = self.lists_unwanted
            && host.is_none_or(|host| host.eq_ignore_ascii_case("index.docker.io"));
        self.matcher.matches_by(reference, |exact| {
            exact == reference
                || (exact.contains('.') && host.is_some_and(|it| it.eq_ignore_ascii_case(exact)))
                || (may_be_hub && exact == DOCKER_HUB)
        })
    }
}

impl fmt::Display for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.matcher.fmt(f)
    }
}
