//! One source of a custom quota: which objects it selects, and what it reads from each.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::Value;
use tenantgate_api::{
    Open, QuotaOperation, QuotaSource, Selector, SourceSelector, names, quantity::Quantity,
};

use super::{
    field_selector::FieldSelector,
    path::{Budget, JsonPath},
};
use crate::{
    quota::{Counted, Named},
    rules::At,
};

const MAX_SELECTORS: usize = 16;
const MAX_FIELD_SELECTORS: usize = 16;
/// A value costs one step however long it is, so a longer one is not even trimmed.
const LONGEST_AMOUNT: usize = 256;
/// Counting changes these, so a sum of their fields might never come to rest.
const SELF_WRITTEN: [(&str, &str); 2] =
    [("capsule.clastix.io", "CustomQuota"), ("capsule.clastix.io", "QuantityLedger")];

#[derive(Debug)]
pub(super) struct Source {
    written: QuotaSource,
    /// `None` counts objects.
    path: Option<JsonPath>,
    selectors: Vec<(Selector, Vec<FieldSelector>)>,
}

/// What the sources have read from one object.
#[derive(Default)]
pub(super) struct Sum {
    /// `None` until a source selects the object.
    pub amount: Option<Quantity>,
    pub budget: Budget,
}

/// The group, and the version unless the preferred one is meant.
pub fn group_and_version(api_version: &str) -> (&str, Option<&str>) {
    match api_version.split_once('/') {
        Some((group, "" | "*")) => (group, None),
        Some((group, version)) => (group, Some(version)),
        None if ["", "v1"].contains(&api_version) => ("", Some("v1")),
        None => (api_version, None),
    }
}

/// The kind that a source names, as if it read nothing of it.
pub(super) fn counted(api_version: &str, kind: &str, at: &At) -> Option<Counted> {
    let (group, version) = group_and_version(api_version);
    let is_api = (group.is_empty() || names::is_dns_subdomain(group))
        && version.is_none_or(names::is_dns_label);
    let is_kind = names::is_dns_label(&kind.to_ascii_lowercase());
    if !is_api {
        let problem = format!("{api_version:?} is not one API, such as v1, apps or apps/v1");
        at.field("apiVersion").fault(problem);
    }
    if !is_kind {
        at.field("kind").fault(format!("{kind:?} is not one kind: give each kind its own source"));
    }
    (is_api && is_kind).then(|| Counted {
        group: group.into(),
        version: version.map(Into::into),
        named: Named::Kind(kind.into()),
        reads_content: false,
        can_grow: false,
    })
}

impl Source {
    /// With a fault at `at` or below, the result must not be used to measure.
    pub fn compile(written: &QuotaSource, at: &At) -> Self {
        let at_path = at.field("path");
        let path = match (written.op, written.path.as_str()) {
            (QuotaOperation::Count, "") => None,
            (QuotaOperation::Count, _) => at_path.ok(Err("must not be set when op is count")),
            (_, "") => at_path.ok(Err("is required unless op is count")),
            (_, path) => at_path.ok(path.parse::<JsonPath>()),
        };
        let at_selectors = at.field("selectors");
        at_selectors.at_most(MAX_SELECTORS, written.selectors.len());
        let selectors = at_selectors.each(&written.selectors, selector);
        let source = Self { written: written.clone(), path, selectors };

        let (group, version) = group_and_version(&written.api_version);
        if SELF_WRITTEN.contains(&(group, written.kind.as_str())) && source.paths().next().is_some()
        {
            at.field("kind")
                .fault("can only be counted, with no field selector, since counting writes to it");
        } else if version.is_none() && source.reads_content() {
            // Fields differ between versions, so a write in another one would pass unread.
            at.field("apiVersion").fault(format!(
                "must name a version, as in {group}/v1, since the source reads more than metadata"
            ));
        }
        source
    }

    pub fn reads_content(&self) -> bool {
        !self.paths().all(JsonPath::reads_only_metadata)
    }

    pub fn varies(&self) -> bool {
        self.path.is_some() || !self.selectors.is_empty()
    }

    /// Adds what can be read even if it then fails, so that one bad value hides no other.
    pub fn measure(
        &self,
        object: &Value,
        labels: &BTreeMap<String, String>,
        sum: &mut Sum,
    ) -> Result<(), String> {
        if !self.selects(object, labels, &mut sum.budget)? {
            return Ok(());
        }
        let total = sum.amount.get_or_insert_default();
        let Some(path) = &self.path else {
            *total = total.saturating_add(1.into());
            return Ok(());
        };
        let fault = |problem: &dyn std::fmt::Display| format!("{} {problem}", self.written.path);
        let mut found = path.select(object, &mut sum.budget).map_err(|it| fault(&it))?;
        found.retain(|it| !it.is_null());
        let mut problem = found.is_empty().then_some("is missing");
        for value in found {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            sum.budget.spend(values.len()).map_err(|it| fault(&it))?;
            for value in values {
                match self.combine(*total, value) {
                    Ok(combined) => *total = combined,
                    Err(why) => problem = Some(why),
                }
            }
        }
        problem.map_or(Ok(()), |it| Err(fault(&it)))
    }

    fn paths(&self) -> impl Iterator<Item = &JsonPath> {
        let tested = self.selectors.iter().flat_map(|(_, fields)| fields).map(|it| &it.path);
        self.path.iter().chain(tested)
    }

    fn selects(
        &self,
        object: &Value,
        labels: &BTreeMap<String, String>,
        budget: &mut Budget,
    ) -> Result<bool, String> {
        for (_, fields) in self.selectors.iter().filter(|(it, _)| it.matches(labels)) {
            let mut results = fields.iter().map(|it| it.matches(object, budget));
            match results.find(|it| *it != Ok(true)) {
                None => return Ok(true),
                Some(Err(error)) => return Err(format!("a field selector {error}")),
                Some(Ok(_)) => {}
            }
        }
        Ok(self.selectors.is_empty())
    }

    fn combine(&self, total: Quantity, value: &Value) -> Result<Quantity, &'static str> {
        let amount = match value {
            Value::String(text) if text.len() <= LONGEST_AMOUNT => {
                text.trim().parse::<Quantity>().ok()
            }
            Value::Number(number) => number.to_string().parse().ok(),
            _ => None,
        };
        let combined = match (amount.ok_or("is not a quantity")?, self.written.op) {
            // It would make room for other objects.
            (amount, _) if amount < Quantity::ZERO => return Err("is negative"),
            (amount, QuotaOperation::Sub) => total.checked_sub(amount),
            (amount, _) => total.checked_add(amount),
        };
        combined.ok_or("is too large")
    }
}

fn selector(written: &Open<SourceSelector>, at: &At) -> Option<(Selector, Vec<FieldSelector>)> {
    let SourceSelector { match_labels, match_expressions, field_selectors } =
        at.known(written).clone();
    let labels = at.ok(Selector::try_from(&LabelSelector { match_labels, match_expressions }));
    let at = at.field("fieldSelectors");
    at.at_most(MAX_FIELD_SELECTORS, field_selectors.len());
    let fields = at.each(&field_selectors, |text, at| at.ok(text.parse::<FieldSelector>()));
    Some((labels?, fields))
}
