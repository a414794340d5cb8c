//! A delete that `proxySettings` grant, pinned to the version that was judged.

use http::{
    StatusCode,
    header::{CONTENT_LENGTH, CONTENT_TYPE},
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{DeleteOptions, Preconditions};
use serde::Deserialize;
use tenantgate_controller::objects;
use tenantgate_filters::{
    admit::Context,
    granted,
    request::{Query, Resource, Verb},
    view::View,
};

use super::Granted;
use crate::{
    body::{self, Request},
    call::Call,
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::object::WriteBody,
};

const ATTEMPTS: usize = 5;

impl Granted {
    pub(super) async fn delete(&self, call: Call, resource: &Resource, view: &View) -> Outcome {
        let (mut head, content) = call.request.into_parts();
        let content = body::read_write(content).await?;
        // The API server reads the query only when there is no body.
        let mut options = match content.is_empty() {
            true => options_in_query(&call.info.query)?,
            false => options_in_body(&WriteBody::parse(&head.headers, false, content)?)?,
        };
        // That takes a right of its own, which we may have.
        options.ignore_store_read_error_with_cluster_breaking_potential = None;
        let wanted = options.preconditions.take().unwrap_or_default();

        let (path, query) = (resource.object_path(), call.info.query.only(&["pretty", "timeout"]));
        head.uri = format!("{path}?{query}").parse().map_err(Refusal::bad_request)?;
        head.headers.remove(CONTENT_LENGTH);
        head.headers.insert(CONTENT_TYPE, body::JSON);
        for _ in 0..ATTEMPTS {
            let stored = objects::get(&self.client, &path).await?.unwrap_or_default();
            let permit = granted::permit(view, Verb::Delete, resource, &stored);
            let permit = permit.filter(|_| stored.is_object());
            let permit = permit
                .ok_or_else(|| Refusal::as_rbac(call.caller.user(), Verb::Delete, resource))?;
            let judged = Context::metadata(&stored);
            let pin = Preconditions { uid: judged.uid, resource_version: judged.resource_version };
            let differs = |wanted: &Option<_>, found| wanted.is_some() && wanted != found;
            if differs(&wanted.uid, &pin.uid)
                || differs(&wanted.resource_version, &pin.resource_version)
            {
                return Err(conflict("the object does not meet the preconditions of the delete"));
            }
            options.preconditions = Some(pin);
            let content = serde_json::to_vec(&options).map_err(Refusal::internal)?;
            let request = Request::from_parts(head.clone(), body::full(content));
            let response = self.upstream.send(Sender::Ourselves(permit), request).await?;
            if response.status() != StatusCode::CONFLICT {
                return Ok(response);
            }
        }
        Err(conflict("the object kept changing while the delete was checked; try again"))
    }
}

fn options_in_body(content: &WriteBody) -> Result<DeleteOptions, Refusal> {
    let mut sent = content.object().cloned().unwrap_or_default();
    // Clients name the group of the object here, and the API server needs none.
    if let Some(fields) = sent.as_object_mut() {
        fields.retain(|name, _| name != "apiVersion" && name != "kind");
    }
    DeleteOptions::deserialize(sent)
        .map_err(|error| Refusal::bad_request(format!("the body is no DeleteOptions: {error}")))
}

fn options_in_query(query: &Query) -> Result<DeleteOptions, Refusal> {
    let text = |name| query.get(name).map(String::from);
    let grace = query.get("gracePeriodSeconds").map(str::parse).transpose();
    let grace =
        grace.map_err(|error| Refusal::bad_request(format!("gracePeriodSeconds: {error}")))?;
    Ok(DeleteOptions {
        dry_run: query.has("dryRun").then(|| vec![text("dryRun").unwrap_or_default()]),
        grace_period_seconds: grace,
        orphan_dependents: query.has("orphanDependents").then(|| query.flag("orphanDependents")),
        propagation_policy: text("propagationPolicy"),
        preconditions: Some(Preconditions {
            uid: text("uid"),
            resource_version: text("resourceVersion"),
        }),
        ..DeleteOptions::default()
    })
}

fn conflict(message: &str) -> Refusal {
    Refusal::new(StatusCode::CONFLICT, "Conflict", message)
}
