//! Go's regular expressions, which users write, in the syntax of Rust's. Go's `\d`, `\w`, `\s` and
//! `\b` are ASCII, its classes have no nesting or set operators, and a stray `{` is a literal.
//! What only Rust would accept is refused.

const MOST_REPEATS: u32 = 1000;
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];
const PERL_CLASSES: [(char, &str); 3] = [('d', "0-9"), ('w', "0-9A-Za-z_"), ('s', r"\t\n\f\r ")];
const ASSERTIONS: [(&str, &str); 4] =
    [(r"\A", r"\A"), (r"\z", r"\z"), (r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)")];

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// How many classes may reach beyond ASCII, which makes them costly to compile.
    pub wide_classes: usize,
}

pub fn translate(source: &str) -> Result<Translation, String> {
    let mut reader = Reader { rest: source, out: Translation::default(), names: Vec::new() };
    let mut after_repeat = false;
    while !reader.rest.is_empty() {
        let is_repeat = reader.repeat()?;
        if is_repeat && after_repeat {
            return Err("a repetition cannot be repeated".into());
        } else if !is_repeat {
            reader.atom()?;
        }
        after_repeat = is_repeat;
    }
    Ok(reader.out)
}

struct Reader<'a> {
    rest: &'a str,
    out: Translation,
    names: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn repeat(&mut self) -> Result<bool, String> {
        let length = match self.rest.starts_with(['*', '+', '?']) {
            true => 1,
            false => counted_repeat(self.rest)?,
        };
        if length > 0 {
            self.copy(length + usize::from(self.rest[length..].starts_with('?')));
        }
        Ok(length > 0)
    }

    fn atom(&mut self) -> Result<(), String> {
        if let Some((_, written)) = ASSERTIONS.iter().find(|(it, _)| self.rest.starts_with(it)) {
            self.take(2);
            self.out.text.push_str(written);
        } else if self.skip(r"\Q") {
            let (quoted, after) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.rest = after;
            quoted.chars().for_each(|it| self.literal(it));
        } else if self.skip("(?") {
            self.group()?;
        } else if self.rest.starts_with('[') {
            self.class()?;
        } else if self.rest.starts_with(['(', ')', '|', '^', '$', '.']) {
            self.copy(1);
        } else if !self.escaped_class(false)? {
            let character = self.character()?;
            self.literal(character);
        }
        Ok(())
    }

    /// What follows `(?`.
    fn group(&mut self) -> Result<(), String> {
        if self.skip("P<") || self.skip("<") {
            let name = self.take_while(|it| it.is_ascii_alphanumeric() || it == '_');
            if name.is_empty() || !self.skip(">") {
                return Err("a group's name is not valid, and look-behind is not supported".into());
            }
            // Go takes names that Rust does not. Such a group keeps its number.
            let is_usable =
                !name.starts_with(|it: char| it.is_ascii_digit()) && !self.names.contains(&name);
            self.out.text += &if is_usable { format!("(?P<{name}>") } else { "(".into() };
            self.names.push(name);
            return Ok(());
        }
        let flags = self.take_while(|it| "imsU-".contains(it));
        if !self.rest.starts_with([':', ')']) {
            return Err("the flags are i, m, s and U, and look-ahead is not supported".into());
        }
        self.out.text += &format!("(?{flags}");
        self.copy(1);
        Ok(())
    }

    fn class(&mut self) -> Result<(), String> {
        self.copy(1 + usize::from(self.rest.starts_with("[^")));
        // A `]` that comes first is a member.
        loop {
            if !self.posix_class()? && !self.escaped_class(true)? {
                let low = self.character()?;
                self.literal(low);
                if !self.rest.starts_with("-]") && self.skip("-") {
                    let high = self.character()?;
                    self.out.wide_classes += usize::from(!high.is_ascii());
                    self.out.text.push('-');
                    self.literal(high);
                }
            }
            if self.rest.starts_with(']') {
                self.copy(1);
                return Ok(());
            }
        }
    }

    fn posix_class(&mut self) -> Result<bool, String> {
        let named = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]"));
        let Some((name, _)) = named else { return Ok(false) };
        if !POSIX_CLASSES.contains(&name.strip_prefix('^').unwrap_or(name)) {
            return Err("unknown POSIX class".into());
        }
        self.out.wide_classes += usize::from(name.starts_with('^'));
        self.copy(name.len() + 4);
        Ok(true)
    }

    fn escaped_class(&mut self, in_class: bool) -> Result<bool, String> {
        let letter = self.rest.strip_prefix('\\').and_then(|rest| rest.chars().next());
        let Some(letter) = letter else { return Ok(false) };
        let (lower, mut negated) = (letter.to_ascii_lowercase(), letter.is_ascii_uppercase());
        if let Some((_, members)) = PERL_CLASSES.iter().find(|(it, _)| *it == lower) {
            self.take(2);
            self.out.wide_classes += usize::from(in_class && negated);
            self.out.text += &format!("[{}{members}]", if negated { "^" } else { "" });
        } else if lower == 'p' {
            self.take(2);
            let braced = self.skip("{");
            negated ^= braced && self.skip("^");
            let name = match braced {
                true => self.take_while(|it| it.is_ascii_alphabetic() || "_- ".contains(it)),
                false => self.take(usize::from(self.rest.starts_with(|it: char| it.is_ascii()))),
            };
            if name.is_empty() || braced && !self.skip("}") {
                return Err("unknown Unicode class".into());
            }
            self.out.wide_classes += 1;
            self.out.text += &format!(r"\{}{{{name}}}", if negated { 'P' } else { 'p' });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// One character, plain or escaped.
    fn character(&mut self) -> Result<char, String> {
        let escaped = self.skip(r"\");
        let first = self.rest.chars().next().ok_or("it ends in a class or an escape")?;
        let from_first = self.rest;
        self.take(first.len_utf8());
        let code = |digits: &str, radix| {
            let digits = Some(digits).filter(|it| it.chars().all(|it| it.is_digit(radix)))?;
            char::from_u32(u32::from_str_radix(digits, radix).ok()?)
        };
        let character = match first {
            _ if !escaped || first.is_ascii() && !first.is_ascii_alphanumeric() => Some(first),
            '0'..='7' => {
                let more = self.rest.chars().take(2).take_while(|it| it.is_digit(8)).count();
                self.take(more);
                // One digit alone would be a back-reference.
                code(&from_first[..=more], 8).filter(|_| first == '0' || more > 0)
            }
            'x' if self.skip("{") => {
                code(self.take_while(|it| it.is_ascii_hexdigit()), 16).filter(|_| self.skip("}"))
            }
            'x' if self.rest.is_char_boundary(2) => code(self.take(2), 16),
            _ => "afnrtv"
                .chars()
                .zip("\x07\x0c\n\r\t\x0b".chars())
                .find(|it| it.0 == first)
                .map(|it| it.1),
        };
        character.ok_or_else(|| format!("the escape \\{first} is not valid"))
    }

    fn literal(&mut self, character: char) {
        self.out.text += &regex::escape(character.encode_utf8(&mut [0; 4]));
    }

    fn copy(&mut self, length: usize) {
        let taken = self.take(length);
        self.out.text += taken;
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|after| self.rest = after).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start_matches(belongs).len())
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, after) = self.rest.split_at(length);
        self.rest = after;
        taken
    }
}

/// The length of the `{n}`, `{n,}` or `{n,m}` that opens `text`, or else zero.
fn counted_repeat(text: &str) -> Result<usize, String> {
    let Some(rest) = text.strip_prefix('{') else { return Ok(0) };
    let after = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ',');
    let inside = &rest[..rest.len() - after.len()];
    let (least, most) = inside.split_once(',').unwrap_or((inside, ""));
    let counts = [least, if most.is_empty() { least } else { most }];
    let is_count =
        |it: &&str| *it == "0" || !it.is_empty() && !it.starts_with('0') && !it.contains(',');
    if !after.starts_with('}') || !counts.iter().all(is_count) {
        return Ok(0);
    }
    match counts.iter().all(|it| it.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)) {
        true => Ok(inside.len() + 2),
        false => Err(format!("a repetition count is at most {MOST_REPEATS}")),
    }
}
