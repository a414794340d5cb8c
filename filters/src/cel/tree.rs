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
        let below = form.parts().iter().map(|node| node.height).max().unwrap_or(0);
        Self { form, height: below + 1 }
    }

    pub fn calls(&self, name: &str) -> bool {
        matches!(&self.form, Form::Call(function, _) if function.name == name)
            || self.form.parts().iter().any(|part| part.calls(name))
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

impl Form {
    pub fn parts(&self) -> Vec<&Node> {
        match self {
            Self::Literal(_) | Self::Variable(_) | Self::Local(_) => Vec::new(),
            Self::List(items) => items.iter().map(|(item, _)| item).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value, _)| [key, value]).collect(),
            Self::Access(_, parts) => parts.iter().collect(),
            Self::Conditional(parts) => parts.iter().collect(),
            Self::Logic { terms: parts, .. } | Self::Call(_, parts) => parts.iter().collect(),
            Self::Macro(parts) => parts.filter.iter().chain([&parts.target, &parts.body]).collect(),
        }
    }
}
