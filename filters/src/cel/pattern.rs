//! Regular expressions as Go reads them, charged by their worst case to compile and to search.

use regex_automata::{
    Input,
    nfa::thompson::{self, pikevm::PikeVM},
    util::{captures::Captures, syntax},
};

use super::{budget::Budget, excerpt};

const MAX_LENGTH: usize = 2048;
const MAX_COMPILED_BYTES: usize = 256 * 1024;
const MAX_GROUPS: usize = 32;

#[derive(Debug)]
pub(crate) struct Pattern(PikeVM);

impl Pattern {
    pub fn compile(source: &str, budget: &mut Budget) -> Result<Self, String> {
        if source.len() > MAX_LENGTH {
            return Err(format!("a regular expression has at most {MAX_LENGTH} bytes"));
        }
        let (translated, wide_classes) = translate(source);
        // Folding the case of a wide class visits each of its characters.
        let flags =
            |group: &str| group.split([':', ')', '<']).next().is_some_and(|f| f.contains('i'));
        let folds = source.split("(?").skip(1).any(flags);
        budget.spend(20 + source.len() + wide_classes * if folds { 10_000 } else { 50 })?;
        let built = PikeVM::builder()
            .syntax(syntax::Config::new().nest_limit(40))
            .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)))
            .build(&translated);
        budget.spend(built.as_ref().map_or(10_000, |machine| machine.get_nfa().states().len()))?;
        let refuse =
            |cause: &str| format!("invalid regular expression {}: {cause}", excerpt(source));
        let machine = built.map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
            refuse(cause.lines().last().unwrap_or_default().trim_start_matches("error: "))
        })?;
        if machine.get_nfa().group_info().all_group_len() > MAX_GROUPS + 1 {
            return Err(refuse(&format!("more than {MAX_GROUPS} capturing groups")));
        }
        Ok(Self(machine))
    }

    /// The first `limit` matches.
    pub fn find(
        &self,
        text: &str,
        limit: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Captures>, String> {
        let states = self.0.get_nfa().states().len();
        budget.spend(states / 20)?;
        let mut cache = self.0.create_cache();
        let (mut found, mut start, mut last_end) = (Vec::new(), 0, None);
        while found.len() < limit && start <= text.len() {
            // Any search may read to the end, however near its match lies.
            budget.spend(1 + (text.len() - start + 1).saturating_mul(states) / 100)?;
            let mut groups = self.0.create_captures();
            self.0.search(&mut cache, &Input::new(text).range(start..), &mut groups);
            let Some(whole) = groups.get_match() else { break };
            start = whole.end() + usize::from(whole.is_empty());
            if last_end.replace(whole.end()) != Some(whole.end()) {
                found.push(groups);
            }
        }
        Ok(found)
    }

    /// The text of the first `limit` matches.
    pub fn find_text<'a>(
        &self,
        text: &'a str,
        limit: usize,
        budget: &mut Budget,
    ) -> Result<Vec<&'a str>, String> {
        let found = self.find(text, limit, budget)?;
        Ok(found.iter().filter_map(|groups| text.get(groups.get_match()?.range())).collect())
    }
}

/// Rewrites what Rust reads differently: Go's `\d`, `\w`, `\s` and `\b` are ASCII, and its classes
/// have no nesting or set operators. Also counts what may make a class reach beyond ASCII.
fn translate(source: &str) -> (String, usize) {
    let (mut out, mut wide, mut rest) = (String::new(), 0, source);
    let mut class_start = None;
    while let Some(first) = rest.chars().next() {
        let in_class = class_start.is_some();
        let length = match first {
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' if in_class && rest.starts_with("[:") => {
                let after =
                    rest[2..].trim_start_matches(|c: char| c == '^' || c.is_ascii_lowercase());
                after.strip_prefix(":]").map_or(1, |after| rest.len() - after.len())
            }
            '[' if !in_class && rest.starts_with("[^") => 2,
            _ => first.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        let escapes_wide = [r"\p", r"\P", r"\x", r"\u", r"\U"].contains(&piece);
        let negated = [r"\D", r"\W", r"\S"].contains(&piece) || piece.starts_with("[:^");
        let ends_range = !piece.is_ascii() && out.ends_with('-');
        wide += usize::from(escapes_wide || (in_class && (negated || ends_range)));
        match piece {
            "[" | "[^" if !in_class => class_start = Some(after.len()),
            "]" if class_start != Some(rest.len()) => class_start = None,
            _ => {}
        }
        let written = match piece {
            r"\d" => "[0-9]",
            r"\D" => "[^0-9]",
            r"\w" => "[0-9A-Za-z_]",
            r"\W" => "[^0-9A-Za-z_]",
            r"\s" => r"[\t\n\f\r ]",
            r"\S" => r"[^\t\n\f\r ]",
            r"\b" => r"(?-u:\b)",
            r"\B" => r"(?-u:\B)",
            r"\<" => "<",
            r"\>" => ">",
            "[" if in_class => r"\[",
            "&" => r"\&",
            "~" => r"\~",
            "-" if in_class && out.ends_with('-') => r"\-",
            _ => piece,
        };
        out.push_str(written);
        rest = after;
    }
    (out, wide)
}
