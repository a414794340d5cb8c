//! Matchers for the seccomp and AppArmor profiles of containers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Matcher, Open};

/// Security settings to match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SecurityRule {
    /// Seccomp profiles to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seccomp_profiles: Vec<Open<ProfileMatcher>>,
    /// AppArmor profiles to match.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub app_armor_profiles: Vec<Open<ProfileMatcher>>,
}

/// Matches a profile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProfileMatcher {
    /// RuntimeDefault, Localhost or Unconfined. At least one is needed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// Narrows the type Localhost by the profile's name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub localhost_profiles: Vec<Open<Matcher>>,
}
