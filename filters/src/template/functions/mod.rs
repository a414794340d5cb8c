//! The function library. To extend it, add a row to a table or a table to `TABLES`.

mod builtins;
mod dicts;
mod encodings;
mod lists;
mod printing;
mod scalars;
mod strings;

use std::{collections::HashMap, sync::LazyLock};

use super::{
    Outcome,
    heap::{Heap, fits},
    value::Value,
};

const TABLES: [&[Function]; 7] = [
    builtins::FUNCTIONS,
    dicts::FUNCTIONS,
    encodings::FUNCTIONS,
    lists::FUNCTIONS,
    printing::FUNCTIONS,
    scalars::FUNCTIONS,
    strings::FUNCTIONS,
];

#[derive(Debug)]
pub(super) struct Function {
    /// Its spellings, separated by spaces.
    names: &'static str,
    /// Gives nothing if the arguments do not fit.
    run: fn(&[Value], &mut Heap) -> Outcome<Option<Value>>,
}

/// A row. Text arguments and a text result are charged for it. It charges for the items that it
/// walks, and asks `fits` before making text many times longer than its arguments.
macro_rules! function {
    ($names:literal, $heap:pat_param, $($arguments:pat => $body:expr),+ $(,)?) => {
        Function {
            names: $names,
            #[allow(unreachable_patterns, reason = "some functions take anything")]
            run: |arguments, $heap| match arguments {
                $($arguments => Ok(Some($body)),)+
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
    TABLES.into_iter().flatten().flat_map(|row| row.names.split(' ').map(move |name| (name, row)))
}

impl Function {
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
