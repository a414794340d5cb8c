//! The flags of admission, and the webhook's port and certificate.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{ArgAction, Args};
use futures::StreamExt;
use tenantgate_certs::serving::ServingCertificate;
use tenantgate_controller::{
    feed::{Feed, State},
    install::{
        conversion,
        webhooks::{Address, Installation, Registrar},
    },
    secrets::{Entries, SharedSecret},
};
use tokio::{net::TcpListener, sync::watch};
use tokio_rustls::TlsAcceptor;

use super::{cluster::patiently, essentials::Essentials, flags::Flags, pflag::values};
use crate::{
    admission::{Judge, Webhook},
    authn::ClientTrust,
    authz::Authorizer,
    observe::report_expiry,
    server::{
        certificates::{ClientCaSource, ServingSource},
        listen, tls,
    },
    stack::Stack,
};

const DEFAULT_PORT: u16 = 9443;
/// The API server gives the webhook that warns 10 s, and would then drop all that it has found.
const LONGEST_WARNING_TIMEOUT: Duration = Duration::from_secs(8);
/// For our certificate, when the Secret that the configuration names is somebody else's.
const SPARE_SECRET: &str = "tenantgate-webhook";

#[derive(Args)]
#[command(next_help_heading = "Admission")]
pub struct AdmissionFlags {
    /// Put the tenant's labels on the objects that are written in its namespaces
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    pub label_objects: bool,
    /// How long a Tenant's write may wait for its warnings; at most 8s
    #[arg(long, value_name = "DURATION", default_value = "2s", value_parser = warning_timeout)]
    pub warning_timeout: Duration,
    /// Turns the webhook on: the URL at which the API server reaches --webhook-port
    #[arg(long, value_name = "URL", value_parser = Address::url)]
    webhook_url: Option<Address>,
    /// Turns the webhook on: the Service that leads to --webhook-port, on 443 unless it says
    #[arg(
        long,
        value_name = "[NAMESPACE/]NAME[:PORT]",
        conflicts_with = "webhook_url",
        value_parser = |text: &str| Address::service(text, "default").map(|_| text.to_owned())
    )]
    webhook_service: Option<String>,
    /// The webhook's port, on --bind-address
    #[arg(long, value_name = "PORT", default_value_t = DEFAULT_PORT)]
    webhook_port: u16,
    /// The directory of the webhook's certificate, and of its ca.crt [default: a self-issued one]
    #[arg(long, value_name = "DIRECTORY")]
    webhook_cert_path: Option<PathBuf>,
    /// The certificate's file in that directory
    #[arg(long, value_name = "NAME", default_value = "tls.crt")]
    webhook_cert_name: String,
    /// The key's file in that directory
    #[arg(long, value_name = "NAME", default_value = "tls.key")]
    webhook_cert_key: String,
    /// Take reviews only with a client certificate from this CA [default: from anyone]
    #[arg(long, value_name = "FILE")]
    webhook_client_ca_file: Option<PathBuf>,
}

/// Bound, and to be served for as long as the proxy's port.
pub struct WebhookPort {
    pub listener: TcpListener,
    pub stack: Stack,
    pub tls: TlsAcceptor,
}

/// `None` when the webhook is off. Otherwise it begins to register itself.
pub async fn start_webhook(
    flags: &Flags,
    feed: &Feed,
    judge: Arc<Judge>,
    authorizer: Arc<Authorizer>,
    essentials: &mut Essentials,
) -> anyhow::Result<Option<WebhookPort>> {
    let (admission, state, client) = (&flags.admission, feed.latest(), judge.client.clone());
    let Some(address) = admission.address(&flags.namespace, &state)? else {
        report_absence(&state);
        admission.report_unused(false);
        return Ok(None);
    };
    admission.report_unused(true);
    let host = flags.bind_address.as_deref().unwrap_or_default();
    let listener = listen::bind(host, admission.webhook_port).await?;

    let source = admission.certificate(&client, &flags.namespace, &address, &state).await?;
    let served = Arc::new(ServingCertificate::new(patiently(|| source.load()).await?));
    report_expiry("webhook", &served);
    let (sender, ca) = watch::channel(patiently(|| authority(&source, feed)).await?);
    essentials.spawn("webhook CA reloader", follow_authority(source.clone(), feed.clone(), sender));
    essentials.spawn("webhook certificate reloader", source.follow(served.clone()));

    let mut clients = None;
    if let Some(source) = admission.webhook_client_ca_file.clone().map(ClientCaSource::File) {
        let trust: &ClientTrust = clients.insert(ClientTrust::default());
        trust.replace(source.load().await?);
        essentials.spawn("webhook client CA reloader", source.follow(trust.clone()));
    }
    essentials.spawn("conversion keeper", conversion::keep(client.clone(), feed.clone()));
    let own = Installation {
        namespace: flags.namespace.clone(),
        configuration: flags.capsule_configuration_name.clone(),
        user: judge.own_user.clone(),
        label_objects: admission.label_objects,
    };
    essentials
        .spawn("webhook registrar", Registrar::new(client, feed.clone(), own, address, ca).run());
    let stack = Webhook { judge, feed: feed.clone(), authorizer, clients }.into_stack();
    Ok(Some(WebhookPort { listener, stack, tls: tls::for_proxy(served)? }))
}

fn warning_timeout(text: &str) -> Result<Duration, String> {
    let timeout =
        Some(values::positive_duration(text)?).filter(|it| *it <= LONGEST_WARNING_TIMEOUT);
    timeout.ok_or_else(|| format!("must be at most {LONGEST_WARNING_TIMEOUT:?}"))
}

impl AdmissionFlags {
    /// Apart from the other flags, since the configuration has a say in whether the webhook is on.
    fn report_unused(&self, is_on: bool) {
        let has_files = is_on && self.webhook_cert_path.is_some();
        let rows = [
            ("port", !is_on && self.webhook_port != DEFAULT_PORT),
            ("client-ca-file", !is_on && self.webhook_client_ca_file.is_some()),
            ("cert-path", !is_on && self.webhook_cert_path.is_some()),
            ("cert-name", !has_files && self.webhook_cert_name != "tls.crt"),
            ("cert-key", !has_files && self.webhook_cert_key != "tls.key"),
        ];
        let why = if is_on { "It needs --webhook-cert-path" } else { "The webhook is off" };
        for (name, _) in rows.into_iter().filter(|(_, is_unused)| *is_unused) {
            tracing::warn!("--webhook-{name} has no effect. {why}");
        }
    }

    fn address(&self, namespace: &str, state: &State) -> anyhow::Result<Option<Address>> {
        let by_service = || self.webhook_service.as_ref().map(|it| Address::service(it, namespace));
        if let Some(address) = self.webhook_url.clone().map(Ok).or_else(by_service) {
            return address.map(Some).map_err(|fault| anyhow!("--webhook-service: {fault}"));
        }
        let configured = state.webhooks.configured_address(&state.snapshot.settings().spec);
        configured
            .transpose()
            .map_err(|fault| anyhow!("the client in the configuration's spec.admission: {fault}"))
    }

    async fn certificate(
        &self,
        client: &kube::Client,
        namespace: &str,
        address: &Address,
        state: &State,
    ) -> anyhow::Result<ServingSource> {
        if let Some(directory) = &self.webhook_cert_path {
            let [certificate, key] =
                [&self.webhook_cert_name, &self.webhook_cert_key].map(|it| directory.join(it));
            return Ok(ServingSource::Files { certificate, key });
        }
        let secret = |name| Box::new(SharedSecret::new(client.clone(), namespace, name));
        let mut keys = secret(&state.snapshot.settings().spec.overrides.tls_secret_name);
        let unchanged = |stored: &Entries| anyhow::Ok(stored.clone());
        if patiently(|| keys.settle(unchanged)).await?.is_none() {
            tracing::warn!(
                "the Secret {} is not ours; the webhook uses {SPARE_SECRET}",
                keys.name()
            );
            keys = secret(SPARE_SECRET);
        }
        Ok(ServingSource::SelfIssued { keys, public: None, names: vec![address.host()] })
    }
}

fn report_absence(state: &State) {
    tracing::warn!(
        "the webhook is off, so only writes through the proxy are judged: not the Pods that controllers \
         make, nor anything sent to the API server directly; --webhook-url or --webhook-service turns it on"
    );
    for name in state.webhooks.ours() {
        tracing::warn!(
            "the webhook configuration {name} is still registered; delete it unless another replica serves it"
        );
    }
}

/// What the API server is to trust: the certificate's own CA, else the configuration's.
async fn authority(source: &ServingSource, feed: &Feed) -> anyhow::Result<Option<Vec<u8>>> {
    if let Some(own) = source.authority().await? {
        return Ok(Some(own));
    }
    let state = feed.latest();
    let clients = state.snapshot.settings().spec.admission.iter().flat_map(|it| it.clients());
    let bundle = clients.filter_map(|it| it.ca_bundle.as_ref()).find(|it| !it.is_empty());
    let decoded = bundle.map(|it| BASE64_STANDARD.decode(it)).transpose();
    decoded.context("the caBundle in the configuration's spec.admission is not base64")
}

async fn follow_authority(
    source: ServingSource,
    feed: Feed,
    current: watch::Sender<Option<Vec<u8>>>,
) {
    let mut occasions = source.occasions();
    while occasions.next().await.is_some() {
        match authority(&source, &feed).await {
            Ok(ca) if ca != *current.borrow() => drop(current.send_replace(ca)),
            Ok(_) => {}
            Err(error) => tracing::debug!("keeping the webhook's CA: {error:#}"),
        }
    }
}
