//! Splits an expression into tokens.

use super::{Outcome, Parsed, unescape, value::Value};

#[derive(Clone, Debug)]
pub(super) enum Token<'a> {
    Name(&'a str),
    /// A field name in backticks.
    Quoted(&'a str),
    Symbol(&'static str),
    /// An int before its sign is known.
    Whole(u64),
    Literal(Value),
    End,
}

const SYMBOLS: &str = "&& || == != <= >= < > ! + - * / % ? : . , ( ) [ ] { }";

/// Each token with its offset.
pub(super) fn tokens(source: &str) -> Parsed<Vec<(usize, Token<'_>)>> {
    let (mut tokens, mut rest) = (Vec::new(), source);
    loop {
        rest = rest.trim_ascii_start();
        let offset = source.len() - rest.len();
        if rest.is_empty() {
            return Ok(tokens);
        } else if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n');
        } else {
            tokens.push((offset, token(&mut rest).map_err(|reason| (offset, reason))?));
        }
    }
}

fn token<'a>(rest: &mut &'a str) -> Outcome<Token<'a>> {
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        return number(rest).ok_or_else(|| "invalid number".into());
    }
    let word = take(rest, |c| c.is_ascii_alphanumeric() || c == '_');
    let prefix = word.to_ascii_lowercase();
    if rest.starts_with(['"', '\'']) && ["", "r", "b", "br", "rb"].contains(&prefix.as_str()) {
        return string(rest, prefix.contains('r'), prefix.contains('b')).map(Token::Literal);
    }
    Ok(match word {
        "true" | "false" => Token::Literal(Value::Bool(word == "true")),
        "null" => Token::Literal(Value::Null),
        "in" => Token::Symbol("in"),
        "" if rest.starts_with('`') => {
            let (name, after) = rest[1..].split_once('`').ok_or("unclosed backtick")?;
            *rest = after;
            Token::Quoted(name)
        }
        "" => {
            let symbol = SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol));
            let first = rest.chars().next().unwrap_or_default();
            let symbol = symbol.ok_or_else(|| format!("unexpected character {first:?}"))?;
            *rest = &rest[symbol.len()..];
            Token::Symbol(symbol)
        }
        name => Token::Name(name),
    })
}

fn take<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    taken
}

fn number(rest: &mut &str) -> Option<Token<'static>> {
    let start = *rest;
    let whole = if let Some(digits) = rest.strip_prefix("0x") {
        *rest = digits;
        u64::from_str_radix(take(rest, |c| c.is_ascii_hexdigit()), 16)
    } else {
        let digits = take(rest, |c| c.is_ascii_digit());
        for lead in [".", "e", "E", "e+", "E+", "e-", "E-"] {
            let after = rest.strip_prefix(lead).unwrap_or_default();
            if after.starts_with(|c: char| c.is_ascii_digit()) {
                *rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
            }
        }
        let text = &start[..start.len() - rest.len()];
        if text != digits {
            let double = text.parse().ok().filter(|double: &f64| double.is_finite())?;
            return Some(Token::Literal(Value::Double(double)));
        }
        digits.parse()
    };
    let Some(after) = rest.strip_prefix(['u', 'U']) else { return whole.ok().map(Token::Whole) };
    *rest = after;
    Some(Token::Literal(Value::Uint(whole.ok()?)))
}

fn string(rest: &mut &str, raw: bool, bytes: bool) -> Outcome {
    let triple = rest.starts_with("'''") || rest.starts_with("\"\"\"");
    let (quote, mut inside) = rest.split_at(if triple { 3 } else { 1 });
    let mut content = Vec::new();
    while !inside.starts_with(quote) {
        let mut next =
            inside.chars().next().filter(|c| triple || *c != '\n').ok_or("unclosed string")?;
        inside = &inside[next.len_utf8()..];
        if next == '\\' && !raw {
            let is_byte;
            (next, is_byte) = unescape(&mut inside).ok_or("invalid escape in a string")?;
            if bytes && is_byte {
                content.push(next as u8);
                continue;
            }
        }
        content.extend(next.encode_utf8(&mut [0; 4]).bytes());
    }
    *rest = &inside[quote.len()..];
    Ok(if bytes {
        Value::Bytes(content.into())
    } else {
        Value::text(String::from_utf8_lossy(&content))
    })
}
