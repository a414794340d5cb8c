//! What namespace writes need beyond a verdict. Tenant users hold no right to make them, so an
//! admitted one is lent that right, and a create is answered once its owner can use the namespace.

use std::time::Duration;

use http::StatusCode;
use kube::core::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;
use tenantgate_controller::{describe, reconcile::namespace::hold_membership};
use tenantgate_filters::{
    admit::{
        Context, defaults,
        fields::{map_mut, text},
        namespace::{Namespaces, join, membership},
    },
    index::{NamespaceFacts, TenantRef},
    request::Verb,
    view::{Reach, Standing, owns},
};

use super::{
    request::{Head, object_in},
    save::{Attempt, Stop},
};
use crate::{
    body::{self, Response},
    status::Refusal,
    upstream::Sender,
};

const LONGEST_NAME: usize = 63;
const ACCESS_LIMIT: Duration = Duration::from_secs(10);

impl Attempt<'_> {
    pub(super) async fn run_for_namespace(mut self) -> Result<Response, Stop> {
        let write = self.write;
        let is_whole = write.resource.subresource.is_none();
        let stored = self.case.old.as_ref().map(Context::metadata);
        if let Some(stored) = &stored {
            self.keep_membership(stored)?;
        }
        let (user, snapshot) = (write.caller.user(), &write.state.snapshot);
        // They own every Tenant, and are lent what an owner is: nothing on a namespace of none.
        let is_administrator = snapshot.settings().administrators.name(user);
        if write.standing != Standing::TenantUser && !is_administrator {
            return self.run().await;
        }
        if stored.is_none()
            && is_whole
            && (write.info.verb == Verb::Create || self.content.is_apply())
        {
            return self.create().await;
        }
        let namespace = stored.as_ref().map(NamespaceFacts::from);
        if !is_administrator && Reach::of(user, namespace.as_ref(), snapshot) == Reach::Closed {
            return Err(Refusal::as_rbac(user, write.info.verb, &write.resource).into());
        }
        // An owner may edit their namespace. Anyone else needs that right from RBAC.
        if is_whole && namespace.is_some_and(|namespace| owns(user, &namespace, snapshot)) {
            self.sender = Sender::NamespaceWriter(&write.caller);
        }
        self.run().await
    }

    /// A lent right must never go with a write that a hook's settings exempt from the guards.
    pub(super) fn sender_of(&self, object: Option<&Value>) -> Sender<'_> {
        match self.write.resource.is_namespaces()
            && self.door.judge.with_engine(&self.case, |engine| engine.exempts(&Namespaces, object))
        {
            true => Sender::Caller(&self.write.caller),
            false => self.sender,
        }
    }

    /// Judged with no dry run: no rule reads anything that the API server would add.
    async fn create(mut self) -> Result<Response, Stop> {
        self.settle_name()?;
        self.sender = Sender::NamespaceWriter(&self.write.caller);
        let (findings, object) = self.judge_as_sent().await?.unzip();
        let response =
            self.commit(findings.unwrap_or_default(), object.as_ref(), Head::readable).await?;
        if self.case.dry_run || response.status() != StatusCode::CREATED {
            return Ok(response);
        }
        let (head, answer) = response.into_parts();
        let answer = body::read_answer(answer).await?;
        let created = NamespaceFacts::from(&Context::metadata(&object_in(&answer)?));
        if let Some(tenant) = self.write.state.snapshot.tenant_of(&created) {
            let granted = async {
                // An administrator's next apply may move it, which a second manager would hinder.
                if self.content.is_apply() && self.write.standing == Standing::TenantUser {
                    let held =
                        hold_membership(&self.door.judge.client, &tenant.reference, &created.name);
                    held.await.map_err(|error| describe(&error))?;
                }
                self.door.grant_access(&self.write.caller, tenant, &created.name).await
            };
            let granted = tokio::time::timeout(ACCESS_LIMIT, granted).await;
            granted.unwrap_or_else(|_| Err("it took too long".into())).map_err(|cause| {
                let name = &created.name;
                Refusal::timeout(format!("namespace {name:?} was created, but your access to it does not work yet: {cause}"))
            })?;
        }
        Ok(Response::from_parts(head, body::full(answer)))
    }

    /// The rules and the quota need the final name, so one that is to be generated is made here.
    fn settle_name(&mut self) -> Result<(), Refusal> {
        let sent = self.content.object().cloned().unwrap_or_default();
        let mut readable = sent.clone();
        defaults::fill_in(&self.case.resource, &self.case.kind, &mut readable);
        ObjectMeta::deserialize(&readable["metadata"]).map_err(|error| {
            Refusal::bad_request(format!("the body's metadata cannot be read: {error}"))
        })?;
        let in_path = self.write.resource.name.as_deref();
        let name = match (
            text(&sent["metadata"]["name"]),
            in_path,
            text(&sent["metadata"]["generateName"]),
        ) {
            // Checked here, because the name goes into the ledger before the write.
            (Some(name), _, _) if name.len() <= LONGEST_NAME => return Ok(()),
            (None, Some(name), _) if name.len() <= LONGEST_NAME => name.to_owned(),
            (None, None, Some(prefix)) => generate_name(prefix),
            _ => {
                let message = format!(
                    "a Namespace needs a metadata.name of at most {LONGEST_NAME} characters, or a metadata.generateName"
                );
                return Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "Invalid", message));
            }
        };
        let mut named = sent.clone();
        map_mut(&mut named, &["metadata"])
            .map(|metadata| metadata.insert("name".into(), name.into()));
        self.content = self.content.amended(&sent, &named)?;
        Ok(())
    }

    /// What we added to the apply that created a namespace, the caller's next apply would take away.
    fn keep_membership(&mut self, stored: &ObjectMeta) -> Result<(), Refusal> {
        let mut references = stored.owner_references.iter().flatten();
        if let Some(tenant) =
            references.find(|reference| TenantRef::of_reference(reference).is_some())
            && let Some(sent) = self.content.object().filter(|_| self.content.is_apply())
            && self.write.standing != Standing::Exempt
        {
            let mut member = sent.clone();
            join(&mut member, &membership(tenant, &Context::metadata(sent)));
            self.content = self.content.amended(sent, &member)?;
        }
        Ok(())
    }
}

/// In the API server's manner.
fn generate_name(prefix: &str) -> String {
    const LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
    let suffix = std::iter::repeat_with(|| char::from(LETTERS[fastrand::usize(..LETTERS.len())]));
    prefix.chars().take(58).chain(suffix.take(5)).collect()
}
