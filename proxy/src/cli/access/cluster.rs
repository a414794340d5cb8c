//! What `access` asks of the API server: the index, reviews of the user, and lists.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::authorization::v1::{
    ResourceRule, SelfSubjectRulesReview, SubjectAccessReview,
};
use kube::{Api, Client, api::PostParams};
use serde_json::json;
use tenantgate_controller::feed::{FeedOptions, State};
use tenantgate_filters::user::User;

use super::AccessFlags;
use crate::{
    body,
    cli::cluster::{load_config, read_index, within},
    upstream::Upstream,
    wire::impersonation,
};

pub const IN_FLIGHT: usize = 8;
const RULES_REVIEWS: &str = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews";

pub struct Cluster {
    pub client: Client,
    pub state: Arc<State>,
    limit: Duration,
}

impl Cluster {
    pub async fn read(flags: &AccessFlags) -> anyhow::Result<Self> {
        let client = Upstream::new(&load_config(flags.kubeconfig.as_deref()).await?)?.client();
        let (name, limit) = (&flags.capsule_configuration_name, flags.timeout);
        ensure!(!limit.is_zero(), "--timeout must be more than 0");

        let options = FeedOptions {
            configuration_name: name.clone(),
            client_ca: false,
            reflector: flags.enable_reflector,
        };
        let state = read_index(&client, &options, limit).await?;
        ensure!(
            flags.tenant.is_none() || state.knows_replications(),
            "--timeout has passed, and the replications were not read"
        );
        Ok(Self { client, state, limit })
    }

    pub async fn ask<T>(&self, step: impl Future<Output = kube::Result<T>>) -> anyhow::Result<T> {
        within(self.limit, step).await
    }

    /// Whether RBAC gives the user this right across the cluster.
    pub async fn allows(
        &self,
        user: &User,
        [verb, group, plural]: [&str; 3],
    ) -> anyhow::Result<bool> {
        let asked = json!({"verb": verb, "group": group, "resource": plural});
        let spec = json!({"user": user.name, "groups": user.groups, "resourceAttributes": asked});
        let review: SubjectAccessReview = serde_json::from_value(json!({"spec": spec}))?;
        let (api, options) = (Api::all(self.client.clone()), PostParams::default());
        let answer = self.ask(api.create(&options, &review)).await;
        Ok(answer.context("cannot review the user's rights")?.status.is_some_and(|it| it.allowed))
    }

    /// The user's rules in each of these namespaces, in their order.
    pub async fn rules(
        &self,
        user: &User,
        namespaces: &BTreeSet<String>,
    ) -> anyhow::Result<Vec<Vec<ResourceRule>>> {
        let mut headers = impersonation::encode(user)?;
        headers.insert(http::header::CONTENT_TYPE, body::JSON);
        let review = async |namespace: &String| {
            let review = json!({"spec": {"namespace": namespace}}).to_string().into_bytes();
            let mut request = http::Request::post(RULES_REVIEWS).body(review)?;
            *request.headers_mut() = headers.clone();
            let answer: SelfSubjectRulesReview = self.ask(self.client.request(request)).await?;
            anyhow::Ok(answer.status.map(|status| status.resource_rules).unwrap_or_default())
        };
        stream::iter(namespaces).map(review).buffered(IN_FLIGHT).try_collect().await
    }
}
