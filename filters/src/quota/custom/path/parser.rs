//! Reads a JSONPath. As in kubectl, neither filters nor unions nest, which bounds the depth.

use std::cmp::Ordering::{Equal, Greater, Less};

use serde_json::Value;

use super::{Comparison, JsonPath, Operand, Step};

const MAX_LENGTH: usize = 1024;
/// What ends a field's name, unless a backslash comes before it. kubectl lets a name hold the
/// characters of a comparison, so a mistyped one would quietly select nothing.
const ENDS_A_NAME: &str = " .,[]$@{}()!<>=";
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("must start with a dot, as in .spec.replicas")]
    NoDot,
    #[error("has more than {MAX_LENGTH} characters")]
    TooLong,
    #[error("must not hold a tab or a line break")]
    LineBreak,
    #[error("needs {what} at character {position}")]
    Expected { what: &'static str, position: usize },
}

impl SyntaxError {
    /// `rest` is the end of `text`, from the place of the error.
    pub fn expected(what: &'static str, text: &str, rest: &str) -> Self {
        Self::Expected { what, position: text.chars().count() - rest.chars().count() + 1 }
    }
}

pub(super) fn prefix(text: &str) -> Result<(JsonPath, &str), SyntaxError> {
    if text.chars().nth(MAX_LENGTH).is_some() {
        return Err(SyntaxError::TooLong);
    }
    if text.contains(['\n', '\r', '\t']) {
        return Err(SyntaxError::LineBreak);
    }
    if !text.starts_with('.') {
        return Err(SyntaxError::NoDot);
    }
    let mut parser = Parser { rest: text };
    let path = parser.path(true).map_err(|what| SyntaxError::expected(what, text, parser.rest))?;
    Ok((path, parser.rest))
}

struct Parser<'a> {
    rest: &'a str,
}

/// The error is what was expected.
type Parsed<T> = Result<T, &'static str>;

impl Parser<'_> {
    fn path(&mut self, may_filter: bool) -> Parsed<JsonPath> {
        let mut steps = Vec::new();
        loop {
            if steps.last() != Some(&Step::Descendants) && self.eat("..") {
                steps.push(Step::Descendants);
                if !self.rest.starts_with(['.', '[']) {
                    steps.push(self.field(ENDS_A_NAME)?);
                }
            } else if self.eat(".") {
                steps.push(self.field(ENDS_A_NAME)?);
            } else if may_filter && self.eat("[?(") {
                steps.push(self.filter()?);
            } else if self.eat("[") {
                let mut members = vec![self.member()?];
                while self.eat(",") {
                    members.push(self.member()?);
                }
                self.require("]")?;
                match &mut members[..] {
                    [only] => steps.append(&mut only.0),
                    _ => steps.push(Step::Union(members)),
                }
            } else {
                return Ok(JsonPath(steps));
            }
        }
    }

    fn field(&mut self, ends: &str) -> Parsed<Step> {
        let is_wildcard = self.rest.starts_with('*');
        match self.until(ends) {
            name if name.is_empty() => Err("the name of a field"),
            name if is_wildcard && name == "*" => Ok(Step::Children),
            name => Ok(Step::Field(name)),
        }
    }

    /// One of the things between square brackets.
    fn member(&mut self) -> Parsed<JsonPath> {
        self.skip_blanks();
        let mut steps = Vec::new();
        if self.eat("*") {
            steps.push(Step::Slice(None, None, 1));
        } else if self.eat("'") {
            // kubectl splits at a dot even between quotes.
            while steps.is_empty() || self.eat(".") {
                steps.push(self.field(".'")?);
            }
            self.require("'")?;
        } else {
            steps.push(self.slice()?);
        }
        self.skip_blanks();
        Ok(JsonPath(steps))
    }

    fn slice(&mut self) -> Parsed<Step> {
        let start = self.integer()?;
        if !self.eat(":") {
            return start.map(Step::Index).ok_or("an index, a slice, * or a key in single quotes");
        }
        let end = self.integer()?;
        let stride = if self.eat(":") { self.integer()? } else { None };
        let stride = usize::try_from(stride.unwrap_or(1)).ok().filter(|it| *it > 0);
        Ok(Step::Slice(start, end, stride.ok_or("a step above zero")?))
    }

    fn integer(&mut self) -> Parsed<Option<i64>> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        let digits = &self.rest[..self.rest.len() - rest.len()];
        let number = (!digits.is_empty()).then(|| digits.parse()).transpose();
        number.or(Err("an integer")).inspect(|_| self.rest = rest)
    }

    fn filter(&mut self) -> Parsed<Step> {
        let left = self.operand()?;
        let test = match COMPARISONS.into_iter().find(|(sign, _)| self.eat(sign)) {
            Some((_, comparison)) => Some((comparison, self.operand()?)),
            None if self.rest.starts_with(')') => None,
            None => return Err("one of == != < <= > >= )"),
        };
        self.require(")]").map(|()| Step::Filter(left, test))
    }

    fn operand(&mut self) -> Parsed<Operand> {
        self.skip_blanks();
        let operand = if self.eat("@") || self.rest.starts_with('.') {
            Operand::Path(self.path(false)?)
        } else if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            let text = self.until(quote);
            self.require(quote)?;
            Operand::Literal(text.into())
        } else {
            let length = self.rest.find([' ', ')', '!', '<', '>', '=']).unwrap_or(self.rest.len());
            let (word, rest) = self.rest.split_at(length);
            let literal = serde_json::from_str(word.strip_prefix('+').unwrap_or(word)).ok();
            let literal = literal.filter(|it: &Value| it.is_number() || it.is_boolean());
            let literal = literal.ok_or("@, a number, true, false or a string in quotes")?;
            self.rest = rest;
            Operand::Literal(literal)
        };
        self.skip_blanks();
        Ok(operand)
    }

    /// The text before the first of `ends` that no backslash escapes.
    fn until(&mut self, ends: &str) -> String {
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        while let Some(next) = characters.next().filter(|it| !ends.contains(*it)) {
            text.extend(if next == '\\' { characters.next() } else { Some(next) });
            self.rest = characters.as_str();
        }
        text
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(' ');
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, token: &'static str) -> Parsed<()> {
        self.eat(token).then_some(()).ok_or(token)
    }
}
