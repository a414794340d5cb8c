//! What `--proxy-only` demands of the other flags, and of the Capsule that it runs beside.

use anyhow::{bail, ensure};
use clap::{ArgMatches, parser::ValueSource};
use kube::Client;
use tenantgate_controller::objects::{self, exists};

use super::{cluster::patiently, flags::Flags};

const API: &str = "/apis/capsule.clastix.io/v1beta2";
/// Those that the index cannot do without. It takes any other kind that is absent for empty.
const NEEDED: [&str; 4] = ["capsuleconfigurations", "rulestatuses", "tenantowners", "tenants"];

/// Refuses a flag that asks for admission. capsule-proxy's own chart passes some of the others.
pub fn check_flags(flags: &Flags, matches: &ArgMatches) -> anyhow::Result<()> {
    let given = matches.ids().map(|id| id.as_str()).filter(|id| {
        flags.proxy_only && matches.value_source(id) == Some(ValueSource::CommandLine)
    });
    for name in given.map(|id| id.replace('_', "-")) {
        let asks_for_admission = match name.as_str() {
            "webhook-url" | "webhook-service" => true,
            "label-objects" => flags.admission.label_objects,
            _ => false,
        };
        if asks_for_admission {
            bail!("--{name} contradicts --proxy-only, which leaves admission to Capsule");
        }
        if matches!(name.as_str(), "workers" | "warning-timeout")
            || name.starts_with("webhook-")
            || name.contains("leader-election")
        {
            tracing::warn!("--{name} has no effect. --proxy-only runs no controller or webhook");
        }
    }
    Ok(())
}

/// We install nothing, so what is missing ends the start.
pub async fn require_capsule(client: &Client, flags: &Flags, issues: bool) -> anyhow::Result<()> {
    let served = patiently(|| objects::get(client, API)).await?;
    let served = served.unwrap_or_default();
    let is_served = |plural: &&str| {
        served["resources"].as_array().into_iter().flatten().any(|it| it["name"] == *plural)
    };
    let missing: Vec<_> = NEEDED.into_iter().filter(|it| !is_served(it)).collect();
    ensure!(
        missing.is_empty(),
        "--proxy-only needs Capsule, and capsule.clastix.io/v1beta2 lacks {}; install Capsule, or \
         leave the flag out",
        missing.join(", ")
    );

    let name = &flags.capsule_configuration_name;
    let path = format!("{API}/capsuleconfigurations/{name}");
    ensure!(
        patiently(|| exists(client, &path)).await?,
        "--proxy-only needs Capsule's CapsuleConfiguration, and there is none named {name:?}; see \
         --capsule-configuration-name"
    );
    let path = format!("/api/v1/namespaces/{}", flags.namespace);
    ensure!(
        !issues || patiently(|| exists(client, &path)).await?,
        "--proxy-only creates no namespace, and {:?} is missing for the self-issued certificate; \
         see --namespace",
        flags.namespace
    );
    tracing::info!("proxy only: Capsule reconciles, and its webhooks judge");
    Ok(())
}
