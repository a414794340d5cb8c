//! The tracing flags, which are Capsule's, and the collector that they name.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{ArgAction, Args};
use http::{HeaderMap, HeaderName, HeaderValue, header::AUTHORIZATION, uri::Authority};

use super::pflag::values;
use crate::observe::traces::{self, Collector, Exporter, Tls};

const DEFAULT_ENDPOINT: &str = "localhost:4317";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(next_help_heading = "Tracing")]
pub struct TraceFlags {
    /// Export a span for each request and each admission review, over OTLP/gRPC
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    enable_tracing: bool,
    /// The collector, as HOST:PORT or a URL [default: OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, else OTEL_EXPORTER_OTLP_ENDPOINT, else localhost:4317]
    #[arg(long, value_name = "ADDRESS")]
    tracing_otlp_endpoint: Option<String>,
    /// Reach the collector without TLS, unless its address is an https URL
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    tracing_otlp_insecure: bool,
    /// The share of new traces that is recorded, from 0 to 1
    #[arg(long, value_name = "NUMBER", default_value = "1", value_parser = ratio)]
    tracing_sample_ratio: f64,
    /// A header for the collector; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    tracing_otlp_header: Vec<String>,
    /// The user's name for basic authentication at the collector
    #[arg(long, value_name = "NAME", env = "CAPSULE_TRACING_OTLP_BASIC_AUTH_USERNAME")]
    tracing_otlp_basic_auth_username: Option<String>,
    /// Its password, which other users of the machine can read on a command line
    #[arg(
        long,
        value_name = "PASSWORD",
        env = "CAPSULE_TRACING_OTLP_BASIC_AUTH_PASSWORD",
        hide_env_values = true
    )]
    tracing_otlp_basic_auth_password: Option<String>,
    /// How long the export of a batch may take; 0 means the default [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    tracing_otlp_timeout: Option<Duration>,
    /// How batches are compressed [default: not at all]
    #[arg(long, value_name = "METHOD", value_parser = ["gzip"])]
    tracing_otlp_compression: Option<String>,
    /// The name in the collector's certificate [default: the endpoint's host]
    #[arg(long, value_name = "NAME")]
    tracing_otlp_tls_server_name: Option<String>,
    /// Take any certificate from the collector
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    tracing_otlp_tls_insecure_skip_verify: bool,
}

impl TraceFlags {
    /// `None` when tracing is off.
    pub fn install(&self) -> anyhow::Result<Option<Exporter>> {
        if !self.enable_tracing {
            return Ok(None);
        }
        let variables = ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"];
        let set = |name| std::env::var(name).ok().filter(|it| !it.is_empty());
        let named =
            self.tracing_otlp_endpoint.clone().or_else(|| variables.into_iter().find_map(set));
        let (address, has_tls) =
            endpoint(named.as_deref().unwrap_or(DEFAULT_ENDPOINT), self.tracing_otlp_insecure)
                .context("invalid --tracing-otlp-endpoint")?;
        let (name, skips) =
            (&self.tracing_otlp_tls_server_name, self.tracing_otlp_tls_insecure_skip_verify);
        let tls = has_tls.then(|| Tls::new(name.as_deref().unwrap_or(address.host()), !skips));
        let tls = tls.transpose().context("cannot set up TLS to the trace collector")?;
        let headers = self.headers()?;
        if !has_tls && (name.is_some() || skips) {
            tracing::warn!("--tracing-otlp-tls-* have no effect. --tracing-otlp-insecure is on");
        }
        if (!has_tls || skips) && headers.contains_key(AUTHORIZATION) {
            tracing::warn!("the trace collector gets credentials without a verified connection");
        }
        let timeout = self.tracing_otlp_timeout.filter(|it| !it.is_zero());
        let is_gzipped = self.tracing_otlp_compression.is_some();
        let collector =
            Collector::new(address, tls, headers, is_gzipped, timeout.unwrap_or(DEFAULT_TIMEOUT));
        Ok(Some(traces::install(collector, self.tracing_sample_ratio)?))
    }

    /// Not left to clap, whose errors would quote a secret.
    fn headers(&self) -> anyhow::Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for (pair, number) in self.tracing_otlp_header.iter().zip(1..) {
            let parsed = pair.split_once('=').and_then(|(name, value)| {
                Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
            });
            let (name, value) = parsed.with_context(|| {
                format!("--tracing-otlp-header number {number} is not a valid KEY=VALUE")
            })?;
            headers.insert(name, value);
        }
        let [user, password] =
            [&self.tracing_otlp_basic_auth_username, &self.tracing_otlp_basic_auth_password]
                .map(|it| it.as_deref().filter(|it| !it.is_empty()));
        match (user, password) {
            (Some(user), Some(password)) => {
                let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
                headers.insert(AUTHORIZATION, format!("Basic {encoded}").try_into()?);
            }
            (None, None) => {}
            _ => bail!("--tracing-otlp-basic-auth-username and -password need each other"),
        }
        headers.values_mut().for_each(|value| value.set_sensitive(true));
        Ok(headers)
    }
}

/// The host and port, and whether to use TLS.
fn endpoint(text: &str, insecure: bool) -> anyhow::Result<(Authority, bool)> {
    let (scheme, address) = text.split_once("://").unwrap_or(("", text));
    let address = address.trim_end_matches('/');
    let (has_tls, port) = match scheme {
        "" => (!insecure, None),
        "https" => (true, Some(443)),
        "http" if insecure => (false, Some(80)),
        "http" => bail!("an http URL contradicts --tracing-otlp-insecure=false"),
        _ => bail!("a URL must be http or https"),
    };
    let expected = "expected HOST:PORT, with no user and no path";
    let parsed: Authority = address.parse().context(expected)?;
    let port = if address == parsed.host() { port } else { parsed.port_u16() };
    ensure!(!address.contains('@') && !parsed.host().is_empty(), expected);
    Ok((format!("{}:{}", parsed.host(), port.context(expected)?).parse()?, has_tls))
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("expected a number from 0 to 1")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Cli;

    #[test]
    fn an_endpoint_is_an_address_or_a_url_and_never_loses_the_tls_that_was_asked_for() {
        for (text, insecure, expected) in [
            ("traces:4317", true, Some(("traces:4317", false))),
            ("[::1]:4317", false, Some(("[::1]:4317", true))),
            ("https://traces/", true, Some(("traces:443", true))),
            ("http://traces:4317", true, Some(("traces:4317", false))),
            ("http://traces:4317", false, None),
            ("https://traces:99999", true, None),
            ("https://traces:4318/v1/traces", true, None),
            ("user:secret@traces:4317", true, None),
            ("unix:///traces", true, None),
            ("traces", true, None),
            (":4317", true, None),
        ] {
            let found = endpoint(text, insecure).ok();
            assert_eq!(found.as_ref().map(|it| (it.0.as_str(), it.1)), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_flag_is_named_and_no_secret_is_quoted() {
        for flag in [
            "--tracing-otlp-header=hush",
            "--tracing-otlp-header=key=hush\n",
            "--tracing-otlp-basic-auth-password=hush",
            "--tracing-sample-ratio=NaN",
            "--tracing-sample-ratio=1.1",
            "--tracing-otlp-compression=zstd",
        ] {
            let error = match Cli::read(["tenantgate".into(), flag.into()]) {
                Ok((cli, _)) => cli.flags.traces.headers().unwrap_err().to_string(),
                Err(error) => error.to_string(),
            };
            assert!(error.contains("--tracing-") && !error.contains("hush"), "{flag}: {error}");
        }
    }
}
