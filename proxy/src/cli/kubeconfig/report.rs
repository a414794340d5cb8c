//! What was written, without its secrets. Its JSON form is these fields.

use std::fmt;

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;

use crate::cli::table::{Table, paragraph};

#[derive(Serialize)]
pub struct Report {
    pub file: String,
    pub tenant: String,
    pub server: String,
    /// Where the CA came from.
    pub authority: String,
    pub namespace: Option<String>,
    pub user: Option<String>,
    pub groups: Vec<String>,
    pub credential: &'static str,
    pub expires: Option<Timestamp>,
    /// The text leaves them out, since they were printed as they arose.
    pub warnings: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenant = &self.tenant;
        let mut table = Table::new(["File:", &self.file]);
        table.row(["Server:", &self.server]).row(["CA:", &self.authority]);
        table.row(["Namespace:", self.namespace.as_deref().unwrap_or("none")]);
        if let Some(user) = &self.user {
            table.row(["User:", user]).row(["Groups:", &self.groups.join(", ")]);
        }
        if let Some(expires) = self.expires {
            table.row(["Expires:", &expires.to_string()]);
        }
        table.fmt(f)?;

        if self.user.is_none() {
            let needs = format!(
                "Its holder needs kubelogin, and has the access of whoever logs in. `tenantgate access --tenant {tenant}` lists who has any."
            );
            write!(f, "\n{}", paragraph(0, &needs))?;
        }
        if self.namespace.is_none() {
            let advice = format!("Tenant {tenant} has no namespace yet. An owner starts with:");
            let commands = format!(
                "kubectl create namespace {tenant}-dev\nkubectl config set-context --current --namespace {tenant}-dev"
            );
            write!(f, "\n{}{}", paragraph(0, &advice), paragraph(2, &commands))?;
        }
        Ok(())
    }
}
