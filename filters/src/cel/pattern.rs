//! Regular expressions as Go reads them, charged by their worst case to compile and to search.

use regex_automata::{
    Input,
    nfa::thompson::{self, pikevm::PikeVM},
    util::{captures::Captures, syntax},
};

use super::{budget::Budget, excerpt};
use crate::go_regex::{Translation, translate};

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
        let refuse =
            |cause: &str| format!("invalid regular expression {}: {cause}", excerpt(source));
        budget.spend(20 + source.len())?;
        let Translation { text, wide_classes } = translate(source).map_err(|it| refuse(&it))?;
        // Folding the case of a wide class visits each of its characters.
        let flags =
            |group: &str| group.split([':', ')', '<']).next().is_some_and(|f| f.contains('i'));
        let folds = source.split("(?").skip(1).any(flags);
        budget.spend(wide_classes * if folds { 10_000 } else { 50 })?;
        let built = PikeVM::builder()
            .syntax(syntax::Config::new().nest_limit(40))
            .thompson(thompson::Config::new().nfa_size_limit(Some(MAX_COMPILED_BYTES)))
            .build(&text);
        budget.spend(built.as_ref().map_or(10_000, |machine| machine.get_nfa().states().len()))?;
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
