//! Answers a tenant user's gets and lists of cluster-scoped kinds, and lists across namespaces,
//! from their view.

mod kinds;
mod lens;
mod list;
mod lookout;
mod options;
mod reader;
mod recent;
mod scan;
mod segment;

use std::sync::Arc;

use tenantgate_filters::{
    quota::statement::hidden_custom_quotas,
    request::{Resource, Verb},
    view::{GLOBAL_CUSTOM_QUOTAS, Kind, View},
};

use self::lookout::Finding;
pub use self::{
    lens::Lens,
    lookout::{Lookout, Outlook},
    reader::{Reader, read_request},
    recent::LIST_MEMORY,
    scan::Scan,
};
use crate::{
    body::Response,
    call::Call,
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::{gzip, warnings::add_warnings},
};

pub struct Views(pub Arc<Lookout>);

impl Middleware for Views {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let info = call.info.clone();
        // Boxed, so that the requests that pass straight through do not pay for these futures.
        let answer = match (info.verb, info.resource.as_ref().filter(|it| Lookout::covers(it))) {
            (Verb::Get, Some(resource)) => Box::pin(self.get(&call, resource)).await?,
            (Verb::List, Some(resource)) => Box::pin(self.list(&call, resource)).await?,
            _ => None,
        };
        match answer {
            Some(response) => Ok(response),
            None => next.run(call).await,
        }
    }
}

impl Views {
    async fn get(&self, call: &Call, resource: &Resource) -> Result<Option<Response>, Refusal> {
        let permit = match self.0.find(&call.caller, resource, &call.state).await? {
            Finding::LeftToRbac => return Ok(None),
            Finding::Hidden => return Err(Refusal::not_found(resource)),
            Finding::Shown(permit) => permit,
        };
        // The path is made afresh, so that our rights reach this object and nothing else.
        let query = call.info.query.only(&["includeObject", "pretty", "resourceVersion"]);
        let request = read_request(&resource.object_path(), &query, call.request.headers())?;
        self.0.upstream.send(Sender::Ourselves(permit), request).await.map(Some)
    }

    async fn list(&self, call: &Call, resource: &Resource) -> Result<Option<Response>, Refusal> {
        let outlook = self.0.outlook(&call.caller, Verb::List, resource, &call.state).await?;
        let Some(outlook) = outlook else { return Ok(None) };
        let reader = Reader::new(self.0.upstream.clone(), call, resource, &outlook)?;
        let may_compress = gzip::is_accepted(call.request.headers());
        let mut response =
            list::respond(reader, outlook.lens, self.0.recent.clone(), may_compress).await?;

        if Kind::of(&resource.group, &resource.plural) == Some(GLOBAL_CUSTOM_QUOTAS) {
            let (state, snapshot) = (&call.state, &call.state.snapshot);
            let view = View::of(call.caller.user(), snapshot);
            let stored = |id: &_| state.custom_quotas.get(id).map(|it| &**it);
            add_warnings(&mut response, &hidden_custom_quotas(&view, snapshot, stored));
        }
        Ok(Some(response))
    }
}
