//! Bounds the work on RBAC rules. A rule stands for each pair of its groups and resources, so one
//! Role can stand for hundreds of millions.

use k8s_openapi::api::authorization::v1::ResourceRule;

use crate::review::ANY;

/// How many pairs are spelt out for one answer.
pub const BUDGET: usize = 20_000;
/// A name counts once more for each of these that it fills.
const NAME_BYTES: usize = 64;
/// A pair counts once more for each of these among its verbs and object names, which it may copy.
const NAMES_A_PAIR: usize = 16;

pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(BUDGET)
    }
}

impl Budget {
    /// A rule that does not fit takes nothing, so that smaller ones still do.
    pub fn take(&mut self, rule: &ResourceRule) -> bool {
        self.0.checked_sub(cost(rule)).map(|left| self.0 = left).is_some()
    }
}

/// What the rules allow to list of the kinds that a CRD can define, with no repeats. The largest
/// rules are left out until the rest fit the budget.
pub fn listing(rules: &[ResourceRule]) -> Vec<ResourceRule> {
    let kept = |names: &Option<Vec<String>>, keeps: fn(&str) -> bool| {
        Some(names.iter().flatten().filter(|it| keeps(it)).cloned().collect())
    };
    let lists = |rule: &&ResourceRule| {
        rule.verbs.iter().any(|verb| verb == "list" || verb == ANY)
            && rule.resource_names.as_ref().is_none_or(Vec::is_empty)
    };
    // A CRD's group has a dot, and a subresource has no CRD.
    let of_definitions = |rule: &ResourceRule| ResourceRule {
        verbs: vec!["list".into()],
        api_groups: kept(&rule.api_groups, |group| group == ANY || group.contains('.')),
        resources: kept(&rule.resources, |plural| !plural.contains('/')),
        resource_names: None,
    };
    let rules = rules.iter().filter(lists).map(of_definitions).map(|rule| (cost(&rule), rule));
    let mut rules: Vec<_> = rules.filter(|(cost, _)| (1..=BUDGET).contains(cost)).collect();
    rules.sort_by(|(x, a), (y, b)| {
        (x, &a.api_groups, &a.resources).cmp(&(y, &b.api_groups, &b.resources))
    });
    rules.dedup();
    let mut budget = Budget::default();
    rules.into_iter().map(|(_, rule)| rule).take_while(|rule| budget.take(rule)).collect()
}

fn cost(rule: &ResourceRule) -> usize {
    let count = |names: &[String]| names.iter().map(|it| 1 + it.len() / NAME_BYTES).sum::<usize>();
    let [groups, resources, names] = [&rule.api_groups, &rule.resources, &rule.resource_names]
        .map(|names| count(names.as_deref().unwrap_or_default()));
    let each = 1 + (count(&rule.verbs) + names) / NAMES_A_PAIR;
    groups.saturating_mul(resources).saturating_mul(each)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Allows to list `r0`, `r1` and so on in the groups `g0.io`, `g1.io` and so on.
    pub fn wide(groups: usize, resources: usize) -> ResourceRule {
        ResourceRule {
            verbs: vec!["list".into()],
            api_groups: Some((0..groups).map(|it| format!("g{it}.io")).collect()),
            resources: Some((0..resources).map(|it| format!("r{it}")).collect()),
            resource_names: None,
        }
    }

    #[test]
    fn all_that_a_pair_copies_counts() {
        let many = vec!["name".to_owned(); 1000];
        let long = Some(vec!["r".repeat(100_000)]);
        let table = [
            ("at the budget", wide(100, 200), true),
            ("over it", wide(100, 201), false),
            ("verbs", ResourceRule { verbs: many.clone(), ..wide(100, 10) }, false),
            ("names", ResourceRule { resource_names: Some(many), ..wide(100, 10) }, false),
            ("a long resource", ResourceRule { resources: long, ..wide(100, 1) }, false),
        ];
        for (case, rule, fits) in table {
            assert_eq!(Budget::default().take(&rule), fits, "{case}");
        }
    }

    #[test]
    fn the_smallest_listing_rules_are_kept_and_a_repeat_costs_nothing() {
        let rules = [wide(100, 150), wide(50, 150), wide(50, 150), wide(1, 1), wide(50, 151)];
        assert_eq!(listing(&rules), [wide(1, 1), wide(50, 150), wide(50, 151)]);
    }
}
