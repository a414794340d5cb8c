//! One source of a custom quota: which objects it selects, and what it reads from each.

use serde_json::Value;
use tenantgate_api::{QuotaOperation, QuotaSource, names, quantity::Quantity};

use super::{
    expression::{self, Subject, VARIABLES},
    path::{Budget, JsonPath},
    selector::ObjectSelector,
};
use crate::{
    cel,
    quota::{Counted, Named},
    rules::At,
};

const MAX_SELECTORS: usize = 16;
/// A value costs one step however long it is, so a longer one is not even trimmed.
const LONGEST_AMOUNT: usize = 256;
/// Counting changes these, so a sum of their fields might never come to rest.
const SELF_WRITTEN: [(&str, &str); 2] =
    [("capsule.clastix.io", "CustomQuota"), ("capsule.clastix.io", "QuantityLedger")];

#[derive(Debug)]
pub(super) struct Source {
    written: QuotaSource,
    /// `None` counts objects.
    reader: Option<Reader>,
    selectors: Vec<ObjectSelector>,
}

#[derive(Debug)]
enum Reader {
    Path(JsonPath),
    Cel(cel::Amount),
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
    pub fn compile(written: &QuotaSource, at: &At, budget: &mut Budget) -> Self {
        let reader = Reader::compile(written, at, budget);
        let at_selectors = at.field("selectors");
        at_selectors.at_most(MAX_SELECTORS, written.selectors.len());
        let selectors = written.selectors.iter().enumerate().filter_map(|(index, it)| {
            ObjectSelector::compile(it, &at_selectors.index(index), budget)
        });
        let source = Self { written: written.clone(), reader, selectors: selectors.collect() };

        let (group, version) = group_and_version(&written.api_version);
        let reads_fields =
            source.reader.is_some() || source.selectors.iter().any(ObjectSelector::reads_fields);
        if SELF_WRITTEN.contains(&(group, written.kind.as_str())) && reads_fields {
            at.field("kind").fault(
                "can only be counted, with no field selector or expression, since counting writes \
                 to it",
            );
        } else if version.is_none() && source.reads_content() {
            // Fields differ between versions, so a write in another one would pass unread.
            at.field("apiVersion").fault(format!(
                "must name a version, as in {group}/v1, since the source reads more than metadata"
            ));
        }
        source
    }

    pub fn reads_content(&self) -> bool {
        let for_amounts = self.reader.as_ref().is_some_and(|reader| match reader {
            Reader::Path(path) => !path.reads_only_metadata(),
            Reader::Cel(amount) => !amount.reads_only("metadata"),
        });
        for_amounts || self.selectors.iter().any(ObjectSelector::reads_content)
    }

    pub fn varies(&self) -> bool {
        self.reader.is_some() || !self.selectors.is_empty()
    }

    /// Adds what can be read even if it then fails, so that one bad value hides no other.
    pub fn measure(&self, subject: &Subject<'_>, sum: &mut Sum) -> Result<(), String> {
        if !self.selects(subject, &mut sum.budget)? {
            return Ok(());
        }

        let total = sum.amount.get_or_insert_default();
        match &self.reader {
            None => {
                *total = total.saturating_add(1.into());
                Ok(())
            }
            Some(Reader::Path(path)) => self
                .add_values(path, subject.object, total, &mut sum.budget)
                .map_err(|problem| format!("{} {problem}", self.written.path)),
            Some(Reader::Cel(amount)) => self
                .add_results(amount, subject, total, &mut sum.budget)
                .map_err(|problem| format!("cel {} {problem}", cel::excerpt(&self.written.cel))),
        }
    }

    fn selects(&self, subject: &Subject<'_>, budget: &mut Budget) -> Result<bool, String> {
        for selector in &self.selectors {
            if selector.matches(subject, budget)? {
                return Ok(true);
            }
        }
        Ok(self.selectors.is_empty())
    }

    fn add_values(
        &self,
        path: &JsonPath,
        object: &Value,
        total: &mut Quantity,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let mut found = path.select(object, budget).map_err(|it| it.to_string())?;
        found.retain(|it| !it.is_null());

        let mut outcome = if found.is_empty() { Err("is missing") } else { Ok(()) };
        for value in found {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            budget.spend(values.len()).map_err(|it| it.to_string())?;
            for value in values {
                outcome = quantity(value).and_then(|it| self.add(it, total)).and(outcome);
            }
        }
        Ok(outcome?)
    }

    fn add_results(
        &self,
        amount: &cel::Amount,
        subject: &Subject<'_>,
        total: &mut Quantity,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let (found, failure) = amount.quantities(subject.variables(), &mut budget.0);

        let mut outcome = if found.is_empty() { Err("gives an empty list") } else { Ok(()) };
        for quantity in found {
            outcome = self.add(quantity, total).and(outcome);
        }
        match failure {
            Some(error) => Err(expression::problem(&error, &self.written.cel, budget)),
            None => Ok(outcome?),
        }
    }

    fn add(&self, amount: Quantity, total: &mut Quantity) -> Result<(), &'static str> {
        let combined = match self.written.op {
            // It would make room for other objects.
            _ if amount < Quantity::ZERO => return Err("is negative"),
            QuotaOperation::Sub => total.checked_sub(amount),
            _ => total.checked_add(amount),
        };
        *total = combined.ok_or("is too large")?;
        Ok(())
    }
}

impl Reader {
    fn compile(written: &QuotaSource, at: &At, budget: &mut Budget) -> Option<Self> {
        let (at_path, at_cel) = (at.field("path"), at.field("cel"));
        match (written.op, written.path.as_str(), written.cel.as_str()) {
            (QuotaOperation::Count, "", "") => None,
            (QuotaOperation::Count, "", _) => at_cel.ok(Err("must not be set when op is count")),
            (QuotaOperation::Count, ..) => at_path.ok(Err("must not be set when op is count")),
            (_, "", "") => at_path.ok(Err("is required, or else cel, unless op is count")),
            (_, path, "") => at_path.ok(path.parse()).map(Self::Path),
            (_, "", text) => {
                at_cel.ok(cel::Amount::compile(text, VARIABLES, &mut budget.0)).map(Self::Cel)
            }
            _ => at_cel.ok(Err("must not be set beside path")),
        }
    }
}

fn quantity(value: &Value) -> Result<Quantity, &'static str> {
    let amount = match value {
        Value::String(text) if text.len() <= LONGEST_AMOUNT => text.trim().parse().ok(),
        Value::Number(number) => number.to_string().parse().ok(),
        _ => None,
    };
    amount.ok_or("is not a quantity")
}
