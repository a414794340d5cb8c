//! An OpenID Connect issuer on loopback. It signs by hand, so that it shares no fault with the
//! library that the proxy verifies with.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, RSA_PKCS1_SHA256, RsaKeyPair,
};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::MockServer;

pub struct OidcIssuer {
    server: MockServer,
    /// `None` during an outage.
    published: Arc<Mutex<Option<Value>>>,
    ca_file: NamedTempFile,
}

pub enum IssuerKey {
    Rsa(String, RsaKeyPair),
    Ec(String, EcdsaKeyPair),
}

impl OidcIssuer {
    pub const AUDIENCE: &str = "cluster";

    pub fn start(keys: &[&IssuerKey]) -> Result<Self> {
        let published = Arc::new(Mutex::new(None::<Value>));
        let state = published.clone();
        let server = MockServer::start(move |address, path| {
            let url = format!("https://{address}");
            match (&*state.lock().unwrap_or_else(PoisonError::into_inner), path) {
                (None, _) => (503, String::new()),
                (Some(_), "/.well-known/openid-configuration") => {
                    (200, json!({"issuer": url, "jwks_uri": format!("{url}/keys")}).to_string())
                }
                (Some(keys), "/keys") => (200, keys.to_string()),
                _ => (404, String::new()),
            }
        })?;
        let ca_file = NamedTempFile::new()?;
        std::fs::write(&ca_file, &server.ca_pem)?;
        let issuer = Self { server, published, ca_file };
        issuer.publish(keys);
        Ok(issuer)
    }

    pub fn url(&self) -> String {
        format!("https://{}", self.server.address)
    }

    /// What makes a gate or an API server trust it.
    pub fn flags(&self) -> [String; 3] {
        [
            format!("--oidc-issuer-url={}", self.url()),
            format!("--oidc-client-id={}", Self::AUDIENCE),
            format!("--oidc-ca-file={}", self.ca_file.path().display()),
        ]
    }

    /// Replaces the keys, and ends an outage.
    pub fn publish(&self, keys: &[&IssuerKey]) {
        let keys: Vec<_> = keys.iter().map(|key| key.jwk()).collect();
        self.set(Some(json!({"keys": keys})));
    }

    pub fn go_down(&self) {
        self.set(None);
    }

    pub fn key_fetches(&self) -> usize {
        self.server.requests().iter().filter(|head| head.starts_with("GET /keys ")).count()
    }

    /// Valid `iss`, `aud` and `exp`, overlaid with `changes`, in which null removes a claim.
    pub fn claims(&self, changes: &Value) -> Value {
        let mut claims =
            json!({"iss": self.url(), "aud": Self::AUDIENCE, "exp": Self::now() + 3600});
        if let (Some(claims), Some(changes)) = (claims.as_object_mut(), changes.as_object()) {
            claims.extend(changes.clone());
            claims.retain(|_, value| !value.is_null());
        }
        claims
    }

    /// In seconds, as claims count time.
    pub fn now() -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
    }

    fn set(&self, keys: Option<Value>) {
        *self.published.lock().unwrap_or_else(PoisonError::into_inner) = keys;
    }
}

impl IssuerKey {
    pub fn rsa(id: &str) -> Result<Self> {
        Ok(Self::Rsa(id.into(), RsaKeyPair::generate(KeySize::Rsa2048)?))
    }

    pub fn ec(id: &str) -> Result<Self> {
        Ok(Self::Ec(id.into(), EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING)?))
    }

    pub fn sign(&self, claims: &Value) -> Result<String> {
        let jwk = self.jwk();
        let header = json!({"alg": jwk["alg"], "kid": jwk["kid"]});
        let message = [&header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let random = SystemRandom::new();
        let signature = match self {
            Self::Rsa(_, key) => {
                let mut signature = vec![0; key.public_modulus_len()];
                key.sign(&RSA_PKCS1_SHA256, &random, message.as_bytes(), &mut signature)?;
                signature
            }
            Self::Ec(_, key) => key.sign(&random, message.as_bytes())?.as_ref().to_vec(),
        };
        Ok(format!("{message}.{}", BASE64.encode(signature)))
    }

    fn jwk(&self) -> Value {
        match self {
            Self::Rsa(id, key) => json!({
                "kty": "RSA", "alg": "RS256", "use": "sig", "kid": id,
                "n": BASE64.encode(key.public_key().modulus().big_endian_without_leading_zero()),
                "e": BASE64.encode(key.public_key().exponent().big_endian_without_leading_zero()),
            }),
            Self::Ec(id, key) => {
                let (x, y) = key.public_key().as_ref()[1..].split_at(32);
                let [x, y] = [x, y].map(|coordinate| BASE64.encode(coordinate));
                json!({"kty": "EC", "alg": "ES256", "crv": "P-256", "kid": id, "x": x, "y": y})
            }
        }
    }
}
