//! The function library. To extend it, add a row to a table or a table to `TABLES`.

mod age;
mod builtins;
mod dates;
mod dicts;
mod encodings;
mod hashes;
mod lists;
mod numbers;
pub(super) mod omitted;
mod paths;
mod patterns;
mod printing;
#[cfg(test)]
mod reference;
mod scalars;
mod strings;
#[cfg(test)]
mod tests;
mod varying;
mod words;

use std::{collections::HashMap, sync::LazyLock};

use super::{
    Outcome,
    heap::{Heap, fits},
    value::Value,
};

const TABLES: [(&str, &[Function]); 14] = [
    ("Logic and indexing", builtins::FUNCTIONS),
    ("Printing and quoting", printing::FUNCTIONS),
    ("Defaults, types and conversions", scalars::FUNCTIONS),
    ("Numbers", numbers::FUNCTIONS),
    ("Strings", strings::FUNCTIONS),
    ("Case and words", words::FUNCTIONS),
    ("Regular expressions", patterns::FUNCTIONS),
    ("Lists", lists::FUNCTIONS),
    ("Dicts", dicts::FUNCTIONS),
    ("Encodings", encodings::FUNCTIONS),
    ("Hashes and UUIDs", hashes::FUNCTIONS),
    ("Times and versions", dates::FUNCTIONS),
    ("Paths and URLs", paths::FUNCTIONS),
    ("Results that vary", varying::FUNCTIONS),
];

#[derive(Debug)]
pub(super) struct Function {
    /// Its spellings, separated by spaces.
    names: &'static str,
    /// Its arguments, a colon and its result, for the manual.
    #[cfg(test)]
    usage: &'static str,
    /// Gives nothing if the arguments do not fit.
    run: fn(&[Value], &mut Heap) -> Outcome<Option<Value>>,
}

/// A row. Text arguments and a text result are charged for it. It charges for the items that it
/// walks, and asks `fits` before making text many times longer than its arguments.
macro_rules! function {
    ($names:literal, $usage:literal, $heap:pat_param, $($arguments:pat $(if $guard:expr)? => $body:expr),+ $(,)?) => {
        Function {
            names: $names,
            #[cfg(test)]
            usage: $usage,
            #[allow(unreachable_patterns, reason = "some functions take anything")]
            run: |arguments, $heap| match arguments {
                $($arguments $(if $guard)? => Ok(Some($body)),)+
                _ => Ok(None),
            },
        }
    };
}
use function;

pub(super) fn find(name: &str) -> Option<(&'static str, &'static Function)> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| spellings().collect());
    BY_NAME.get_key_value(name).map(|(name, function)| (*name, *function))
}

pub(super) fn spellings() -> impl Iterator<Item = (&'static str, &'static Function)> {
    let rows = TABLES.into_iter().flat_map(|(_, rows)| rows);
    rows.flat_map(|row| row.names.split(' ').map(move |name| (name, row)))
}

impl Function {
    /// Whether the same arguments can give another result.
    pub fn varies(&self) -> bool {
        varying::FUNCTIONS.iter().any(|row| row.names == self.names)
    }

    pub fn call(&self, mut arguments: Vec<Value>, heap: &mut Heap) -> Outcome {
        for argument in &mut arguments {
            heap.bytes.spend(argument.text_size())?;
            if let Value::Missing = argument {
                *argument = Value::Nil;
            }
        }
        let result = (self.run)(&arguments, heap)?.ok_or_else(|| {
            let kinds: Vec<_> = arguments.iter().take(8).map(Value::kind).collect();
            format!("does not take the arguments ({})", kinds.join(", "))
        })?;
        fits(result.text_size())?;
        heap.bytes.spend(result.text_size()).map(|()| result)
    }
}
