//! Clients that act with another user's rights, for replication.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use http::Uri;
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client};
use tenantgate_api::ImpersonationConfiguration;
use tenantgate_filters::{
    index::Snapshot,
    user::{REPLICATORS, User},
};
use tokio::sync::Mutex;

use crate::describe;

/// How long the endpoint's CA is used before its Secret is read again.
const CA_LIFETIME: Duration = Duration::from_secs(1);
const READ_LIMIT: Duration = Duration::from_secs(10);

/// Makes clients that impersonate a user. They share their connections.
pub type Route = Arc<dyn Fn(User) -> Client + Send + Sync>;
type Connect = dyn Fn(&Endpoint) -> Result<Route, String> + Send + Sync;

#[derive(Clone)]
pub struct Clients {
    own: Client,
    in_process: Route,
    connect: Arc<Connect>,
    connected: Arc<Mutex<Option<Connected>>>,
}

/// Where the configuration sends impersonated requests.
#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub url: Uri,
    pub skip_tls_verify: bool,
    /// In PEM. With none, the API server's CA is trusted.
    pub ca: Option<Vec<u8>>,
}

struct Connected {
    configuration: ImpersonationConfiguration,
    read: Instant,
    endpoint: Endpoint,
    route: Route,
}

impl Clients {
    /// `in_process` leads through inline admission to the API server.
    pub fn new(
        own: Client,
        in_process: Route,
        connect: impl Fn(&Endpoint) -> Result<Route, String> + Send + Sync + 'static,
    ) -> Self {
        Self { own, in_process, connect: Arc::new(connect), connected: Arc::default() }
    }

    /// `None` is ourselves. A user is given the group that may write copies, and no right with it.
    pub async fn acting_as(
        &self,
        user: Option<&User>,
        snapshot: &Snapshot,
    ) -> Result<Client, String> {
        let Some(mut user) = user.cloned() else { return Ok(self.own.clone()) };
        if !user.in_group(REPLICATORS) {
            user.groups.push(REPLICATORS.into());
        }
        let configuration = snapshot.settings().spec.impersonation.as_ref();
        let Some((url, configuration)) =
            configuration.and_then(|it| Some((given(&it.endpoint)?, it)))
        else {
            return Ok((self.in_process)(user));
        };
        let route = self.route_to(url, configuration).await;
        Ok(route.map_err(|cause| format!("spec.impersonation of the configuration: {cause}"))?(
            user,
        ))
    }

    async fn route_to(
        &self,
        url: &str,
        configuration: &ImpersonationConfiguration,
    ) -> Result<Route, String> {
        let mut connected = self.connected.lock().await;
        if let Some(known) = &*connected
            && known.configuration == *configuration
            && known.read.elapsed() < CA_LIFETIME
        {
            return Ok(known.route.clone());
        }
        // Our own credential goes there, so never in the clear.
        let parsed = url.parse::<Uri>().ok().filter(|it| it.scheme_str() == Some("https"));
        let endpoint = Endpoint {
            url: parsed.ok_or_else(|| format!("the endpoint {url:?} is not an https URL"))?,
            skip_tls_verify: configuration.skip_tls_verify,
            ca: self.ca(configuration).await?,
        };
        let route = match connected.take().filter(|known| known.endpoint == endpoint) {
            Some(known) => known.route,
            None => (self.connect)(&endpoint)?,
        };
        let (configuration, read) = (configuration.clone(), Instant::now());
        *connected = Some(Connected { configuration, read, endpoint, route: route.clone() });
        Ok(route)
    }

    async fn ca(&self, wanted: &ImpersonationConfiguration) -> Result<Option<Vec<u8>>, String> {
        let Some(name) = given(&wanted.ca_secret_name).filter(|_| !wanted.skip_tls_verify) else {
            return Ok(None);
        };
        let namespace = given(&wanted.ca_secret_namespace);
        let namespace = namespace.ok_or("caSecretName needs a caSecretNamespace")?;
        let fault = |problem: String| format!("the CA's Secret {namespace}/{name} {problem}");
        let secrets = Api::<Secret>::namespaced(self.own.clone(), namespace);
        let secret = (tokio::time::timeout(READ_LIMIT, secrets.get(name)).await)
            .map_err(|_| fault("was not read in time".into()))?
            .map_err(|error| fault(format!("cannot be read: {}", describe(&error))))?;
        let key = &wanted.ca_secret_key;
        let ca = secret.data.and_then(|mut data| data.remove(key));
        Ok(Some(ca.ok_or_else(|| fault(format!("has no key {key:?}")))?.0))
    }
}

fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}
