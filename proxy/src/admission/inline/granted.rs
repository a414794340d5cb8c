//! An update that `proxySettings` grant. It is sent as ourselves, so the webhook cannot tell whose
//! it is, and every check on it is made here.

use tenantgate_filters::{admit::Operation, granted, view::View};

use super::{
    Inline,
    request::Head,
    save::{Attempt, Stop},
};
use crate::{
    body::Response,
    call::Call,
    status::{Outcome, Refusal},
    upstream::Sender,
};

impl Inline {
    pub async fn save_granted(&self, call: Call, view: View) -> Outcome {
        let write = self.intercept(&call, &[Operation::Update], Some(view)).await?;
        let write = write.ok_or_else(|| Refusal::internal("a granted write names no object"))?;
        self.save_aside(write, call.request).await
    }
}

impl Attempt<'_> {
    pub(super) async fn run_granted(mut self, view: &View) -> Result<Response, Stop> {
        let (verb, resource) = (self.write.info.verb, &self.write.resource);
        let old = self.case.old.clone();
        let permitted =
            old.and_then(|old| Some((granted::permit(view, verb, resource, &old)?, old)));
        let Some((permit, old)) = permitted else {
            return Err(Refusal::as_rbac(self.write.caller.user(), verb, resource).into());
        };
        self.sender = Sender::Ourselves(permit);
        let (findings, new) = self.judge_stored_result().await?;
        granted::check_update(view, resource, &old, &new, &self.door.feed.latest().snapshot)
            .map_err(|overreach| Refusal::forbidden(resource, overreach))?;
        self.commit(findings, Some(&new), Head::with).await
    }
}
