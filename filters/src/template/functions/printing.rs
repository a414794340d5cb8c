//! Go's `print` family, quoting and escaping.

use super::{Function, Heap, Outcome, fits, function};
use crate::template::value::Value::{self, Bool, Float, Int, Nil, Text};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("print", "VALUE...: As Go's `fmt.Sprint`", heap, values => Value::text(print(values, heap)?)),
    function!("println", "VALUE...: As `fmt.Sprintln`", heap, values => Value::text(join(values.iter(), " ", heap, |text| text)? + "\n")),
    function!("printf", "FORMAT VALUE...: As `fmt.Sprintf`", heap, [Text(format), values @ ..] => Value::text(printf(format, values, heap)?)),
    function!("cat", "VALUE...: Joined by spaces", heap, values => Value::text(join(present(values), " ", heap, |text| text)?)),
    function!("quote", "VALUE...: Each in double quotes, escaped", heap,
        values => Value::text(join(present(values), " ", heap, |text| quote(&text))?)),
    function!("squote", "VALUE...: Each in single quotes, not escaped", heap,
        values => Value::text(join(present(values), " ", heap, |text| format!("'{text}'"))?)),
    function!("join", "SEPARATOR LIST: The items as one text", heap,
        [Text(separator), Value::List(list)] => {
            heap.steps.spend(list.len())?;
            Value::text(join(present(list), separator, heap, |text| text)?)
        },
        [Text(_), Nil] => Value::text(""),
        [Text(_), single] => Value::text(heap.show(single)?)),
    function!("html", "VALUE...: Escaped for HTML", heap, values => Value::text(escape(&print(values, heap)?, |c| Some(match c {
        '"' | '\'' => format!("&#{};", c as u32),
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '\0' => "\u{fffd}".into(),
        _ => return None,
    })))),
    function!("js", "VALUE...: Escaped for JavaScript", heap, values => Value::text(escape(&print(values, heap)?, |c| match c {
        '\\' | '\'' | '"' => Some(format!("\\{c}")),
        _ => ("<>&=".contains(c) || is_unprintable(c)).then(|| format!("\\u{:04X}", c as u32)),
    }))),
    function!("urlquery", "VALUE...: Escaped for a query", heap, values => {
        let encoded: String = form_urlencoded::byte_serialize(print(values, heap)?.as_bytes()).collect();
        Value::text(encoded.replace('*', "%2A").replace("%7E", "~"))
    }),
];

fn present(values: &[Value]) -> impl Iterator<Item = &Value> {
    values.iter().filter(|value| !matches!(value, Nil))
}

fn join<'a>(
    values: impl Iterator<Item = &'a Value>,
    separator: &str,
    heap: &mut Heap,
    dress: fn(String) -> String,
) -> Outcome<String> {
    let mut out = String::new();
    for (place, value) in values.enumerate() {
        let text = dress(heap.show(value)?);
        heap.append(&mut out, if place > 0 { separator } else { "" })?;
        heap.append(&mut out, &text)?;
    }
    Ok(out)
}

/// Spaces separate neighbours of which neither is a string.
fn print(values: &[Value], heap: &mut Heap) -> Outcome<String> {
    let mut out = String::new();
    for run in values.chunk_by(|a, b| !matches!((a, b), (Text(_), _) | (_, Text(_)))) {
        let text = join(run.iter(), " ", heap, |text| text)?;
        heap.append(&mut out, &text)?;
    }
    Ok(out)
}

fn printf(mut format: &str, values: &[Value], heap: &mut Heap) -> Outcome<String> {
    let (mut out, mut values) = (String::new(), values.iter());
    while let Some((before, rest)) = format.split_once('%') {
        heap.append(&mut out, before)?;
        let (options, rest) =
            rest.split_at(rest.find(|c| !"+-.0123456789".contains(c)).unwrap_or(rest.len()));
        let verb = rest.chars().next().ok_or("the format ends inside a verb")?;
        format = &rest[verb.len_utf8()..];
        let text = match verb {
            '%' => "%".into(),
            _ => field(
                verb,
                options,
                values.next().ok_or("too few arguments for the format")?,
                heap,
            )?,
        };
        heap.append(&mut out, &text)?;
    }
    if values.next().is_some() {
        return Err("too many arguments for the format".into());
    }
    heap.append(&mut out, format).map(|()| out)
}

fn field(verb: char, options: &str, value: &Value, heap: &mut Heap) -> Outcome<String> {
    let (flags, sizes) =
        options.split_at(options.find(|c| !"+-0".contains(c)).unwrap_or(options.len()));
    let size = |digits: &str| {
        let size = format!("0{digits}").parse::<usize>().ok().filter(|size| *size <= 1000);
        size.ok_or("a width or precision is a number up to 1000")
    };
    let (width, precision) = match sizes.split_once('.') {
        Some((width, precision)) => (size(width)?, Some(size(precision)?)),
        None => (size(sizes)?, None),
    };
    let cut = |text: &str| text.chars().take(precision.unwrap_or(usize::MAX)).collect::<String>();
    let least = precision.unwrap_or(0);
    let digits = match (verb, value) {
        ('s' | 'v', Text(text)) => cut(text),
        ('q', Text(text)) => quote(&cut(text)),
        ('x', Text(text)) => text.bytes().map(|byte| format!("{byte:02x}")).collect(),
        ('d' | 'v', Int(number)) => format!("{:0least$}", number.unsigned_abs()),
        ('x', Int(number)) => format!("{:0least$x}", number.unsigned_abs()),
        ('X', Int(number)) => format!("{:0least$X}", number.unsigned_abs()),
        ('o', Int(number)) => format!("{:0least$o}", number.unsigned_abs()),
        ('b', Int(number)) => format!("{:0least$b}", number.unsigned_abs()),
        ('f', Float(number)) => format!("{:.*}", precision.unwrap_or(6), number.abs()),
        ('g' | 'v', Float(number)) if precision.is_none() => heap.show(&Float(number.abs()))?,
        ('v', _) | ('t', Bool(_)) | ('s', Value::List(_) | Value::Dict(_) | Value::Object(_))
            if precision.is_none() =>
        {
            heap.show(value)?
        }
        _ => return Err(format!("%{verb} cannot print {}", value.kind())),
    };
    fits(digits.len())?;
    let sign = match *value {
        Int(..0) => "-",
        Float(number) if number.is_sign_negative() => "-",
        Int(_) | Float(_) if flags.contains('+') && verb != 'v' => "+",
        _ => "",
    };
    let width = width.saturating_sub(sign.len());
    Ok(if flags.contains('-') {
        format!("{sign}{digits:<width$}")
    } else if flags.contains('0') {
        format!("{sign}{digits:0>width$}")
    } else {
        format!("{:>1$}", format!("{sign}{digits}"), width + sign.len())
    })
}

/// As Go's `%q`.
fn quote(text: &str) -> String {
    let escaped = escape(text, |c| match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
        Some(place) => Some(format!("\\{}", &"abfnrtv\\\""[place..=place])),
        None if c.is_ascii_control() => Some(format!("\\x{:02x}", c as u32)),
        None => is_unprintable(c).then(|| format!("\\u{:04x}", c as u32)),
    });
    format!("\"{escaped}\"")
}

fn is_unprintable(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
}

pub(super) fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match replacement(c) {
            Some(escaped) => out.push_str(&escaped),
            None => out.push(c),
        }
    }
    out
}
