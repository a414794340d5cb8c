//! Why a chain was refused, in words fit for the client that sent it.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClientError {
    #[error("no client certificate was presented")]
    NoCertificate,
    #[error("{0} is invalid: {1}")]
    Invalid(Role, &'static str),
    #[error("{0} has expired")]
    Expired(Role),
    #[error("{0} is not valid yet")]
    NotYetValid(Role),
    #[error("{0} has the critical extension {1}, which is not understood")]
    CriticalExtension(Role, String),
    #[error(
        "{0} has an unsupported key; use RSA of 2048 to 8192 bits, P-256, P-384, P-521 or Ed25519"
    )]
    UnsupportedKey(Role),
    #[error("{0} is signed with an insecure or unsupported algorithm, such as SHA-1 or MD5")]
    UnsupportedSignature(Role),
    #[error("the client certificate is signed by an unknown authority")]
    UnknownAuthority,
    #[error("{0} is not allowed to sign certificates")]
    NotAnAuthority(Role),
    #[error("the chain has more intermediates than {0} allows")]
    PathTooLong(Role),
    #[error("the extended key usage of {0} does not allow client authentication")]
    NotForClients(Role),
    #[error("the chain has an alternative name outside the name constraints of {0}")]
    NameConstraints(Role),
    #[error("{0} requires an explicit policy or maps anyPolicy, which is not supported")]
    UnsupportedPolicy(Role),
    #[error("the certificate chain takes too many checks to verify")]
    TooComplex,
    #[error("the client certificate has no common name")]
    NoCommonName,
    #[error("the client certificate has an empty UID, or more than one")]
    BadUid,
}

/// The place in a chain of the certificate at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Leaf,
    Intermediate,
    Root,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Leaf => "the client certificate",
            Self::Intermediate => "an intermediate certificate",
            Self::Root => "the CA certificate",
        })
    }
}
