//! Parses the calls whose arguments are not plain values: `has`, and those that bind variables.

use std::ops::RangeInclusive;

use super::{
    Parsed,
    lexer::Token,
    parser::Parser,
    tree::{Access, Expansion, Form, Macro, Node},
};

/// A macro, and how many variables it may bind.
type Shape = (Macro, RangeInclusive<usize>);

pub(super) fn shape(method: &str) -> Option<Shape> {
    Some(match method {
        "all" => (Macro::All, 1..=2),
        "exists" => (Macro::Exists, 1..=2),
        "exists_one" | "existsOne" => (Macro::ExistsOne, 1..=2),
        "filter" => (Macro::Filter, 1..=1),
        "map" => (Macro::ToList, 1..=1),
        "transformList" => (Macro::ToList, 2..=2),
        "transformMap" => (Macro::ToMap, 2..=2),
        "optMap" => (Macro::OptMap, 1..=1),
        "optFlatMap" => (Macro::OptFlatMap, 1..=1),
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub fn has(&mut self, offset: usize) -> Parsed<Node> {
        match self.enclosed(")")?.form {
            Form::Access(Access::Field, parts) => self.node(Form::Access(Access::Has, parts)),
            _ => Err((offset, "has() takes a field selection, such as has(object.spec)".into())),
        }
    }

    pub fn bind(&mut self) -> Parsed<Node> {
        let Some(name) = self.binding() else { return self.fail("expected a variable name") };
        let target = self.enclosed(",")?;
        self.body(Macro::Bind, target, &[name])
    }

    pub fn expand(&mut self, (kind, variables): Shape, target: Node) -> Parsed<Node> {
        let names: Vec<_> = (0..*variables.end()).map_while(|_| self.binding()).collect();
        if !variables.contains(&names.len()) {
            return self.fail("expected a variable name");
        }
        self.body(kind, target, &names)
    }

    fn binding(&mut self) -> Option<&'a str> {
        let (&Token::Name(name), Token::Symbol(",")) = (self.peek(0), self.peek(1)) else {
            return None;
        };
        self.next += 2;
        Some(name)
    }

    fn body(&mut self, kind: Macro, target: Node, names: &[&'a str]) -> Parsed<Node> {
        self.locals.extend(names);
        let (mut filter, mut body) = (None, self.expression()?);
        match kind {
            Macro::ToList | Macro::ToMap if self.eat(",") => {
                filter = Some(self.boolean(body)?);
                body = self.expression()?;
            }
            Macro::All | Macro::Exists | Macro::ExistsOne | Macro::Filter => {
                body = self.boolean(body)?
            }
            _ => {}
        }
        self.expect(")")?;
        self.locals.truncate(self.locals.len() - names.len());
        self.node(Form::Macro(Box::new(Expansion {
            kind,
            target,
            pairs: names.len() == 2,
            filter,
            body,
        })))
    }
}
