//! The names that a serving certificate is issued for, each in one canonical spelling.

use std::net::IpAddr;

use rcgen::SanType;
use rustls::pki_types::DnsName;

use crate::x509::names::AltName;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Host {
    Dns(String),
    Ip(IpAddr),
}

impl Host {
    pub fn parse(name: &str) -> Option<Self> {
        if let Ok(address) = name.parse::<IpAddr>() {
            return Some(Self::Ip(address.to_canonical()));
        }
        let name = name.strip_suffix('.').unwrap_or(name);
        // Clients honour a wildcard only above two labels or more.
        let base = name.strip_prefix("*.").filter(|base| base.contains('.')).unwrap_or(name);
        let is_valid = DnsName::try_from(base).is_ok() && !base.ends_with('.') && name.len() <= 253;
        is_valid.then(|| Self::Dns(name.to_ascii_lowercase()))
    }

    pub fn from_alt_name(name: &AltName) -> Option<Self> {
        match name {
            AltName::Dns(name) => Self::parse(name).filter(|host| matches!(host, Self::Dns(_))),
            AltName::Ip(address) => Some(Self::Ip(*address)),
            AltName::Email(_) | AltName::Uri { .. } => None,
        }
    }

    pub fn to_san(&self) -> Result<SanType, rcgen::Error> {
        Ok(match self {
            Self::Dns(name) => SanType::DnsName(name.as_str().try_into()?),
            Self::Ip(address) => SanType::IpAddress(*address),
        })
    }
}
