//! Keeps the Tenant CRD's conversion at the address and CA of the admission webhook.
//!
//! Replicas have agreed on those, and a probe has shown that they work. So every replica wants the
//! same, and none writes an address that the API server cannot reach.

use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::Service;
use kube::{Api, Client, api::DynamicObject};
use serde_json::{Value, json};
use tenantgate_filters::request::Query;

use super::{Converter, PATH, TENANTS, is_ours, old_version, serving, stored};
use crate::{
    changes::{Changes, What},
    describe,
    feed::{Feed, State},
    install::{
        crds,
        webhooks::{Dispute, Pace, Reached},
    },
    raw::{self, Form},
    status_code,
};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const STEP_LIMIT: Duration = Duration::from_secs(300);
const RETRY: Duration = Duration::from_secs(5);
/// How often we ask whether the Service of another's conversion has gone.
const RECHECK: Duration = Duration::from_secs(10);

struct Keeper {
    client: Client,
    feed: Feed,
    pace: Pace,
    /// Whether we have tried to rewrite the Tenants while another's conversion may still answer.
    has_prepared: bool,
}

/// Runs for ever, on every replica that serves the webhook.
pub async fn keep(client: Client, feed: Feed) {
    let mut keeper =
        Keeper { client, feed: feed.clone(), pace: Pace::default(), has_prepared: false };
    let mut reported = None;
    loop {
        let state = feed.wait_for(|state| state.webhooks.reached().is_some()).await;
        let Some(reached) = state.webhooks.reached().cloned() else { continue };
        drop(state);
        let has_moved = |state: &State| state.webhooks.reached().is_some_and(|it| *it != reached);
        let outcome = tokio::select! {
            outcome = keeper.round(&reached) => outcome,
            _ = feed.wait_for(has_moved) => continue,
        };
        match outcome {
            Ok(()) => reported = None,
            // Another replica was first, or the watch is too old.
            Err(error) if matches!(status_code(&error), Some(409 | 410)) => {}
            Err(error) => {
                let cause = describe(&error);
                if reported.replace(cause.clone()).as_ref() != Some(&cause) {
                    tracing::warn!("cannot keep the conversion of Tenant v1beta1: {cause}");
                }
                tokio::time::sleep(RETRY).await;
            }
        }
    }
}

impl Keeper {
    /// Returns when it is time to look again.
    async fn round(&mut self, reached: &Reached) -> kube::Result<()> {
        let query = Query::default().requiring_name(TENANTS);
        let listing =
            raw::in_time(raw::list(&self.client, DEFINITIONS, &query, Form::Whole)).await?;
        let mut pause = None;
        for item in listing.items {
            let definition = raw::decode(&item).map_err(kube::Error::SerdeError)?;
            pause = raw::within(STEP_LIMIT, self.step(&definition, reached)).await?;
        }
        if let Some(pause) = pause {
            tokio::time::sleep(pause).await;
            return Ok(());
        }
        let mut version = listing.version;
        loop {
            let watched = (DEFINITIONS, &query, Form::Metadata);
            let mut changes = Changes::open(&self.client, watched, &version).await?;
            while let Some(change) = changes.next().await? {
                if change.what != What::Bookmark {
                    return Ok(());
                }
                version = change.identity.resource_version;
            }
        }
    }

    /// `None` when nothing needs doing until the CRD changes.
    async fn step(
        &mut self,
        definition: &DynamicObject,
        reached: &Reached,
    ) -> kube::Result<Option<Duration>> {
        let client = json!(reached.client(PATH));
        let Some(spec) = amendment(definition, &client) else {
            self.pace.agree();
            return Ok(None);
        };
        let converter = Converter::of(definition);
        if let Converter::Another(theirs) = converter
            && self.may_answer(theirs, &client).await?
        {
            if !std::mem::replace(&mut self.has_prepared, true) {
                tracing::info!(
                    "Tenant v1beta1 is converted by another webhook, which is left alone"
                );
                stored::rewrite(&self.client, definition).await?;
            }
            return Ok(Some(RECHECK));
        }
        if let Some(left) = self.pace.delay(Dispute::Damage, Instant::now()) {
            return Ok(Some(left));
        }
        if converter != Converter::Ours {
            stored::rewrite(&self.client, definition).await?;
        }
        // Or we might undo the write of a replica that knows of a newer address.
        self.feed.wait_for(|state| state.webhooks.reached() == Some(reached)).await;
        crds::amend(&crds::api(&self.client), definition, json!({"spec": spec})).await?;
        tracing::info!("converting Tenant v1beta1");
        Ok(None)
    }

    /// Of a URL we cannot tell. A Service that has become ours no longer leads to the other.
    async fn may_answer(&self, theirs: &Value, ours: &Value) -> kube::Result<bool> {
        let service = |client: &Value| {
            let [namespace, name] = ["namespace", "name"].map(|it| client["service"][it].as_str());
            Some((namespace?.to_owned(), name?.to_owned()))
        };
        match service(theirs) {
            None => Ok(true),
            same if same == service(ours) => Ok(false),
            Some((namespace, name)) => {
                let api = Api::<Service>::namespaced(self.client.clone(), &namespace);
                Ok(api.get_metadata_opt(&name).await?.is_some())
            }
        }
    }
}

/// A merge patch of the spec, if it needs one. Of another's CRD only the conversion changes.
fn amendment(definition: &DynamicObject, client: &Value) -> Option<Value> {
    let old = old_version(definition).filter(|it| it["storage"] != true)?;
    let is_unserved = is_ours(definition) && old["served"] != true;
    let mut webhook = json!({"clientConfig": client, "conversionReviewVersions": ["v1"]});
    if !is_unserved && definition.data["spec"]["conversion"]["webhook"] == webhook {
        return None;
    }
    // A null removes what the former address had.
    for name in ["url", "service", "caBundle"] {
        webhook["clientConfig"][name] = client[name].clone();
    }
    let mut spec = json!({"conversion": {"strategy": "Webhook", "webhook": webhook}});
    if is_unserved {
        spec["versions"] = serving(definition, true);
    }
    Some(spec)
}
