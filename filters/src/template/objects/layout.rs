//! Writes and reads times by Go's layouts, which spell out `Mon Jan 2 15:04:05 MST 2006`.

use k8s_openapi::jiff::{
    Zoned,
    fmt::strtime::BrokenDownTime,
    tz::{Offset, TimeZone},
};

/// A layout's words as `strftime` has them. Of two that start alike, the longer is first.
#[rustfmt::skip]
const FIELDS: [(&str, &str); 21] = [
    ("January", "%B"), ("Jan", "%b"), ("Monday", "%A"), ("Mon", "%a"), ("2006", "%Y"),
    ("002", "%j"), ("01", "%m"), ("02", "%d"), ("03", "%I"), ("04", "%M"), ("05", "%S"),
    ("06", "%y"), ("15", "%H"), ("1", "%-m"), ("_2", "%e"), ("2", "%-d"), ("3", "%-I"),
    ("4", "%-M"), ("5", "%-S"), ("PM", "%p"), ("pm", "%P"),
];
/// What follows the `Z` or `-` of an offset.
const OFFSETS: [&str; 5] = ["07:00:00", "070000", "07:00", "0700", "07"];

enum Part {
    Literal,
    Field(&'static str),
    Fraction,
    Offset,
    ZoneName,
}

pub fn format(layout: &str, time: &Zoned) -> String {
    let write = |(part, word): (Part, &str)| match part {
        Part::Literal => word.to_owned(),
        Part::Field(directive) => time.strftime(directive).to_string(),
        Part::Fraction => {
            let digits = format!("{}{:09}", &word[..1], time.subsec_nanosecond());
            let digits = &digits[..word.len().min(10)];
            let unwanted: &[char] = if word.ends_with('9') { &['0', '.', ','] } else { &[] };
            digits.trim_end_matches(unwanted).to_owned()
        }
        Part::Offset if word.starts_with('Z') && time.offset().is_zero() => "Z".into(),
        Part::Offset => {
            let full = time.strftime("%::z").to_string();
            full.chars().filter(|c| *c != ':' || word.contains(':')).take(word.len()).collect()
        }
        Part::ZoneName => time.strftime("%Z").to_string(),
    };
    parts(layout).map(write).collect()
}

/// `zone` holds unless the text has an offset. What the layout lacks is as on 1 January of year 0.
pub fn parse(layout: &str, mut text: &str, mut zone: TimeZone) -> Option<Zoned> {
    let (mut directives, mut fields, mut nanoseconds) = (String::new(), String::new(), 0);
    let mut parts = parts(layout).peekable();
    while let Some((part, word)) = parts.next() {
        match part {
            Part::Literal => text = text.strip_prefix(word)?,
            Part::Field(directive) => {
                let (_, length) = BrokenDownTime::parse_prefix(directive, text).ok()?;
                let (field, rest) = text.split_at_checked(length)?;
                directives.extend([directive, "|"]);
                fields.extend([field, "|"]);
                text = rest;
                // Seconds may have a fraction that the layout does not mention.
                if directive.ends_with('S') && !matches!(parts.peek(), Some((Part::Fraction, _))) {
                    nanoseconds = fraction(&mut text)?;
                }
            }
            Part::Fraction => nanoseconds = fraction(&mut text)?,
            Part::Offset => zone = TimeZone::fixed(offset(word, &mut text)?),
            Part::ZoneName => {
                let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
                if text.starts_with("UTC") {
                    zone = TimeZone::UTC;
                }
                text = (text.len() - rest.len() >= 3).then_some(rest)?;
            }
        }
    }
    let mut read = BrokenDownTime::parse(directives, fields).ok().filter(|_| text.is_empty())?;
    read.set_year(read.year().or(Some(0))).ok()?;
    if read.day_of_year().is_none() {
        read.set_month(read.month().or(Some(1))).ok()?;
        read.set_day(read.day().or(Some(1))).ok()?;
    }
    read.set_weekday(None);
    read.set_hour(read.hour().or(Some(0))).ok()?;
    read.set_minute(read.minute().or(Some(0))).ok()?;
    read.set_second(read.second().or(Some(0))).ok()?;
    read.set_subsec_nanosecond(Some(nanoseconds)).ok()?;
    read.to_datetime().ok()?.to_zoned(zone).ok()
}

fn fraction(text: &mut &str) -> Option<i32> {
    let after = text.strip_prefix(['.', ',']).unwrap_or_default();
    let (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
    if !digits.is_empty() {
        *text = rest;
    }
    format!("{digits:0<9.9}").parse().ok()
}

fn offset(word: &str, text: &mut &str) -> Option<Offset> {
    if let Some(rest) = text.strip_prefix('Z').filter(|_| word.starts_with('Z')) {
        *text = rest;
        return Some(Offset::UTC);
    }
    let (written, rest) = text.split_at_checked(word.len())?;
    *text = rest;
    let digits = format!("{:0<6}", written.strip_prefix(['+', '-'])?.replace(':', ""));
    let number = i32::try_from(digits.parse::<u32>().ok()?).ok()?;
    let seconds = number / 10_000 * 3600 + number / 100 % 100 * 60 + number % 100;
    Offset::from_seconds(if written.starts_with('-') { -seconds } else { seconds }).ok()
}

fn parts(mut layout: &str) -> impl Iterator<Item = (Part, &str)> {
    std::iter::from_fn(move || {
        let (part, length) = first_part(layout)?;
        let (word, rest) = layout.split_at(length);
        layout = rest;
        Some((part, word))
    })
}

fn first_part(layout: &str) -> Option<(Part, usize)> {
    let first = layout.chars().next()?;
    let rest = &layout[first.len_utf8()..];
    let opens = |word: &str| match layout.strip_prefix(word) {
        // "Janet" and "Month" are text, and `_2006` is a year after an underscore.
        Some(after) if matches!(word, "Jan" | "Mon") => !after.starts_with(char::is_lowercase),
        Some(after) if word == "_2" => !after.starts_with("006"),
        after => after.is_some(),
    };
    let special = match (first, rest.chars().next()) {
        ('M', _) if rest.starts_with("ST") => Some((Part::ZoneName, 3)),
        ('Z' | '-', _) => {
            OFFSETS.iter().find(|it| rest.starts_with(**it)).map(|it| (Part::Offset, 1 + it.len()))
        }
        ('.' | ',', Some(digit @ ('0' | '9'))) => {
            let after = rest.trim_start_matches(digit);
            let ends = !after.starts_with(|c: char| c.is_ascii_digit());
            ends.then_some((Part::Fraction, layout.len() - after.len()))
        }
        _ => {
            let field = FIELDS.iter().find(|(word, _)| opens(word));
            field.map(|(word, directive)| (Part::Field(directive), word.len()))
        }
    };
    special.or(Some((Part::Literal, first.len_utf8())))
}
