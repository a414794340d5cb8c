//! What `-h`, `--help` and `tenantgate completions` print.

use std::io::{ErrorKind, Write};

use clap::Command;
use clap_complete::Shell;

const ABOUT: &str = "Makes a Kubernetes cluster safe to share between tenants";
const LONG_ABOUT: &str = "\
Makes a Kubernetes cluster safe to share between tenants.

One process is an authenticating proxy that shows each tenant only what is theirs, an
admission engine that holds their writes to their Tenant's rules, and the controller of
the capsule.clastix.io resources. It takes the flags of Capsule and capsule-proxy.

With no command it serves, and installs its CRDs where they are missing.

Examples:
  # Serve on port 9001, in front of the cluster of a kubeconfig
  tenantgate --kubeconfig admin.kubeconfig --zap-encoder console

  # In a Pod, also judge the writes that bypass the proxy
  tenantgate --webhook-service tenantgate --audit-log-path -

  # Send one trace in ten to a collector
  tenantgate --enable-tracing --tracing-otlp-endpoint collector:4317 --tracing-sample-ratio 0.1

  # Complete commands and flags in this shell
  source <(tenantgate completions bash)

A BOOL is given as --flag or --flag=false, a list repeated or with commas, and a
DURATION as 90s or 1h30m. Each command has a --help of its own.";

const PLUGIN_ABOUT: &str = "Tells what a tenant may use, and helps to administer tenants";
const PLUGIN_EXAMPLES: &str = "\
Examples:
  # What may I use, and how much is left?
  kubectl tenantgate status

Flags go after the command. Each command has a --help of its own.";

/// The flags that `-h` shows.
const COMMON: [&str; 7] = [
    "kubeconfig",
    "namespace",
    "listening-port",
    "audit-log-path",
    "webhook-url",
    "webhook-service",
    "zap-encoder",
];

pub fn describe(command: Command) -> Command {
    command
        .about(ABOUT)
        .long_about(LONG_ABOUT)
        .mut_args(|flag| {
            let is_common = flag.get_long().is_some_and(|name| COMMON.contains(&name));
            flag.hide_short_help(!is_common)
        })
        .after_help("These are the common flags. --help has all of them, and examples.")
        .after_long_help("")
}

pub fn describe_plugin(command: Command) -> Command {
    command.about(PLUGIN_ABOUT).after_help(PLUGIN_EXAMPLES)
}

pub fn completions(shell: Shell, command: Command) -> anyhow::Result<()> {
    // Into memory, since the generator panics when it cannot write.
    match std::io::stdout().write_all(&script(shell, command)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn script(shell: Shell, mut command: Command) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tenantgate", &mut script);
    script
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::cli::Cli;

    fn printed(flag: &str) -> String {
        Cli::read(["tenantgate".into(), flag.into()]).err().unwrap().to_string()
    }

    #[test]
    fn the_short_help_has_the_common_flags_and_the_long_one_has_all() {
        let (short, long) = (printed("-h"), printed("--help"));
        for name in Cli::definition().get_arguments().filter_map(|it| it.get_long()) {
            assert_eq!(short.contains(&format!("--{name} <")), COMMON.contains(&name), "{name}");
            assert!(long.contains(&format!("--{name}")), "{name}");
        }
        assert!(COMMON.iter().all(|name| short.contains(&format!("--{name} <"))), "{short}");
        assert!(long.starts_with(ABOUT) && long.contains("Examples:"), "{long}");
    }

    #[test]
    fn each_example_is_a_command_line_that_is_understood() {
        let examples = LONG_ABOUT.lines().filter(|line| line.starts_with("  tenantgate "));
        let read = |line: &str| Cli::read(line.split_whitespace().map(Into::into)).map(drop);
        assert_eq!(examples.map(|line| read(line).unwrap()).count(), 3);
    }

    #[test]
    fn every_shell_completes_commands_and_flags() {
        for &shell in Shell::value_variants() {
            let script = String::from_utf8(script(shell, Cli::definition())).unwrap();
            assert!(script.contains("crds") && script.contains("webhook-url"), "{shell}");
        }
    }
}
