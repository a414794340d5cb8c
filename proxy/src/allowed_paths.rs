//! `--allowed-paths`: a GET of one of these goes to the API server as its caller, uninspected.

use http::Method;

use crate::{
    call::Call,
    middleware::{Middleware, Next},
    status::Outcome,
    upstream::Forward,
};

pub struct AllowedPaths {
    pub paths: Vec<String>,
    pub forward: Forward,
}

impl AllowedPaths {
    /// Reads only: listing a collection here must not switch off admission for it.
    pub fn holds(&self, call: &Call) -> bool {
        call.request.method() == Method::GET
            && self.paths.iter().any(|path| path == call.request.uri().path())
    }
}

impl Middleware for AllowedPaths {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        if self.holds(&call) { self.forward.clone().run(call) } else { next.run(call) }.await
    }
}
