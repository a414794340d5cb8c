//! The spellings that pflag takes and refuses, on our real flags.

use std::time::Duration;

use super::values::{duration, integer, list};
use crate::cli::{Cli, flags::Flags};

fn parse(line: &[&str]) -> Result<Flags, String> {
    let words = ["tenantgate"].iter().chain(line).map(Into::into);
    Cli::read(words).map(|(cli, _)| cli.flags).map_err(|error| error.to_string())
}

#[test]
fn a_boolean_takes_each_of_gos_spellings_and_never_the_next_word() {
    for (spellings, meaning) in [("1 t T true TRUE True", true), ("0 f F false FALSE False", false)]
    {
        for spelling in spellings.split(' ') {
            let flags = parse(&[&format!("--enable-ssl={spelling}")]).unwrap();
            assert_eq!(flags.tls.enable_ssl, meaning, "{spelling}");
        }
    }
    assert!(parse(&["--enable-ssl=false", "--enable-ssl"]).unwrap().tls.enable_ssl);
    assert!(parse(&["--version=false"]).is_ok());
    for bad in [&["--enable-ssl=yes"][..], &["--enable-ssl="], &["--enable-ssl", "false"]] {
        assert!(parse(bad).is_err(), "{bad:?}");
    }
}

#[test]
fn a_list_is_repeated_or_comma_separated_and_replaces_its_default() {
    let paths = |line: &[&str]| parse(line).unwrap().allowed_paths;
    assert_eq!(paths(&[]), ["/api", "/apis", "/version"]);
    assert_eq!(paths(&["--allowed-paths=/a,/b", "--allowed-paths", "/c"]), ["/a", "/b", "/c"]);
    assert_eq!(paths(&["--allowed-paths=/a", "--allowed-paths="]), ["/a"]);
    assert_eq!(paths(&[r#"--allowed-paths="/a,b",/c"#]), ["/a,b", "/c"]);
    assert!(paths(&["--allowed-paths="]).is_empty());
}

#[test]
fn the_last_value_wins_and_an_empty_one_unsets() {
    let flags = parse(&["--configuration-name=a", "--capsule-configuration-name", "-b"]).unwrap();
    assert_eq!(flags.capsule_configuration_name, "-b");
    let flags = parse(&["--kubeconfig=a", "--kubeconfig", "", "--metrics-addr="]).unwrap();
    assert_eq!((flags.kubeconfig, flags.metrics_addr.to_string()), (None, ":8080".into()));
    assert_eq!(parse(&["--listening-port=0x50"]).unwrap().listening_port, 80);
}

#[test]
fn a_bad_value_is_refused_by_the_name_of_its_flag_even_if_that_has_no_effect() {
    for bad in [
        "--listening-port=65536",
        "--listening-port=",
        "--warning-timeout=9s",
        "--warning-timeout=0s",
        "--workers",
        "--webhook-port=x",
        "--client-connection-qps=",
        "--rolebindings-resync-period=1d",
        "--zap-log-level=0",
        "--zap-stacktrace-level=debug",
        "--feature-gates=Unknown=true",
        "--feature-gates=AllBeta",
        "--rate-limit-qps=NaN",
        "--idle-timeout=0",
    ] {
        let error = parse(&[bad]).err().unwrap_or_else(|| panic!("{bad} was accepted"));
        assert!(error.contains(bad.split('=').next().unwrap()), "{error}");
    }
}

#[test]
fn integers_read_as_in_go() {
    let good = [("10", 10), ("+7", 7), ("-0x1F", -31), ("010", 8), ("0b11", 3), ("1_000", 1000)];
    for (text, number) in good.into_iter().chain([("0", 0), ("0o17", 15), ("0x_f", 15)]) {
        assert_eq!(integer(text), Ok(number), "{text}");
    }
    for text in ["", "08", "0x", "_1", "1_", "1__0", "--1", "0x-1", "1.0", " 1", "é"] {
        assert!(integer(text).is_err(), "{text}");
    }
}

#[test]
fn lists_read_as_in_go() {
    assert_eq!(list(r#""cn=a,dc=b", c,,"d""e""#).unwrap(), ["cn=a,dc=b", " c", "", "d\"e"]);
    for text in [r#"a"b"#, r#""a"#, r#""a"b"#, r#""a"b""#, "\""] {
        assert!(list(text).is_err(), "{text}");
    }
}

#[test]
fn durations_read_as_in_go() {
    for (text, millis) in [("0", 0), ("10h0m0s", 36_000_000), ("+1.5s", 1500), (".5s", 500)] {
        assert_eq!(duration(text), Ok(Duration::from_millis(millis)), "{text}");
    }
    assert_eq!(duration("-5s"), Ok(Duration::ZERO));
    for text in ["", "-", "5", "s", "1d", "1s0", "--1s", "1h-1m", "1e3s", "3000000h"] {
        assert!(duration(text).is_err(), "{text}");
    }
}
