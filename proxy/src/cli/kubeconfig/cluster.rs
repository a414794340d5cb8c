//! The caller's way to the cluster. They may be an administrator, or an owner behind the proxy.

use std::time::Duration;

use anyhow::anyhow;
use kube::{Client, Config};
use tenantgate_controller::{describe, status_code};

use super::KubeconfigFlags;
use crate::{
    cli::cluster::{in_time, load_context},
    upstream::Upstream,
};

pub struct Cluster {
    pub client: Client,
    pub config: Config,
    limit: Duration,
}

/// The answer to a request that the caller need not have the right to make.
pub enum Answer<T> {
    Found(T),
    Missing,
    Forbidden(String),
}

impl Cluster {
    pub async fn connect(flags: &KubeconfigFlags) -> anyhow::Result<Self> {
        let config = load_context(flags.kubeconfig.as_deref(), flags.context.as_deref()).await?;
        Ok(Self { client: Upstream::new(&config)?.client(), config, limit: flags.timeout })
    }

    pub async fn ask<T>(
        &self,
        step: impl Future<Output = kube::Result<T>>,
    ) -> anyhow::Result<Answer<T>> {
        match in_time(self.limit, step).await? {
            Ok(found) => Ok(Answer::Found(found)),
            Err(error) => match status_code(&error) {
                Some(403) => Ok(Answer::Forbidden(describe(&error))),
                Some(404) => Ok(Answer::Missing),
                _ => Err(anyhow!(describe(&error))),
            },
        }
    }
}

impl<T> Answer<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(found) => Some(found),
            Self::Missing | Self::Forbidden(_) => None,
        }
    }

    /// `missing` is the error for a 404.
    pub fn required(self, missing: &str) -> anyhow::Result<T> {
        match self {
            Self::Found(found) => Ok(found),
            Self::Missing => Err(anyhow!("{missing}")),
            Self::Forbidden(cause) => Err(anyhow!(cause)),
        }
    }
}
