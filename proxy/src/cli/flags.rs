//! The flags of the server.

use std::{path::PathBuf, time::Duration};

use clap::{ArgAction, Args};
use tenantgate_api::names::is_dns_subdomain;

use super::{
    admission::AdmissionFlags, authn::AuthnFlags, election::ElectionFlags,
    feature_gates::FeatureGates, limits::LimitFlags, logging::LogFlags, pflag::values,
    shutdown::ShutdownFlags, tls::TlsFlags, traces::TraceFlags,
};
use crate::server::listen::Address;

#[derive(Args)]
pub struct Flags {
    /// The kubeconfig to reach the API server with [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// Where our Secrets and ledgers live; created when missing
    #[arg(long, value_name = "NAME", env = "NAMESPACE", default_value = "capsule-system")]
    pub namespace: String,
    /// A ServiceAccount in --namespace that may only impersonate, for sending callers' requests [default: our own credential does]
    #[arg(long, value_name = "NAME", value_parser = account_name)]
    pub forwarding_service_account: Option<String>,
    /// The CapsuleConfiguration to follow; created when missing
    #[arg(
        long,
        visible_alias = "configuration-name",
        value_name = "NAME",
        default_value = "default"
    )]
    pub capsule_configuration_name: String,
    /// Stand in for capsule-proxy beside a running Capsule: no controller and no admission
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    pub proxy_only: bool,
    /// How many objects are reconciled at a time; less than 1 means 1
    #[arg(long, value_name = "N", default_value_t = 4)]
    pub workers: i32,
    /// Exit if filling the index at start-up takes longer; 0 waits for ever
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = values::duration)]
    pub cache_sync_timeout: Duration,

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

    /// Where to write one JSON line for each request; - is standard output [default: nowhere]
    #[arg(long, value_name = "FILE")]
    pub audit_log_path: Option<PathBuf>,

    /// Exact paths whose GETs are authenticated and then left to RBAC, unfiltered
    #[arg(
        long,
        value_name = "PATHS",
        value_delimiter = ',',
        default_value = "/api,/apis,/version"
    )]
    pub allowed_paths: Vec<String>,
    /// Groups whose members pass through unfiltered
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    pub ignored_user_group: Vec<String>,
    /// Users who pass through unfiltered
    #[arg(long, value_name = "USERS", value_delimiter = ',')]
    pub ignored_username: Vec<String>,
    /// Show tenant users each namespace in which a RoleBinding names them
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    pub enable_reflector: bool,

    #[command(flatten)]
    pub gates: FeatureGates,

    #[command(flatten)]
    pub tls: TlsFlags,
    #[command(flatten)]
    pub authn: AuthnFlags,
    #[command(flatten)]
    pub admission: AdmissionFlags,
    #[command(flatten)]
    pub election: ElectionFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub shutdown: ShutdownFlags,
    #[command(flatten)]
    pub log: LogFlags,
    #[command(flatten)]
    pub traces: TraceFlags,
}

fn account_name(text: &str) -> Result<String, &'static str> {
    let name = is_dns_subdomain(text).then(|| text.to_owned());
    name.ok_or("expected the name of a ServiceAccount, without its namespace")
}
