//! The number of watches and other streams that each user has open. Each takes a connection to
//! the API server, of which there are only so many.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tenantgate_filters::{
    index::Snapshot,
    request::{RequestInfo, Verb},
    user::service_account,
};

use super::Limit;
use crate::{
    call::Call,
    middleware::{Middleware, Next},
    observe::Metrics,
    server::held::hold,
    status::{Outcome, Refusal},
};

pub struct WatchLimit(Arc<Counts>);

struct Counts {
    per_user: usize,
    open: Mutex<HashMap<String, usize>>,
    metrics: Arc<Metrics>,
}

/// One open watch, counted until this is dropped.
struct Slot {
    counts: Arc<Counts>,
    user: String,
}

const RETRY_AFTER: Duration = Duration::from_secs(1);

impl WatchLimit {
    /// 0 sets no limit.
    pub fn new(per_user: usize, metrics: Arc<Metrics>) -> Self {
        let per_user = if per_user == 0 { usize::MAX } else { per_user };
        Self(Arc::new(Counts { per_user, open: Mutex::default(), metrics }))
    }

    fn take(&self, user: &str) -> Result<Slot, Refusal> {
        let mut open = self.0.lock();
        let count = open.entry(user.to_owned()).or_default();
        if *count >= self.0.per_user {
            self.0.metrics.reached(Limit::Watches);
            let message = format!(
                "{user} has {count} watches and streams open, which is all that \
                 --max-watches-per-user allows"
            );
            return Err(Refusal::too_many_requests(message, RETRY_AFTER));
        }
        *count += 1;
        self.0.metrics.open_watches().inc();
        Ok(Slot { counts: self.0.clone(), user: user.to_owned() })
    }
}

impl Middleware for WatchLimit {
    type In = Call;
    type Out = Call;

    async fn handle(&self, call: Call, next: impl Next<Call>) -> Outcome {
        let take = || self.take(&account(&call.caller.user().name, &call.state.snapshot));
        let slot = stays_open(&call.info).then(take).transpose()?;
        let mut response = next.run(call).await?;
        if let Some(slot) = slot {
            hold(&mut response, slot);
        }
        Ok(response)
    }
}

pub fn stays_open(info: &RequestInfo) -> bool {
    let subresource = info.resource.as_ref().and_then(|resource| resource.subresource.as_deref());
    info.verb == Verb::Watch
        || matches!(subresource, Some("attach" | "exec" | "log" | "portforward" | "proxy"))
}

/// A tenant can make any number of ServiceAccounts, so they share one allowance.
fn account(user: &str, snapshot: &Snapshot) -> String {
    let namespace = service_account(user).and_then(|(namespace, _)| snapshot.namespace(namespace));
    match namespace.and_then(|namespace| namespace.tenant.as_ref()) {
        Some(tenant) => format!("Tenant {:?}, through its ServiceAccounts,", tenant.name),
        None => format!("user {user:?}"),
    }
}

impl Counts {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut open = self.counts.lock();
        match open.get_mut(&self.user) {
            Some(count @ 2..) => *count -= 1,
            _ => drop(open.remove(&self.user)),
        }
        self.counts.metrics.open_watches().dec();
    }
}

#[cfg(test)]
mod tests {
    use tenantgate_filters::index::{NamespaceFacts, TenantRef};

    use super::*;

    #[test]
    fn the_service_accounts_of_a_tenant_share_an_allowance() {
        let mut snapshot = Snapshot::default();
        for name in ["shop-web", "shop-db"] {
            let tenant = Some(TenantRef { name: "shop".into(), uid: "1".into() });
            let blank = NamespaceFacts::from(&kube::core::ObjectMeta::default());
            snapshot.set_namespace(name, Some(NamespaceFacts { tenant, ..blank }));
        }
        let of = |name: &str| account(&format!("system:serviceaccount:{name}"), &snapshot);
        assert_eq!(of("shop-web:a"), of("shop-db:b"));
        assert_ne!(of("tools:a"), of("tools:b"));
    }

    #[test]
    fn logs_and_tunnels_count_as_watches_do() {
        for (path, expected) in
            [("pods/a/log", true), ("services/a/proxy/x", true), ("pods/a/status", false)]
        {
            let info = RequestInfo::parse(
                &http::Method::GET,
                &format!("/api/v1/namespaces/n/{path}"),
                None,
            );
            assert_eq!(stays_open(&info.unwrap()), expected, "{path}");
        }
    }
}
