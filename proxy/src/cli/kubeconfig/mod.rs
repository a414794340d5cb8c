//! `tenantgate kubeconfig`: writes a kubeconfig that reaches a Tenant through the proxy.
//!
//! A credential cannot be taken back, so whatever can fail is tried before one is made.

mod cluster;
mod credential;
mod document;
mod endpoint;
mod file;
mod flags;
mod report;
mod tenancy;

use std::io::Write;

pub use self::flags::KubeconfigFlags;
use self::{
    cluster::Cluster, credential::Holder, endpoint::Endpoint, file::Destination, report::Report,
    tenancy::Tenancy,
};
use super::{output, table::paragraph};

pub fn run(flags: &KubeconfigFlags) -> anyhow::Result<()> {
    let destination = Destination::check(flags)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (text, report) = runtime.block_on(compose(flags, &destination))?;

    destination.write(&text)?;
    match destination {
        Destination::File { .. } => output::print(&report, flags.output),
        Destination::Stdout => {
            tell(&report.to_string());
            Ok(())
        }
    }
}

async fn compose(
    flags: &KubeconfigFlags,
    destination: &Destination,
) -> anyhow::Result<(String, Report)> {
    let cluster = Cluster::connect(flags).await?;
    let tenancy = Tenancy::read(flags, &cluster).await?;
    let holder = Holder::of(flags, &tenancy)?;
    let user = holder.user();
    let namespace = tenancy.namespace(flags.namespace.as_deref(), user)?;
    let endpoint = Endpoint::find(&flags.endpoint, &cluster).await?;

    // Now, since approval may take a while, and its giver should know.
    let mut warnings = tenancy.warnings(user, namespace.as_deref());
    warnings.iter().for_each(|warning| warn(warning));

    let credential = holder.credential(flags, &cluster).await?;
    warnings.extend(credential.warning.clone().inspect(|warning| warn(warning)));

    let report = Report {
        file: destination.to_string(),
        tenant: flags.tenant.clone(),
        server: endpoint.url.clone(),
        authority: endpoint.authority.origin.clone(),
        namespace,
        user: user.map(|it| it.name.clone()),
        groups: user.map(|it| it.groups.clone()).unwrap_or_default(),
        credential: holder.kind(),
        expires: credential.expires,
        warnings,
    };
    Ok((document::render(&report, &endpoint, credential.entry)?, report))
}

fn warn(warning: &str) {
    tell(&format!("Warning: {warning}"));
}

/// A closed standard error must not lose the credential.
fn tell(text: &str) {
    let _ = std::io::stderr().write_all(paragraph(0, text.trim_end()).as_bytes());
}
