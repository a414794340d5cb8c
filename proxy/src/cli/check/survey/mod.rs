//! `tenantgate check --cluster`: what stands in the way of taking a cluster over from Capsule.
//! It only gets and lists.

mod installation;
mod namespaces;
mod objects;
mod report;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, anyhow, ensure};
use kube::Client;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use tenantgate_controller::{decode, describe, objects::visit};
use tenantgate_filters::index::Snapshot;

pub use self::report::Survey;
use super::{ClusterFlags, manifest::CAPSULE};
use crate::{cli::cluster::load_config, upstream::Upstream};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const BINDINGS: &str = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings";
const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

/// An object as it is stored.
struct Stored {
    kind: String,
    /// With no `managedFields`.
    object: Value,
    writers: Vec<Writer>,
}

/// An entry of `managedFields`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Writer {
    manager: String,
    api_version: String,
}

struct Reader {
    client: Client,
    limit: Duration,
}

pub async fn run(flags: &ClusterFlags) -> anyhow::Result<Survey> {
    let client = Upstream::new(&load_config(flags.kubeconfig.as_deref()).await?)?.client();
    survey(&Reader { client, limit: flags.timeout }, &flags.capsule_configuration_name).await
}

async fn survey(reader: &Reader, configuration: &str) -> anyhow::Result<Survey> {
    let (mut survey, mut snapshot) = (Survey::default(), Snapshot::default());
    let mut definitions = Vec::new();
    let keep =
        |it: Stored| definitions.extend((it.object["spec"]["group"] == CAPSULE).then_some(it));
    reader.each("CustomResourceDefinition", DEFINITIONS, keep).await?;
    ensure!(!definitions.is_empty(), "this cluster has no CRD of {CAPSULE}, so nothing to move");

    let ours = json!(tenantgate_api::crds());
    // Those that are judged by the configuration or by their namespace's Tenant.
    let mut dependent = Vec::new();
    for definition in &definitions {
        installation::definition(definition, &mut survey);
        let spec = &definition.object["spec"];
        let [kind, plural] = ["kind", "plural"].map(|it| text(&spec["names"][it]));
        let mut known = ours.as_array().into_iter().flatten().map(|it| &it["spec"]);
        let own = known.find(|it| it["names"]["kind"] == kind).map(storage_version);
        let version = text(&own.unwrap_or_else(|| storage_version(spec))["name"]);
        let look = |stored: Stored| {
            survey.objects += 1;
            objects::examine(&stored, own.map(|it| &it["schema"]["openAPIV3Schema"]), &mut survey);
            remember(&stored, configuration, &mut snapshot);
            if matches!(kind, "ProxySetting" | "TenantResource") {
                dependent.push(stored);
            }
        };
        let listed = reader.each(kind, &format!("/apis/{CAPSULE}/{version}/{plural}"), look).await;
        // The likely cause of a failed list is among the findings, and must not be lost with it.
        match listed {
            Err(error) if installation::has_old_versions(definition) => {
                survey.block(definition, "", format!("{error:#}"));
            }
            listed => listed?,
        }
    }
    if snapshot.configuration().is_none() {
        let object = json!({"metadata": {"name": configuration}});
        let absent = Stored { kind: "CapsuleConfiguration".into(), object, writers: Vec::new() };
        let problem = "is missing or unreadable, so who is a tenant user is not known; see \
                       --capsule-configuration-name";
        survey.block(&absent, "", problem);
    }

    let look = |it: Stored| namespaces::examine(&it, &mut snapshot, &mut survey);
    reader.each("Namespace", "/api/v1/namespaces", look).await?;
    dependent.iter().for_each(|it| objects::examine_in_context(it, &snapshot, &mut survey));
    let mut is_guarded = false;
    let look = |it: Stored| is_guarded |= installation::is_capsules_webhook(&it);
    reader.each("ValidatingWebhookConfiguration", WEBHOOKS, look).await?;
    let look = |it: Stored| installation::cluster_binding(&it, is_guarded, &mut survey);
    reader.each("ClusterRoleBinding", BINDINGS, look).await?;
    Ok(survey)
}

/// What decides the metadata of a namespace.
fn remember(stored: &Stored, configuration: &str, snapshot: &mut Snapshot) {
    match stored.kind.as_str() {
        "Tenant" => snapshot.set_tenant(stored.name(), stored.typed().map(Arc::new)),
        "CapsuleConfiguration" if stored.name() == configuration => {
            snapshot.set_configuration(stored.typed().map(Arc::new));
        }
        _ => {}
    }
}

impl Reader {
    async fn each(
        &self,
        kind: &str,
        path: &str,
        mut look: impl FnMut(Stored),
    ) -> anyhow::Result<()> {
        let mut unreadable = Ok(());
        let listing = visit(&self.client, path, self.limit, |raw| match Stored::read(kind, raw) {
            Ok(stored) => look(stored),
            Err(error) => unreadable = Err(error),
        });
        listing.await.map_err(|error| anyhow!("cannot list {path}: {}", describe(&error)))?;
        unreadable.with_context(|| format!("cannot read an object of {path}"))
    }
}

impl Stored {
    fn read(kind: &str, raw: &RawValue) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Metadata,
        }
        #[derive(Deserialize)]
        struct Metadata {
            #[serde(default, rename = "managedFields")]
            writers: Vec<Writer>,
        }
        let writers = serde_json::from_str::<Object>(raw.get())?.metadata.writers;
        Ok(Self { kind: kind.into(), object: decode(raw)?, writers })
    }

    fn name(&self) -> &str {
        text(&self.object["metadata"]["name"])
    }

    fn typed<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.object).ok()
    }
}

fn storage_version(spec: &Value) -> &Value {
    let mut versions = spec["versions"].as_array().into_iter().flatten();
    versions.find(|it| it["storage"] == true).unwrap_or(&Value::Null)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
