//! Judges a change to a namespace on its result: the API server tries it as a dry run, and the real
//! write is pinned to the version that was tried.

use http::StatusCode;
use kube::core::ObjectMeta;
use serde_json::value::RawValue;
use tenantgate_controller::decode_metadata;
use tenantgate_filters::{
    admit::namespace::{guard, membership},
    index::{NamespaceFacts, TenantRef},
    view::{Reach, Standing, owns},
};

use super::{Admission, Write};
use crate::{
    body::{self, Response},
    status::{Outcome, Refusal},
    upstream::Sender,
};

const ATTEMPTS: usize = 20;
const LONGEST_PAUSE_MS: u64 = 1000;
/// No stored namespace has this version, so an apply that names it can only create.
const CREATE_ONLY: &str = "1";

impl Admission {
    pub(super) async fn update(&self, write: &Write) -> Outcome {
        for attempt in 1..=ATTEMPTS {
            if let Some(response) = self.attempt(write).await? {
                return Ok(response);
            }
            // Writers that collided would collide again unless they spread out.
            let pause = fastrand::u64(..=LONGEST_PAUSE_MS.min(5 << attempt));
            tokio::time::sleep(std::time::Duration::from_millis(pause)).await;
        }
        let message = "the namespace kept changing while the write was checked; try again";
        Err(Refusal::new(StatusCode::CONFLICT, "Conflict", message))
    }

    /// `None` when the namespace changed under us.
    async fn attempt(&self, write: &Write) -> Result<Option<Response>, Refusal> {
        let unless_conflict =
            |answer: Response| Some(answer).filter(|it| it.status() != StatusCode::CONFLICT);
        let old =
            self.feed.live_namespace(write.resource.name.as_deref().unwrap_or_default()).await?;
        if old.is_none() && write.body.is_apply() && write.resource.subresource.is_none() {
            let pin =
                ObjectMeta { resource_version: Some(CREATE_ONLY.into()), ..ObjectMeta::default() };
            let answer = self.create(write, &write.body.with(&pin)?).await?;
            // With a UID of the caller's own, the conflict is theirs to see.
            let is_theirs = write.body.metadata()?.uid.is_some();
            return Ok(if is_theirs { Some(answer) } else { unless_conflict(answer) });
        }

        let sender = sender(write, old.as_ref())?;
        let old = old.unwrap_or_default();
        let mut content = write.body.clone();
        // What we added to the apply that created it, the caller's next apply would take away.
        let mut references = old.owner_references.iter().flatten();
        if let Some(tenant) =
            references.find(|reference| TenantRef::of_reference(reference).is_some())
            && content.is_apply()
        {
            content = content.with(&membership(tenant, &content.metadata()?))?;
        }

        let trial = self.upstream.send(sender, write.trial(&content)?).await?;
        if !trial.status().is_success() {
            return Ok(Some(trial));
        }
        let answer = body::read_answer(trial.into_body()).await?;
        let new = serde_json::from_slice::<&RawValue>(&answer).and_then(decode_metadata);
        let new = new.map_err(|error| Refusal::bad_gateway(&error))?;
        if old.resource_version.is_none() || new.resource_version != old.resource_version {
            return Ok(None);
        }
        guard(write.standing, &old, &new)
            .map_err(|denial| Refusal::forbidden(&write.resource, denial))?;

        // Without the UID, an apply would create the namespace again if it had just been deleted.
        let uid = old.uid.filter(|_| content.is_apply());
        let pin =
            ObjectMeta { resource_version: old.resource_version, uid, ..ObjectMeta::default() };
        let pinned = write.request(&content.with(&pin)?)?;
        Ok(unless_conflict(self.upstream.send(sender, pinned).await?))
    }
}

/// An owner is lent the right to edit their namespace. Anyone else needs it from RBAC.
fn sender<'a>(write: &'a Write, old: Option<&ObjectMeta>) -> Result<Sender<'a>, Refusal> {
    let (user, snapshot) = (write.caller.user(), &write.state.snapshot);
    let namespace = old.map(NamespaceFacts::from);
    if write.standing != Standing::TenantUser {
        return Ok(Sender::Caller(&write.caller));
    }
    if Reach::of(user, namespace.as_ref(), snapshot) == Reach::Closed {
        return Err(Refusal::as_rbac(user, write.verb, &write.resource));
    }
    let is_owner = namespace.is_some_and(|namespace| owns(user, &namespace, snapshot));
    Ok(match is_owner && write.resource.subresource.is_none() {
        true => Sender::NamespaceWriter(&write.caller),
        false => Sender::Caller(&write.caller),
    })
}
