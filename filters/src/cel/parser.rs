//! CEL's grammar. Functions and variables are resolved as they are read.

use std::sync::Arc;

use super::{
    Parsed,
    budget::Budget,
    functions,
    lexer::{self, Token},
    pattern::Pattern,
    tree::{Access, Form, Node, Yields},
    value::Value,
};

const MAX_DEPTH: usize = 64;
/// Binary operators, loosest first.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];
const TYPES: &str = "bool bytes double int list map null_type optional_type string type uint";

pub(super) fn parse(source: &str, variables: &[&str], budget: &mut Budget) -> Parsed<Node> {
    let mut tokens = lexer::tokens(source)?;
    tokens.push((source.len(), Token::End));
    let mut parser = Parser { tokens, next: 0, depth: 0, variables, locals: Vec::new(), budget };
    let root = parser.expression()?;
    match parser.peek(0) {
        Token::End => Ok(root),
        _ => parser.fail("expected an operator or the end"),
    }
}

pub(super) struct Parser<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    pub next: usize,
    depth: usize,
    variables: &'a [&'a str],
    pub locals: Vec<&'a str>,
    /// For compiling literal regular expressions.
    budget: &'a mut Budget,
}

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Parsed<Node> {
        self.depth += 1;
        self.within_depth(self.depth)?;
        let mut node = self.binary(0)?;
        if self.eat("?") {
            let then = self.binary(0)?;
            self.expect(":")?;
            let parts = Box::new([self.boolean(node)?, then, self.expression()?]);
            node = self.node(Form::Conditional(parts))?;
        }
        self.depth -= 1;
        Ok(node)
    }

    fn binary(&mut self, loosest: usize) -> Parsed<Node> {
        let mut left = self.unary()?;
        while let Token::Symbol(symbol) = *self.peek(0)
            && let Some(level) = PRECEDENCE.iter().position(|level| level.contains(&symbol))
            && level >= loosest
        {
            let offset = self.offset();
            self.next += 1;
            let right = self.binary(level + 1)?;
            left = self.operation(offset, symbol, left, right)?;
        }
        Ok(left)
    }

    fn operation(&mut self, offset: usize, symbol: &str, left: Node, right: Node) -> Parsed<Node> {
        if !matches!(symbol, "&&" | "||") {
            return self.call(offset, symbol, false, vec![left, right]);
        }
        let decisive = symbol == "||";
        let mut terms = match left.form {
            Form::Logic { decisive: same, terms } if same == decisive => terms,
            _ => vec![self.boolean(left)?],
        };
        terms.push(self.boolean(right)?);
        self.node(Form::Logic { decisive, terms })
    }

    fn unary(&mut self) -> Parsed<Node> {
        let (offset, mut signs) = (self.offset(), Vec::new());
        while let (Token::Symbol(sign @ ("!" | "-")), after) = (self.peek(0), self.peek(1))
            && !matches!((*sign, after), ("-", Token::Whole(_)))
        {
            signs.push(*sign);
            self.next += 1;
        }
        let mut node = self.primary()?;
        while let Token::Symbol("." | "[") = self.peek(0) {
            node = self.member(node)?;
        }
        signs.iter().try_rfold(node, |node, sign| self.call(offset, sign, false, vec![node]))
    }

    fn member(&mut self, target: Node) -> Parsed<Node> {
        let indexed = !self.eat(".") && self.eat("[");
        let optional = self.eat("?");
        let (access, key) = match (self.peek(0), self.peek(1)) {
            _ if indexed => (Access::Index, self.enclosed("]")?),
            (&Token::Name(name), Token::Symbol("(")) if !optional => {
                return self.method(target, name);
            }
            (&(Token::Name(name) | Token::Quoted(name)), _) => {
                self.next += 1;
                (Access::Field, Node::new(Form::Literal(Value::text(name))))
            }
            _ => return self.fail("expected a field name"),
        };
        self.node(Form::Access(
            if optional { Access::Optional } else { access },
            Box::new([target, key]),
        ))
    }

    fn method(&mut self, target: Node, name: &str) -> Parsed<Node> {
        let offset = self.offset();
        self.next += 2;
        if let Some(shape) = super::macros::shape(name) {
            return self.expand(shape, target);
        }
        let mut arguments = self.sequence(")", Self::expression)?;
        arguments.insert(0, target);
        self.call(offset, name, true, arguments)
    }

    fn primary(&mut self) -> Parsed<Node> {
        let (offset, negative) = (self.offset(), self.eat("-"));
        let token = self.peek(0).clone();
        self.next += 1;
        let form = match token {
            Token::Literal(value) => Form::Literal(value),
            Token::Whole(whole) => {
                let signed = i64::try_from(i128::from(whole) * if negative { -1 } else { 1 });
                Form::Literal(Value::Int(
                    signed.map_err(|_| (offset, "too large for an int".into()))?,
                ))
            }
            Token::Name(name) => return self.named(offset, name),
            Token::Symbol("(") => return self.enclosed(")"),
            Token::Symbol("[") => Form::List(self.sequence("]", |parser| {
                let optional = parser.eat("?");
                Ok((parser.expression()?, optional))
            })?),
            Token::Symbol("{") => Form::Map(self.sequence("}", |parser| {
                Ok((parser.eat("?"), parser.enclosed(":")?, parser.expression()?))
                    .map(|(optional, key, value)| (key, value, optional))
            })?),
            _ => return Err((offset, "expected a value".into())),
        };
        self.node(form)
    }

    fn named(&mut self, offset: usize, first: &str) -> Parsed<Node> {
        let mut name = first.to_owned();
        if !matches!(self.peek(0), Token::Symbol("(")) {
            if let Some(form) = self.resolve(first) {
                return self.node(form);
            }
            match (self.peek(0), self.peek(1), self.peek(2)) {
                (Token::Symbol("."), Token::Name(second), Token::Symbol("("))
                    if functions::is_namespace(first) =>
                {
                    name = format!("{first}.{second}");
                }
                _ => {
                    let known = self.variables.join(", ");
                    return Err((offset, format!("unknown variable {first:?}; known: {known}")));
                }
            }
            self.next += 2;
        }
        self.next += 1;
        match name.as_str() {
            "has" => self.has(offset),
            "cel.bind" => self.bind(),
            _ => {
                let arguments = self.sequence(")", Self::expression)?;
                self.call(offset, &name, false, arguments)
            }
        }
    }

    fn resolve(&self, name: &str) -> Option<Form> {
        let local = self.locals.iter().rposition(|local| *local == name).map(Form::Local);
        let variable = || self.variables.contains(&name).then(|| Form::Variable(name.into()));
        let kind =
            || Some(Form::Literal(Value::Type(TYPES.split(' ').find(|kind| *kind == name)?)));
        local.or_else(variable).or_else(kind)
    }

    fn call(
        &mut self,
        offset: usize,
        name: &str,
        method: bool,
        mut arguments: Vec<Node>,
    ) -> Parsed<Node> {
        let function =
            functions::find(name, method, arguments.len()).map_err(|why| (offset, why))?;
        if matches!(name, "matches" | "find" | "findAll")
            && let Some(Node { form: Form::Literal(literal), .. }) = arguments.get_mut(1)
            && let Value::String(source) = literal
        {
            let pattern = Pattern::compile(source, self.budget).map_err(|why| (offset, why))?;
            *literal = Value::Pattern(Arc::new(pattern));
        }
        self.node(Form::Call(function, arguments))
    }

    fn sequence<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    /// An expression and the symbol that ends it.
    pub fn enclosed(&mut self, close: &str) -> Parsed<Node> {
        let node = self.expression()?;
        self.expect(close).map(|()| node)
    }

    pub fn node(&self, form: Form) -> Parsed<Node> {
        let node = Node::new(form);
        self.within_depth(node.height).map(|()| node)
    }

    pub fn boolean(&self, node: Node) -> Parsed<Node> {
        if node.yields() == Yields::Other {
            self.fail("an operand before this is not a bool")
        } else {
            Ok(node)
        }
    }

    fn within_depth(&self, depth: usize) -> Parsed<()> {
        if depth > MAX_DEPTH {
            self.fail(&format!("nested more than {MAX_DEPTH} deep"))
        } else {
            Ok(())
        }
    }

    pub fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(_, token)| token)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = matches!(self.peek(0), Token::Symbol(next) if *next == symbol);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.fail(&format!("expected {symbol:?}")) }
    }

    pub fn fail<T>(&self, reason: &str) -> Parsed<T> {
        Err((self.offset(), reason.into()))
    }

    fn offset(&self) -> usize {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(0, |(offset, _)| *offset)
    }
}
