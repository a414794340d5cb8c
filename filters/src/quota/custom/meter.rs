//! Measures an object by the sources of a custom quota.

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tenantgate_api::{Selector, quantity::Quantity};

use super::{
    expression::Subject,
    source::{Source, Sum},
};
use crate::quota::{Amounts, Counted, Measure, Meter, ObjectKind};

#[derive(Debug, Default)]
pub(super) struct CustomMeter {
    /// Any may match. With none, every object is in scope.
    scope: Vec<Selector>,
    counted: Vec<Counted>,
    /// Each with the position of its kind in `counted`. `None` did not compile.
    sources: Vec<(usize, Option<Source>)>,
}

impl CustomMeter {
    pub fn new(scope: Vec<Selector>) -> Self {
        Self { scope, ..Self::default() }
    }

    /// False if an earlier source has the kind in another version, which then stays.
    pub fn add(&mut self, kind: Counted, source: Option<Source>) -> bool {
        let is_same = |it: &Counted| (&it.group, &it.named) == (&kind.group, &kind.named);
        let position = self.counted.iter().position(is_same).unwrap_or_else(|| {
            self.counted.push(kind.clone());
            self.counted.len() - 1
        });
        let known = &mut self.counted[position];
        known.reads_content |= source.as_ref().is_none_or(Source::reads_content);
        known.can_grow |= !self.scope.is_empty() || source.as_ref().is_none_or(Source::varies);
        self.sources.push((position, source));
        known.version == kind.version
    }
}

impl Meter for CustomMeter {
    fn counted(&self) -> &[Counted] {
        &self.counted
    }

    fn measure(&self, kind: &ObjectKind, object: &Value, _: Timestamp) -> Measure {
        let subject = Subject::new(kind, object);
        if !self.scope.is_empty() && !self.scope.iter().any(|it| it.matches(&subject.labels)) {
            return Measure::default();
        }
        let (mut sum, mut fault) = (Sum::default(), None);
        for (_, source) in self.sources.iter().filter(|(it, _)| self.counted[*it].is(kind)) {
            let outcome = match source {
                Some(source) => source.measure(&subject, &mut sum),
                None => Err("the quota's source for its kind is not valid".into()),
            };
            fault = fault.or(outcome.err());
        }
        let amount = match fault {
            // What could not be added might have outweighed what was subtracted.
            Some(_) => Some(sum.amount.unwrap_or_default().max(Quantity::ZERO)),
            None => sum.amount,
        };
        let amounts = amount.map(|it| Amounts::of(Amounts::SOLE, it)).unwrap_or_default();
        Measure { amounts, fault, until: None }
    }
}
