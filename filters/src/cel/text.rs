//! The conventions of source text and messages that expressions and templates share.

/// The line and column, from 1 and in characters, of a byte offset.
pub(crate) fn position(source: &str, offset: usize) -> (usize, usize) {
    let before = &source[..source.floor_char_boundary(offset)];
    (before.matches('\n').count() + 1, before.chars().rev().take_while(|c| *c != '\n').count() + 1)
}

/// The start of a user's text, quoted for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(100)];
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// A float as Go's `%v` prints it.
pub(crate) fn go_float(number: f64) -> String {
    let scientific = format!("{number:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ if number.is_infinite() => if number > 0.0 { "+Inf" } else { "-Inf" }.into(),
        _ => number.to_string(),
    }
}

/// Reads what follows a backslash, in CEL or in Go: a character, and whether it was written as a byte.
pub(crate) fn unescape(rest: &mut &str) -> Option<(char, bool)> {
    let first = rest.chars().next()?;
    let (start, end, radix) = match first {
        'x' | 'X' => (1, 3, 16),
        'u' => (1, 5, 16),
        'U' => (1, 9, 16),
        '0'..='3' => (0, 3, 8),
        _ => {
            let place = "abfnrtv\\'\"`?".find(first)?;
            *rest = &rest[1..];
            return Some((b"\x07\x08\x0c\n\r\t\x0b\\'\"`?"[place].into(), false));
        }
    };
    let digits = rest.get(start..end).filter(|digits| !digits.starts_with('+'))?;
    *rest = &rest[end..];
    Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, end == 3))
}
