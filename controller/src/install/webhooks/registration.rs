//! A webhook configuration as it is stored in the cluster, and writing one.

use std::collections::BTreeMap;

use k8s_openapi::api::admissionregistration::v1::{
    MutatingWebhook, MutatingWebhookConfiguration, ValidatingWebhookConfiguration,
    WebhookClientConfig,
};
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, PostParams, Preconditions},
    core::ObjectMeta,
};
use serde::Deserialize;
use serde_json::json;
use tenantgate_api::CapsuleConfigurationSpec;
use tenantgate_filters::admit::Phase;

use super::{Address, DOMAIN, MANAGED_BY, Route, adviser, digest, plan::Webhooks};
use crate::{FIELD_MANAGER, status_code};

/// Without it, a label that left the configuration would look like one that somebody else added.
const METADATA_HASH: &str = "tenantgate.projectcapsule.dev/metadata-hash";

/// Either kind: a validating webhook is a mutating one without `reinvocationPolicy`.
#[derive(Deserialize)]
pub struct Configuration {
    pub metadata: ObjectMeta,
    #[serde(default)]
    pub webhooks: Vec<MutatingWebhook>,
}

pub struct Registration {
    pub metadata: ObjectMeta,
    pub is_ours: bool,
    /// Whether it has more than the probe.
    pub judges: bool,
    /// `None` unless its webhooks are as some replica wrote them.
    pub intact: Option<Intact>,
}

pub struct Intact {
    pub address: Address,
    pub digest: String,
    pub token: String,
    /// In the path of the adviser, if there is one.
    pub pass: Option<String>,
    /// Not part of the digest, since cert-manager may inject it. The probe shows whether it works.
    pub ca: Option<Vec<u8>>,
}

/// What a registration should be.
pub struct Draft<'a> {
    pub phase: Phase,
    pub metadata: ObjectMeta,
    pub webhooks: &'a Webhooks,
    pub address: &'a Address,
    pub ca: Option<Vec<u8>>,
    pub pass: String,
}

impl Registration {
    pub fn read(phase: Phase, Configuration { metadata, webhooks }: Configuration) -> Self {
        let is_ours = metadata
            .labels
            .iter()
            .any(|all| all.get(MANAGED_BY).is_some_and(|it| it == FIELD_MANAGER))
            || webhooks.iter().any(|webhook| webhook.name.ends_with(DOMAIN));
        Self { metadata, is_ours, judges: webhooks.len() > 1, intact: Intact::of(phase, &webhooks) }
    }

    pub async fn delete(&self, client: &Client, phase: Phase) -> kube::Result<()> {
        let this_one = Preconditions { uid: self.metadata.uid.clone(), resource_version: None };
        let name = self.metadata.name.as_deref().unwrap_or_default();
        match api(client, phase)
            .delete(name, &DeleteParams::default().preconditions(this_one))
            .await
        {
            Err(error) if !matches!(status_code(&error), Some(404 | 409)) => Err(error),
            _ => Ok(()),
        }
    }
}

impl Intact {
    fn of(phase: Phase, webhooks: &[MutatingWebhook]) -> Option<Self> {
        let probe = &webhooks.last()?.client_config;
        let (address, route) = Address::of_client(probe)?;
        let bare = webhooks.iter().cloned();
        let bare: Vec<_> = bare
            .map(|it| MutatingWebhook { client_config: WebhookClientConfig::default(), ..it })
            .collect();
        let ca = probe.ca_bundle.clone().map(|bundle| bundle.0);
        let adviser = webhooks.iter().find(|it| it.name == adviser::name());
        let pass = adviser.and_then(|it| Address::of_client(&it.client_config)).map(|it| it.1);
        let pass = pass.filter(Route::is_for_advice).map(|it| it.webhook.into());
        let intact = Self { address, digest: digest(&bare), token: route.webhook.into(), pass, ca };
        (route.is_probe() && intact.addressed(phase, bare) == webhooks).then_some(intact)
    }

    fn addressed(&self, phase: Phase, mut webhooks: Vec<MutatingWebhook>) -> Vec<MutatingWebhook> {
        let count = webhooks.len();
        for (position, webhook) in webhooks.iter_mut().enumerate() {
            let last = match webhook.name == adviser::name() {
                true => self.pass.clone().unwrap_or_default(),
                false if position + 1 == count => self.token.clone(),
                false => position.to_string(),
            };
            let route = Route { phase, digest: &self.digest, webhook: &last };
            webhook.client_config = self.address.client(route, self.ca.as_deref());
        }
        webhooks
    }
}

impl Draft<'_> {
    pub fn is_met_by(&self, stored: &Registration) -> bool {
        type Entries = Option<BTreeMap<String, String>>;
        let within = |wanted: &Entries, stored: &Entries| {
            let mut entries = wanted.iter().flatten();
            entries.all(|(key, value)| stored.iter().any(|all| all.get(key) == Some(value)))
        };
        within(&self.metadata.labels, &stored.metadata.labels)
            && within(&self.metadata.annotations, &stored.metadata.annotations)
            && stored.intact.as_ref().is_some_and(|it| {
                (&it.address, &it.digest, &it.ca) == (self.address, &self.webhooks.digest, &self.ca)
            })
    }

    /// Replaces exactly the version that was seen, and returns the new one.
    pub async fn write(
        &self,
        client: &Client,
        stored: Option<&Registration>,
    ) -> kube::Result<Option<String>> {
        let name = self.metadata.name.as_deref().unwrap_or_default();
        let mut object = DynamicObject::new(name, &resource(self.phase));
        object.data = json!({"webhooks": self.addressed()});
        object.metadata = self.metadata.clone();
        object.metadata.resource_version =
            stored.and_then(|it| it.metadata.resource_version.clone());
        let params = PostParams { dry_run: false, field_manager: Some(FIELD_MANAGER.into()) };
        let written = match stored {
            Some(_) => api(client, self.phase).replace(name, &params, &object).await,
            None => api(client, self.phase).create(&params, &object).await,
        };
        Ok(written?.resource_version())
    }

    pub fn addressed(&self) -> Vec<MutatingWebhook> {
        let intact = Intact {
            address: self.address.clone(),
            digest: self.webhooks.digest.clone(),
            token: format!("{}{:016x}", Route::PROBE, fastrand::u64(..)),
            pass: Some(self.pass.clone()),
            ca: self.ca.clone(),
        };
        intact.addressed(self.phase, self.webhooks.rendered.clone())
    }
}

/// The name, labels and annotations that the configuration asks for.
pub fn configured_metadata(spec: &CapsuleConfigurationSpec, phase: Phase) -> ObjectMeta {
    let (admission, overrides) = (spec.admission.as_ref(), &spec.overrides);
    let (section, fallback) = match phase {
        Phase::Mutating => (
            admission
                .and_then(|it| it.mutating.as_ref())
                .map(|it| (&it.name, &it.labels, &it.annotations)),
            &overrides.mutating_webhook_configuration_name,
        ),
        Phase::Validating => (
            admission
                .and_then(|it| it.validating.as_ref())
                .map(|it| (&it.name, &it.labels, &it.annotations)),
            &overrides.validating_webhook_configuration_name,
        ),
    };
    let (name, mut labels, mut annotations) =
        section.map(|it| (it.0.clone(), it.1.clone(), it.2.clone())).unwrap_or_default();
    annotations.insert(METADATA_HASH.into(), digest(&(&labels, &annotations)));
    labels.insert(MANAGED_BY.into(), FIELD_MANAGER.into());
    ObjectMeta {
        name: name.filter(|name| !name.is_empty()).or_else(|| Some(fallback.clone())),
        labels: Some(labels),
        annotations: Some(annotations),
        ..ObjectMeta::default()
    }
}

fn api(client: &Client, phase: Phase) -> Api<DynamicObject> {
    Api::all_with(client.clone(), &resource(phase))
}

fn resource(phase: Phase) -> ApiResource {
    match phase {
        Phase::Mutating => ApiResource::erase::<MutatingWebhookConfiguration>(&()),
        Phase::Validating => ApiResource::erase::<ValidatingWebhookConfiguration>(&()),
    }
}
