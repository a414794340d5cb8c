//! Serves Tenant v1beta1 by our conversion webhook.
//!
//! No Tenant is stored as v1beta1 while the conversion is ours, and we read only v1beta2. So our
//! start never waits for our own webhook.

mod keeper;
mod review;
mod stored;

use kube::{Client, ResourceExt, api::DynamicObject};
use serde_json::{Value, json};
use tenantgate_filters::versions::OLD;

pub(super) use self::stored::require_readable;
pub use self::{keeper::keep, review::answer};
use super::crds;
use crate::status_code;

/// On the webhook's port, after whatever path its address has. It tells our conversion from Capsule's.
pub const PATH: &str = "/tenantgate/convert";
pub(super) const TENANTS: &str = "tenants.capsule.clastix.io";

/// Who converts Tenants.
#[derive(PartialEq)]
enum Converter<'a> {
    Nobody,
    Ours,
    /// With its `clientConfig`.
    Another(&'a Value),
}

/// Stops serving v1beta1 and removes our conversion webhook. Another's is left alone.
///
/// It may patch Tenants, so the admission webhook must be either answering or gone.
pub async fn withdraw(client: &Client) -> kube::Result<()> {
    let api = crds::api(client);
    while let Some(definition) = api.get_opt(TENANTS).await? {
        match Converter::of(&definition) {
            Converter::Another(_) => break,
            Converter::Nobody => return stored::relabel_managers(client).await,
            Converter::Ours => {}
        }
        // The version stays listed: the API server could not read a Tenant of an unlisted one.
        let conversion = json!({"strategy": "None", "webhook": null});
        let spec = json!({"conversion": conversion, "versions": serving(&definition, false)});
        match crds::amend(&api, &definition, json!({"spec": spec})).await {
            Ok(_) => return stored::relabel_managers(client).await,
            Err(error) if status_code(&error) == Some(409) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

impl<'a> Converter<'a> {
    fn of(definition: &'a DynamicObject) -> Self {
        let client = &definition.data["spec"]["conversion"]["webhook"]["clientConfig"];
        let target = client["url"].as_str().or(client["service"]["path"].as_str());
        match target {
            _ if client.is_null() => Self::Nobody,
            Some(target) if target.ends_with(PATH) => Self::Ours,
            _ => Self::Another(client),
        }
    }
}

fn old_version(definition: &DynamicObject) -> Option<&Value> {
    definition.data["spec"]["versions"].as_array()?.iter().find(|it| it["name"] == OLD)
}

fn is_ours(definition: &DynamicObject) -> bool {
    definition.annotations().contains_key(crds::SCHEMA_HASH)
}

/// Its versions, with v1beta1 served or not.
fn serving(definition: &DynamicObject, is_served: bool) -> Value {
    let mut versions = definition.data["spec"]["versions"].clone();
    for version in versions.as_array_mut().into_iter().flatten().filter(|it| it["name"] == OLD) {
        version["served"] = is_served.into();
    }
    versions
}
