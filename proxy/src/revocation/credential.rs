//! Waits until the credential of a watch has expired, or is no longer accepted.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant, SystemTime},
};

use tenantgate_filters::user::User;

use super::{
    Cause, Checks,
    verdict::{Doubt, Verdict},
};
use crate::authn::Caller;

pub(super) async fn lost(checks: &Checks, caller: &Caller) -> Cause {
    let refused = async {
        let (mut doubt, digest) = (Doubt::default(), caller.real_identity().digest());
        loop {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            tokio::time::sleep(until_next_turn(now, checks.period, digest)).await;
            let verdict = Box::pin(check(checks, caller)).await;
            if let Some(cause) = doubt.weigh(verdict, Instant::now()) {
                return cause;
            }
        }
    };
    tokio::select! {
        cause = refused => cause,
        () = expired(caller.expires()) => Cause::Credential,
    }
}

async fn check(checks: &Checks, caller: &Caller) -> Verdict {
    match checks.authenticate.again(caller).await {
        Ok(now) if is_same(now.user(), caller.real_identity().user()) => Ok(None),
        Ok(_) => Ok(Some(Cause::Credential)),
        Err(refusal) => Cause::Credential.if_refused(refusal),
    }
}

async fn expired(last_second: Option<SystemTime>) {
    let Some(last_second) = last_second else { return std::future::pending().await };
    // Not sooner, or the client could come back with the same credential.
    let end = last_second + Duration::from_secs(1);
    tokio::time::sleep(end.duration_since(SystemTime::now()).unwrap_or_default()).await;
}

/// The watches of one identity take their turn together, and so share one review. Those of
/// different identities are spread over the period.
fn until_next_turn(now: Duration, period: Duration, identity: &[u8; 32]) -> Duration {
    let phase = identity[..8].iter().fold(0, |phase, byte| phase << 8 | u128::from(*byte));
    period - Duration::from_nanos_u128((now.as_nanos() + phase) % period.as_nanos())
}

/// An authenticator may vary the extras, and the order of the groups, from one review to the next.
fn is_same(one: &User, other: &User) -> bool {
    (&one.name, &one.uid, BTreeSet::from_iter(&one.groups))
        == (&other.name, &other.uid, BTreeSet::from_iter(&other.groups))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_are_a_period_apart_whenever_a_watch_began() {
        let period = Duration::from_secs(15);
        let turn = |now, identity| now + until_next_turn(now, period, &[identity; 32]);
        let first = turn(Duration::from_secs(1000), 7);
        assert_eq!(turn(first - Duration::from_millis(1), 7), first);
        assert_eq!(turn(first - Duration::from_secs(14), 7), first);
        assert_eq!(turn(first, 7), first + period);
        assert_ne!(turn(Duration::from_secs(1000), 8), first);
    }

    #[test]
    fn a_user_who_has_lost_a_group_is_another() {
        let user = |groups: &[&str]| User {
            groups: groups.iter().map(ToString::to_string).collect(),
            ..User::default()
        };
        assert!(is_same(&user(&["a", "b"]), &user(&["b", "a"])));
        assert!(!is_same(&user(&["a", "b"]), &user(&["a"])));
    }
}
