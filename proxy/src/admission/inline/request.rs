//! The caller's request, sent again with another body, for real or as a dry run.

use http::{
    Uri,
    header::{ACCEPT, ACCEPT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE},
    request::Parts,
};
use serde_json::{Value, value::RawValue};

use tenantgate_filters::request::Query;

use crate::{
    body::{self, Request},
    status::Refusal,
    wire::object::WriteBody,
};

/// The parameters that are sent on, each once. Go reads none of a query that has too many, and would
/// then store what we took for a dry run.
const WRITE_OPTIONS: &[&str] =
    &["dryRun", "fieldManager", "fieldValidation", "force", "pretty", "timeout"];

pub struct Head {
    parts: Parts,
    trial_uri: Uri,
}

impl Head {
    pub fn new(mut parts: Parts, query: &Query) -> Result<Self, Refusal> {
        let present = WRITE_OPTIONS.iter().filter(|name| query.has(name));
        let query = present.fold(Query::default(), |all, name| {
            all.with(name, query.get(name).unwrap_or_default())
        });
        let uri = |query: &Query| {
            format!("{}?{query}", parts.uri.path()).parse().map_err(Refusal::bad_request)
        };
        let (real_uri, trial_uri) = (uri(&query)?, uri(&query.with("dryRun", "All"))?);
        parts.uri = real_uri;
        Ok(Self { parts, trial_uri })
    }

    pub fn with(&self, content: &WriteBody) -> Request {
        let mut request = Request::from_parts(self.parts.clone(), body::full(content.encode()));
        request.headers_mut().remove(CONTENT_LENGTH);
        request.headers_mut().insert(CONTENT_TYPE, content.content_type());
        request
    }

    /// Answered in a form that we can read. Every client takes JSON.
    pub fn readable(&self, content: &WriteBody) -> Request {
        let mut request = self.with(content);
        request.headers_mut().insert(ACCEPT, body::JSON);
        request.headers_mut().remove(ACCEPT_ENCODING);
        request
    }

    pub fn trial(&self, content: &WriteBody) -> Request {
        let mut request = self.readable(content);
        *request.uri_mut() = self.trial_uri.clone();
        request
    }
}

/// The object in an answer, as the engine takes it.
pub fn object_in(answer: &[u8]) -> Result<Value, Refusal> {
    let object =
        serde_json::from_slice::<&RawValue>(answer).and_then(tenantgate_controller::decode);
    object.map_err(|error| Refusal::bad_request(format!("the object cannot be judged: {error}")))
}
