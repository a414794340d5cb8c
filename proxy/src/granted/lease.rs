//! A node's Lease, which `kubectl describe node` reads.

use std::sync::Arc;

use http::header::{ACCEPT, USER_AGENT};
use tenantgate_controller::{feed::State, objects};
use tenantgate_filters::{
    request::{Resource, Verb},
    view::{NODES, View},
};

use super::Granted;
use crate::{
    authn::Caller,
    body,
    call::Call,
    status::{Outcome, Refusal},
    upstream::Sender,
    wire::headers::FORWARDED_FOR,
};

pub fn is_read(verb: Verb, resource: &Resource) -> bool {
    verb == Verb::Get
        && resource.namespace.as_deref() == Some("kube-node-lease")
        && (resource.group.as_str(), resource.plural.as_str()) == ("coordination.k8s.io", "leases")
        && resource.name.is_some()
        && resource.subresource.is_none()
}

impl Granted {
    pub(super) async fn sees_node_of(
        &self,
        caller: &Caller,
        lease: &Resource,
        state: &Arc<State>,
    ) -> Result<bool, Refusal> {
        let (version, plural) = ("v1".into(), NODES.plural.into());
        let node = Resource { version, plural, name: lease.name.clone(), ..Resource::default() };
        match self.lookout.serves(caller, Verb::Get, &node, state).await? {
            Some(is_visible) => Ok(is_visible),
            // RBAC allows a get of any name, and a Lease of another name is not a node's.
            None => Ok(self.authorizer.allows(caller.identity(), "get", &node, state).await?
                && objects::get(&self.client, &node.object_path()).await?.is_some()),
        }
    }

    pub(super) async fn read_lease(&self, call: Call, lease: &Resource) -> Outcome {
        // Made afresh, so that our rights reach this object and nothing else.
        let query = call.info.query.only(&["includeObject", "pretty", "resourceVersion"]);
        let mut request = http::Request::get(format!("{}?{query}", lease.object_path()));
        for name in [ACCEPT, USER_AGENT, FORWARDED_FOR] {
            if let Some(value) = call.request.headers().get(&name) {
                request = request.header(name, value);
            }
        }
        let request = request.body(body::empty()).map_err(Refusal::bad_request)?;
        let permit = View::of(call.caller.user(), &call.state.snapshot).permit();
        self.upstream.send(Sender::Ourselves(permit), request).await
    }
}
