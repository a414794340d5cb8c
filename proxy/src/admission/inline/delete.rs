//! Judges a delete on the stored object, and the delete of a collection on each of its members.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tenantgate_controller::objects;
use tenantgate_filters::{
    admit::Operation,
    advice::deletion::Propagation,
    request::{Query, Verb},
};

use super::{Inline, Intercepted};
use crate::{admission::judge::Case, body, call::Call, status::Refusal, wire::object::WriteBody};

/// Of the Tenants in one collection. Clients take only so many headers.
const MOST_ADVISED: usize = 10;

impl Inline {
    /// The call, if it may go on, and the warnings for its answer.
    pub(super) async fn judge_delete(
        &self,
        write: Intercepted,
        mut call: Call,
    ) -> Result<(Call, Vec<String>), Refusal> {
        // Before anything is read for them: a list of a whole kind is not cheap.
        if write.info.verb == Verb::DeleteCollection {
            self.require_right(&write).await?;
        }
        let mut doomed = self.doomed(&write).await?;
        doomed.retain(|old| {
            write.inspections.iter().any(|(_, it)| it.coverage.selects([Some(old), None]))
        });
        if doomed.is_empty() {
            return Ok((call, Vec::new()));
        }
        self.require_right(&write).await?;
        let options =
            body::read_write(std::mem::replace(call.request.body_mut(), body::empty())).await?;
        // The API server reads the query only when there is no body.
        let asked = match options.is_empty() {
            true => options_in(&write.info.query),
            false => WriteBody::parse(call.request.headers(), false, options.clone())
                .ok()
                .and_then(|options| options.object().cloned())
                .unwrap_or_default(),
        };
        let (dry_run, propagation) = (asked["dryRun"][0].is_string(), Propagation::of(&asked));
        *call.request.body_mut() = body::full(options);

        let (mut warnings, mut tenants) = (Vec::new(), Vec::new());
        for old in doomed {
            let mut case = write.case(Operation::Delete, Some(old), dry_run);
            let findings = self.judge.validate(&mut case, None).await?;
            warnings.extend(self.judge.conclude(&case, None, findings).await?.warnings);
            if case.resource.is_tenants() {
                tenants.push(Case { propagation, ..case });
            }
        }

        let deadline = self.judge.advice_deadline();
        for case in tenants.iter().take(MOST_ADVISED) {
            warnings.extend(self.judge.advise(case, None, deadline).await);
        }
        if tenants.len() > MOST_ADVISED {
            let all = tenants.len();
            warnings.push(format!("only {MOST_ADVISED} of these {all} Tenants were looked into"));
        }
        Ok((call, warnings))
    }

    async fn doomed(&self, write: &Intercepted) -> Result<Vec<Value>, Refusal> {
        let Intercepted { resource, inspections, .. } = write;
        if write.info.verb == Verb::Delete {
            return Ok(Vec::from_iter(
                objects::get(&self.judge.client, &resource.object_path()).await?,
            ));
        }
        let query = write.info.query.only(&["labelSelector", "fieldSelector"]);
        // Where every check is for objects with a label, only those are listed.
        let labels: Option<BTreeSet<_>> =
            inspections.iter().map(|(_, it)| it.coverage.label).collect();
        let narrowed =
            |(key, value)| query.clone().requiring("labelSelector", &format!("{key}={value}"));
        let queries: Vec<_> = match labels {
            Some(labels) => labels.into_iter().map(narrowed).collect(),
            None => vec![query.clone()],
        };
        let (path, mut all) = (resource.collection_path(resource.namespace.as_deref()), Vec::new());
        for query in queries {
            all.extend(match objects::list(&self.judge.client, &path, &query).await {
                Err(kube::Error::Api(status)) if status.code == 400 => {
                    return Err(Refusal::bad_request(status.message));
                }
                listed => listed?,
            });
        }
        Ok(all)
    }
}

/// The `DeleteOptions` that a query stands for, as far as admission reads them.
fn options_in(query: &Query) -> Value {
    json!({
        "dryRun": [query.has("dryRun").then_some("All")],
        "orphanDependents": query.has("orphanDependents").then(|| query.flag("orphanDependents")),
        "propagationPolicy": query.get("propagationPolicy"),
    })
}
