//! Makes the client that has a replication's rights, having checked that it may have them.

use k8s_openapi::api::{
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
    core::v1::ServiceAccount,
};
use kube::{Api, Client, api::PostParams};
use tenantgate_api::{AccountReference, names::is_dns_subdomain};
use tenantgate_filters::{
    replication::{Identity, Replication},
    user::User,
};

use super::Shared;
use crate::{describe, feed::State, raw::in_time};

pub async fn client(
    shared: &Shared,
    identity: &Identity,
    replication: &Replication,
    state: &State,
) -> Result<Client, String> {
    // Its account, and its author's binding, may be deleted together with it. All that is left to
    // do then is to take back what it has made.
    if let Identity::Account { account, chosen_by } = identity
        && !replication.is_ending(&state.snapshot)
    {
        let AccountReference { namespace, name } = account;
        if !is_dns_subdomain(namespace) || !is_dns_subdomain(name) {
            return Err(format!("{namespace:?} and {name:?} do not name a ServiceAccount"));
        }
        if let Some(author) = chosen_by
            && !may_impersonate(&shared.client, author, account)
                .await
                .map_err(|it| describe(&it))?
        {
            return Err(format!(
                "its author {:?} may not impersonate the ServiceAccount {name:?}",
                author.name
            ));
        }
        // RBAC outlives a ServiceAccount.
        let accounts = Api::<ServiceAccount>::namespaced(shared.client.clone(), namespace);
        if in_time(accounts.get_metadata_opt(name)).await.map_err(|it| describe(&it))?.is_none() {
            return Err(format!("the ServiceAccount {namespace}/{name} does not exist"));
        }
    }
    shared.clients.acting_as(identity.user().as_ref(), &state.snapshot).await
}

async fn may_impersonate(
    client: &Client,
    user: &User,
    account: &AccountReference,
) -> kube::Result<bool> {
    let spec = SubjectAccessReviewSpec {
        user: Some(user.name.clone()),
        groups: Some(user.groups.clone()),
        extra: Some(user.extra.clone()),
        resource_attributes: Some(ResourceAttributes {
            verb: Some("impersonate".into()),
            resource: Some("serviceaccounts".into()),
            namespace: Some(account.namespace.clone()),
            name: Some(account.name.clone()),
            ..ResourceAttributes::default()
        }),
        ..SubjectAccessReviewSpec::default()
    };
    let review = SubjectAccessReview { spec, ..SubjectAccessReview::default() };
    let answer = in_time(Api::all(client.clone()).create(&PostParams::default(), &review)).await?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}
