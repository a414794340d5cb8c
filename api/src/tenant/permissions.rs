//! The ways to own a Tenant without being listed in it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Ownership by selection and by promotion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Permissions {
    /// A TenantOwner that matches any of these selectors owns the tenant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_owners: Vec<LabelSelector>,
    /// Lets owners promote the tenant's service accounts to owners.
    pub allow_owner_promotion: bool,
    /// Another place to set `allowOwnerPromotion`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub promotions: Option<PromotionOptions>,
}

impl Permissions {
    /// Whether owners may promote service accounts. A `false` in either place forbids it.
    pub fn allows_owner_promotion(&self) -> bool {
        let nested = self.promotions.as_ref().and_then(|options| options.allow_owner_promotion);
        self.allow_owner_promotion && nested.unwrap_or(true)
    }
}

impl Default for Permissions {
    fn default() -> Self {
        Self { match_owners: Vec::new(), allow_owner_promotion: true, promotions: None }
    }
}

/// Settings for promoting service accounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PromotionOptions {
    /// False forbids promotion to owner, whatever `permissions.allowOwnerPromotion` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_owner_promotion: Option<bool>,
}
