//! `enforce.workloads.security`: a verdict on the seccomp and AppArmor profile of each container.

#[cfg(test)]
mod tests;

use std::fmt;

use serde_json::Value;
use tenantgate_api::{Open, PodPart, ProfileMatcher, SecurityRule};

use super::{Policy, Targets, Workload, policy::one_of_each};
use crate::{
    admit::{Findings, fields::text},
    rules::{Applied, At, Candidate, Matcher, decide},
};

const MOST_MATCHERS: usize = 64;
const RUNTIME_DEFAULT: &str = "RuntimeDefault";
const LOCALHOST: &str = "Localhost";
const UNCONFINED: &str = "Unconfined";
const TYPES: [&str; 3] = [RUNTIME_DEFAULT, LOCALHOST, UNCONFINED];

const MECHANISMS: [Mechanism; 2] = [
    Mechanism { field: "seccompProfile", annotation: None, matchers: |it| &it.seccomp },
    Mechanism {
        field: "appArmorProfile",
        annotation: Some("container.apparmor.security.beta.kubernetes.io/"),
        matchers: |it| &it.app_armor,
    },
];

pub(super) struct Profiles {
    seccomp: Vec<Listed>,
    app_armor: Vec<Listed>,
}

struct Mechanism {
    /// In a security context.
    field: &'static str,
    /// With a container's name after it, an older way to give that container a profile.
    annotation: Option<&'static str>,
    matchers: fn(&Profiles) -> &[Listed],
}

struct Listed {
    types: Vec<&'static str>,
    names: Vec<Matcher>,
}

#[derive(Clone, Copy)]
enum Profile<'a> {
    Unset,
    /// The runtime ignores whatever profile such a container names.
    Privileged,
    Named {
        kind: &'a str,
        name: &'a str,
    },
}

pub(super) fn check(
    rules: &[Applied<&Policy>],
    workload: &Workload<'_>,
    subresource: &str,
    findings: &mut Findings,
) {
    let is_judged = rules.iter().any(|rule| rule.policy.profiles.judges(subresource));
    if !is_judged || workload.spec["os"]["name"] == "windows" {
        return;
    }
    for mechanism in &MECHANISMS {
        let mut judge = |selects: &dyn Fn(&Targets) -> bool, field: &str, profile: Profile<'_>| {
            let rules = rules.iter().filter(|rule| selects(&rule.policy.targets));
            let rules = rules.map(|rule| rule.map(|it| (mechanism.matchers)(&it.profiles)));
            let value = &profile.to_string();
            let candidate = Candidate { field, value, reason: "ForbiddenPodSecurityProfile" };
            decide(&Vec::from_iter(rules), &candidate, |it| it.matches(profile), findings);
        };
        let field = workload.path(&format!("securityContext.{}", mechanism.field));
        let default = mechanism.own(workload.spec).unwrap_or(Profile::Unset);
        judge(&|targets| targets.select_pod_default(workload.kind), &field, default);
        for part in PodPart::CONTAINERS {
            for container in workload.members(part) {
                let field = format!("the {} of {}", mechanism.field, container.path);
                let profile = mechanism.overriding(container.value, workload).unwrap_or(default);
                judge(&|targets| targets.select_part(workload.kind, part), &field, profile);
            }
        }
    }
}

impl Profiles {
    pub(super) fn compile(spec: &Open<SecurityRule>, at: &At) -> Self {
        let spec = at.known(spec);
        let list = |specs: &[Open<ProfileMatcher>], at: At| {
            at.at_most(MOST_MATCHERS, specs.len());
            at.each(specs, |spec, at| Some(Listed::compile(at.known(spec), at)))
        };
        Self {
            seccomp: list(&spec.seccomp_profiles, at.field("seccompProfiles")),
            app_armor: list(&spec.app_armor_profiles, at.field("appArmorProfiles")),
        }
    }

    pub(super) fn judges(&self, subresource: &str) -> bool {
        ["", "ephemeralcontainers"].contains(&subresource)
            && !(self.seccomp.is_empty() && self.app_armor.is_empty())
    }
}

impl Mechanism {
    /// What the security context of a Pod spec or a container says.
    fn own<'a>(&self, holder: &'a Value) -> Option<Profile<'a>> {
        let profile = &holder["securityContext"][self.field];
        let name = text(&profile["localhostProfile"]).unwrap_or_default();
        text(&profile["type"]).map(|kind| Profile::Named { kind, name })
    }

    /// What keeps a container from inheriting its Pod's profile.
    fn overriding<'a>(&self, container: &'a Value, workload: &Workload<'a>) -> Option<Profile<'a>> {
        if container["securityContext"]["privileged"] == true {
            return Some(Profile::Privileged);
        }
        self.own(container).or_else(|| {
            let key = format!("{}{}", self.annotation?, text(&container["name"])?);
            workload.template["metadata"]["annotations"][key].as_str().map(Profile::of_annotation)
        })
    }
}

impl Listed {
    fn compile(spec: &ProfileMatcher, at: &At) -> Self {
        let (at_types, at_names) = (at.field("types"), at.field("localhostProfiles"));
        let types = one_of_each(&TYPES, &spec.types, &at_types);
        at_types.at_most(TYPES.len(), spec.types.len());
        at_names.at_most(MOST_MATCHERS, spec.localhost_profiles.len());
        if spec.types.is_empty() {
            at_types.fault(format!("needs at least one of {}", TYPES.join(", ")));
        } else if !spec.localhost_profiles.is_empty() && !types.contains(&LOCALHOST) {
            at_types.fault("needs Localhost, since there are localhostProfiles");
        }
        let name = |spec, at: &At| Matcher::compile(at.known(spec), at);
        Self { types, names: at_names.each(&spec.localhost_profiles, name) }
    }

    fn matches(&self, profile: Profile<'_>) -> bool {
        let is_listed = |name: &str| {
            !name.is_empty()
                && (self.names.is_empty() || self.names.iter().any(|it| it.matches(name)))
        };
        match profile {
            Profile::Unset => false,
            Profile::Privileged => self.types.contains(&UNCONFINED),
            Profile::Named { kind, name } => {
                self.types.contains(&kind) && (kind != LOCALHOST || is_listed(name))
            }
        }
    }
}

impl<'a> Profile<'a> {
    fn of_annotation(value: &'a str) -> Self {
        match (value, value.strip_prefix("localhost/")) {
            ("runtime/default", _) => Self::Named { kind: RUNTIME_DEFAULT, name: "" },
            ("unconfined", _) => Self::Named { kind: UNCONFINED, name: "" },
            (_, Some(name)) if !name.is_empty() => Self::Named { kind: LOCALHOST, name },
            _ => Self::Unset,
        }
    }
}

/// `RuntimeDefault, Localhost (a, /^b/)`.
impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.names.iter().map(ToString::to_string)).join(", ");
        let shown = self.types.iter().map(|kind| match *kind {
            LOCALHOST if !names.is_empty() => format!("{kind} ({names})"),
            kind => kind.into(),
        });
        f.write_str(&Vec::from_iter(shown).join(", "))
    }
}

impl fmt::Display for Profile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("unset"),
            Self::Privileged => write!(f, "{UNCONFINED}, as it is privileged"),
            Self::Named { kind, name: "" } => f.write_str(kind),
            Self::Named { kind, name } => write!(f, "{kind} {name}"),
        }
    }
}
