//! The user that a verified token names, by kube-apiserver's rules.

use serde_json::{Map, Value};
use tenantgate_filters::user::{AUTHENTICATED, User};

use crate::{authn::identity::CREDENTIAL_ID, status::Refusal};

pub const RESERVED_PREFIX: &str = "system:";

pub type Claims = Map<String, Value>;

pub struct ClaimRules {
    pub username_claim: String,
    pub username_prefix: String,
    pub groups_claim: Option<String>,
    pub groups_prefix: String,
    pub required: Vec<(String, String)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClaimError {
    #[error("its claim {0:?} is missing, empty or not a string")]
    NoUsername(String),
    #[error("its claim \"email_verified\" is not true")]
    UnverifiedEmail,
    #[error("its claim {0:?} is neither a string nor a list of strings")]
    BadGroups(String),
    /// Going on without the groups could take the user out of those who are confined.
    #[error("its claim {0:?} is distributed, which is not supported")]
    DistributedGroups(String),
    #[error("its claim {0:?} does not have the required value")]
    Required(String),
}

/// Those names are the cluster's own, and some of them may do anything.
pub fn refuse_reserved(user: &User) -> Result<(), Refusal> {
    let mut names = user.groups.iter().filter(|it| *it != AUTHENTICATED).chain([&user.name]);
    match names.find(|name| name.starts_with(RESERVED_PREFIX)) {
        Some(name) => Err(super::invalid(format!("an issuer may not assert the name {name:?}"))),
        None => Ok(()),
    }
}

impl ClaimRules {
    pub(super) fn user(&self, claims: &Claims) -> Result<User, ClaimError> {
        let text = |claim: &str| claims.get(claim).and_then(Value::as_str);
        let name = text(&self.username_claim).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| ClaimError::NoUsername(self.username_claim.clone()))?;
        if self.username_claim == "email"
            && claims.get("email_verified").is_some_and(|verified| verified != true)
        {
            return Err(ClaimError::UnverifiedEmail);
        }
        if let Some((claim, _)) = self.required.iter().find(|(it, value)| text(it) != Some(value)) {
            return Err(ClaimError::Required(claim.clone()));
        }
        let id = text("jti").filter(|id| !id.is_empty());
        Ok(User {
            name: format!("{}{name}", self.username_prefix),
            uid: None,
            groups: self.groups(claims)?,
            extra: id.iter().map(|id| (CREDENTIAL_ID.into(), vec![format!("JTI={id}")])).collect(),
        })
    }

    fn groups(&self, claims: &Claims) -> Result<Vec<String>, ClaimError> {
        let Some(claim) = &self.groups_claim else { return Ok(Vec::new()) };
        let groups = match claims.get(claim) {
            None if claims.get("_claim_names").is_some_and(|it| it.get(claim).is_some()) => {
                return Err(ClaimError::DistributedGroups(claim.clone()));
            }
            None | Some(Value::Null) => &[],
            Some(Value::Array(groups)) => groups.as_slice(),
            Some(group) => std::slice::from_ref(group),
        };
        let prefixed = |group: &Value| Some(format!("{}{}", self.groups_prefix, group.as_str()?));
        let groups: Option<_> = groups.iter().map(prefixed).collect();
        groups.ok_or_else(|| ClaimError::BadGroups(claim.clone()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{ClaimError::*, *};

    #[test]
    fn claims_give_a_user_or_say_why_not() {
        let rules = ClaimRules {
            username_claim: "nick".into(),
            username_prefix: "u:".into(),
            groups_claim: Some("teams".into()),
            groups_prefix: "g:".into(),
            required: vec![("site".into(), "north".into())],
        };
        for (change, expected) in [
            (json!({"teams": ["a", "b"]}), Ok("u:owner g:a,g:b")),
            (json!({"teams": "a,b"}), Ok("u:owner g:a,b")),
            (json!({"email_verified": false}), Ok("u:owner ")),
            (json!({"teams": ["a", 1]}), Err(BadGroups("teams".into()))),
            (json!({"_claim_names": {"teams": "far"}}), Err(DistributedGroups("teams".into()))),
            (json!({"nick": ""}), Err(NoUsername("nick".into()))),
            (json!({"site": ["north"]}), Err(Required("site".into()))),
        ] {
            let mut claims = json!({"nick": "owner", "site": "north"}).as_object().unwrap().clone();
            claims.extend(change.as_object().unwrap().clone());
            let user = rules.user(&claims).map(|it| format!("{} {}", it.name, it.groups.join(",")));
            assert_eq!(user, expected.map(String::from), "{change}");
        }
    }
}
