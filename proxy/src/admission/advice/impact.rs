//! Warns of the live objects that a Tenant, as it is being written, would refuse to create again.

use std::time::Duration;

use tenantgate_controller::impact::{Pace, Scanner};
use tenantgate_filters::impact::{Study, Tally};
use tokio::time::{Instant, timeout_at};

use super::Occasion;

const EXAMPLES: usize = 2;
/// Somebody waits for the answer. The deadline ends the scan long before its patience does.
const PACE: Pace = Pace { in_flight: 4, pause: Duration::ZERO, patience: Duration::from_secs(30) };

pub(super) async fn warnings(occasion: &Occasion<'_>) -> Vec<String> {
    let study = occasion.new.and_then(|it| Study::of_proposed(&occasion.state.snapshot, it));
    match study.filter(Study::may_change_verdicts) {
        Some(study) => scan(occasion.client, &study, occasion.deadline).await,
        None => Vec::new(),
    }
}

async fn scan(client: &kube::Client, study: &Study, deadline: Instant) -> Vec<String> {
    let (scanner, mut tally) = (Scanner::new(client.clone(), PACE), Tally::keeping(EXAMPLES));
    if timeout_at(deadline, scanner.scan(study, &mut tally, |_| {})).await.is_err() {
        tally.miss("the rest", "time ran out");
    }
    tally.warnings(&study.tenant().reference.name)
}

#[cfg(test)]
mod tests {
    use std::{convert::Infallible, future::pending, sync::Arc};

    use http::{Request, Response};
    use kube::{client::Body, core::ObjectMeta};
    use serde_json::{Value, from_value, json};
    use tenantgate_api::Tenant;
    use tenantgate_filters::index::Snapshot;

    use super::*;

    /// Of a Tenant with one namespace, on an API server that never answers.
    async fn warnings_of(spec: Value, limit: Duration) -> Vec<String> {
        let silence = |_: Request<Body>| pending::<Result<Response<Body>, Infallible>>();
        let client = kube::Client::new(tower::service_fn(silence), "default");

        let mut snapshot = Snapshot::default();
        snapshot.set_tenant("oak", Some(Arc::new(Tenant::new("oak", Default::default()))));
        let owner = snapshot.tenant("oak").unwrap().reference.owner_reference();
        let (name, owner_references) = (Some("oak-web".into()), Some(vec![owner]));
        let namespace = ObjectMeta { name, owner_references, ..ObjectMeta::default() };
        snapshot.set_namespace("oak-web", Some((&namespace).into()));

        let proposed = Tenant::new("oak", from_value(spec).unwrap());
        let study = Study::of_proposed(&snapshot, &proposed).unwrap();
        scan(&client, &study, Instant::now() + limit).await
    }

    #[tokio::test]
    async fn a_scan_that_runs_out_of_time_says_so_and_keeps_what_it_found() {
        let required = json!({"requiredMetadata": {"labels": {"team": ".+"}}});
        let spec = json!({"imagePullPolicies": ["Always"], "namespaceOptions": required});
        let warnings = warnings_of(spec, Duration::ZERO).await;

        assert_eq!(warnings.len(), 3, "{warnings:?}");
        assert!(warnings[0].contains("at least 1 live object in 1 namespace"), "{warnings:?}");
        assert!(warnings[2].starts_with("the scan is partial"), "{warnings:?}");
        assert!(warnings[2].ends_with("time ran out"), "{warnings:?}");
    }

    #[tokio::test]
    async fn a_tenant_that_asks_nothing_of_objects_takes_no_request() {
        let spec = json!({"namespaceOptions": {"quota": 1}, "cordoned": true});
        assert_eq!(warnings_of(spec, PACE.patience).await, [""; 0]);
    }
}
