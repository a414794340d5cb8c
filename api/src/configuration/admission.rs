//! The admission webhooks that a CapsuleConfiguration describes.

use std::collections::BTreeMap;

use k8s_openapi::api::admissionregistration::v1::{MatchCondition, RuleWithOperations};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The admission webhooks to register.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AdmissionConfiguration {
    /// The Service in front of the webhooks.
    pub service_name: String,
    /// The MutatingWebhookConfiguration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutating: Option<WebhookRegistration<MutatingWebhook>>,
    /// The ValidatingWebhookConfiguration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validating: Option<WebhookRegistration<Webhook>>,
}

impl Default for AdmissionConfiguration {
    fn default() -> Self {
        Self { service_name: "capsule-webhook-service".into(), mutating: None, validating: None }
    }
}

impl AdmissionConfiguration {
    /// How the API server is to reach each configuration's webhooks, the validating one first.
    pub fn clients(&self) -> impl Iterator<Item = &WebhookClient> {
        let validating = self.validating.iter().map(|it| &it.client);
        validating.chain(self.mutating.iter().map(|it| &it.client))
    }
}

/// One webhook configuration object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookRegistration<W> {
    /// The object's name.
    #[schemars(length(max = 63))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The object's labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// The object's annotations.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    /// How the API server reaches the webhooks.
    pub client: WebhookClient,
    /// The webhooks in it.
    #[serde(default = "Vec::<W>::new", skip_serializing_if = "Vec::is_empty")]
    pub webhooks: Vec<W>,
}

/// How the API server reaches a webhook: by URL or through a Service.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookClient {
    /// The webhook's HTTPS address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The Service to call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<WebhookService>,
    /// The PEM certificates to trust, in base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_bundle: Option<String>,
}

/// The Service in front of a webhook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookService {
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The URL path to request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The port to call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<i64>,
}

/// An admission webhook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    /// The webhook's fully qualified name.
    pub name: String,
    /// The URL path that serves it.
    pub path: String,
    /// The AdmissionReview versions it reads, preferred first.
    pub admission_review_versions: Vec<String>,
    /// Whether calling it changes anything else: None or NoneOnDryRun.
    pub side_effects: String,
    /// The operations and resources that it is called for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleWithOperations>,
    /// Whether the rules cover other versions of a resource: Exact or Equivalent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_policy: Option<String>,
    /// CEL conditions that must all hold for it to be called.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub match_conditions: Vec<MatchCondition>,
    /// Narrows the calls by the labels of the namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace_selector: Option<LabelSelector>,
    /// Narrows the calls by the labels of the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object_selector: Option<LabelSelector>,
    /// Narrows the calls by who makes the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opts: Option<WebhookOptions>,
    /// What a failed call leads to: Fail or Ignore.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_policy: Option<String>,
    /// How long the API server waits for an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<i64>,
}

/// An admission webhook that may change objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MutatingWebhook {
    #[serde(flatten)]
    pub webhook: Webhook,
    /// Whether it is called again after later changes: Never or IfNeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reinvocation_policy: Option<String>,
}

/// Whose requests a webhook is called for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["administrators", "capsuleUsers"]))]
pub struct WebhookOptions {
    /// Calls it for requests of administrators.
    pub administrators: bool,
    /// Calls it for requests of tenant users.
    pub capsule_users: bool,
}
