//! Warns of what is valid in a Tenant, but probably not what was meant.

use kube::ResourceExt;
use tenantgate_controller::advice::{doubts, indexed_facts};
use tenantgate_filters::advice;

use super::Occasion;

pub(super) async fn warnings(occasion: &Occasion<'_>) -> Vec<String> {
    let Occasion { client, state, old, new: Some(tenant), deadline, .. } = *occasion else {
        return Vec::new();
    };
    // The API server finds a name taken only after admission.
    let namesake = state.snapshot.tenant(&tenant.name_any()).filter(|it| !it.is_terminating());
    let is_new = old.is_none() && namesake.is_none();
    advice::warnings(&doubts(client, indexed_facts(state), tenant, is_new, deadline).await)
}

#[cfg(test)]
mod tests {
    use std::{convert::Infallible, future::pending, time::Duration};

    use kube::{Client, client::Body};
    use tenantgate_api::Tenant;
    use tenantgate_filters::{
        advice::{Facts, Origin},
        index::Snapshot,
    };
    use tokio::time::Instant;

    use super::*;

    #[tokio::test]
    async fn a_cluster_that_is_silent_or_refuses_leaves_a_remark_and_proves_nothing_missing() {
        let spec = serde_json::json!({"storageClasses": {"default": "fast"}});
        let tenant = Tenant::new("oak", serde_json::from_value(spec).unwrap());
        let table = [(None, 0, "time ran out"), (Some(403), 60, "a read failed")];

        for (status, seconds, cause) in table {
            let answer = move |_| async move {
                let Some(status) = status else { return pending().await };
                Ok::<_, Infallible>(
                    http::Response::builder().status(status).body(Body::empty()).unwrap(),
                )
            };
            let (client, snapshot) =
                (Client::new(tower::service_fn(answer), ""), Snapshot::default());
            let facts = Facts::new(&snapshot, Origin::Cluster);
            let deadline = Instant::now() + Duration::from_secs(seconds);

            let said = advice::warnings(&doubts(&client, facts, &tenant, false, deadline).await);
            let [only] = said.as_slice() else { panic!("{said:?}") };
            assert!(only.starts_with(&format!("not checked, since {cause}")), "{only}");
            assert!(only.ends_with(r#": StorageClass "fast""#), "{only}");
        }
    }
}
