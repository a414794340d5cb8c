//! Capsule's flags that change nothing here, and saying so of any flag that is given in vain.

use clap::{Arg, ArgMatches, builder::ValueParser, parser::ValueSource, value_parser};

use super::{flags::Flags, pflag::values};

pub fn flags() -> impl Iterator<Item = Arg> {
    ACCEPTED.iter().map(|&(name, kind, default, why)| {
        let (value_name, parser) = kind.parser();
        (Arg::new(name).long(name).value_name(value_name).value_parser(parser))
            .default_value(default)
            .hide_default_value(true)
            .help(why)
            .help_heading("Accepted, with no effect")
    })
}

pub fn report(flags: &Flags, matches: &ArgMatches) {
    let always = ACCEPTED.iter().map(|&(name, _, _, why)| (name.to_owned(), why));
    let overridden = flags.tls.unused().into_iter().chain(flags.limits.unused());
    let overridden = overridden.map(|(name, why)| (name.replace('-', "_"), why));
    for (id, why) in always.chain(overridden).chain(of_unused_methods(matches)) {
        if matches.value_source(&id) == Some(ValueSource::CommandLine) {
            tracing::warn!("--{} has no effect. {why}", id.replace('_', "-"));
        }
    }
}

/// The flags of tracing, or of a way to authenticate, that is not turned on.
fn of_unused_methods(matches: &ArgMatches) -> impl Iterator<Item = (String, &'static str)> {
    let mut methods = matches.get_raw("auth_preferred_types").into_iter().flatten();
    let xfcc = methods.any(|method| method.eq_ignore_ascii_case("XForwardedClientCert"));
    let oidc = matches.contains_id("oidc_issuer_url");
    let tracing = matches.get_flag("enable_tracing");
    matches.ids().filter_map(move |id| match id.as_str().split('_').next()? {
        "oidc" if !oidc => Some((id.to_string(), "It needs --oidc-issuer-url")),
        "tracing" if !tracing => Some((id.to_string(), "It needs --enable-tracing")),
        "xfcc" if !xfcc => Some((id.to_string(), "It needs the method XForwardedClientCert")),
        _ => None,
    })
}

/// The name, the type, Capsule's default, and why it changes nothing.
const ACCEPTED: &[(&str, Kind, &str, &str)] = &[
    ("client-connection-burst", Kind::Integer, "30", UNTHROTTLED),
    ("client-connection-qps", Kind::Number, "20", UNTHROTTLED),
    ("disable-caching", Kind::Boolean, "false", "Every decision needs the index"),
    ("enable-pprof", Kind::Boolean, "false", "pprof profiles Go programs only"),
    ("rolebindings-resync-period", Kind::Duration, "10h", "RoleBindings are watched"),
    ("zap-stacktrace-level", Kind::Level, "error", "Log lines carry no stack trace"),
];
const UNTHROTTLED: &str = "The API server's priority and fairness paces our requests";

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Duration,
    Integer,
    Level,
    Number,
}

impl Kind {
    fn parser(self) -> (&'static str, ValueParser) {
        let level = |text: &str| match &*text.to_lowercase() {
            "info" | "error" | "panic" => Ok(()),
            _ => Err("expected info, error or panic"),
        };
        match self {
            Self::Boolean => ("BOOL", ValueParser::bool()),
            Self::Duration => ("DURATION", values::duration.into()),
            Self::Integer => ("N", value_parser!(i32).into()),
            Self::Level => ("LEVEL", level.into()),
            Self::Number => ("NUMBER", value_parser!(f32).into()),
        }
    }
}
