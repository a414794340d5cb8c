//! What one change of an object asks of one quota, or why that cannot be told.

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use serde_json::Value;

use crate::{
    admit::{Findings, Violation},
    quota::{Amounts, Measure, ObjectKind, Quota, Share},
};

/// The engine has no clock. At this time nothing has lapsed, so a change is never undercharged.
const EARLY: Timestamp = Timestamp::UNIX_EPOCH;

pub struct Change<'a> {
    /// In the version that is written.
    pub kind: &'a ObjectKind,
    pub old: Option<&'a Value>,
    pub new: &'a Value,
}

impl Change<'_> {
    pub fn charge(&self, quota: &Arc<Quota>, findings: &mut Findings) {
        match self.growth(quota) {
            Ok(amounts) if amounts.is_empty() => {}
            Ok(amounts) => findings.shares.push(Share { quota: quota.clone(), amounts }),
            Err((reason, problem)) => {
                findings.refuse(Violation::new(reason, &quota.id.to_string(), "", problem));
            }
        }
    }

    fn growth(&self, quota: &Quota) -> Result<Amounts, (&'static str, String)> {
        let required = self.required_version(quota);
        let version = required.unwrap_or(&self.kind.version).into();
        let kind = ObjectKind { version, ..self.kind.clone() };
        let measure = |object| quota.meter.measure(&kind, object, EARLY);
        let (before, after): (Measure, _) =
            (self.old.map(measure).unwrap_or_default(), measure(self.new));
        let growth = after.amounts.under(&quota.limits).growth_since(&before.amounts);
        let asks_for_more = self.old.is_none() || !growth.is_empty();
        let fault = after.fault.as_ref().filter(|_| asks_for_more || after.fault != before.fault);

        // A source that did not compile measures nothing, so growth does not show.
        let may_grow = || asks_for_more || after.fault.is_some() && self.changes_content();
        if let Some(cause) = quota.faults.first().filter(|_| may_grow()) {
            let problem = format!("nothing can be added until its quota is corrected: {cause}");
            return Err(("InvalidQuota", problem));
        }
        if required.is_some() && (asks_for_more || fault.is_some() || self.changes_content()) {
            let wanted = format!("{}/{}", kind.group, kind.version);
            let wanted = wanted.trim_start_matches('/');
            let problem = format!("its quota can measure it only with apiVersion {wanted}");
            return Err(("QuotaUnmeasurable", problem));
        }
        if self.old.is_none()
            && let Some(objection) = quota.meter.objection(&kind, self.new)
        {
            return Err(("QuotaUnmeasurable", objection));
        }
        match fault {
            Some(fault) => Err(("QuotaUnmeasurable", format!("it cannot be measured: {fault}"))),
            None => Ok(growth),
        }
    }

    /// The version in which the quota reads the kind, if that is not the one written. Its paths
    /// may lead elsewhere, or nowhere, in any other.
    fn required_version<'q>(&self, quota: &'q Quota) -> Option<&'q str> {
        let readers =
            quota.meter.counted().iter().filter(|it| it.reads_content && it.is(self.kind));
        let versions: Vec<_> = readers.filter_map(|it| it.version.as_deref()).collect();
        versions.first().copied().filter(|_| !versions.contains(&self.kind.version.as_str()))
    }

    /// Labels and annotations count: they can bring the object under a selector.
    fn changes_content(&self) -> bool {
        let Some(old) = self.old else { return true };
        let is_changed = |it: &str| old["metadata"][it] != self.new["metadata"][it];
        if is_changed("labels") || is_changed("annotations") {
            return true;
        }
        let names = [old, self.new].into_iter().filter_map(Value::as_object);
        names.flat_map(|it| it.keys()).any(|it| it != "metadata" && old[it] != self.new[it])
    }
}
