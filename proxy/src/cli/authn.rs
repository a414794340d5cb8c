//! The flags of authentication, and the layers that they configure.

mod oidc;

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use clap::Args;
use http::HeaderName;
use ipnet::IpNet;
use regex::Regex;
use tenantgate_controller::feed::Feed;

use self::oidc::OidcFlags;
use super::pflag::values::positive_duration;
use crate::{
    authn::{
        Authenticate, CheckSource, ClientTrust, ForwardedCertificates, GroupFilter, Impersonate,
        Method, TokenReviewer,
    },
    authz::Authorizer,
};

#[derive(Args)]
#[command(next_help_heading = "Authentication")]
pub struct AuthnFlags {
    /// The methods to try, in order
    #[arg(
        long,
        value_name = "METHODS",
        value_delimiter = ',',
        ignore_case = true,
        default_value = "TLSCertificate,BearerToken"
    )]
    auth_preferred_types: Vec<Method>,
    /// The CA of client certificates [default: the cluster's own]
    #[arg(long, value_name = "FILE")]
    pub client_ca_file: Option<PathBuf>,
    /// The only addresses that may send requests [default: any]
    #[arg(long, value_name = "CIDRS", value_delimiter = ',')]
    trusted_proxy_cidrs: Vec<String>,
    /// The header in which a trusted proxy forwards a client certificate
    #[arg(long, value_name = "HEADER", default_value = "X-Forwarded-Client-Cert")]
    xfcc_header_name: HeaderName,
    /// Drops from --as-group every group that does not contain a match
    #[arg(long, value_name = "REGEX")]
    impersonation_group_regexp: Option<Regex>,
    /// Groups to drop from --as-group
    #[arg(long, value_name = "GROUPS", value_delimiter = ',')]
    ignored_impersonation_group: Vec<String>,
    /// How often the credential of an open watch is judged again
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = recheck_period)]
    pub watch_recheck_period: Duration,
    #[command(flatten)]
    oidc: OidcFlags,
}

pub struct AuthnLayers {
    pub check_source: CheckSource,
    pub authenticate: Authenticate,
    pub impersonate: Impersonate,
}

impl AuthnFlags {
    /// Finds what [`Self::layers`] would refuse, without waiting for a cluster.
    pub fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            !self.auth_preferred_types.is_empty(),
            "--auth-preferred-types names no method, so nobody could sign in"
        );
        self.trusted_proxies()?;
        self.oidc.settings().map(drop)
    }

    pub fn layers(
        &self,
        client: kube::Client,
        feed: Feed,
        authorizer: Arc<Authorizer>,
        trust: ClientTrust,
        skip_impersonation_review: bool,
    ) -> anyhow::Result<AuthnLayers> {
        let trusted = self.trusted_proxies()?;
        self.warn_of_risks(&trusted, skip_impersonation_review);
        Ok(AuthnLayers {
            authenticate: Authenticate {
                methods: self.auth_preferred_types.clone(),
                behind_proxies: !trusted.is_empty(),
                trust,
                forwarded: ForwardedCertificates::new(self.xfcc_header_name.clone()),
                oidc: self.oidc.start()?,
                tokens: TokenReviewer::new(client),
            },
            check_source: CheckSource { trusted },
            impersonate: Impersonate {
                feed,
                authorizer,
                groups: GroupFilter {
                    matching: self.impersonation_group_regexp.clone(),
                    ignored: self.ignored_impersonation_group.clone(),
                },
                skip_review: skip_impersonation_review,
            },
        })
    }

    fn accepts(&self, method: Method) -> bool {
        self.auth_preferred_types.contains(&method)
    }

    fn trusted_proxies(&self) -> anyhow::Result<Vec<IpNet>> {
        let parse = |range: &str| {
            range.parse().ok().with_context(|| {
                format!("{range:?} in --trusted-proxy-cidrs is not a range such as 10.0.0.7/32")
            })
        };
        let ranges = self.trusted_proxy_cidrs.iter().map(|range| range.trim());
        let ranges: Vec<_> =
            ranges.filter(|it| !it.is_empty()).map(parse).collect::<Result<_, _>>()?;
        ensure!(
            !ranges.is_empty() || !self.accepts(Method::XForwardedClientCert),
            "XForwardedClientCert needs --trusted-proxy-cidrs: a certificate is public, so \
             whoever can send the header can be any user"
        );
        Ok(ranges)
    }

    fn warn_of_risks(&self, trusted: &[IpNet], skip_impersonation_review: bool) {
        let xfcc = self.accepts(Method::XForwardedClientCert);
        let risks = [
            (
                skip_impersonation_review,
                "SkipImpersonationReview is on: every user can become a cluster administrator",
            ),
            (
                xfcc && trusted.iter().any(|range| range.prefix_len() == 0),
                "--trusted-proxy-cidrs trusts every address to forward any user's certificate",
            ),
            (
                !trusted.is_empty() && self.accepts(Method::TlsCertificate),
                "TLSCertificate is on: a proxy that ends TLS and has a certificate of the client CA \
                 must send X-Forwarded-For, or its users are taken for it",
            ),
        ];
        for (_, risk) in risks.iter().filter(|(present, _)| *present) {
            tracing::warn!("{risk}");
        }
    }
}

fn recheck_period(text: &str) -> Result<Duration, &'static str> {
    let usable = Duration::from_millis(100)..=Duration::from_secs(3600);
    let period = positive_duration(text).ok().filter(|period| usable.contains(period));
    period.ok_or("expected a duration from 100ms to 1h")
}

#[cfg(test)]
mod tests {
    use clap::{Command, FromArgMatches};

    use super::*;

    fn parse(line: &str) -> anyhow::Result<AuthnFlags> {
        let command = AuthnFlags::augment_args(Command::new("test").no_binary_name(true));
        let matches = command.try_get_matches_from(line.split_whitespace())?;
        let flags = AuthnFlags::from_arg_matches(&matches)?;
        flags.check().map(|()| flags)
    }

    #[test]
    fn methods_keep_their_order_whether_repeated_or_joined() {
        use Method::*;
        let line = "--auth-preferred-types=bearertoken,XForwardedClientCert \
                    --auth-preferred-types TLSCertificate --trusted-proxy-cidrs=::1/128,10.0.0.7/8";
        let methods = |line| parse(line).unwrap().auth_preferred_types;
        assert_eq!(methods(line), [BearerToken, XForwardedClientCert, TlsCertificate]);
        let empty = "--trusted-proxy-cidrs= --impersonation-group-regexp= --oidc-issuer-url=";
        assert_eq!(methods(empty), [TlsCertificate, BearerToken]);
    }

    #[test]
    fn unsafe_or_unusable_flags_are_refused_by_name() {
        let oidc = "--oidc-issuer-url=https://localhost --oidc-client-id=a";
        for (line, cause) in [
            ("--auth-preferred-types=XForwardedClientCert", "needs --trusted-proxy-cidrs"),
            (
                "--auth-preferred-types=XForwardedClientCert --trusted-proxy-cidrs=",
                "needs --trusted",
            ),
            ("--auth-preferred-types=Password", "BearerToken"),
            ("--trusted-proxy-cidrs=10.0.0.7", "\"10.0.0.7\" in --trusted-proxy-cidrs"),
            ("--watch-recheck-period=1ms", "from 100ms to 1h"),
            ("--xfcc-header-name=a:b", "--xfcc-header-name"),
            ("--impersonation-group-regexp=(", "--impersonation-group-regexp"),
            ("--oidc-issuer-url=https://localhost", "go together"),
            ("--oidc-client-id=a", "go together"),
            ("--oidc-issuer-url=http://localhost --oidc-client-id=a", "https URL"),
            (&format!("{oidc} --oidc-signing-algs=HS256"), "--oidc-signing-algs"),
            (&format!("{oidc} --oidc-groups-prefix=system:sso:"), "begin with system:"),
            (&format!("{oidc} --oidc-required-claim=site"), "CLAIM=VALUE"),
            (&format!("{oidc} --oidc-ca-file=Cargo.toml"), "no CERTIFICATE"),
        ] {
            let error = format!("{:#}", parse(line).err().expect(line));
            assert!(error.contains(cause), "{line}: {error}");
        }
    }
}
