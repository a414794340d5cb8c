//! The flags of the server.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;

use super::{admission::AdmissionFlags, authn::AuthnFlags};
use crate::server::listen::Address;

#[derive(Args)]
pub struct Flags {
    /// The kubeconfig to reach the API server with [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Where our Secrets and ledgers live; created when missing
    #[arg(long, env = "NAMESPACE", default_value = "capsule-system")]
    pub namespace: String,
    /// The CapsuleConfiguration to follow; created when missing
    #[arg(
        long,
        visible_alias = "configuration-name",
        value_name = "NAME",
        default_value = "default"
    )]
    pub capsule_configuration_name: String,
    /// How many objects are reconciled at a time
    #[arg(long, default_value = "4")]
    pub workers: NonZeroUsize,

    /// The address of the proxy's port [default: every address]
    #[arg(long, value_name = "HOST")]
    pub bind_address: Option<String>,
    /// The proxy's port
    #[arg(long, value_name = "PORT", default_value_t = 9001)]
    pub listening_port: u16,
    /// Serves /healthz and /readyz; 0 turns it off
    #[arg(long, value_name = "ADDRESS", default_value = ":8081")]
    pub health_addr: Address,
    /// Serves /metrics; 0 turns it off
    #[arg(long, value_name = "ADDRESS", default_value = ":8080")]
    pub metrics_addr: Address,

    /// The serving certificate [default: a self-issued one]
    #[arg(long, value_name = "FILE", requires = "ssl_key_path")]
    pub ssl_cert_path: Option<PathBuf>,
    /// The serving certificate's key
    #[arg(long, value_name = "FILE", requires = "ssl_cert_path")]
    pub ssl_key_path: Option<PathBuf>,
    /// More host names or addresses for the self-issued certificate
    #[arg(long, value_name = "HOSTS", value_delimiter = ',')]
    pub additional_sans: Vec<String>,

    /// Groups whose members pass through unfiltered
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    pub ignored_user_group: Vec<String>,
    /// Users who pass through unfiltered
    #[arg(long, value_name = "USERS", value_delimiter = ',')]
    pub ignored_username: Vec<String>,

    #[command(flatten)]
    pub authn: AuthnFlags,
    #[command(flatten)]
    pub admission: AdmissionFlags,
}
