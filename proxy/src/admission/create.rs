//! Creates a namespace in a Tenant, within its quota, and answers once the owner can use it.

use std::time::Duration;

use http::StatusCode;
use kube::core::ObjectMeta;
use tenantgate_controller::{
    describe,
    ledger::{Claim, Held, LedgerError},
    reconcile::namespace::hold_membership,
};
use tenantgate_filters::{
    admit::namespace::{assign, guard, membership},
    index::TenantFacts,
    request::Resource,
    view::Standing,
};

use super::{Admission, Write};
use crate::{
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::write::WriteBody,
};

const ACCESS_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_NAME: usize = 63;

impl Admission {
    /// `body` is a whole object, or an apply that can only create.
    pub(super) async fn create(&self, write: &Write, body: &WriteBody) -> Outcome {
        let mut metadata = body.metadata()?;
        let given =
            write.resource.name.clone().or(metadata.name.take()).filter(|it| !it.is_empty());
        let prefix = metadata.generate_name.as_deref().filter(|prefix| !prefix.is_empty());
        let generated = prefix.filter(|_| given.is_none()).map(generate_name);
        metadata.name = given.or(generated.clone());
        let named = Resource { name: metadata.name.clone(), ..write.resource.clone() };
        let denied = |denial| Refusal::forbidden(&named, denial);

        if write.standing == Standing::Outsider {
            guard(write.standing, &ObjectMeta::default(), &metadata).map_err(denied)?;
            return self.upstream.send(Sender::Caller(&write.caller), write.request(body)?).await;
        }
        // The length is checked here because the name goes into the ledger before the write.
        let Some(name) = named.name.as_ref().filter(|name| name.len() <= LONGEST_NAME) else {
            let message = format!(
                "a Namespace needs a metadata.name of at most {LONGEST_NAME} characters, or a metadata.generateName"
            );
            return Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "Invalid", message));
        };
        let tenant =
            assign(write.caller.user(), &metadata, &write.state.snapshot).map_err(denied)?;
        let added = membership(&tenant.reference.owner_reference(), &metadata);
        let request = write.request(&body.with(&ObjectMeta { name: generated, ..added })?)?;

        let held = self.reserve(tenant, &named, name, write.is_dry_run()).await?;
        let response = self.upstream.send(Sender::NamespaceWriter(&write.caller), request).await?;
        let status = response.status();
        let release = async {
            // After a server error the write may yet be stored, so its place is left to expire.
            if let Some(held) = held.filter(|_| !status.is_server_error()) {
                self.ledger.release(held).await;
            }
        };
        let access = async {
            if write.is_dry_run() || !status.is_success() {
                return Ok(());
            }
            let granted = tokio::time::timeout(ACCESS_LIMIT, async {
                if body.is_apply() {
                    let held = hold_membership(&self.client, &tenant.reference, name);
                    held.await.map_err(|error| describe(&error))?;
                }
                self.grant_access(&write.caller, tenant, name).await
            });
            let granted = granted.await.unwrap_or_else(|_| Err("it took too long".into()));
            granted.map_err(|cause| {
                Refusal::timeout(format!("namespace {name:?} was created, but your access to it does not work yet: {cause}"))
            })
        };
        tokio::join!(release, access).1?;
        Ok(response)
    }

    async fn reserve(
        &self,
        tenant: &TenantFacts,
        resource: &Resource,
        name: &str,
        dry_run: bool,
    ) -> Result<Option<Held>, Refusal> {
        let Some(limit) = tenant.namespace_quota() else { return Ok(None) };
        let claim =
            Claim { tenant: tenant.reference.clone(), namespace: name.into(), limit, dry_run };
        match self.ledger.reserve(claim).await {
            Ok(held) => Ok(Some(held).filter(|_| !dry_run)),
            Err(LedgerError::Exceeded(exceeded)) => {
                let tenant = &tenant.reference.name;
                let cause =
                    format!("Tenant {tenant:?} has used up namespaceOptions.quota: {exceeded}");
                Err(Refusal::forbidden(resource, cause))
            }
            Err(error) => Err(Refusal::unavailable(error)),
        }
    }
}

/// Made here in the API server's manner, since the rules and the quota need the final name.
fn generate_name(prefix: &str) -> String {
    const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
    let suffix = std::iter::repeat_with(|| char::from(LETTERS[fastrand::usize(..LETTERS.len())]));
    prefix.chars().take(58).chain(suffix.take(5)).collect()
}
