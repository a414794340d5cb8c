//! Makes clap read a command line as Go's pflag does, by rewriting it into one plain spelling.
//!
//! The rules follow from each flag's type, so a new flag needs no attribute to get them.

pub mod values;

#[cfg(test)]
mod tests;

use std::{any::TypeId, ffi::OsString, num::NonZero};

use clap::{Arg, ArgAction, ArgMatches, Command, error::ErrorKind};

use crate::server::listen::Address;

pub fn parse(
    mut command: Command,
    words: impl IntoIterator<Item = OsString>,
) -> Result<ArgMatches, clap::Error> {
    let mut definition = command.clone();
    definition.build();
    let mut words = words.into_iter();
    let mut plain: Vec<(Option<&Arg>, OsString)> =
        words.next().map(|program| (None, program)).into_iter().collect();
    while let Some(word) = words.next() {
        let Some((flag, inline)) = recognise(&definition, &word) else {
            // A subcommand, or a mistake that clap will name.
            plain.extend([word].into_iter().chain(words).map(|word| (None, word)));
            break;
        };
        let (name, kind) = (flag.get_long().unwrap_or_default(), Kind::of(flag));
        let invalid = |cause: &str| {
            clap::Error::raw(ErrorKind::InvalidValue, format!("invalid --{name}: {cause}\n"))
        };
        let value = match (inline, &kind) {
            (Some(value), _) => value.to_owned(),
            (None, Kind::Switch | Kind::Boolean) => "true".to_owned(),
            // The next word is the value even if it looks like a flag.
            (None, _) => (words.next().ok_or_else(|| invalid("it needs a value"))?)
                .into_string()
                .map_err(|_| invalid("the value is not UTF-8"))?,
        };
        let spelled = |value: &str| format!("--{name}={value}");
        let spellings = match kind {
            Kind::Switch => values::boolean(&value)
                .map(|on| on.then(|| format!("--{name}")).into_iter().collect()),
            Kind::Boolean => values::boolean(&value).map(|on| vec![spelled(&on.to_string())]),
            Kind::Integer => values::integer(&value).map(|it| vec![spelled(&it.to_string())]),
            Kind::List => values::list(&value).map(|it| it.iter().map(|it| spelled(it)).collect()),
            Kind::Optional if value.is_empty() => Ok(Vec::new()),
            Kind::Optional | Kind::Text => Ok(vec![spelled(&value)]),
        };
        let spellings = spellings.map_err(|cause| invalid(&format!("{value:?} {cause}")))?;
        if kind == Kind::List {
            // Its items are split already, and even an empty list replaces the default.
            command =
                command.mut_arg(flag.get_id(), |it| it.value_delimiter(None).default_value(None));
        } else if spellings.is_empty() {
            plain.retain(|(earlier, _)| *earlier != Some(flag));
        }
        plain.extend(spellings.into_iter().map(|word| (Some(flag), word.into())));
    }
    command.args_override_self(true).try_get_matches_from(plain.into_iter().map(|(_, word)| word))
}

#[derive(PartialEq)]
enum Kind {
    /// A boolean that clap takes with no value, such as `--version`.
    Switch,
    Boolean,
    Integer,
    List,
    /// An empty value means that the flag is not set.
    Optional,
    Text,
}

impl Kind {
    fn of(flag: &Arg) -> Self {
        let parsed = flag.get_value_parser().type_id();
        let integers = [
            TypeId::of::<i32>(),
            TypeId::of::<i64>(),
            TypeId::of::<u16>(),
            TypeId::of::<u32>(),
            TypeId::of::<usize>(),
            TypeId::of::<NonZero<u32>>(),
            TypeId::of::<NonZero<usize>>(),
        ];
        match flag.get_action() {
            action if !action.takes_values() => Self::Switch,
            ArgAction::Append if flag.get_value_delimiter().is_some() => Self::List,
            _ if parsed == TypeId::of::<bool>() => Self::Boolean,
            _ if integers.iter().any(|integer| parsed == *integer) => Self::Integer,
            _ if parsed == TypeId::of::<Address>() => Self::Optional,
            _ if flag.get_default_values().is_empty() => Self::Optional,
            _ => Self::Text,
        }
    }
}

/// The flag that `word` names, and the value after its `=`.
fn recognise<'a, 'w>(
    command: &'a Command,
    word: &'w OsString,
) -> Option<(&'a Arg, Option<&'w str>)> {
    let text = word.to_str()?.strip_prefix("--")?;
    let (name, value) = text.split_once('=').map_or((text, None), |(name, it)| (name, Some(it)));
    let is_named = |flag: &&Arg| {
        flag.get_long() == Some(name) || flag.get_all_aliases().is_some_and(|it| it.contains(&name))
    };
    Some((command.get_arguments().find(is_named)?, value))
}
