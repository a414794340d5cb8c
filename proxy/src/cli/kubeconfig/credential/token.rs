//! A ServiceAccount's token, from a TokenRequest.

use std::time::Duration;

use anyhow::Context;
use k8s_openapi::{
    api::{authentication::v1::TokenRequest, core::v1::ServiceAccount},
    jiff::Timestamp,
};
use kube::{Api, api::PostParams};
use serde_json::{Value, json};

use crate::cli::kubeconfig::cluster::Cluster;

/// The kubeconfig's `user`, and when the API server says that it ends.
pub async fn request(
    namespace: &str,
    name: &str,
    life: Duration,
    cluster: &Cluster,
) -> anyhow::Result<(Value, Timestamp)> {
    // With no audience named, it gets the API server's own, which is what the proxy asks about.
    let spec = json!({"audiences": [], "expirationSeconds": life.as_secs()});
    let request: TokenRequest = serde_json::from_value(json!({"spec": spec}))?;
    let api = Api::<ServiceAccount>::namespaced(cluster.client.clone(), namespace);
    let answer =
        cluster.ask(api.create_token_request(name, &PostParams::default(), &request)).await?;

    let missing = format!(
        "there is no such ServiceAccount; `kubectl -n {namespace} create serviceaccount {name}` makes it"
    );
    let status = answer.required(&missing)?.status.context("the answer has no token")?;
    Ok((json!({"token": status.token}), status.expiration_timestamp.0))
}
