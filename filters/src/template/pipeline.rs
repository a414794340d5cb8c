//! Parses what is inside an action: declarations, commands and constants.

use serde_json::Value as Json;

use super::{
    Fault, functions,
    parser::Parser,
    tree::{Base, Pipeline, Term},
};
use crate::cel::{excerpt, unescape};

const MAX_VARIABLES: usize = 512;

impl<'a> Parser<'a> {
    pub fn pipeline(&mut self, most_targets: usize) -> Result<Pipeline, Fault> {
        let before = self.rest;
        let mut names = Vec::new();
        while names.len() < most_targets
            && (names.is_empty() || self.eat_spaced(","))
            && self.eat_spaced("$")
        {
            names.push((self.offset() - 1, self.word()));
        }
        let declares = self.eat_spaced(":=");
        if names.is_empty() || !(declares || self.eat_spaced("=")) {
            self.rest = before;
            names.clear();
        }
        let mut stages = vec![self.command()?];
        while self.eat_spaced("|") {
            let stage = self.command()?;
            if !matches!(stage.base, Base::Call(..)) || !stage.fields.is_empty() {
                return Err((stage.offset, "only a function can follow |".into()));
            }
            stages.push(stage);
        }
        let slot = |(offset, name)| {
            if declares { self.declare(offset, name) } else { self.variable(offset, name) }
        };
        Ok(Pipeline { targets: names.into_iter().map(slot).collect::<Result<_, _>>()?, stages })
    }

    fn command(&mut self) -> Result<Term, Fault> {
        let mut head = self.term()?;
        if matches!(head.base, Base::Constant(Json::Null)) {
            return Err((head.offset, "nil is not a command".into()));
        }
        while !self.at_end() {
            match &mut head.base {
                _ if !self.skip_space() => return self.fail("expected a space or }}"),
                Base::Call(_, _, arguments) if head.fields.is_empty() => {
                    arguments.push(self.term()?)
                }
                _ => return self.fail("only a function takes arguments"),
            }
        }
        Ok(head)
    }

    fn term(&mut self) -> Result<Term, Fault> {
        self.skip_space();
        let offset = self.offset();
        let (base, mut fields) = (self.base(offset)?, Vec::new());
        while !matches!(base, Base::Constant(_)) && self.at_field() {
            self.advance(1);
            fields.push(self.word().into());
        }
        Ok(Term { offset, base, fields })
    }

    fn at_field(&self) -> bool {
        self.rest
            .strip_prefix('.')
            .is_some_and(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))
    }

    fn base(&mut self, offset: usize) -> Result<Base, Fault> {
        Ok(match self.rest.as_bytes() {
            [b'"' | b'`', ..] => Base::Constant(self.string()?.into()),
            [b'\'', ..] => match self.quoted("'")?.parse::<char>() {
                Ok(character) => Base::Constant(u32::from(character).into()),
                Err(_) => return Err((offset, "single quotes hold one character".into())),
            },
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => {
                let text = self.take(|c| c.is_ascii_alphanumeric() || "+-._".contains(c));
                Base::Constant(
                    number(text)
                        .ok_or_else(|| (offset, format!("invalid number {}", excerpt(text))))?,
                )
            }
            _ if self.at_field() || self.eat(".") => Base::Dot,
            _ if self.eat("$") => {
                let name = self.word();
                Base::Variable(self.variable(offset, name)?)
            }
            _ if self.eat("(") => {
                let inner = self.nested(|parser| parser.pipeline(1))?;
                if !self.eat_spaced(")") {
                    return Err((offset, "unclosed (".into()));
                }
                Base::Group(inner)
            }
            _ => match self.word() {
                "" => return self.fail("expected a value"),
                "nil" => Base::Constant(Json::Null),
                word @ ("true" | "false") => Base::Constant((word == "true").into()),
                word => match functions::find(word) {
                    Some((name, function)) => {
                        if function.varies() {
                            self.varying.get_or_insert((offset, name));
                        }
                        Base::Call(name, function, Vec::new())
                    }
                    None => {
                        let why = functions::omitted::reason(word).map(|why| format!(": {why}"));
                        let why = why.unwrap_or_default();
                        return Err((offset, format!("unknown function {}{why}", excerpt(word))));
                    }
                },
            },
        })
    }

    pub fn string(&mut self) -> Result<String, Fault> {
        self.quoted(if self.rest.starts_with('`') { "`" } else { "\"" })
    }

    fn quoted(&mut self, quote: &str) -> Result<String, Fault> {
        let (offset, raw, mut content) = (self.offset(), quote == "`", Vec::new());
        let fault = |reason: &str| (offset, reason.to_owned());
        if !self.eat(quote) {
            return Err(fault("expected a string"));
        }
        while !self.eat(quote) {
            let next = self.rest.chars().next().filter(|c| raw || *c != '\n');
            let next = next.ok_or_else(|| fault("unclosed string"))?;
            match self.advance(next.len_utf8()) {
                "\r" if raw => {}
                "\\" if !raw => {
                    match unescape(&mut self.rest).ok_or_else(|| fault("invalid escape"))? {
                        (byte, true) => content.push(byte as u8),
                        (character, false) => content.extend(character.to_string().bytes()),
                    }
                }
                plain => content.extend(plain.bytes()),
            }
        }
        String::from_utf8(content).map_err(|_| fault("the string is not UTF-8"))
    }

    fn declare(&mut self, offset: usize, name: &'a str) -> Result<usize, Fault> {
        if self.scope.variables.len() > MAX_VARIABLES {
            return Err((offset, format!("more than {MAX_VARIABLES} variables are in scope")));
        }
        let slot = self.scope.slots;
        self.scope.slots += 1;
        self.scope.variables.push((name, slot));
        Ok(slot)
    }

    fn variable(&self, offset: usize, name: &str) -> Result<usize, Fault> {
        let found = self.scope.variables.iter().rfind(|(known, _)| *known == name);
        found
            .map(|(_, slot)| *slot)
            .ok_or_else(|| (offset, format!("undefined variable {}", excerpt(&format!("${name}")))))
    }
}

pub(super) fn number(text: &str) -> Option<Json> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if unsigned.contains(['.', 'e']) => {
            return serde_json::Number::from_f64(text.parse().ok()?).map(Json::Number);
        }
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
    };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Json::from)
}
