//! Records Events about admission. A write only ever queues one, and what exceeds its Tenant's rate
//! or the queue is dropped, so Events can neither slow a write nor fail it.

use std::{num::NonZeroU32, time::Duration};

use futures::StreamExt;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use k8s_openapi::{
    api::{core::v1::ObjectReference, events::v1::Event},
    apimachinery::pkg::apis::meta::v1::MicroTime,
    jiff::Timestamp,
};
use kube::{Api, Client, api::PostParams, core::ObjectMeta};
use serde_json::Value;
use tenantgate_filters::{
    admit::{Findings, Write, fields::text},
    index::Settings,
};
use tokio::sync::mpsc;

use crate::{FIELD_MANAGER, describe};

const RATE: Quota = Quota::per_second(NonZeroU32::MIN).allow_burst(NonZeroU32::new(30).unwrap());
const QUEUE_LENGTH: usize = 1024;
const IN_FLIGHT: usize = 4;
const WRITE_LIMIT: Duration = Duration::from_secs(10);
/// So that one object does not use up its Tenant's rate.
const AUDITS_PER_WRITE: usize = 10;
const LONGEST_NOTE: usize = 1024;
const LONGEST_NAME: usize = 253;
/// The API server takes an Event about an object with no namespace only in these.
const CLUSTER_EVENT_NAMESPACES: [&str; 2] = ["default", "kube-system"];

pub struct Recorder {
    queue: mpsc::Sender<Event>,
    /// By Tenant. Writes of no Tenant share one rate.
    rates: DefaultKeyedRateLimiter<Option<String>>,
}

/// The Events of one judged write.
#[derive(Default)]
pub struct Occurrence {
    tenant: Option<String>,
    events: Vec<Event>,
    /// Those that are true only if the write goes through.
    notices: Vec<Event>,
}

impl Recorder {
    /// The recorder, and the task that writes its Events for as long as it lives.
    pub fn new(client: Client) -> (Self, impl Future<Output = ()>) {
        let (recorder, mut queue) = Self::with_queue();
        let queued = futures::stream::poll_fn(move |context| queue.poll_recv(context));
        let task = queued.for_each_concurrent(IN_FLIGHT, move |it| create(client.clone(), it));
        (recorder, task)
    }

    pub fn record(&self, occurrence: Occurrence, admitted: bool) {
        let Occurrence { tenant, events, notices } = occurrence;
        for event in events.into_iter().chain(notices.into_iter().filter(|_| admitted)) {
            if self.rates.check_key(&tenant).is_err() || self.queue.try_send(event).is_err() {
                tracing::debug!(?tenant, "too many Events; dropping one");
            }
        }
        if self.rates.len() > QUEUE_LENGTH {
            self.rates.retain_recent();
        }
    }

    fn with_queue() -> (Self, mpsc::Receiver<Event>) {
        let (queue, queued) = mpsc::channel(QUEUE_LENGTH);
        (Self { queue, rates: RateLimiter::keyed(RATE) }, queued)
    }
}

impl Occurrence {
    pub fn of(
        write: &Write<'_>,
        object: Option<&Value>,
        findings: &Findings,
        settings: &Settings,
    ) -> Self {
        // An Event about an Event of ours would be followed by another.
        if write.dry_run || write.by_controller && write.kind == "Event" {
            return Self::default();
        }
        let described = write.describe(object);
        let event = |r#type: &str, reason: &str, note: &str| {
            // A message can quote an annotation that repeats the data, or a condition's operand.
            let note = match write.is("", "Secret") {
                true => format!("{described}: the details were given only to the writer"),
                false => cut(note, LONGEST_NOTE),
            };
            Event {
                type_: Some(r#type.into()),
                reason: Some(reason.into()),
                note: Some(note),
                ..about(write, object, settings)
            }
        };
        let refusal = findings.violations.first().zip(findings.refusal(&described));
        let refusal = refusal.map(|(first, message)| event("Warning", first.reason, &message));
        let audits = findings.audits.iter().take(AUDITS_PER_WRITE);
        let audits = audits.map(|matched| event("Normal", "NamespaceRuleAudit", matched));
        let notices = findings.notices.iter().map(|(reason, note)| event("Normal", reason, note));
        Self {
            tenant: findings.tenant.clone(),
            events: refusal.into_iter().chain(audits).collect(),
            notices: notices.collect(),
        }
    }
}

fn about(write: &Write<'_>, object: Option<&Value>, settings: &Settings) -> Event {
    let (resource, stored) = (write.resource, write.old.unwrap_or(&Value::Null));
    let metadata = &object.unwrap_or(stored)["metadata"];
    let name = text(&metadata["name"]).or(text(&metadata["generateName"]));
    let namespace = write.namespace.map_or(&settings.spec.events.namespace, |own| &own.name);
    let may_differ = write.namespace.is_none() && CLUSTER_EVENT_NAMESPACES.contains(&&**namespace);
    let api_version = format!("{}/{}", resource.group, resource.version);
    Event {
        // Not named after the object, whose name may be what is wrong with it.
        metadata: ObjectMeta {
            name: Some(format!("{FIELD_MANAGER}.{:016x}", fastrand::u64(..))),
            namespace: Some(namespace.clone()),
            ..ObjectMeta::default()
        },
        regarding: Some(ObjectReference {
            api_version: Some(api_version.trim_start_matches('/').into()),
            kind: Some(write.kind.into()),
            name: name.map(|name| cut(name, LONGEST_NAME)),
            namespace: (!may_differ).then(|| namespace.clone()),
            uid: text(&stored["metadata"]["uid"]).map(Into::into),
            ..ObjectReference::default()
        }),
        action: Some(write.operation.as_str().into()),
        event_time: Some(MicroTime(Timestamp::now())),
        reporting_controller: Some(FIELD_MANAGER.into()),
        reporting_instance: Some(FIELD_MANAGER.into()),
        ..Event::default()
    }
}

async fn create(client: Client, event: Event) {
    let namespace = event.metadata.namespace.as_deref().unwrap_or_default();
    let (api, options) = (Api::namespaced(client, namespace), PostParams::default());
    let cause = match tokio::time::timeout(WRITE_LIMIT, api.create(&options, &event)).await {
        Ok(Ok(_)) => return,
        Ok(Err(error)) => describe(&error),
        Err(elapsed) => elapsed.to_string(),
    };
    tracing::warn!(namespace, "cannot record an Event: {cause}");
}

/// At most `bytes` long.
pub(crate) fn cut(text: &str, bytes: usize) -> String {
    match text.len() > bytes {
        true => format!("{}...", &text[..text.floor_char_boundary(bytes - 3)]),
        false => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flood(recorder: &Recorder, tenant: &str, count: usize) {
        let event = Event { note: Some(tenant.into()), ..Event::default() };
        let (tenant, events) = (Some(tenant.into()), vec![event; count]);
        recorder.record(Occurrence { tenant, events, notices: Vec::new() }, true);
    }

    #[test]
    fn a_tenant_past_its_rate_loses_only_its_own_events() {
        let (recorder, mut queue) = Recorder::with_queue();
        flood(&recorder, "loud", 2 * QUEUE_LENGTH);
        flood(&recorder, "quiet", 1);
        let notes: Vec<_> = std::iter::from_fn(|| queue.try_recv().ok()?.note).collect();
        assert!((31..QUEUE_LENGTH).contains(&notes.len()), "{}", notes.len());
        assert_eq!(notes.last().unwrap(), "quiet");
    }

    #[test]
    fn a_full_queue_drops_events_and_does_not_wait() {
        let (recorder, queue) = Recorder::with_queue();
        (0..200).for_each(|tenant| flood(&recorder, &tenant.to_string(), 10));
        assert_eq!(queue.len(), QUEUE_LENGTH);
    }

    #[test]
    fn a_text_is_cut_between_characters() {
        assert_eq!([cut("ééé", 6), cut("éééé", 6)], ["ééé", "é..."]);
    }
}
