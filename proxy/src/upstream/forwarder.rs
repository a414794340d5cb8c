//! The token of a ServiceAccount that can only impersonate. A request that lost its impersonation
//! headers would then have no right at all, where under our own account it would have ours.

use std::{sync::Arc, time::Duration};

use arc_swap::ArcSwapOption;
use http::HeaderValue;
use k8s_openapi::api::{
    authentication::v1::{TokenRequest, TokenRequestSpec},
    core::v1::ServiceAccount,
};
use kube::{Api, Client, api::PostParams};
use tenantgate_controller::describe;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use crate::status::Refusal;

const LIFETIME_SECONDS: i64 = 3600;
/// Half the shortest lifetime that an API server can be set to give.
const RENEWAL: Duration = Duration::from_secs(5 * 60);
const REQUEST_LIMIT: Duration = Duration::from_secs(30);
/// Also bounds how often a caller can bring about a renewal, with a Pod that answers 401.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

pub struct Forwarder {
    namespace: String,
    account: String,
    header: ArcSwapOption<HeaderValue>,
    doubted: Notify,
}

impl Forwarder {
    pub fn new(namespace: &str, account: &str) -> Arc<Self> {
        let (namespace, account) = (namespace.into(), account.into());
        Arc::new(Self {
            namespace,
            account,
            header: ArcSwapOption::empty(),
            doubted: Notify::new(),
        })
    }

    pub(super) fn header(&self) -> Result<HeaderValue, Refusal> {
        let header = self.header.load().as_deref().cloned();
        header.ok_or_else(|| Refusal::unavailable("the forwarding ServiceAccount has no token yet"))
    }

    /// A token dies with its account, and the account may have been made again.
    pub(super) fn doubt(&self) {
        self.doubted.notify_one();
    }

    pub async fn renew(&self, client: &Client) -> kube::Result<()> {
        let spec = TokenRequestSpec {
            expiration_seconds: Some(LIFETIME_SECONDS),
            ..TokenRequestSpec::default()
        };
        let request = TokenRequest { spec, ..TokenRequest::default() };
        let accounts = Api::<ServiceAccount>::namespaced(client.clone(), &self.namespace);
        let answer =
            accounts.create_token_request(&self.account, &PostParams::default(), &request).await?;
        let token = answer.status.map(|status| status.token).unwrap_or_default();
        let mut header = HeaderValue::try_from(format!("Bearer {token}"))
            .map_err(|error| kube::Error::HttpError(error.into()))?;
        header.set_sensitive(true);
        self.header.store(Some(header.into()));
        Ok(())
    }

    /// Never ends. The last token stays in use while no other can be had.
    pub async fn keep_fresh(self: Arc<Self>, client: Client) {
        loop {
            let _ = timeout(RENEWAL, self.doubted.notified()).await;
            let cause = match timeout(REQUEST_LIMIT, self.renew(&client)).await {
                Ok(outcome) => outcome.err().as_ref().map(describe),
                Err(elapsed) => Some(elapsed.to_string()),
            };
            if let Some(cause) = cause {
                tracing::warn!("cannot renew the forwarding ServiceAccount's token: {cause}");
                self.doubt();
            }
            sleep(SHORTEST_PAUSE).await;
        }
    }
}
