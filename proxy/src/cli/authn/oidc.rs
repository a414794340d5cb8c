//! The OIDC flags, which mean what they mean on kube-apiserver.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jsonwebtoken::Algorithm;

use crate::authn::oidc::{ClaimRules, Issuer, Oidc, RESERVED_PREFIX};

/// No HMAC: its key would be the public one.
const ALGORITHMS: [&str; 8] =
    ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384"];

#[derive(Args)]
pub struct OidcFlags {
    /// The OpenID Connect issuer whose tokens are verified here
    #[arg(long, value_name = "URL")]
    oidc_issuer_url: Option<String>,
    /// The audiences, of which a token must have one
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    oidc_client_id: Vec<String>,
    /// The CA of the issuer's server [default: the system's roots]
    #[arg(long, value_name = "FILE")]
    oidc_ca_file: Option<PathBuf>,
    /// The claim that names the user
    #[arg(long, value_name = "CLAIM", default_value = "preferred_username")]
    oidc_username_claim: String,
    /// Put before the user's name; - for nothing [default: the issuer and #, or nothing for email]
    #[arg(long, value_name = "PREFIX")]
    oidc_username_prefix: Option<String>,
    /// The claim that lists the user's groups [default: no groups]
    #[arg(long, value_name = "CLAIM")]
    oidc_groups_claim: Option<String>,
    /// Put before each group
    #[arg(long, value_name = "PREFIX")]
    oidc_groups_prefix: Option<String>,
    /// A claim that a token must have, with this value; may be repeated
    #[arg(long, value_name = "CLAIM=VALUE", value_parser = required_claim)]
    oidc_required_claim: Vec<(String, String)>,
    /// The algorithms that a token may be signed with
    #[arg(
        long,
        value_name = "ALGORITHMS",
        value_delimiter = ',',
        default_values = ALGORITHMS,
        hide_possible_values = true,
        value_parser = PossibleValuesParser::new(ALGORITHMS).try_map(|it| it.parse::<Algorithm>())
    )]
    oidc_signing_algs: Vec<Algorithm>,
}

impl OidcFlags {
    pub fn start(&self) -> anyhow::Result<Option<Oidc>> {
        Ok(self.settings()?.map(|(issuer, rules)| {
            Oidc::new(issuer, self.audiences(), self.oidc_signing_algs.clone(), rules)
        }))
    }

    pub fn settings(&self) -> anyhow::Result<Option<(Issuer, ClaimRules)>> {
        let url = given(&self.oidc_issuer_url);
        ensure!(
            url.is_none() == self.audiences().is_empty(),
            "--oidc-issuer-url and --oidc-client-id go together"
        );
        let Some(url) = url else { return Ok(None) };
        let rules = ClaimRules {
            username_claim: self.oidc_username_claim.clone(),
            username_prefix: match given(&self.oidc_username_prefix) {
                None if self.oidc_username_claim != "email" => format!("{url}#"),
                None | Some("-") => String::new(),
                Some(prefix) => prefix.into(),
            },
            groups_claim: given(&self.oidc_groups_claim).map(String::from),
            groups_prefix: self.oidc_groups_prefix.clone().unwrap_or_default(),
            required: self.oidc_required_claim.clone(),
        };
        let prefixes = [&rules.username_prefix, &rules.groups_prefix];
        ensure!(
            !prefixes.iter().any(|prefix| prefix.starts_with(RESERVED_PREFIX)),
            "--oidc-username-prefix and --oidc-groups-prefix may not begin with {RESERVED_PREFIX}"
        );
        Ok(Some((Issuer::new(url, self.oidc_ca_file.as_deref())?, rules)))
    }

    fn audiences(&self) -> Vec<String> {
        self.oidc_client_id.iter().filter(|id| !id.is_empty()).cloned().collect()
    }
}

/// Go programs take an empty value for none.
fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().filter(|value| !value.is_empty())
}

fn required_claim(pair: &str) -> Result<(String, String), &'static str> {
    let (claim, value) = pair.split_once('=').ok_or("expected CLAIM=VALUE")?;
    Ok((claim.trim().into(), value.trim().into()))
}
