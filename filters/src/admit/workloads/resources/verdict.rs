//! Judges each request and limit. A deny or an audit matches an amount that breaks its policy, and
//! an allow one that keeps it.

use serde_json::Value;
use tenantgate_api::{Action, quantity::Quantity};

use super::{List, Place, Treatment, mutation::ceiling, plan::Plan};
use crate::{
    admit::{
        Findings, Violation,
        workloads::{Member, Workload, amount},
    },
    rules::Applied,
};

const REASON: &str = "ForbiddenPodResources";

/// One request or limit, which may be absent.
struct Slot<'a> {
    holder: &'a Member<'a>,
    place: Place,
    list: List,
    name: &'a str,
}

pub(super) fn check(plan: &Plan<'_>, workload: &Workload<'_>, findings: &mut Findings) {
    for (place, entries) in plan.0.iter().filter(|(_, entries)| !entries.is_empty()) {
        let holders = match place {
            Place::Each(part) => workload.members(*part).collect(),
            Place::Pod => {
                let path = workload.path("").trim_end_matches('.').into();
                vec![Member { path, value: workload.spec }]
            }
        };

        for holder in &holders {
            if findings.is_full() {
                return;
            }
            for (&(list, name), policies) in entries {
                let checks = policies.rsplit(|it| !it.policy.is_checked()).next();
                Slot { holder, place: *place, list, name }
                    .judge(checks.unwrap_or_default(), findings);
            }
        }
    }
}

impl Slot<'_> {
    fn judge(&self, checks: &[Applied<Treatment>], findings: &mut Findings) {
        // Of the last allow or deny that matched: what it objects to, if anything.
        let mut decisive = None;
        let mut unmet = Vec::new();
        for rule in checks {
            match (rule.action, self.breach(rule.policy)) {
                (Action::Allow, None) => decisive = Some(Vec::new()),
                (Action::Allow, Some(problem)) => unmet.push((&*rule.source, problem)),
                (Action::Deny, Some(problem)) => decisive = Some(vec![(&*rule.source, problem)]),
                (Action::Audit, Some(problem)) => {
                    findings.audit(&self.violation(&rule.source, &problem));
                }
                (_, None) => {}
            }
        }

        let (sources, mut problems): (Vec<_>, Vec<_>) =
            decisive.unwrap_or(unmet).into_iter().unzip();
        if !problems.is_empty() {
            problems.dedup();
            findings.refuse(self.violation(&sources.join(", "), &problems.join(", or ")));
        }
    }

    /// `None` if it complies. The words name the request, so that an update which changes either
    /// amount is not excused as the old violation.
    fn breach(&self, treatment: Treatment) -> Option<String> {
        let [request, limit] = List::BOTH.map(|list| self.get(list));
        match treatment {
            Treatment::Preserve | Treatment::Default(_) => None,
            Treatment::Remove => self.get(self.list).map(|_| match self.list {
                List::Requests if limit.is_some() => {
                    "must not be set, and a Pod that has the limit is given a request".into()
                }
                _ => "must not be set".into(),
            }),
            Treatment::MatchRequest => {
                let Some(request) = request else {
                    return limit.map(|_| "must not be set without a request".into());
                };
                let read = |value| amount(value).ok_or(value);
                (limit.map(read) != Some(read(request)))
                    .then(|| format!("must equal the request of {}", shown(request)))
            }
            Treatment::Ratio(ratio) => self.breach_of_ratio(ratio),
        }
    }

    fn breach_of_ratio(&self, ratio: Quantity) -> Option<String> {
        let times = ratio.to_f64();
        let Some(request) = self.get(List::Requests) else {
            let hint = match self.place {
                Place::Pod => " at Pod level, as the rule does not target only containers",
                Place::Each(_) => "",
            };
            return Some(format!("needs a request{hint}, and must be at most {times} times that"));
        };
        let Some(requested) = amount(request).filter(|it| *it > Quantity::ZERO) else {
            let request = shown(request);
            return Some(format!("needs a request above 0 and below 1.7e29, and not {request}"));
        };

        let most = ceiling(self.name, requested, ratio);
        let limit = self.get(List::Limits).and_then(amount);
        // Unrounded, so that 2.2Gi is twice 1.1Gi.
        let exact = most.max(requested.times(ratio, 3));
        if limit.is_some_and(|limit| exact.is_none_or(|exact| limit <= exact)) {
            return None;
        }
        Some(match most {
            Some(most) => {
                format!("must be set to at most {most}, {times} times the request of {requested}")
            }
            None => "must be set to less than 1.7e29".into(),
        })
    }

    fn get(&self, list: List) -> Option<&Value> {
        self.holder.value["resources"][list.field()].get(self.name)
    }

    fn violation(&self, source: &str, problem: &str) -> Violation {
        let Self { holder, list, name, .. } = self;
        let field = format!("{}.resources.{}[{name:?}]", holder.path, list.field());
        let mut violation = Violation::new(REASON, source, &field, problem);
        violation.value = self.get(*list).map(|it| it.as_str().map_or(it.to_string(), Into::into));
        violation
    }
}

/// What is no quantity is a tenant's text, so it is quoted and cut short.
fn shown(value: &Value) -> String {
    amount(value).map_or_else(|| format!("{:.64}", value.to_string()), |it| it.to_string())
}
