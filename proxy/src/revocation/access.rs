//! Waits until the caller of a watch has lost the right to its `--as`, or a tenant user the right to
//! a watch that was forwarded. The views follow access to the watches that they serve.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::OptionFuture;
use tenantgate_controller::feed::State;
use tenantgate_filters::{
    request::Resource,
    view::{Reach, Standing},
};

use super::{
    Cause, Checks,
    places::{Places, Subscription},
    verdict::{Doubt, Verdict},
};
use crate::{
    authn::{Caller, Impersonate},
    authz::SETTLING_TIME,
    call::Call,
    status::Refusal,
};

/// Bounds what we cannot see change, such as an authorization webhook.
const REVIEW_LIFETIME: Duration = Duration::from_secs(300);
const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Access {
    checks: Arc<Checks>,
    caller: Caller,
    resource: Resource,
    forwarded: bool,
    /// At any time since the watch opened: losing a last Tenant can make an outsider of a user.
    was_tenant_user: bool,
    /// It crosses tenants, and was opened by someone who has no view.
    unfiltered: bool,
    schedule: Schedule,
}

/// When to review: once a change of RBAC has settled, however many others follow it.
struct Schedule {
    /// The last change that a review is known to have seen.
    covered: Option<Instant>,
    due: Instant,
}

impl Access {
    pub async fn at_opening(checks: Arc<Checks>, call: &Call) -> Result<Self, Refusal> {
        let mut access = Self {
            checks,
            caller: call.caller.clone(),
            resource: call.info.resource.clone().unwrap_or_default(),
            forwarded: false,
            was_tenant_user: false,
            unfiltered: false,
            schedule: Schedule { covered: None, due: Instant::now() },
        };
        // The request itself is the first review.
        access.schedule.reviewed(access.rbac_changed(&call.state), Instant::now());
        access.was_tenant_user = access.is_tenant_user(&call.state);
        access.unfiltered = access.namespace().is_none() && !access.has_view(&call.state).await?;
        Ok(access)
    }

    pub async fn lost(mut self, places: Arc<Places>, forwarded: bool) -> Cause {
        self.forwarded = forwarded;
        let mut here = places.subscribe(self.namespace());
        let mut account =
            Impersonate::reviewed_in(&self.caller).map(|it| places.subscribe(Some(it)));
        let mut doubt = Doubt::default();
        loop {
            let verdict = Box::pin(self.check(&places, &here)).await;
            let pause = match verdict {
                Ok(_) => self.schedule.due.saturating_duration_since(Instant::now()),
                Err(_) => RETRY_PAUSE,
            };
            if let Some(cause) = doubt.weigh(verdict, Instant::now()) {
                return cause;
            }
            tokio::select! {
                () = here.changed() => {}
                Some(()) = OptionFuture::from(account.as_mut().map(Subscription::changed)) => {}
                () = tokio::time::sleep(pause.min(self.checks.period)) => {}
            }
        }
    }

    async fn check(&mut self, places: &Places, here: &Subscription) -> Verdict {
        let state = self.checks.feed.latest();
        self.was_tenant_user |= self.is_tenant_user(&state);
        if self.forwarded && self.was_tenant_user {
            state.in_step()?;
            if self.is_shut_out(&state).await? {
                return Ok(Some(Cause::Access));
            }
        }
        let (changed, now) = (self.rbac_changed(&state), Instant::now());
        if !self.schedule.is_due(changed, now) {
            return Ok(None);
        }
        let cause = places.in_turn(here, self.review(&state)).await?;
        self.schedule.reviewed(changed, now);
        Ok(cause)
    }

    /// Whether a new request would be stopped at the namespace, or be cut down to a view.
    async fn is_shut_out(&self, state: &State) -> Result<bool, Refusal> {
        let concerned = match self.namespace() {
            Some(name) => {
                let namespace = self.checks.feed.namespace(state, name).await?;
                Reach::of(self.caller.user(), namespace.as_deref(), &state.snapshot)
                    == Reach::Closed
            }
            None => self.unfiltered,
        };
        Ok(concerned && self.has_view(state).await?)
    }

    async fn review(&self, state: &State) -> Verdict {
        let Checks { impersonate, authorizer, .. } = &*self.checks;
        if let Err(refusal) = impersonate.again(&self.caller).await {
            return Cause::Impersonation.if_refused(refusal);
        }
        let refused = self.forwarded
            && self.was_tenant_user
            && !authorizer.allows(self.caller.identity(), "watch", &self.resource, state).await?;
        Ok(refused.then_some(Cause::Access))
    }

    fn is_tenant_user(&self, state: &State) -> bool {
        self.checks.authorizer.presumed_standing(self.caller.user(), state) == Standing::TenantUser
    }

    async fn has_view(&self, state: &State) -> Result<bool, Refusal> {
        self.checks.authorizer.confines(self.caller.identity(), state).await
    }

    fn namespace(&self) -> Option<&str> {
        self.resource.namespace.as_deref().filter(|_| !self.resource.is_namespaces())
    }

    fn rbac_changed(&self, state: &State) -> Instant {
        let account = Impersonate::reviewed_in(&self.caller);
        state.rbac_changed(self.namespace()).max(state.rbac_changed(account))
    }
}

impl Schedule {
    fn is_due(&mut self, changed: Instant, now: Instant) -> bool {
        if self.covered != Some(changed) {
            self.due = self.due.min(changed + SETTLING_TIME);
        }
        self.due <= now
    }

    fn reviewed(&mut self, changed: Instant, asked: Instant) {
        let settled = changed + SETTLING_TIME;
        *self = match settled <= asked {
            true => Self { covered: Some(changed), due: asked + REVIEW_LIFETIME },
            false => Self { covered: None, due: settled },
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times of the reviews of a watch that opens at 1,000, all in milliseconds.
    fn reviews(changes: &[u64], until: u64) -> Vec<u64> {
        let start = Instant::now();
        let at = |time| start + Duration::from_millis(time);
        let changed = |now| at(changes.iter().copied().filter(|it| *it <= now).max().unwrap_or(0));
        let mut schedule = Schedule { covered: None, due: start };
        schedule.reviewed(changed(1000), at(1000));
        let reviewed = |now: &u64| {
            let due = schedule.is_due(changed(*now), at(*now));
            due.then(|| schedule.reviewed(changed(*now), at(*now))).is_some()
        };
        (1000..until).step_by(100).filter(reviewed).collect()
    }

    #[test]
    fn a_change_is_reviewed_once_it_has_settled_and_no_run_of_changes_puts_that_off() {
        assert_eq!(reviews(&[], 400_000), [301_000]);
        assert_eq!(reviews(&[2000], 9000), [2500]);
        assert_eq!(reviews(&[900], 9000), [1400]);
        assert_eq!(reviews(&[2000, 2300, 2600, 2900], 9000), [2500, 2800, 3100, 3400]);
    }
}
