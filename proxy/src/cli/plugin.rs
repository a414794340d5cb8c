//! The names under which the binary is a kubectl plugin, and kubectl's way of completing one.

use std::{ffi::OsString, path::Path, sync::LazyLock};

use clap::{Arg, Command};

/// What the process was started as.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Program,
    /// `kubectl tenantgate`: the subcommands, and never the server.
    Plugin,
    /// What kubectl runs to complete the plugin's command line.
    Completer,
}

/// Cobra's directives: let the shell complete file names, or do not.
const FILES: &str = ":0";
const NO_FILES: &str = ":4";

impl Role {
    pub fn current() -> Self {
        static ROLE: LazyLock<Role> = LazyLock::new(|| {
            let program = std::env::args_os().next().unwrap_or_default();
            match Path::new(&program).file_stem().and_then(|it| it.to_str()) {
                Some("kubectl-tenantgate") => Role::Plugin,
                Some("kubectl_complete-tenantgate") => Role::Completer,
                _ => Role::Program,
            }
        });
        *ROLE
    }

    /// As the user types it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "tenantgate",
            Self::Plugin | Self::Completer => "kubectl tenantgate",
        }
    }
}

/// The candidates for the last of `words`, one a line, and then a directive.
pub fn complete(mut plugin: Command, words: &[OsString]) -> String {
    plugin.build();
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    let (typed, before) = words.split_last().map_or(("", &[][..]), |(last, all)| (last, all));

    let (mut candidates, mut directive) = (Vec::new(), NO_FILES);
    match before.first().map(|name| plugin.find_subcommand(&**name)) {
        None => candidates.extend(plugin.get_subcommands().map(|it| it.get_name().to_owned())),
        Some(None) => {}
        Some(Some(command)) => {
            let flags = || command.get_arguments().filter(|flag| !flag.is_hide_set());
            match flags().find(|flag| before.last().is_some_and(|it| awaits_value(flag, it))) {
                Some(flag) if is_a_file(flag) => directive = FILES,
                Some(flag) => candidates
                    .extend(flag.get_possible_values().iter().map(|it| it.get_name().to_owned())),
                None => {
                    candidates.extend(flags().filter_map(Arg::get_long).map(|it| format!("--{it}")))
                }
            }
        }
    }

    candidates.retain(|candidate| candidate.starts_with(typed));
    candidates.push(directive.into());
    candidates.join("\n") + "\n"
}

fn awaits_value(flag: &Arg, word: &str) -> bool {
    let is_named = flag.get_long().is_some_and(|name| word == format!("--{name}"))
        || flag.get_short().is_some_and(|letter| word == format!("-{letter}"));
    is_named && flag.get_action().takes_values() && !flag.is_require_equals_set()
}

fn is_a_file(flag: &Arg) -> bool {
    flag.get_value_names().is_some_and(|names| names.iter().any(|name| name == "FILE"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::Plugin;

    #[test]
    fn commands_flags_and_their_values_are_completed() {
        for (line, expected) in [
            ("sta", "status\n:4\n"),
            ("status --te", "--tenant\n:4\n"),
            ("status -o ", "text\njson\n:4\n"),
            ("status --kubeconfig ", ":0\n"),
            ("status --tenant ", ":4\n"),
            ("nonsense --", ":4\n"),
        ] {
            let words = Vec::from_iter(line.split(' ').map(OsString::from));
            assert_eq!(complete(Plugin::definition(), &words), expected, "{line}");
        }
    }
}
