//! The function library: tables with a row for each overload.

mod conversions;
mod kubernetes;
mod lists;
mod strings;

pub(super) use lists::position_of;

use super::{Outcome, budget::Budget, operators::OPERATORS, tree::Yields, value::Value};

const TABLES: [&[Function]; 5] = [
    OPERATORS,
    conversions::FUNCTIONS,
    kubernetes::FUNCTIONS,
    lists::FUNCTIONS,
    strings::FUNCTIONS,
];

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub style: Style,
    /// Counting a method's receiver.
    pub arity: usize,
    pub yields: Yields,
    /// Gives nothing if the arguments have other types.
    pub run: fn(&[Value], &mut Budget) -> Outcome<Option<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Global,
    Method,
    Either,
    /// Not charged for its text in advance, since it often reads none.
    Operator,
}

/// The overloads of one name, as one call site may use them.
#[derive(Debug)]
pub(super) struct Overloads {
    pub name: &'static str,
    pub yields: Yields,
    rows: Vec<&'static Function>,
}

/// A row. Text arguments are charged for it; it charges for lists and for any larger result.
macro_rules! function {
    ($style:ident $name:literal -> $yields:ident, |[$($argument:pat),*], $budget:pat_param| $body:expr) => {
        Function {
            name: $name,
            style: $crate::cel::functions::Style::$style,
            arity: <[&str]>::len(&[$(stringify!($argument)),*]),
            yields: $crate::cel::tree::Yields::$yields,
            run: |arguments, $budget| match arguments {
                [$($argument),*] => Ok(Some($body)),
                _ => Ok(None),
            },
        }
    };
}
pub(super) use function;

pub(super) fn find(name: &str, method: bool, arity: usize) -> Outcome<Overloads> {
    let mut rows: Vec<_> = TABLES.into_iter().flatten().filter(|row| row.name == name).collect();
    if rows.is_empty() {
        return Err(format!("unknown function {name:?}"));
    }
    let unfit = if method { Style::Global } else { Style::Method };
    rows.retain(|row| row.arity == arity && row.style != unfit);
    let Some(&&Function { name, yields, .. }) = rows.first() else {
        let (style, count) = if method { ("method", arity - 1) } else { ("function", arity) };
        return Err(format!("{name} is not a {style} of {count} arguments"));
    };
    Ok(Overloads { name, yields, rows })
}

pub(super) fn is_namespace(name: &str) -> bool {
    let prefix = format!("{name}.");
    name == "cel" || TABLES.into_iter().flatten().any(|row| row.name.starts_with(&prefix))
}

pub(super) fn mismatch(name: &str, arguments: &[Value]) -> String {
    let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
    format!("no such overload: {name} on ({})", types.join(", "))
}

impl Overloads {
    pub fn call(&self, arguments: &[Value], budget: &mut Budget) -> Outcome {
        if self.rows.iter().any(|row| row.style != Style::Operator) {
            budget.spend_on_text(arguments.iter().map(Value::text_size).sum())?;
        }
        let outcome = self.rows.iter().find_map(|row| (row.run)(arguments, budget).transpose());
        outcome.unwrap_or_else(|| Err(mismatch(self.name, arguments)))
    }
}
