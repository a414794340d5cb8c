//! Parses text, actions and the blocks that they open and close.

use std::{collections::BTreeMap, mem};

use super::{
    Fault, MAX_LENGTH,
    tree::{Block, Definition, Statement, Tree},
};
use crate::cel::excerpt;

const MAX_NESTING: usize = 32;

pub(super) fn parse(source: &str) -> Result<Tree, Fault> {
    if source.len() > MAX_LENGTH {
        return Err((0, format!("a template has at most {MAX_LENGTH} bytes")));
    }
    let mut parser = Parser {
        length: source.len(),
        rest: source,
        depth: 0,
        scope: Scope::new(),
        named: BTreeMap::new(),
        varying: None,
    };
    match parser.block()? {
        (body, None) => {
            let main = Definition { body, slots: parser.scope.slots };
            Ok(Tree { main, named: parser.named, varying: parser.varying })
        }
        (_, Some((offset, word))) => Err((offset, format!("unexpected {{{{{word}}}}}"))),
    }
}

pub(super) struct Parser<'a> {
    length: usize,
    pub rest: &'a str,
    depth: usize,
    pub scope: Scope<'a>,
    named: BTreeMap<String, Definition>,
    pub varying: Option<(usize, &'static str)>,
}

pub(super) struct Scope<'a> {
    /// Names without their `$`, and slots.
    pub variables: Vec<(&'a str, usize)>,
    pub slots: usize,
    in_range: bool,
}

/// The `end` or `else` that stopped a block, with its offset.
type Stop<'a> = Option<(usize, &'a str)>;

impl Scope<'_> {
    fn new() -> Self {
        Self { variables: vec![("", 0)], slots: 1, in_range: false }
    }
}

impl<'a> Parser<'a> {
    fn block(&mut self) -> Result<(Block, Stop<'a>), Fault> {
        let mut block = Vec::new();
        loop {
            let start = self.offset();
            let mut text = self.advance(self.rest.find("{{").unwrap_or(self.rest.len()));
            let (offset, opened) = (self.offset(), self.eat("{{"));
            if self.rest.strip_prefix('-').is_some_and(|after| after.starts_with(SPACE)) {
                self.advance(2);
                text = text.trim_end_matches(SPACE);
            }
            block.extend((!text.is_empty()).then(|| (start, Statement::Text(text.into()))));
            if !opened {
                return Ok((block, None));
            }
            if self.eat("/*") {
                let end = self.rest.find("*/").ok_or((offset, "unclosed comment".into()))?;
                self.advance(end + 2);
                self.close()?;
            } else if let Some(word) = self.keyword(&["end", "else"]) {
                return Ok((block, Some((offset, word))));
            } else {
                block.extend(self.statement(offset)?.map(|statement| (offset, statement)));
            }
        }
    }

    fn statement(&mut self, offset: usize) -> Result<Option<Statement>, Fault> {
        let keywords = ["if", "with", "range", "define", "block", "template", "break", "continue"];
        let statement = match self.keyword(&keywords) {
            Some(word @ ("if" | "with" | "range")) => {
                return self.nested(|parser| parser.control(offset, word)).map(Some);
            }
            Some(word @ ("define" | "block" | "template")) => return self.template(offset, word),
            Some(word) if !self.scope.in_range => {
                return Err((offset, format!("{word} outside a range")));
            }
            Some("break") => Statement::Break,
            Some(_) => Statement::Continue,
            None => Statement::Action(self.pipeline(1)?),
        };
        self.close().map(|()| Some(statement))
    }

    fn control(&mut self, offset: usize, word: &str) -> Result<Statement, Fault> {
        let (outer, in_range) = (self.scope.variables.len(), self.scope.in_range);
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        loop {
            let pipeline = self.pipeline(if word == "range" { 2 } else { 1 })?;
            self.close()?;
            let visible = self.scope.variables.len();
            self.scope.in_range |= word == "range";
            let (body, mut stop) = self.block()?;
            self.scope.in_range = in_range;
            self.scope.variables.truncate(visible);
            branches.push((pipeline, body));
            if let Some((_, "else")) = stop {
                if word != "range" && self.keyword(&[word]).is_some() {
                    continue;
                }
                self.close()?;
                (otherwise, stop) = self.block()?;
            }
            self.end(offset, word, stop)?;
            break;
        }
        self.scope.variables.truncate(outer);
        Ok(match branches.pop_if(|_| word == "range") {
            Some((over, body)) => Statement::Range { over, body, otherwise },
            None => Statement::Choice { moves_dot: word == "with", branches, otherwise },
        })
    }

    fn template(&mut self, offset: usize, word: &str) -> Result<Option<Statement>, Fault> {
        if word == "define" && self.depth > 0 {
            return Err((offset, "define inside a block".into()));
        }
        self.skip_space();
        let name = self.string()?;
        let data = if word == "define" || self.at_end() { None } else { Some(self.pipeline(1)?) };
        self.close()?;
        if word != "template" {
            let outer = mem::replace(&mut self.scope, Scope::new());
            let (body, stop) = self.nested(Self::block)?;
            self.end(offset, word, stop)?;
            let slots = mem::replace(&mut self.scope, outer).slots;
            if self.named.insert(name.clone(), Definition { body, slots }).is_some() {
                return Err((offset, format!("template {} is defined twice", excerpt(&name))));
            }
        }
        Ok((word != "define").then_some(Statement::Template(name, data)))
    }

    fn end(&mut self, opened: usize, word: &str, stop: Stop) -> Result<(), Fault> {
        match stop {
            Some((_, "end")) => self.close(),
            Some((offset, _)) => Err((offset, "unexpected {{else}}".into())),
            None => Err((opened, format!("{{{{{word}}}}} has no {{{{end}}}}"))),
        }
    }

    fn close(&mut self) -> Result<(), Fault> {
        if self.skip_space() && self.eat("-}}") {
            self.skip_space();
        } else if !self.eat("}}") {
            return self.fail("expected }}");
        }
        Ok(())
    }

    fn keyword(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let before = self.rest;
        self.skip_space();
        let word = Some(self.word()).filter(|word| wanted.contains(word));
        if word.is_none() {
            self.rest = before;
        }
        word
    }

    pub fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == MAX_NESTING {
            return self.fail(&format!("nested more than {MAX_NESTING} deep"));
        }
        self.depth += 1;
        parse(self).inspect(|_| self.depth -= 1)
    }

    /// Whether a command ends after any spaces.
    pub fn at_end(&self) -> bool {
        let next = self.rest.trim_start_matches(SPACE);
        next.is_empty() || ["}}", "-}}", "|", ")"].iter().any(|end| next.starts_with(end))
    }

    pub fn word(&mut self) -> &'a str {
        self.take(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn skip_space(&mut self) -> bool {
        !self.take(|c| SPACE.contains(&c)).is_empty()
    }

    pub fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|after| self.rest = after).is_some()
    }

    /// Eats `text` and any spaces before it, or nothing.
    pub fn eat_spaced(&mut self, text: &str) -> bool {
        self.rest
            .trim_start_matches(SPACE)
            .strip_prefix(text)
            .map(|after| self.rest = after)
            .is_some()
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let passed;
        (passed, self.rest) = self.rest.split_at(bytes);
        passed
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn fail<T>(&self, reason: &str) -> Result<T, Fault> {
        Err((self.offset(), reason.into()))
    }
}

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];
