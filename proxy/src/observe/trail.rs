//! What the inner layers learn about a request, kept for when it ends.

use std::sync::{Arc, OnceLock};

use http::HeaderMap;
use tenantgate_filters::{request::RequestInfo, user::User};

use super::audit::clip;
use crate::{authn::Caller, wire::impersonation};

#[derive(Default)]
pub struct Trail {
    pub(super) info: OnceLock<Arc<RequestInfo>>,
    /// Set only when there is an audit log.
    pub(super) people: OnceLock<Arc<People>>,
}

#[derive(Default)]
pub(super) struct People {
    pub real: OnceLock<Caller>,
    /// Only the name that `--as` gives: anyone may ask, and could fill the log with groups.
    pub wanted: OnceLock<User>,
    pub effective: OnceLock<Caller>,
}

impl Trail {
    pub fn authenticated(&self, caller: &Caller, headers: &HeaderMap) {
        let Some(people) = self.people.get() else { return };
        people.real.get_or_init(|| caller.clone());
        if let Ok(Some(wanted)) = impersonation::decode(headers) {
            people.wanted.get_or_init(|| User { name: clip(&wanted.name), ..User::default() });
        }
    }

    pub fn classified(&self, info: &Arc<RequestInfo>, caller: &Caller) {
        self.info.get_or_init(|| info.clone());
        if let Some(people) = self.people.get() {
            people.effective.get_or_init(|| caller.clone());
        }
    }
}
