//! Where a merged list goes on. It is only a position within the caller's view of the moment, so
//! it needs no signature: a forged one widens nothing, and any replica can read it.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContinueToken {
    /// The revision that every page is read at. Empty for an API that has none.
    pub revision: String,
    /// The first namespace or name that is not finished.
    pub from: String,
    /// The API server's own token, when `from` has been started.
    pub within: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the continue token was not issued by tenantgate; start the list again without it")]
pub struct InvalidToken;

impl ContinueToken {
    pub fn decode(text: &str) -> Result<Self, InvalidToken> {
        let json = BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| InvalidToken)?;
        serde_json::from_slice(&json).map_err(|_| InvalidToken)
    }

    pub fn encode(&self) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::json!(self).to_string())
    }
}
