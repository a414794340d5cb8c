//! Filters one cluster-wide watch for one client, and ends it with a 410 when their access changes,
//! which makes an informer list again.

use std::{collections::BTreeSet, sync::Arc};

use futures::{StreamExt, stream};
use http::StatusCode;
use http_body_util::BodyExt;
use serde_json::value::RawValue;
use tenantgate_controller::feed::{Feed, State};
use tenantgate_filters::{
    request::Resource,
    view::{Standing, View},
};
use tokio::time::{Instant, sleep_until};

use super::{Collection, Reader, read_request};
use crate::{
    authz::{ANSWER_LIFETIME, Authorizer, SETTLING_TIME},
    body::{self, Body, Chunks},
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::event::{Event, EventType, Lines, error_line},
};

const REVIEWS_IN_FLIGHT: usize = 8;
const WATCH_PARAMETERS: [&str; 5] = [
    "allowWatchBookmarks",
    "resourceVersion",
    "resourceVersionMatch",
    "sendInitialEvents",
    "timeoutSeconds",
];

pub async fn respond(
    reader: Reader,
    feed: Feed,
    authorizer: Arc<Authorizer>,
    state: Arc<State>,
) -> Outcome {
    let mut query = reader.selection(&WATCH_PARAMETERS).with("watch", "true");
    if let Some(name) = &reader.resource.name {
        query = query.requiring_name(name);
    }
    let request = read_request(&reader.resource.collection_path(None), &query, &reader.headers)?;

    let mut watch =
        Watch { reader, feed, authorizer, state, namespaces: BTreeSet::new(), columns: None };
    watch.namespaces = match watch.reader.collection {
        Collection::AcrossNamespaces => watch.permitted_namespaces().await?,
        _ => watch.reader.view.namespaces().clone(),
    };
    let sender = Sender::Ourselves(watch.reader.view.permit());
    let response = watch.reader.upstream.send(sender, request).await?;
    if response.status() != StatusCode::OK {
        return Err(Refusal::relayed(response).await);
    }
    let events = body::produced(|mut output| async move {
        match watch.relay(response.into_body(), &mut output).await {
            Ok(()) => Ok(()),
            Err(refusal) => output.send(error_line(&refusal)).await,
        }
    });
    Ok(body::json_response(StatusCode::OK, body::streamed(events)))
}

struct Watch {
    reader: Reader,
    feed: Feed,
    authorizer: Arc<Authorizer>,
    state: Arc<State>,
    /// Where RBAC lets the caller watch; for a watch of Namespaces, those that the client knows.
    namespaces: BTreeSet<String>,
    /// The columns of a Table event that was dropped, owed to the next that is sent.
    columns: Option<Box<RawValue>>,
}

impl Watch {
    async fn relay(&mut self, mut upstream: Body, output: &mut Chunks) -> Result<(), Refusal> {
        let mut lines = Lines::default();
        let mut next_review = Instant::now() + SETTLING_TIME;
        loop {
            tokio::select! {
                // Access is looked at before more is read, however busy the stream.
                biased;
                _ = self.feed.next_after(&self.state) => {
                    if self.follow_index().await? {
                        self.review().await?;
                        next_review = next_review.min(Instant::now() + SETTLING_TIME);
                    }
                }
                () = sleep_until(next_review) => {
                    let settled = self.rbac_changed().elapsed() >= SETTLING_TIME;
                    self.review().await?;
                    next_review = Instant::now() + if settled { ANSWER_LIFETIME } else { SETTLING_TIME };
                }
                frame = upstream.frame() => {
                    // A broken stream ends like a finished one: the client resumes from its last event.
                    let Some(Ok(frame)) = frame else { return Ok(()) };
                    lines.push(frame.data_ref().map_or(&[], |data| data));
                    while let Some(line) = lines.next_line()? {
                        if let Some(event) = self.filter(&line)? {
                            output.send(event).await?;
                        }
                    }
                }
            }
        }
    }

    fn filter(&mut self, line: &[u8]) -> Result<Option<Vec<u8>>, Refusal> {
        // A ControllerRevision keeps whatever bytes its author sent, and a neighbour's must not end
        // this watch. Go clients read such bytes the same way.
        let line = String::from_utf8_lossy(line);
        let mut event = Event::parse(&line)?;
        if let Some(columns) = event.columns() {
            self.columns = Some(columns.to_owned());
        }
        if matches!(event.kind, EventType::Bookmark | EventType::Error) {
            // The columns stay owed, since a client may not look into a bookmark.
            return Ok(Some(event.encode(self.columns.as_deref(), self.reader.wants_bare_rows())?));
        }
        let item = event.metadata()?;
        let mut visible = self.reader.sees(&item);
        match self.reader.collection {
            Collection::AcrossNamespaces => visible &= self.namespaces.contains(&item.namespace),
            Collection::Namespaces if visible && event.kind != EventType::Deleted => {
                if self.namespaces.insert(item.name) {
                    event.kind = EventType::Added;
                }
            }
            Collection::Namespaces => {
                // The event shows the namespace under its new owner, so it cannot be sent.
                if self.namespaces.remove(&item.name) && !visible {
                    return Err(access_changed());
                }
            }
            Collection::Tenants => {}
        }
        let encode = || event.encode(self.columns.take().as_deref(), self.reader.wants_bare_rows());
        Ok(visible.then(encode).transpose()?)
    }

    /// Takes the latest index, and says whether access has to be reviewed.
    async fn follow_index(&mut self) -> Result<bool, Refusal> {
        let rbac_before = self.rbac_changed();
        self.state = self.feed.current().await?;
        let user = self.reader.caller.user();
        if self.authorizer.presumed_standing(user, &self.state) != Standing::TenantUser {
            return Err(access_changed());
        }
        let view = View::of(user, &self.state.snapshot);
        let before = std::mem::replace(&mut self.reader.view, view);
        match self.reader.collection {
            Collection::AcrossNamespaces => {
                Ok(before != self.reader.view || rbac_before != self.rbac_changed())
            }
            _ if before.tenants() != self.reader.view.tenants() => Err(access_changed()),
            _ => Ok(false),
        }
    }

    async fn review(&self) -> Result<(), Refusal> {
        if self.reader.collection == Collection::AcrossNamespaces
            && self.permitted_namespaces().await? != self.namespaces
        {
            return Err(access_changed());
        }
        Ok(())
    }

    async fn permitted_namespaces(&self) -> Result<BTreeSet<String>, Refusal> {
        let review = async |namespace: &String| {
            let resource =
                Resource { namespace: Some(namespace.clone()), ..self.reader.resource.clone() };
            let identity = self.reader.caller.identity();
            let allowed = self.authorizer.allows(identity, "watch", &resource, &self.state).await;
            allowed.map(|allowed| resource.namespace.filter(|_| allowed))
        };
        let reviews: Vec<_> = self.reader.view.namespaces().iter().map(review).collect();
        let answers: Vec<_> =
            stream::iter(reviews).buffer_unordered(REVIEWS_IN_FLIGHT).collect().await;
        answers.into_iter().filter_map(Result::transpose).collect()
    }

    fn rbac_changed(&self) -> std::time::Instant {
        let local =
            self.reader.view.namespaces().iter().map(|name| self.state.rbac_changed(Some(name)));
        local.max().unwrap_or_else(|| self.state.rbac_changed(None))
    }
}

fn access_changed() -> Refusal {
    Refusal::expired("what you may see has changed; list again")
}
