//! The Tenant options `containerRegistries` and `imagePullPolicies`, which hold for all of a Pod's
//! images whatever the rules allow.

use tenantgate_api::{ImagePullPolicy, PodPart, Tenant};

use super::{Image, Workload, image, registries};
use crate::{
    admit::{Findings, Violation},
    rules::{At, Matcher},
};

const REGISTRIES: &str = "spec.containerRegistries";
const PULL_POLICIES: &str = "spec.imagePullPolicies";

#[derive(Default)]
pub struct ImageOptions {
    hosts: Option<Matcher>,
    pull_policies: Vec<&'static str>,
}

impl ImageOptions {
    pub fn compile(tenant: &Tenant, root: &At) -> Self {
        let at = root.field(REGISTRIES).field("allowedRegex");
        let hosts = (tenant.spec.container_registries.as_ref())
            .map(|it| Matcher::of_option(&it.allowed, it.allowed_regex.as_deref(), &at));
        let pull_policies = tenant.spec.image_pull_policies.iter().map(|policy| match policy {
            ImagePullPolicy::Always => "Always",
            ImagePullPolicy::IfNotPresent => "IfNotPresent",
            ImagePullPolicy::Never => "Never",
        });
        Self { hosts, pull_policies: pull_policies.collect() }
    }

    pub(super) fn check(&self, pod: &Workload<'_>, findings: &mut Findings) {
        for image in PodPart::ALL.into_iter().flat_map(|part| pod.images(part)) {
            if findings.is_full() {
                return;
            }
            if let Some(hosts) = &self.hosts {
                check_host(&image, hosts, findings);
            }
            registries::check_pull_policy(&image, &self.pull_policies, PULL_POLICIES, findings);
        }
    }
}

fn check_host(image: &Image<'_>, hosts: &Matcher, findings: &mut Findings) {
    let (reason, problem) = match image::host(image.reference) {
        Some(host) if hosts.matches_by(host, |exact| exact.eq_ignore_ascii_case(host)) => return,
        Some(_) => (registries::FORBIDDEN, "is on a registry that is not allowed"),
        None => ("MissingFQCI", "does not start with a registry's host"),
    };
    let allowed = if hosts.is_empty() { "none".into() } else { hosts.to_string() };
    let problem = format!("{problem}; allowed: {allowed}");
    let violation = Violation::new(reason, REGISTRIES, &image.field, problem);
    findings.refuse(violation.of_value(image.reference));
}
