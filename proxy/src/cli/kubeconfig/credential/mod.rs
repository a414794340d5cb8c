//! Whose kubeconfig it is, and the credential that goes into it.

mod certificate;
mod oidc;
mod token;

use std::time::Duration;

use anyhow::{Context, bail};
use k8s_openapi::jiff::Timestamp;
use serde_json::Value;
use tenantgate_filters::{roster::newcomer, user::User};

use super::{KubeconfigFlags, cluster::Cluster, tenancy::Tenancy};

const TOKEN_LIFE: Duration = Duration::from_secs(24 * 3600);
const CERTIFICATE_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
/// A signer takes five minutes off for backdating, and clocks differ.
const LEEWAY: Duration = Duration::from_secs(600);

pub enum Holder {
    Oidc,
    Account { user: User, namespace: String, name: String },
    Person { user: User, groups: Vec<String> },
}

/// It has no `Debug`, so that it is never printed by mistake.
pub struct Credential {
    /// The kubeconfig's `user`.
    pub entry: Value,
    pub expires: Option<Timestamp>,
    pub warning: Option<String>,
}

impl Holder {
    pub fn of(flags: &KubeconfigFlags, tenancy: &Tenancy) -> anyhow::Result<Self> {
        if let Some((namespace, name)) = flags.service_account.clone() {
            let namespace = match namespace {
                Some(namespace) => namespace,
                None => tenancy.namespace(flags.namespace.as_deref(), None)?.context(
                    "the Tenant has no namespace yet, so give --service-account as NAMESPACE/NAME",
                )?,
            };
            let user =
                User::authenticated(&format!("system:serviceaccount:{namespace}:{name}"), &[]);
            return Ok(Self::Account { user, namespace, name });
        }

        let Some(name) = &flags.user else { return Ok(Self::Oidc) };
        let mut groups = flags.groups.clone();
        match newcomer::missing_group(&User::authenticated(name, &groups), &tenancy.snapshot) {
            Ok(missing) => groups.extend(missing),
            Err(choices) if groups.is_empty() => {
                bail!("to be a tenant user, {name} needs a --group among {}", choices.join(", "))
            }
            // They have chosen, and are warned.
            Err(_) => {}
        }
        Ok(Self::Person { user: User::authenticated(name, &groups), groups })
    }

    pub fn user(&self) -> Option<&User> {
        match self {
            Self::Oidc => None,
            Self::Account { user, .. } | Self::Person { user, .. } => Some(user),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Oidc => "OIDC",
            Self::Account { .. } => "Token",
            Self::Person { .. } => "Certificate",
        }
    }

    pub async fn credential(
        &self,
        flags: &KubeconfigFlags,
        cluster: &Cluster,
    ) -> anyhow::Result<Credential> {
        let asked_at = Timestamp::now();
        let (life, (entry, expires)) = match self {
            Self::Oidc => {
                return Ok(Credential {
                    entry: oidc::entry(&flags.oidc)?,
                    expires: None,
                    warning: None,
                });
            }
            Self::Account { namespace, name, .. } => {
                let life = flags.duration.unwrap_or(TOKEN_LIFE);
                let token = token::request(namespace, name, life, cluster).await;
                (life, token.with_context(|| format!("cannot get a token for {namespace}/{name}"))?)
            }
            Self::Person { user, groups } => {
                let life = flags.duration.unwrap_or(CERTIFICATE_LIFE);
                let granted = certificate::request(&user.name, groups, life, flags, cluster).await;
                (
                    life,
                    granted
                        .with_context(|| format!("cannot get a certificate for {}", user.name))?,
                )
            }
        };

        let granted = Duration::try_from(expires.duration_since(asked_at)).unwrap_or_default();
        let warning = (granted + LEEWAY < life).then(|| {
            format!("the cluster allows no such duration, so the credential ends at {expires}")
        });
        Ok(Credential { entry, expires: Some(expires), warning })
    }
}
