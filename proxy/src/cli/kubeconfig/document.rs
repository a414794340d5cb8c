//! The text of the kubeconfig.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{endpoint::Endpoint, report::Report};

/// Its names tell it from those for other clusters, Tenants and users, so that it can be merged.
pub fn render(report: &Report, endpoint: &Endpoint, user: Value) -> anyhow::Result<String> {
    let cluster_name = endpoint.url.trim_start_matches("https://");
    let holder = report.user.as_deref().unwrap_or("oidc");
    let user_name = format!("{holder}@{cluster_name}");
    let context_name = format!("{}/{user_name}", report.tenant);

    let mut cluster = json!({"server": endpoint.url});
    if let Some(pem) = &endpoint.authority.pem {
        cluster["certificate-authority-data"] = BASE64_STANDARD.encode(pem).into();
    }
    if let Some(name) = &endpoint.tls_server_name {
        cluster["tls-server-name"] = json!(name);
    }

    let mut context = json!({"cluster": cluster_name, "user": user_name});
    if let Some(namespace) = &report.namespace {
        context["namespace"] = json!(namespace);
    }

    let document = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": cluster_name, "cluster": cluster}],
        "users": [{"name": user_name, "user": user}],
        "contexts": [{"name": context_name, "context": context}],
        "current-context": context_name,
    });
    // Each value on the line of its key, as kubectl writes them and scripts expect.
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    Ok(serde_saphyr::to_string_with_options(&document, options)?)
}
