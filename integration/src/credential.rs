//! What a client presents to prove who it is.

/// A client certificate, a bearer token, both or neither.
#[derive(Clone, Debug, Default)]
pub struct Credential {
    /// The chain and its private key, as PEM.
    pub certificate: Option<(String, String)>,
    pub token: Option<String>,
}

impl Credential {
    pub fn anonymous() -> Self {
        Self::default()
    }

    pub fn certificate(chain_pem: impl Into<String>, key_pem: impl Into<String>) -> Self {
        Self { certificate: Some((chain_pem.into(), key_pem.into())), token: None }
    }

    pub fn token(token: impl Into<String>) -> Self {
        Self { certificate: None, token: Some(token.into()) }
    }
}
