//! Reads what a request asks for, and takes the state of the index that it will be judged by.

use std::sync::Arc;

use tenantgate_controller::feed::Feed;
use tenantgate_filters::request::RequestInfo;

use crate::{
    authz::Authorizer,
    call::{Authenticated, Call},
    middleware::{Middleware, Next},
    status::{Outcome, Refusal},
};

pub struct Classify {
    pub feed: Feed,
    pub authorizer: Arc<Authorizer>,
}

impl Middleware for Classify {
    type In = Authenticated;
    type Out = Call;

    async fn handle(&self, input: Authenticated, next: impl Next<Call>) -> Outcome {
        let Authenticated { request, caller, trail } = input;
        let info =
            RequestInfo::parse(request.method(), request.uri().path(), request.uri().query());
        let info = Arc::new(info.map_err(Refusal::bad_request)?);
        trail.classified(&info, &caller);

        let mut state = self.feed.latest();
        // Stale facts cannot say who is confined. Administrators pass, so that they can mend it.
        if info.resource.is_some()
            && state.in_step().is_err()
            && !self.authorizer.allows_everything(caller.identity(), &state).await?
        {
            state = self.feed.current().await?;
        }
        next.run(Call { request, caller, info, state }).await
    }
}
