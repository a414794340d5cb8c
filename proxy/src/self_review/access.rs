//! Answers whether the caller may make one request.

use k8s_openapi::api::authorization::v1::{ResourceAttributes, SubjectAccessReviewStatus};
use tenantgate_controller::{describe, discovery::Scope};
use tenantgate_filters::{
    confinement::is_read,
    request::{Resource, Verb},
    review,
    view::Reach,
};

use super::{Asker, SelfReviews};
use crate::status::Refusal;

enum Answer {
    Rbac,
    Yes(&'static str),
    /// With no cause where a request would not be told one.
    No(Option<String>),
}

impl SelfReviews {
    pub(super) async fn access(
        &self,
        asker: &Asker,
        asked: ResourceAttributes,
        by_rbac: SubjectAccessReviewStatus,
    ) -> Result<SubjectAccessReviewStatus, Refusal> {
        let (verb_text, asked) = review::question(asked);
        let verb = review::verb(&verb_text);
        let status =
            |allowed, reason| SubjectAccessReviewStatus { allowed, reason, ..<_>::default() };
        if asked.namespace.as_deref().is_some_and(|it| !review::is_name(it)) {
            return Ok(status(false, None));
        }
        let described = match self.discovery.find(&asked.group, &asked.plural).await {
            Ok(described) => described,
            // The request would fail as well.
            Err(error) => {
                let evaluation_error =
                    Some(format!("the API cannot be reached: {}", describe(&error)));
                return Ok(SubjectAccessReviewStatus { evaluation_error, ..status(false, None) });
            }
        };
        let mut resource = asked.clone();
        let scope = described.map(|described| {
            resource.version = described.version;
            described.scope
        });
        if scope == Some(Scope::Cluster) {
            // Only here: a signer, or a user to impersonate, may have any name.
            if resource.name.as_deref().is_some_and(|it| !review::is_name(it)) {
                return Ok(status(false, None));
            }
            resource = review::at_cluster_scope(verb, resource);
        }
        // Users, groups and the other parts of an identity are in no namespace, nor in discovery.
        if verb_text == "impersonate" && resource.plural != "serviceaccounts" {
            resource.namespace = None;
        }

        let answer = match &resource.namespace {
            _ if resource.is_namespaces() && !is_read(verb) => {
                self.writing_namespace(asker, verb, &resource).await?
            }
            _ if !asker.is_confined => Answer::Rbac,
            Some(namespace) if !resource.is_namespaces() => {
                self.in_namespace(asker, &verb_text, &resource, namespace).await?
            }
            _ => self.across_cluster(asker, verb, &resource, scope).await?,
        };
        Ok(match answer {
            Answer::Yes(reason) => status(true, Some(format!("tenantgate: {reason}"))),
            Answer::No(cause) => status(false, cause.filter(|_| by_rbac.allowed)),
            Answer::Rbac if resource.namespace == asked.namespace => by_rbac,
            Answer::Rbac => {
                let identity = asker.caller.identity();
                status(
                    self.authorizer.allows(identity, &verb_text, &resource, &asker.state).await?,
                    None,
                )
            }
        })
    }

    async fn in_namespace(
        &self,
        Asker { caller, state, .. }: &Asker,
        verb: &str,
        resource: &Resource,
        namespace: &str,
    ) -> Result<Answer, Refusal> {
        Ok(match self.confine.reach(caller, namespace, state).await? {
            Reach::Closed => Answer::No(None),
            Reach::Unowned if verb == "impersonate" => Answer::No(None),
            _ if self.granted.allows(caller, review::verb(verb), resource, state).await? => {
                Answer::Yes("the node is in your view")
            }
            _ => Answer::Rbac,
        })
    }

    async fn writing_namespace(
        &self,
        asker: &Asker,
        verb: Verb,
        resource: &Resource,
    ) -> Result<Answer, Refusal> {
        let is_whole = resource.subresource.is_none();
        Ok(match (verb, &resource.namespace) {
            (Verb::Create, _) if asker.creates_namespaces() && !self.lends_rights() => Answer::Rbac,
            (Verb::Create, _) if asker.creates_namespaces() => {
                Answer::Yes("it would join your Tenant")
            }
            (Verb::Create, _) => Answer::No(Some("you own no Tenant".into())),
            (Verb::Update | Verb::Patch, Some(name))
                if is_whole && self.edits_namespace(asker, name).await? =>
            {
                Answer::Yes("you own its Tenant")
            }
            _ if !asker.is_confined => Answer::Rbac,
            (_, Some(name)) => self.in_namespace(asker, verb.as_str(), resource, name).await?,
            (_, None) => self.across_cluster(asker, verb, resource, Some(Scope::Cluster)).await?,
        })
    }

    async fn across_cluster(
        &self,
        Asker { caller, state, .. }: &Asker,
        verb: Verb,
        resource: &Resource,
        scope: Option<Scope>,
    ) -> Result<Answer, Refusal> {
        let is_listing = matches!(verb, Verb::List | Verb::Watch);
        // No request is like this. It asks about every namespace, of which they know only their own.
        if scope != Some(Scope::Cluster) && !(is_listing && scope.is_some()) {
            return Ok(Answer::Rbac);
        }
        if let Some(bar) = self.confine.bar(caller, verb, resource, state).await? {
            return Ok(Answer::No(Some(bar.to_string())));
        }
        if !is_read(verb) {
            let is_granted = self.granted.allows(caller, verb, resource, state).await?;
            return Ok(if is_granted {
                Answer::Yes("granted by proxySettings")
            } else {
                Answer::Rbac
            });
        }
        // With no name, a get asks about those that a list would show.
        let verb = if verb == Verb::Get && resource.name.is_none() { Verb::List } else { verb };
        Ok(match self.lookout.serves(caller, verb, resource, state).await? {
            Some(true) => Answer::Yes("served from your view"),
            Some(false) => Answer::No(None),
            None => Answer::Rbac,
        })
    }
}
