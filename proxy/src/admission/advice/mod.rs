//! Tells the writer of a Tenant what only the cluster can show. Advice never refuses or fails a
//! write: an adviser that cannot finish says so in a warning.

mod deletion;
mod doubts;
mod impact;
mod owners;

use std::time::Duration;

use futures::{
    FutureExt,
    future::{BoxFuture, join_all},
};
use serde::Deserialize;
use serde_json::Value;
use tenantgate_api::Tenant;
use tenantgate_controller::feed::State;
use tenantgate_filters::{admit::validation, advice::deletion::Propagation, versions};
use tokio::time::{Instant, timeout_at};

use super::judge::{Case, Judge};

/// In which an adviser whose deadline has come puts what it has into words.
const GRACE: Duration = Duration::from_millis(250);

/// A create, a change of the spec or a delete of a Tenant, which is authorised and not refused.
pub(super) struct Occasion<'a> {
    /// Has our own rights.
    pub client: &'a kube::Client,
    /// As it was before the write.
    pub state: &'a State,
    /// `None` for a create.
    pub old: Option<&'a Tenant>,
    /// `None` for a delete.
    pub new: Option<&'a Tenant>,
    /// What a delete asks for the namespaces.
    pub propagation: Propagation,
    /// Each adviser returns by then, with what it has.
    pub deadline: Instant,
}

/// What it looks for, to be named if it overruns, and its warnings.
type Adviser<'a> = (&'static str, BoxFuture<'a, Vec<String>>);

/// In the order in which their warnings are shown.
fn advisers<'a>(occasion: &'a Occasion<'a>) -> Vec<Adviser<'a>> {
    vec![
        ("what the delete takes with it", deletion::warnings(occasion).boxed()),
        ("mistakes in the Tenant", doubts::warnings(occasion).boxed()),
        ("bindings of removed owners", owners::warnings(occasion).boxed()),
        ("live objects that it would refuse", impact::warnings(occasion).boxed()),
    ]
}

impl Judge {
    /// For the advice on a request that is to be answered now.
    pub(super) fn advice_deadline(&self) -> Instant {
        Instant::now() + self.advice_limit
    }

    /// For a write that has been validated and admitted. `object` is `None` for a delete.
    pub(super) async fn advise(
        &self,
        case: &Case,
        object: Option<&Value>,
        deadline: Instant,
    ) -> Vec<String> {
        let is_owed = case.resource.is_tenants() && case.resource.subresource.is_none();
        let Some([old, new]) = is_owed.then(|| changed(case.old.as_ref(), object)).flatten() else {
            return Vec::new();
        };

        let (old, new) = (old.as_ref(), new.as_ref());
        let occasion = Occasion {
            client: &self.client,
            state: &case.state,
            old,
            new,
            propagation: case.propagation,
            deadline,
        };
        let in_time = advisers(&occasion).into_iter().map(|(topic, warnings)| {
            timeout_at(deadline + GRACE, warnings).map(move |warnings| {
                warnings.unwrap_or_else(|_| vec![format!("there was no time to look for {topic}")])
            })
        });
        join_all(in_time.collect::<Vec<_>>()).await.concat()
    }
}

/// The Tenant before and after, unless its spec stays as it is or the new one cannot be read. That
/// leaves out the controller's writes. Its user name would not: an administrator may share it.
fn changed(old: Option<&Value>, new: Option<&Value>) -> Option<[Option<Tenant>; 2]> {
    let new = match new {
        Some(new) => Some(read(new)?),
        None => None,
    };
    // One that cannot be read still has its namespaces, which its metadata finds.
    let old = old.map(|old| {
        read(old).unwrap_or_else(|| Tenant {
            metadata: Deserialize::deserialize(&old["metadata"]).unwrap_or_default(),
            spec: Default::default(),
            status: None,
        })
    });
    let specs = [&old, &new].map(|tenant| tenant.as_ref().map(|it| &it.spec));
    (specs[0] != specs[1]).then_some([old, new])
}

/// As v1beta2, and without its status.
fn read(tenant: &Value) -> Option<Tenant> {
    let converted = match tenant["apiVersion"] == versions::OLD_API_VERSION {
        true => Some(versions::to_new(tenant.clone()).ok()?.tenant),
        false => None,
    };
    validation::as_written(converted.as_ref().unwrap_or(tenant)).ok()
}
