//! One JSON line for each request, written when it ends. It holds no header, query or body.

use std::{sync::Arc, time::Instant};

use http::StatusCode;
use k8s_openapi::jiff::Timestamp;
use serde::Serialize;
use tenantgate_controller::feed::Feed;
use tenantgate_filters::{
    request::{RequestInfo, Resource},
    user::User,
};

use super::{Spool, trail::People};
use crate::{authn::Caller, call::Inbound, revocation::Revoked, status::Outcome};

pub struct Audit {
    pub spool: Arc<Spool>,
    pub feed: Feed,
}

/// Writes its line when dropped, so that no way for a request to end can skip it.
pub(super) struct Record {
    audit: Arc<Audit>,
    started: Instant,
    people: Arc<People>,
    facts: Facts,
    revoked: Option<Revoked>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts {
    time: String,
    source: String,
    method: String,
    path: Option<String>,
    verb: Option<&'static str>,
    api_group: Option<String>,
    resource: Option<String>,
    subresource: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    tenant: Option<String>,
    decision: &'static str,
    reason: Option<String>,
    status: Option<u16>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(flatten)]
    facts: &'a Facts,
    duration_seconds: f64,
    revoked: Option<&'static str>,
    authentication: Option<&'static str>,
    user: Option<Person<'a>>,
    impersonated_user: Option<Person<'a>>,
    owner_of: Vec<&'a str>,
}

#[derive(Serialize)]
struct Person<'a> {
    name: &'a str,
    uid: Option<&'a str>,
    groups: &'a [String],
}

/// Of text that even an unauthenticated client chooses, a line keeps this many characters.
const TEXT_LIMIT: usize = 512;

impl Audit {
    /// Reads the path itself, since a request that is refused early is never classified.
    pub(super) fn begin(self: &Arc<Self>, input: &Inbound) -> Box<Record> {
        let (method, uri) = (input.request.method(), input.request.uri());
        let info = RequestInfo::parse(method, uri.path(), uri.query()).ok();
        let mut facts = Facts {
            time: format!("{:.6}", Timestamp::now()),
            source: input.connection.peer.to_string(),
            method: clip(method.as_str()),
            verb: info.as_ref().map(|info| info.verb.as_str()),
            decision: "abandoned",
            ..Facts::default()
        };
        match info.and_then(|info| info.resource) {
            Some(resource) => {
                facts.tenant = self.tenant_of(&resource);
                facts.api_group = Some(clip(&resource.group));
                facts.resource = Some(clip(&resource.plural));
                facts.subresource = resource.subresource.as_deref().map(clip);
                facts.namespace = resource.namespace.as_deref().map(clip);
                facts.name = resource.name.as_deref().map(clip);
            }
            // Never for a resource: what follows a proxy subresource may hold a credential.
            None => facts.path = Some(clip(uri.path())),
        }
        let people = input.trail.people.get_or_init(Arc::default).clone();
        Box::new(Record {
            audit: self.clone(),
            started: Instant::now(),
            people,
            facts,
            revoked: None,
        })
    }

    fn tenant_of(&self, resource: &Resource) -> Option<String> {
        let snapshot = &self.feed.latest().snapshot;
        let tenant = match (&*resource.group, &*resource.plural) {
            ("capsule.clastix.io", "tenants") => snapshot.tenant(resource.name.as_ref()?),
            _ => snapshot.tenant_of(snapshot.namespace(resource.namespace.as_ref()?)?),
        };
        Some(tenant?.reference.name.clone())
    }
}

impl Record {
    pub(super) fn answered(&mut self, outcome: &Outcome) {
        let status = outcome.as_ref().map_or_else(|refusal| refusal.code(), |it| it.status());
        self.facts.status = Some(status.as_u16());
        self.facts.reason = outcome.as_ref().err().map(|refusal| clip(refusal.reason()));
        self.revoked = outcome.as_ref().ok().and_then(|it| it.extensions().get().cloned());
        self.facts.decision = match status {
            StatusCode::UNAUTHORIZED => "unauthenticated",
            StatusCode::TOO_MANY_REQUESTS => "throttled",
            StatusCode::FORBIDDEN => "denied",
            _ if outcome.is_ok() => "allowed",
            _ if status.is_server_error() => "failed",
            _ => "denied",
        };
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (state, People { real, wanted, effective }) = (self.audit.feed.latest(), &*self.people);
        let effective = effective.get().map(Caller::user);
        let owned = effective.into_iter().flat_map(|user| state.snapshot.tenants_owned_by(user));
        self.audit.spool.push(&Line {
            facts: &self.facts,
            duration_seconds: self.started.elapsed().as_micros() as f64 / 1e6,
            revoked: self.revoked.as_ref().and_then(Revoked::cause).map(|cause| cause.label()),
            authentication: real.get().map(Caller::method),
            user: real.get().map(|caller| Person::of(caller.user())),
            impersonated_user: wanted.get().map(|wanted| Person::of(effective.unwrap_or(wanted))),
            owner_of: owned.map(|tenant| &*tenant.reference.name).collect(),
        });
    }
}

impl<'a> Person<'a> {
    fn of(user: &'a User) -> Self {
        Self { name: &user.name, uid: user.uid.as_deref(), groups: &user.groups }
    }
}

pub(super) fn clip(text: &str) -> String {
    text.chars().take(TEXT_LIMIT).collect()
}
