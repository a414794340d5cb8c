//! `tenantgate access`: what a user sees through the proxy, or who has rights in a Tenant, and the
//! grant behind each thing.
//!
//! It fills the same index as a replica does, and asks the same view. It stores nothing.

mod cluster;
mod objects;
mod report;
mod tenant;
mod text;

use std::{path::PathBuf, time::Duration};

use clap::{ArgAction, ArgGroup, Args, builder::NonEmptyStringValueParser};

use self::{cluster::Cluster, report::Report};
use super::{
    output::{self, Output},
    pflag::values,
};

/// The heading of the flags whose values the cluster does not hold.
const AS_SERVED: &str = "As the server was started";

#[derive(Args)]
#[command(group(ArgGroup::new("about").required(true).args(["user", "tenant"])))]
pub struct AccessFlags {
    /// The name that the user authenticates with; system:serviceaccount:NAMESPACE:NAME for a ServiceAccount
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    user: Option<String>,
    /// In place of a user: list everyone who has rights in this Tenant
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    #[arg(conflicts_with = "groups")]
    tenant: Option<String>,
    /// With --tenant, also list the control plane's ClusterRoleBindings, and every namespace by name
    #[arg(long, conflicts_with = "user")]
    all: bool,
    /// A group in their certificate or token; may be repeated
    #[arg(long = "group", value_name = "GROUP")]
    groups: Vec<String>,
    /// Report on this namespace alone, and say why if it is hidden from the user
    #[arg(short, long, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// The form of the report
    #[arg(short, long, value_enum, default_value = "text")]
    output: Output,
    /// An administrator's kubeconfig [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// How long each step of reading the cluster may take
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = values::duration)]
    timeout: Duration,

    /// The CapsuleConfiguration that it follows
    #[arg(long, alias = "configuration-name", value_name = "NAME", default_value = "default", help_heading = AS_SERVED)]
    capsule_configuration_name: String,
    /// Whether RoleBindings show their namespaces
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true", value_parser = values::boolean)]
    #[arg(help_heading = AS_SERVED)]
    enable_reflector: bool,
    /// Groups whose members pass through unfiltered
    #[arg(long, value_name = "GROUPS", value_delimiter = ',', help_heading = AS_SERVED)]
    ignored_user_group: Vec<String>,
    /// Users who pass through unfiltered
    #[arg(long, value_name = "USERS", value_delimiter = ',', help_heading = AS_SERVED)]
    ignored_username: Vec<String>,
}

pub fn run(flags: &AccessFlags) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let cluster = Cluster::read(flags).await?;
        match (&flags.user, &flags.tenant) {
            (Some(user), _) => {
                output::print(&Report::of(user, flags, &cluster).await?, flags.output)
            }
            (None, tenant) => {
                let name = tenant.as_deref().unwrap_or_default();
                output::print(&tenant::Report::of(name, flags, &cluster).await?, flags.output)
            }
        }
    })
}
