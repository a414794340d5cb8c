//! Whose writes a rule applies to.

use tenantgate_api::AudienceKind;

use super::At;
use crate::{
    admit::Write,
    index::{Snapshot, TenantFacts},
    user::{Principal, service_account},
    view::Standing,
};

#[derive(Debug)]
pub enum Audience {
    Named(Principal),
    CapsuleUser,
    Administrator,
    TenantOwner,
    Controller,
}

impl Audience {
    pub fn compile(spec: &tenantgate_api::Audience, at: &At) -> Option<Self> {
        let audience = match (spec.kind, spec.name.as_str()) {
            (_, "") => Err("must not be empty"),
            (AudienceKind::User, name) => Ok(Self::Named(Principal::User(name.into()))),
            (AudienceKind::Group, name) => Ok(Self::Named(Principal::Group(name.into()))),
            (AudienceKind::ServiceAccount, name) => service_account(name)
                .map(|_| Self::Named(Principal::User(name.into())))
                .ok_or("must be of the form system:serviceaccount:<namespace>:<name>"),
            (AudienceKind::Custom, "CapsuleUser") => Ok(Self::CapsuleUser),
            (AudienceKind::Custom, "Administrator") => Ok(Self::Administrator),
            (AudienceKind::Custom, "TenantOwner") => Ok(Self::TenantOwner),
            (AudienceKind::Custom, "Controller") => Ok(Self::Controller),
            (AudienceKind::Custom, _) => {
                Err("must be CapsuleUser, Administrator, TenantOwner or Controller")
            }
        };
        at.field("name").ok(audience.map_err(|problem| format!("{:?} {problem}", spec.name)))
    }

    pub fn holds(&self, write: &Write<'_>, tenant: &TenantFacts, snapshot: &Snapshot) -> bool {
        match self {
            Self::Named(principal) => principal.names(write.user),
            Self::CapsuleUser => Standing::of(write.user, snapshot) == Standing::TenantUser,
            Self::Administrator => snapshot.settings().administrators.name(write.user),
            Self::TenantOwner => tenant.is_owned_by(write.user),
            Self::Controller => write.by_controller,
        }
    }
}
