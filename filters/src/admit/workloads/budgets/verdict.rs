//! The verdict on one fact, and the excuse for a violation that the write makes no worse.

use serde_json::{Value, json};
use tenantgate_api::{Action, WorkloadKind};

use super::{BudgetPolicy, Limit, budget::KIND, cover::Fact, questions::Questions};
use crate::{
    admit::{Context, Findings, Violation, Write, fields::map_mut},
    rules::{Applied, Candidate, Rule, decide, enforced_by},
};

const REASON: &str = "ForbiddenDisruptionBudget";
const NAMES_SHOWN: usize = 5;

type Policies<'a> = Vec<Applied<&'a BudgetPolicy>>;

/// The rules that have something to ask of a write, where their conditions hold.
pub struct Rules<'a> {
    raised: Questions,
    current: Policies<'a>,
    /// Those whose conditions hold for the stored object.
    former: Policies<'a>,
}

impl<'a> Rules<'a> {
    /// `kinds` are those of the workloads that the write bears on.
    pub fn in_force(
        context: &'a Context<'_>,
        new: &Value,
        kinds: &[WorkloadKind],
        findings: &mut Findings,
    ) -> Self {
        let raised = Questions::raised_by(context.write, new);
        let asks =
            |policy: &&BudgetPolicy| kinds.iter().any(|it| policy.questions(*it).and(raised).any());
        let pick = |rule: &'a Rule| rule.disruption_budgets.as_ref().filter(asks);

        let current = context.enforcing(new, findings, pick);
        let scale = former_scale(context.write, new);
        let old = scale.as_ref().or(context.write.old).filter(|_| !current.is_empty());
        let former = old.map(|old| context.enforcing(old, &mut Findings::default(), pick));
        Self { raised, current, former: former.unwrap_or_default() }
    }

    pub fn is_empty(&self) -> bool {
        self.current.is_empty()
    }

    pub fn questions(&self, kind: WorkloadKind) -> Questions {
        let each = self.current.iter().map(|rule| rule.policy.questions(kind));
        each.fold(Questions::default(), Questions::or).and(self.raised)
    }

    /// Whether `former` was a violation too, and `fact` is no worse.
    pub fn excuse(&self, kind: WorkloadKind, fact: &Fact<'_>, former: Option<&Fact<'_>>) -> bool {
        let Some(former) = former else { return false };
        let is_no_worse = match (fact, former) {
            (Fact::Overlap(names), Fact::Overlap(before)) => {
                names.len() <= before.len()
                    && names.iter().all(|it| before.binary_search(it).is_ok())
            }
            (
                Fact::Evictable { count: Ok(count), .. },
                Fact::Evictable { count: Ok(before), .. },
            ) => {
                let rules = matchers(&self.current, kind, |it| it.evictable.as_slice());
                let enforcing = rules.iter().filter(|rule| rule.action != Action::Audit);
                enforcing.flat_map(|rule| rule.policy).all(|it| it.is_no_further(*count, *before))
            }
            _ => fact == former,
        };
        is_no_worse && verdict(&self.former, kind, "", former).is_refused()
    }

    /// `workload` reads as `Pod "web"`.
    pub fn judge(
        &self,
        (kind, workload): (WorkloadKind, &str),
        fact: &Fact<'_>,
        is_excused: bool,
        findings: &mut Findings,
    ) {
        let Findings { violations, mut audits, .. } = verdict(&self.current, kind, workload, fact);
        if findings.takes_audits() {
            findings.audits.append(&mut audits);
        }
        for violation in violations {
            if is_excused { findings.tolerate(&violation) } else { findings.refuse(violation) }
        }
    }

    /// Refuses the write, unless the rules only audit.
    pub fn give_up(&self, field: &str, cause: &str, findings: &mut Findings) {
        let rules = Vec::from_iter(self.current.iter().map(|it| it.map(std::slice::from_ref)));
        let problem = format!("cannot be judged: {cause}");
        match enforced_by(&rules) {
            Some(source) => {
                findings.refuse_unjudged(Violation::new(REASON, &source, field, problem))
            }
            None => findings.warn(format!("audit: {field} {problem}")),
        }
    }
}

fn verdict(rules: &Policies<'_>, kind: WorkloadKind, workload: &str, fact: &Fact<'_>) -> Findings {
    let mut findings = Findings::default();
    match fact {
        Fact::Overlap(names) => {
            let rules = matchers(rules, kind, |it| it.overlap.as_slice());
            let count = i64::try_from(names.len()).unwrap_or(i64::MAX);
            let more = (names.len() > NAMES_SHOWN).then_some("...");
            let shown = Vec::from_iter(names.iter().copied().take(NAMES_SHOWN).chain(more));
            let candidate = Candidate {
                field: &format!("the number of {KIND}s over {workload}:"),
                value: &format!("{count} ({})", shown.join(", ")),
                reason: REASON,
            };
            decide(&rules, &candidate, |limit: &Limit| limit.matches(count), &mut findings);
        }
        Fact::Evictable { budget, count, replicas } => {
            let rules = matchers(rules, kind, |it| it.evictable.as_slice());
            let field = &format!("the evictable replicas of {workload} under {KIND} {budget:?}:");
            match (count, enforced_by(&rules)) {
                (Ok(count), _) => {
                    let value = &format!("{count} of {replicas}");
                    let candidate = Candidate { field, value, reason: REASON };
                    decide(&rules, &candidate, |limit| limit.matches(*count), &mut findings);
                }
                (Err(cause), Some(source)) => {
                    let problem = format!("cannot be counted, as {cause}");
                    findings.refuse(Violation::new(REASON, &source, field, problem));
                }
                (Err(_), None) => {}
            }
        }
        Fact::Unhealthy { budget, policy } => {
            let rules = matchers(rules, kind, |it| &it.unhealthy);
            let field =
                &format!("the unhealthyPodEvictionPolicy of {KIND} {budget:?} over {workload}:");
            let candidate = Candidate { field, value: policy, reason: REASON };
            decide(&rules, &candidate, |listed| listed == policy, &mut findings);
        }
    }
    findings
}

/// One field of each rule that targets the kind.
fn matchers<'a, M>(
    rules: &'a Policies<'_>,
    kind: WorkloadKind,
    field: impl Fn(&'a BudgetPolicy) -> &'a [M],
) -> Vec<Applied<&'a [M]>> {
    let targeting = rules.iter().filter(|rule| rule.policy.kinds.contains(&kind));
    targeting.map(|rule| rule.map(|policy| field(policy))).collect()
}

/// For a write to `scale`, the proxy has read the whole controller, and the webhook is sent a Scale.
/// Conditions must see the same at both.
fn former_scale(write: &Write<'_>, scale: &Value) -> Option<Value> {
    let old = write.old.filter(|_| write.subresource() == "scale")?;
    let mut former = scale.clone();
    let replicas = json!(old["spec"]["replicas"].as_i64().unwrap_or(0));
    map_mut(&mut former, &["spec"])?.insert("replicas".into(), replicas);
    Some(former)
}
