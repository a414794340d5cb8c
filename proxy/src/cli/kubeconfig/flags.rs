//! The flags of `tenantgate kubeconfig`, and the checks that need no cluster.

use std::{path::PathBuf, time::Duration};

use clap::{ArgGroup, Args, builder::NonEmptyStringValueParser};
use http::Uri;
use tenantgate_api::names::{is_dns_label, is_dns_subdomain};
use tenantgate_filters::{roster::newcomer::is_reserved, user::service_account};

use crate::cli::{output::Output, pflag::values};

const HOLDER: &str = "Whose it is; one of --oidc-issuer-url, --service-account and --user";
/// The API server's bounds, for a token and for a certificate.
const SHORTEST_LIFE: Duration = Duration::from_secs(600);
const LONGEST_LIFE: Duration = Duration::from_secs(i32::MAX as u64);

#[derive(Args)]
#[command(group(ArgGroup::new("holder").required(true).args(["oidc_issuer_url", "service_account", "user"])))]
pub struct KubeconfigFlags {
    /// The Tenant that it is for
    #[arg(long, value_name = "NAME", value_parser = object_name)]
    pub tenant: String,
    /// Its default namespace, which must be the Tenant's [default: one in which its holder has a right]
    #[arg(short, long, value_name = "NAME", value_parser = object_name)]
    pub namespace: Option<String>,
    /// Where to write it; - is standard output [default: TENANT.kubeconfig]
    #[arg(short, long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
    /// The form of the report on what was written
    #[arg(short, long, value_enum, default_value = "text")]
    pub output: Output,
    /// Your own kubeconfig [default: KUBECONFIG, else in-cluster, else ~/.kube/config]
    #[arg(long, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The context in it to use [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,
    /// How long each request may take, and so may the signing of a certificate
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = values::positive_duration)]
    pub timeout: Duration,
    /// The CapsuleConfiguration that says who is a tenant user
    #[arg(long, alias = "configuration-name", value_name = "NAME", default_value = "default", value_parser = object_name)]
    pub capsule_configuration_name: String,

    /// A ServiceAccount, with a token that expires
    #[arg(long, value_name = "[NAMESPACE/]NAME", value_parser = account, help_heading = HOLDER)]
    pub service_account: Option<(Option<String>, String)>,
    /// A user, with a new key and a certificate that the cluster signs
    #[arg(long, value_name = "NAME", value_parser = subject_name, help_heading = HOLDER)]
    pub user: Option<String>,
    /// A group in that certificate; may be repeated. That of tenant users is added where needed
    #[arg(long = "group", value_name = "GROUP", value_parser = subject_name, help_heading = HOLDER)]
    #[arg(conflicts_with_all = ["service_account", "oidc_issuer_url"])]
    pub groups: Vec<String>,
    /// How long to wait for approval of that certificate, if you may not give it
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = values::duration)]
    #[arg(conflicts_with_all = ["service_account", "oidc_issuer_url"], help_heading = HOLDER)]
    pub wait: Duration,
    /// How long the token or certificate is to last [default: 24h for a token, 720h for a certificate]
    #[arg(long, value_name = "DURATION", value_parser = lifetime)]
    #[arg(conflicts_with = "oidc_issuer_url", help_heading = HOLDER)]
    pub duration: Option<Duration>,

    #[command(flatten)]
    pub oidc: OidcFlags,
    #[command(flatten)]
    pub endpoint: EndpointFlags,
}

#[derive(Args)]
#[command(next_help_heading = "An OIDC login through kubelogin")]
#[group(id = "login", conflicts_with_all = ["service_account", "user"])]
pub struct OidcFlags {
    /// The issuer at which its holder logs in
    #[arg(long, value_name = "URL", value_parser = https_url, requires = "oidc_client_id")]
    pub oidc_issuer_url: Option<String>,
    /// The client that they log in with
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    pub oidc_client_id: Option<String>,
    /// A file with that client's secret, which is copied into the kubeconfig
    #[arg(long, value_name = "FILE")]
    pub oidc_client_secret_file: Option<PathBuf>,
    /// The scopes to ask for beside openid
    #[arg(long, value_name = "SCOPES", value_delimiter = ',', default_value = "profile,email")]
    pub oidc_extra_scope: Vec<String>,
    /// The CA of the issuer's server [default: the system's roots]
    #[arg(long, value_name = "FILE")]
    pub oidc_ca_file: Option<PathBuf>,
    /// One more argument for kubelogin, such as --grant-type=device-code; may be repeated
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    pub oidc_arg: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Where the proxy is")]
pub struct EndpointFlags {
    /// The proxy's URL, as its holder reaches it [default: found in the cluster]
    #[arg(long, value_name = "URL", value_parser = https_url)]
    pub server: Option<String>,
    /// The CA of the certificate at that URL [default: the proxy's own, found in the cluster]
    #[arg(long, value_name = "FILE")]
    pub certificate_authority: Option<PathBuf>,
    /// Write no CA, since the system's roots vouch for that certificate
    #[arg(long, conflicts_with = "certificate_authority")]
    pub system_roots: bool,
    /// The name to expect in that certificate [default: the URL's host]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub tls_server_name: Option<String>,
    /// The namespace that Tenantgate is installed in
    #[arg(long, value_name = "NAME", default_value = "capsule-system", value_parser = object_name)]
    pub proxy_namespace: String,
}

/// It becomes part of a path.
fn object_name(name: &str) -> Result<String, &'static str> {
    is_dns_subdomain(name)
        .then(|| name.into())
        .ok_or("expected lower-case letters, digits, - and .")
}

fn account(text: &str) -> Result<(Option<String>, String), &'static str> {
    let qualified = service_account(text).or_else(|| text.split_once('/'));
    let (namespace, name) = qualified.map_or((None, text), |(namespace, it)| (Some(namespace), it));
    let is_valid = namespace.is_none_or(is_dns_label) && is_dns_subdomain(name);
    is_valid
        .then(|| (namespace.map(Into::into), name.into()))
        .ok_or("expected NAME or NAMESPACE/NAME")
}

fn subject_name(name: &str) -> Result<String, &'static str> {
    if name.is_empty() || name.trim() != name || name.contains(char::is_control) {
        Err("expected a name, with no control character and no space at either end")
    } else if is_reserved(name) {
        Err(
            "names that start with system: or kubeadm: are the cluster's own, and a certificate cannot be revoked",
        )
    } else {
        Ok(name.into())
    }
}

fn lifetime(text: &str) -> Result<Duration, &'static str> {
    let allowed = SHORTEST_LIFE..=LONGEST_LIFE;
    Some(values::duration(text)?)
        .filter(|it| allowed.contains(it))
        .ok_or("expected between 10m and 68 years")
}

/// kubectl sends no credential over plain HTTP.
fn https_url(text: &str) -> Result<String, &'static str> {
    let is_plain = |url: Uri| {
        url.scheme_str() == Some("https")
            && url.host().is_some_and(|host| !host.is_empty())
            && url.authority().is_some_and(|it| !it.as_str().contains('@'))
    };
    let is_valid = text.parse().is_ok_and(is_plain) && !text.contains(['?', '#']);
    is_valid.then(|| text.into()).ok_or("expected https://HOST[:PORT][/PATH]")
}

#[cfg(test)]
mod tests {
    use crate::cli::Cli;

    #[test]
    fn a_command_line_that_cannot_work_is_refused_with_the_cause() {
        let login = "--oidc-issuer-url https://id.example --oidc-client-id a";
        let table = [
            ("--user a --group b --duration 10m", None),
            ("--service-account system:serviceaccount:a:b --server https://[::1]:9001", None),
            (&format!("{login} --oidc-arg --grant-type=device-code"), None),
            ("--force", Some("required arguments")),
            ("--oidc-issuer-url https://id.example", Some("--oidc-client-id")),
            ("--user a --service-account b", Some("cannot be used with")),
            ("--user a --oidc-client-id b", Some("cannot be used with")),
            ("--service-account a --group b", Some("cannot be used with")),
            (&format!("{login} --duration 1h"), Some("cannot be used with")),
            ("--user a --group system:masters", Some("cannot be revoked")),
            ("--user a --group kubeadm:cluster-admins", Some("cannot be revoked")),
            ("--user system:kube-controller-manager", Some("cannot be revoked")),
            ("--user a\u{7}", Some("control character")),
            ("--user a --duration 9m", Some("between 10m")),
            ("--user a --duration 900000h", Some("between 10m")),
            ("--service-account a/../b", Some("NAMESPACE/NAME")),
            ("--user a -n a/b", Some("lower-case")),
            ("--user a --server http://proxy.example", Some("https://HOST")),
            ("--user a --server https://me@proxy.example", Some("https://HOST")),
        ];
        for (line, expected) in table {
            let line = format!("tenantgate kubeconfig --tenant oak {line}");
            let error = Cli::read(line.split(' ').map(Into::into)).err().map(|it| it.to_string());
            assert_eq!(error.is_some(), expected.is_some(), "{line}: {error:?}");
            assert!(error.iter().zip(expected).all(|(error, it)| error.contains(it)), "{error:?}");
        }
    }
}
