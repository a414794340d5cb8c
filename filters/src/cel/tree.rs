//! A parsed expression, with its names resolved.

use super::{functions::Overloads, value::Value};

#[derive(Debug)]
pub(super) struct Node {
    pub form: Form,
    /// The longest path to a leaf, which bounds the evaluator's recursion.
    pub height: usize,
}

#[derive(Debug)]
pub(super) enum Form {
    Literal(Value),
    Variable(String),
    /// A macro's variable, by its place on the stack.
    Local(usize),
    /// Items, each flagged if written `?item`.
    List(Vec<(Node, bool)>),
    /// Keys and values, each flagged if written `?key: value`.
    Map(Vec<(Node, Node, bool)>),
    /// A container and a key.
    Access(Access, Box<[Node; 2]>),
    /// A chain of `||` or of `&&`: one term that is `decisive` settles it.
    Logic {
        decisive: bool,
        terms: Vec<Node>,
    },
    Conditional(Box<[Node; 3]>),
    Call(Overloads, Vec<Node>),
    Macro(Box<Expansion>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Field,
    Index,
    Optional,
    Has,
}

#[derive(Debug)]
pub(super) struct Expansion {
    pub kind: Macro,
    pub target: Node,
    /// Whether it binds a key or index as well as a value.
    pub pairs: bool,
    pub filter: Option<Node>,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Macro {
    All,
    Exists,
    ExistsOne,
    Filter,
    ToList,
    ToMap,
    OptMap,
    OptFlatMap,
    Bind,
}

/// What is known of a result without evaluating it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Yields {
    Bool,
    Other,
    Any,
}

impl Node {
    pub fn new(form: Form) -> Self {
        let below = match &form {
            Form::Literal(_) | Form::Variable(_) | Form::Local(_) => 0,
            Form::List(items) => tallest(items.iter().map(|(item, _)| item)),
            Form::Map(entries) => tallest(entries.iter().flat_map(|(key, value, _)| [key, value])),
            Form::Access(_, parts) => tallest(parts.iter()),
            Form::Conditional(parts) => tallest(parts.iter()),
            Form::Logic { terms: parts, .. } | Form::Call(_, parts) => tallest(parts),
            Form::Macro(parts) => tallest(parts.filter.iter().chain([&parts.target, &parts.body])),
        };
        Self { form, height: below + 1 }
    }

    pub fn yields(&self) -> Yields {
        match &self.form {
            Form::Literal(Value::Bool(_)) | Form::Logic { .. } | Form::Access(Access::Has, _) => {
                Yields::Bool
            }
            Form::Literal(_) | Form::List(_) | Form::Map(_) | Form::Access(Access::Optional, _) => {
                Yields::Other
            }
            Form::Variable(_) | Form::Local(_) | Form::Access(..) => Yields::Any,
            Form::Conditional(parts) => match (parts[1].yields(), parts[2].yields()) {
                (Yields::Other, _) | (_, Yields::Other) => Yields::Other,
                _ => Yields::Any,
            },
            Form::Call(function, _) => function.yields,
            Form::Macro(expansion) => match expansion.kind {
                Macro::All | Macro::Exists | Macro::ExistsOne => Yields::Bool,
                Macro::Bind => expansion.body.yields(),
                _ => Yields::Other,
            },
        }
    }
}

fn tallest<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> usize {
    nodes.into_iter().map(|node| node.height).max().unwrap_or(0)
}
