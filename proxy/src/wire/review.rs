//! The API server's answer to a review, opened so that it can be judged or amended.
//!
//! A review stores nothing, and the answer to an access review repeats the question. So the request
//! goes on unread in any encoding, and the question is taken as the API server understood it.

use http::{
    header::{ACCEPT, ACCEPT_ENCODING, CONTENT_LENGTH},
    response::Parts,
};
use serde_json::{Map, Value};

use crate::{
    body::{self, Response},
    call::Call,
    middleware::Next,
    status::Refusal,
};

pub struct Review {
    head: Parts,
    /// Always a JSON object.
    pub object: Value,
}

impl Review {
    pub async fn answered(mut call: Call, next: impl Next<Call>) -> Result<Self, Refusal> {
        // Clients that prefer another encoding decode by `Content-Type`.
        call.request.headers_mut().insert(ACCEPT, body::JSON);
        call.request.headers_mut().remove(ACCEPT_ENCODING);
        let response = next.run(call).await?;
        if !response.status().is_success() {
            return Err(Refusal::relayed(response).await);
        }
        let (head, answer) = response.into_parts();
        let object = serde_json::from_slice::<Map<_, _>>(&body::read_answer(answer).await?);
        Ok(Self { head, object: object.map_err(|error| Refusal::bad_gateway(&error))?.into() })
    }

    pub fn into_response(mut self) -> Response {
        self.head.headers.remove(CONTENT_LENGTH);
        Response::from_parts(self.head, body::full(format!("{}\n", self.object)))
    }
}
