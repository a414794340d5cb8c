//! What replication needs of the process: the key for authors' stamps, and clients that impersonate.

use std::sync::Arc;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::TryFutureExt;
use tenantgate_controller::{
    feed::Feed,
    impersonation::{Clients, Route},
    signing_key::{KeyError, KeyKeeper},
};
use tenantgate_filters::request::RequestInfo;

use super::{cluster::patiently, essentials::Essentials};
use crate::{
    admission::Inline,
    authn::Caller,
    body::Request,
    call::Call,
    middleware::Middleware,
    status::{Outcome, Refusal},
    upstream::{Forward, Sender, client_of},
};

/// Returns once the key is in the index.
pub async fn keep_signing_key(
    client: &kube::Client,
    namespace: &str,
    feed: &Feed,
    essentials: &mut Essentials,
) -> anyhow::Result<()> {
    let mut random = [0; 32];
    aws_lc_rs::rand::fill(&mut random).ok().context("the system gives no random bytes")?;
    let spare = BASE64_STANDARD.encode(random);
    let keeper = KeyKeeper::new(client.clone(), namespace, feed.clone());
    let load = || {
        keeper.load(&spare).map_err(|error| match error {
            KeyError::Api(error) => anyhow::Error::from(error),
            other => other.into(),
        })
    };
    let key = patiently(load).await?;
    essentials.spawn("signing key reloader", keeper.follow(key));
    Ok(())
}

pub fn clients(admission: &Inline) -> Clients {
    let (door, upstream) = (admission.clone(), admission.upstream.clone());
    let in_process = route(move |caller, request| admit(door.clone(), caller, request));
    Clients::new(upstream.client(), in_process, move |endpoint| {
        let remote = upstream.redirected(endpoint).map_err(|error| format!("{error:#}"))?;
        Ok(route(move |caller, request| {
            let remote = remote.clone();
            async move { remote.send(Sender::Caller(&caller), request).await }
        }))
    })
}

fn route<F>(send: impl Fn(Caller, Request) -> F + Clone + Send + Sync + 'static) -> Route
where
    F: Future<Output = Outcome> + Send + 'static,
{
    Arc::new(move |user| {
        let (caller, send) = (Caller::replicating(user), send.clone());
        client_of(move |request| {
            let outcome = send(caller.clone(), request);
            async { Ok(outcome.await.unwrap_or_else(Refusal::into_response)) }
        })
    })
}

async fn admit(door: Inline, caller: Caller, request: Request) -> Outcome {
    let info = RequestInfo::parse(request.method(), request.uri().path(), request.uri().query());
    let info = Arc::new(info.map_err(Refusal::bad_request)?);
    let call = Call { request, caller, info, state: door.feed.current().await? };
    door.handle(call, Forward(door.upstream.clone())).await
}
