//! An OIDC login, which kubelogin carries out whenever kubectl needs a token.

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::cli::kubeconfig::{endpoint::read_authority, flags::OidcFlags};

/// The kubeconfig's `user`. It refers to no file, so that it works on another machine.
pub fn entry(flags: &OidcFlags) -> anyhow::Result<Value> {
    let mut arguments = vec!["oidc-login".to_owned(), "get-token".into()];
    arguments.extend(flags.oidc_issuer_url.iter().map(|url| format!("--oidc-issuer-url={url}")));
    arguments.extend(flags.oidc_client_id.iter().map(|id| format!("--oidc-client-id={id}")));

    if let Some(path) = &flags.oidc_client_secret_file {
        let secret = std::fs::read_to_string(path);
        let secret = secret.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(secret.trim().lines().count() == 1, "{} must hold one line", path.display());
        arguments.push(format!("--oidc-client-secret={}", secret.trim()));
    }
    if let Some(path) = &flags.oidc_ca_file {
        let data = BASE64_STANDARD.encode(read_authority(path)?);
        arguments.push(format!("--certificate-authority-data={data}"));
    }

    let scopes = flags.oidc_extra_scope.iter().filter(|scope| !scope.is_empty());
    arguments.extend(scopes.map(|scope| format!("--oidc-extra-scope={scope}")));
    arguments.extend(flags.oidc_arg.iter().cloned());

    Ok(json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "kubectl",
        "args": arguments,
        // Some of kubelogin's grant types read a code or a password from the terminal.
        "interactiveMode": "IfAvailable",
    }}))
}
