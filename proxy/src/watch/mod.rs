//! Answers a tenant user's watches from their view, so that an informer converges to what a list
//! returns, whenever their access changes.
//!
//! ```text
//! API server → tap → hub (history) → source → subscriber → outlet → client
//!                                             ↑ access: when the view may have changed
//! ```
//!
//! A change during a watch is made good by `subscriber`. A change before it is caught here, by
//! refusing to resume from a revision that may have been served under another view.

mod access;
mod difference;
mod history;
mod hub;
mod options;
mod outlet;
mod revisions;
mod subscriber;
mod tap;
mod websocket;

use std::sync::Arc;

use http::StatusCode;
use tenantgate_filters::request::{Resource, Verb};

pub use self::websocket::WebSockets;
use self::{
    access::{Access, Accesses},
    hub::{Hub, Source},
    options::{From, WatchOptions},
    outlet::Outlet,
    revisions::Revisions,
    subscriber::{Held, Subscriber},
    tap::Topic,
};
use crate::{
    body::{self, Response},
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    view::{Lens, Lookout, Reader},
};

pub struct Watches {
    lookout: Arc<Lookout>,
    accesses: Accesses,
    revisions: Revisions,
    hub: Hub,
}

impl Middleware for Watches {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let resource = call.info.resource.as_ref().filter(|it| Lookout::covers(it));
        if let Some(resource) = resource.filter(|_| call.info.verb == Verb::Watch)
            // Boxed, so that the requests that pass straight through do not pay for this future.
            && let Some(response) = Box::pin(self.serve(&call, resource)).await?
        {
            return Ok(response);
        }
        next.run(call).await
    }
}

impl Watches {
    pub fn new(lookout: Arc<Lookout>) -> Self {
        let accesses = Accesses::new(lookout.feed.clone());
        let revisions = Revisions::new(lookout.upstream.client(), lookout.feed.clone());
        Self { lookout, accesses, revisions, hub: Hub::default() }
    }

    async fn serve(&self, call: &Call, resource: &Resource) -> Result<Option<Response>, Refusal> {
        let (lookout, caller) = (self.lookout.clone(), &call.caller);
        if !lookout.confines(caller, &call.state).await? {
            return Ok(None);
        }
        // In this order, so that no change falls between the lens and the news of changes.
        let access = self.accesses.of(caller.user()).await;
        let state = lookout.feed.current().await?;
        let Some(outlook) = lookout.outlook(caller, Verb::Watch, resource, &state).await? else {
            return Ok(None);
        };
        let options = WatchOptions::parse(&call.info.query)?;
        let reader = Arc::new(Reader::new(lookout.upstream.clone(), call, resource, &outlook)?);
        let (lens, topic) = (outlook.lens, Topic::of(&reader));

        let (source, held, form) = match options.from {
            From::Revision(revision) => {
                let held = self.held_at(revision, &reader, &lens, &access).await?;
                (self.resume(topic, revision, &reader, &held).await?, held, None)
            }
            From::Latest { initial_events } => {
                let page = reader.empty_page("").await?;
                let source = self.hub.subscribe_to_latest(topic, revisions::of(&page)?).await?;
                let held = if initial_events { Held::Nothing } else { Held::Irrelevant };
                (source, held, Some(Arc::new(page.form(&reader.kind))))
            }
        };
        let events = body::produced(|output| async move {
            let outlet = Outlet::new(output, reader.clone(), form, options.bookmarks);
            let subscriber = Subscriber::new(lookout, reader, access, lens, outlet);
            subscriber.run(source, held, options).await
        });
        let mut response = body::json_response(StatusCode::OK, body::streamed(events));
        response.extensions_mut().insert(websocket::Events);
        Ok(Some(response))
    }

    /// What a client holds who resumes from this revision.
    async fn held_at(
        &self,
        revision: u64,
        reader: &Reader,
        lens: &Lens,
        access: &Access,
    ) -> Result<Held, Refusal> {
        // Where a list showed more, its client may be allowed to list there and not to watch:
        // calling those objects deleted would be a lie.
        if let Some(lenses) = self.lookout.recent.lenses(reader, &revision.to_string()).await
            && lenses.iter().all(|listed| listed.is_within(lens))
        {
            return Ok(Held::Listed(lenses));
        }
        let is_safe = self.revisions.is_after(revision, access.changed(), reader).await?;
        Ok(if is_safe { Held::Presumed } else { Held::Unknown })
    }

    async fn resume(
        &self,
        topic: Topic,
        revision: u64,
        reader: &Reader,
        held: &Held,
    ) -> Result<Source, Refusal> {
        match held {
            Held::Listed(_) => self.hub.subscribe(topic, revision).await,
            Held::Unknown => Ok(Source::unopened(topic, revision)),
            _ => match self.hub.join(&topic, revision).await? {
                Some(source) => Ok(source),
                // Nobody could join a watch that waits for a made-up revision in the future.
                None if revision > revisions::of(&reader.empty_page("").await?)? => {
                    Ok(Source::unopened(topic, revision))
                }
                None => self.hub.subscribe(topic, revision).await,
            },
        }
    }
}
