//! One entry of a source's `selectors`: labels, fields and expressions that must all hold.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use tenantgate_api::{Open, Selector, SourceSelector};

use super::{
    expression::{Subject, VARIABLES, problem},
    field_selector::FieldSelector,
    path::Budget,
};
use crate::{
    cel::{Expression, excerpt},
    rules::At,
};

const MAX_FIELD_SELECTORS: usize = 16;
const MAX_EXPRESSIONS: usize = 64;

#[derive(Debug)]
pub(super) struct ObjectSelector {
    labels: Selector,
    fields: Vec<FieldSelector>,
    /// Each beside its text.
    expressions: Vec<(String, Expression)>,
}

impl ObjectSelector {
    pub fn compile(written: &Open<SourceSelector>, at: &At, budget: &mut Budget) -> Option<Self> {
        let SourceSelector { match_labels, match_expressions, field_selectors, cel_expressions } =
            at.known(written).clone();
        let labels = at.ok(Selector::try_from(&LabelSelector { match_labels, match_expressions }));

        let at_fields = at.field("fieldSelectors");
        at_fields.at_most(MAX_FIELD_SELECTORS, field_selectors.len());
        let fields =
            at_fields.each(&field_selectors, |text, at| at.ok(text.parse::<FieldSelector>()));

        let at = at.field("celExpressions");
        at.at_most(MAX_EXPRESSIONS, cel_expressions.len());
        let mut expressions = Vec::new();
        for (index, text) in cel_expressions.into_iter().enumerate().take(MAX_EXPRESSIONS) {
            let compiled = Expression::compile_within(&text, VARIABLES, &mut budget.0);
            expressions.extend(at.index(index).ok(compiled).map(|it| (text, it)));
        }
        Some(Self { labels: labels?, fields, expressions })
    }

    pub fn reads_fields(&self) -> bool {
        !self.fields.is_empty() || !self.expressions.is_empty()
    }

    pub fn reads_content(&self) -> bool {
        self.fields.iter().any(|it| !it.path.reads_only_metadata())
            || self.expressions.iter().any(|(_, it)| !it.reads_only("metadata"))
    }

    /// The first part that does not hold ends it, so that it can guard those after it.
    pub fn matches(&self, subject: &Subject<'_>, budget: &mut Budget) -> Result<bool, String> {
        if !self.labels.matches(&subject.labels) {
            return Ok(false);
        }
        for field in &self.fields {
            let holds = field.matches(subject.object, budget);
            if !holds.map_err(|error| format!("a field selector {error}"))? {
                return Ok(false);
            }
        }
        for (text, expression) in &self.expressions {
            let holds = expression.holds_within(subject.variables(), &mut budget.0);
            let told =
                |it| format!("the selector {} {}", excerpt(text), problem(&it, text, budget));
            if !holds.map_err(told)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
