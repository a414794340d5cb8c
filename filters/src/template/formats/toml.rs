//! Reads TOML with the toml crate, and writes it with nested tables indented.

use serde_json::{Map, Value as Json};
use toml::Value as Toml;
use toml_parser::{Source, lexer::TokenKind};

use crate::{
    template::{Outcome, heap::Heap},
    yaml,
};

const MAX_DEPTH: usize = 16;

/// Dates become strings.
pub(in crate::template) fn read(text: &str) -> Outcome<Json> {
    check_depth(text)?;
    let table = text.parse::<toml::Table>().map_err(|error| {
        let (line, _) = crate::cel::position(text, error.span().map_or(0, |span| span.start));
        format!("{}, at line {line}", error.message())
    })?;
    Ok(to_json(Toml::Table(table)))
}

/// A key whose value is nil is left out.
pub(in crate::template) fn write(fields: &Map<String, Json>, heap: &mut Heap) -> Outcome<String> {
    let mut out = String::new();
    table(fields, &[], &mut out, heap).map(|()| out)
}

/// The toml crate limits brackets and dotted keys each by itself, and their product overflows a stack.
fn check_depth(text: &str) -> Outcome<()> {
    // For each open bracket, what closes it and the depth outside it.
    let (mut open, mut base, mut dots) = (Vec::new(), 0, 0);
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Comma | TokenKind::Newline => dots = 0,
            kind @ (TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket) => {
                let is_table = kind == TokenKind::LeftCurlyBracket;
                let closer = if is_table {
                    TokenKind::RightCurlyBracket
                } else {
                    TokenKind::RightSquareBracket
                };
                open.push((closer, base));
                (base, dots) = (base + dots + 1, 0);
            }
            kind => {
                if let Some((_, outer)) = open.pop_if(|(closer, _)| *closer == kind) {
                    (base, dots) = (outer, 0);
                }
            }
        }
        if base + dots > MAX_DEPTH {
            return Err(format!("a key or value is nested more than {MAX_DEPTH} deep"));
        }
    }
    Ok(())
}

fn to_json(value: Toml) -> Json {
    match value {
        Toml::String(text) => text.into(),
        Toml::Integer(number) => number.into(),
        Toml::Float(number) => number.into(),
        Toml::Boolean(flag) => flag.into(),
        Toml::Datetime(time) => time.to_string().into(),
        Toml::Array(items) => items.into_iter().map(to_json).collect(),
        Toml::Table(fields) => fields.into_iter().map(|(key, it)| (key, to_json(it))).collect(),
    }
}

fn table(
    fields: &Map<String, Json>,
    path: &[&str],
    out: &mut String,
    heap: &mut Heap,
) -> Outcome<()> {
    let margin = "  ".repeat(path.len());
    for (name, value) in fields.iter().filter(|(_, it)| !it.is_null() && tables(it).is_empty()) {
        heap.append(out, &format!("{margin}{} = {}\n", key(name), inline(value)?))?;
    }
    for (name, value) in fields {
        let name = key(name);
        let inner = [path, &[&name]].concat();
        for fields in tables(value) {
            let (open, close) = if value.is_array() { ("[[", "]]") } else { ("[", "]") };
            let is_set_apart = !out.is_empty() && (path.is_empty() || value.is_array());
            heap.append(out, if is_set_apart { "\n" } else { "" })?;
            heap.append(out, &format!("{margin}{open}{}{close}\n", inner.join(".")))?;
            table(fields, &inner, out, heap)?;
        }
    }
    Ok(())
}

/// The tables, each under a header, that a value is written as.
fn tables(value: &Json) -> Vec<&Map<String, Json>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(Json::as_object).collect::<Option<_>>().unwrap_or_default()
}

fn inline(value: &Json) -> Outcome<String> {
    Ok(match value {
        Json::Null => return Err("a TOML list cannot hold nil".into()),
        Json::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        Json::Object(fields) => {
            let present = fields.iter().filter(|(_, it)| !it.is_null());
            let pairs = present.map(|(name, it)| Ok(format!("{} = {}", key(name), inline(it)?)));
            format!("{{{}}}", pairs.collect::<Outcome<Vec<_>>>()?.join(", "))
        }
        // TOML needs the same escapes as YAML.
        scalar => yaml::write(scalar),
    })
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare && !name.is_empty() { name.into() } else { yaml::write(&name.into()) }
}
