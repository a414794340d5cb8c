//! CustomQuota and GlobalCustomQuota: one limit on a sum that JSONPaths or CEL read from any kinds.

mod expression;
mod field_selector;
mod meter;
pub mod path;
mod selector;
mod source;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;
use serde_json::Value;
use tenantgate_api::{CustomQuotaSpec, Selector, quantity::Quantity};

pub use self::status::Stored;
use self::{meter::CustomMeter, path::Budget, source::Source};
use super::{Amounts, Quota, QuotaId, Reach, fingerprint};
use crate::{
    admit::fields::items,
    rules::{At, Fault},
};

const MAX_SOURCES: usize = 32;
/// Of scope selectors, and of namespace selectors.
const MAX_SELECTORS: usize = 64;
/// The status repeats the sources, and must fit beside them.
const MAX_SPEC_BYTES: usize = 128 * 1024;

/// Whatever `spec` holds, the quota names the kinds and namespaces that can be made out in it.
pub fn compile(id: QuotaId, uid: &str, spec: &Value) -> Quota {
    let ((limit, meter, reach), faults) = At::collect(|root| {
        let at = root.field("spec");
        let (limit, meter) = limit_and_meter(spec, &at);
        let reach = match &id {
            QuotaId::Custom { namespace, .. } => Reach::Namespace(namespace.clone()),
            _ => selected(spec, &at),
        };
        (limit, meter, reach)
    });
    Quota {
        id,
        uid: uid.into(),
        limits: Amounts::of(Amounts::SOLE, limit),
        reach,
        basis: fingerprint(&(&spec["sources"], &spec["scopeSelectors"], faults.is_empty())),
        meter: Arc::new(meter),
        faults: faults.iter().map(ToString::to_string).collect(),
    }
}

/// What is wrong with a CustomQuota.
pub fn faults(object: &Value) -> Vec<Fault> {
    At::collect(|root| limit_and_meter(&object["spec"], &root.field("spec"))).1
}

/// What is wrong with a GlobalCustomQuota.
pub fn global_faults(object: &Value) -> Vec<Fault> {
    let mut all = faults(object);
    all.extend(At::collect(|root| selected(&object["spec"], &root.field("spec"))).1);
    all
}

fn limit_and_meter(spec: &Value, at: &At) -> (Quantity, CustomMeter) {
    let size = spec.to_string().len();
    let read = match CustomQuotaSpec::deserialize(spec) {
        _ if size > MAX_SPEC_BYTES => {
            Err(format!("has {size} bytes, and at most {MAX_SPEC_BYTES} are allowed"))
        }
        read => read.map_err(|error| format!("cannot be read: {error}")),
    };
    match at.ok(read) {
        Some(spec) => (limit(&spec.limit.0, &at.field("limit")), meter(&spec, at)),
        None => (Quantity::ZERO, unreadable(spec)),
    }
}

fn limit(written: &str, at: &At) -> Quantity {
    let limit = at.ok(written.parse::<Quantity>()).unwrap_or_default();
    if limit < Quantity::ZERO {
        at.fault("must not be negative");
    }
    limit.max(Quantity::ZERO)
}

fn meter(spec: &CustomQuotaSpec, at: &At) -> CustomMeter {
    let at_scope = at.field("scopeSelectors");
    at_scope.at_most(MAX_SELECTORS, spec.scope_selectors.len());
    // One that is not valid might have meant any object.
    let scope = |it, at: &At| Some(at.ok(Selector::try_from(it)).unwrap_or_default());
    let mut meter = CustomMeter::new(at_scope.each(&spec.scope_selectors, scope));

    let at = at.field("sources");
    at.at_most(MAX_SOURCES, spec.sources.len());
    if spec.sources.is_empty() {
        at.fault("needs at least one source");
    }
    let mut for_patterns = Budget::default();
    for (index, written) in spec.sources.iter().enumerate().take(MAX_SOURCES) {
        let at = at.index(index);
        let before = at.fault_count();
        let source = Source::compile(at.known(written), &at, &mut for_patterns);
        let source = (at.fault_count() == before).then_some(source);
        let kind = source::counted(&written.known.api_version, &written.known.kind, &at);
        if kind.is_some_and(|kind| !meter.add(kind, source)) {
            at.field("apiVersion").fault("must be that of the earlier source of this kind");
        }
    }
    meter
}

/// A meter that can measure no object of the kinds that `spec` names.
fn unreadable(spec: &Value) -> CustomMeter {
    let mut meter = CustomMeter::default();
    for (_, source) in items(&spec["sources"]).take(MAX_SOURCES) {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|it| source[it].as_str().unwrap_or(""));
        if let Some(kind) = source::counted(api_version, kind, &At::default()) {
            meter.add(kind, None);
        }
    }
    meter
}

/// A selector that is not valid selects nothing, or one mistake would stop the whole cluster.
fn selected(spec: &Value, at: &At) -> Reach {
    let at = at.field("namespaceSelectors");
    let written = Option::<Vec<Value>>::deserialize(&spec["namespaceSelectors"]);
    let Some(written) = at.ok(written).map(Option::unwrap_or_default) else {
        return Reach::Selected(Vec::new());
    };
    if written.is_empty() {
        return Reach::Selected(vec![Default::default()]);
    }
    at.at_most(MAX_SELECTORS, written.len());
    Reach::Selected(at.each(&written, |it, at| {
        let written = at.ok(LabelSelector::deserialize(it))?;
        at.ok(Selector::try_from(&written)).map(|compiled| (written, compiled))
    }))
}
