//! What `status` asks of the proxy: lists, as the user. A refusal is an answer; any other failure
//! ends the command, since a report with a hole that it does not know of would mislead.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, anyhow, bail, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Response, StatusCode};
use kube::{Client, Resource, client::Body};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use tenantgate_controller::{decode, describe, install};
use tenantgate_filters::index::NamespaceFacts;

use super::StatusFlags;
use crate::{
    cli::cluster::{in_time, load_context},
    upstream::Upstream,
    wire::warnings::read_warnings,
};

const IN_FLIGHT: usize = 8;
/// The proxy's rate limit is by the second.
const RATE_LIMIT_PAUSE: Duration = Duration::from_secs(1);

pub struct Cluster {
    pub server: String,
    client: Client,
    limit: Duration,
}

pub struct Listing<T> {
    pub answer: Answer,
    pub items: Vec<T>,
    /// The server's own, and one for each object that this version cannot read.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Listed,
    Forbidden,
    NotServed,
}

/// One kind in several namespaces.
pub struct Scattered<T> {
    pub found: BTreeMap<String, Vec<T>>,
    pub forbidden: Vec<String>,
    pub warnings: Vec<String>,
}

impl Cluster {
    pub async fn connect(flags: &StatusFlags) -> anyhow::Result<Self> {
        ensure!(!flags.timeout.is_zero(), "--timeout must be more than 0");
        let config = load_context(flags.kubeconfig.as_deref(), flags.context.as_deref()).await?;

        let server = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        Ok(Self { server, client: Upstream::new(&config)?.client(), limit: flags.timeout })
    }

    /// For a message: `the user "name"`, or `you` if the server does not tell.
    pub async fn user(&self) -> String {
        match in_time(self.limit, install::own_user(&self.client)).await {
            Ok(Ok(name)) => format!("the user {name:?}"),
            _ => "you".into(),
        }
    }

    pub async fn all<K>(&self) -> anyhow::Result<Listing<K>>
    where
        K: Resource<DynamicType = ()> + DeserializeOwned,
    {
        self.list(&K::url_path(&(), None)).await
    }

    /// A list across namespaces would skip those in which it is forbidden, and not say so.
    pub async fn in_each<K>(&self, namespaces: &[NamespaceFacts]) -> anyhow::Result<Scattered<K>>
    where
        K: Resource<DynamicType = ()> + DeserializeOwned,
    {
        let list = async |it: &NamespaceFacts| self.list(&K::url_path(&(), Some(&it.name))).await;
        let listings: Vec<Listing<K>> =
            stream::iter(namespaces).map(list).buffered(IN_FLIGHT).try_collect().await?;

        let mut all =
            Scattered { found: BTreeMap::new(), forbidden: Vec::new(), warnings: Vec::new() };
        for (namespace, listing) in namespaces.iter().zip(listings) {
            all.warnings.extend(listing.warnings);
            match listing.answer {
                Answer::Forbidden => all.forbidden.push(namespace.name.clone()),
                _ => drop(all.found.insert(namespace.name.clone(), listing.items)),
            }
        }
        Ok(all)
    }

    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<Listing<T>> {
        let answer = in_time(self.limit, self.get(path)).await.flatten();
        let plural = path.rsplit('/').next().unwrap_or_default();

        answer
            .and_then(|response| Listing::read(plural, &response))
            .with_context(|| format!("cannot list {plural} at {}", self.server))
    }

    async fn get(&self, path: &str) -> anyhow::Result<Response<bytes::Bytes>> {
        loop {
            let request = http::Request::get(path).body(Body::empty())?;
            let response = self.client.send(request).await.map_err(|it| anyhow!(describe(&it)))?;
            let (head, body) = response.into_parts();
            if head.status != StatusCode::TOO_MANY_REQUESTS {
                return Ok(Response::from_parts(head, body.collect_bytes().await?));
            }
            tokio::time::sleep(RATE_LIMIT_PAUSE).await;
        }
    }
}

impl<T: DeserializeOwned> Listing<T> {
    fn read(plural: &str, response: &Response<bytes::Bytes>) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct List {
            items: Vec<Box<RawValue>>,
        }
        #[derive(Default, Deserialize)]
        struct Status {
            message: String,
        }

        let empty = |answer| Self { answer, items: Vec::new(), warnings: Vec::new() };
        match response.status() {
            StatusCode::OK => {}
            StatusCode::FORBIDDEN => return Ok(empty(Answer::Forbidden)),
            StatusCode::NOT_FOUND => return Ok(empty(Answer::NotServed)),
            StatusCode::UNAUTHORIZED => bail!("it does not accept the kubeconfig's credential"),
            code => {
                let status: Status = serde_json::from_slice(response.body()).unwrap_or_default();
                bail!("it answered {code} {:?}", status.message)
            }
        }

        let list: List =
            serde_json::from_slice(response.body()).context("the answer is no list")?;
        let mut listing = empty(Answer::Listed);
        listing.warnings.extend(read_warnings(response.headers()));
        for item in &list.items {
            match decode(item) {
                Ok(item) => listing.items.push(item),
                Err(error) => listing
                    .warnings
                    .push(format!("One of the {plural} cannot be read, and is left out: {error}")),
            }
        }
        Ok(listing)
    }
}
