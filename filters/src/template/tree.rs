//! A parsed template, with its functions and variables resolved.

use std::collections::BTreeMap;

use super::functions::Function;

#[derive(Debug)]
pub(super) struct Tree {
    pub main: Definition,
    pub named: BTreeMap<String, Definition>,
    /// The offset and name of the first function whose result varies.
    pub varying: Option<(usize, &'static str)>,
}

#[derive(Debug)]
pub(super) struct Definition {
    pub body: Block,
    /// One for each variable declared; the first is `$`.
    pub slots: usize,
}

/// Statements, each with its offset.
pub(super) type Block = Vec<(usize, Statement)>;

#[derive(Debug)]
pub(super) enum Statement {
    Text(String),
    Action(Pipeline),
    /// `if`, or `with` when it moves the dot: the first true branch runs.
    Choice {
        moves_dot: bool,
        branches: Vec<(Pipeline, Block)>,
        otherwise: Block,
    },
    Range {
        over: Pipeline,
        body: Block,
        otherwise: Block,
    },
    Template(String, Option<Pipeline>),
    Break,
    Continue,
}

#[derive(Debug)]
pub(super) struct Pipeline {
    /// The slots that receive the result.
    pub targets: Vec<usize>,
    pub stages: Vec<Term>,
}

#[derive(Debug)]
pub(super) struct Term {
    pub offset: usize,
    pub base: Base,
    pub fields: Vec<String>,
}

#[derive(Debug)]
pub(super) enum Base {
    Dot,
    Constant(serde_json::Value),
    Variable(usize),
    Group(Pipeline),
    Call(&'static str, &'static Function, Vec<Term>),
}
