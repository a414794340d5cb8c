//! Regular expressions. A count may stand before or after the text; a negative one means all.

use regex_automata::{PatternID, util::captures::Captures};

use super::{Function, Heap, Outcome, function, printing::escape};
use crate::{
    cel::pattern::Pattern,
    template::value::Value::{self, Bool, Int, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("regexMatch mustRegexMatch", "REGEX TEXT: Whether it matches", heap, [Text(regex), Text(text)] => Bool(!search(regex, text, 1, heap)?.is_empty())),
    function!("regexFind mustRegexFind", "REGEX TEXT: The first match", heap, [Text(regex), Text(text)] => first(regex, text, whole, heap)?),
    function!("regexFindAll mustRegexFindAll", "REGEX TEXT COUNT: The matches", heap,
        [Text(regex), Text(text), Int(most)] | [Text(regex), Int(most), Text(text)] => all(regex, text, *most, whole, heap)?),
    function!("regexFindGroups", "REGEX TEXT: The first match and its groups, as a list", heap, [Text(regex), Text(text)] => first(regex, text, groups, heap)?),
    function!("regexFindAllGroups", "REGEX COUNT TEXT: Such a list for each match", heap,
        [Text(regex), Text(text), Int(most)] | [Text(regex), Int(most), Text(text)] => all(regex, text, *most, groups, heap)?),
    function!("regexFindNamed", "REGEX TEXT: The first match's named groups, as a dict", heap, [Text(regex), Text(text)] => first(regex, text, named, heap)?),
    function!("regexFindAllNamed", "REGEX COUNT TEXT: Such a dict for each match", heap,
        [Text(regex), Text(text), Int(most)] | [Text(regex), Int(most), Text(text)] => all(regex, text, *most, named, heap)?),
    function!("regexReplaceAll mustRegexReplaceAll", "REGEX TEXT NEW: Each match replaced; `${1}` is a group", heap,
        [Text(regex), Text(text), Text(new)] => replace(regex, text, new, true, heap)?),
    function!("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "REGEX TEXT NEW: The same, with `$` as itself", heap,
        [Text(regex), Text(text), Text(new)] => replace(regex, text, new, false, heap)?),
    function!("regexSplit mustRegexSplit", "REGEX TEXT COUNT: The parts between matches", heap,
        [Text(regex), Text(text), Int(most)] | [Text(regex), Int(most), Text(text)] => split(regex, text, *most, heap)?),
    function!("regexQuoteMeta", "TEXT: A regular expression that matches just this text", _,
        [Text(text)] => Value::text(escape(text, |c| r"\.+*?()|[]{}^$".contains(c).then(|| format!("\\{c}"))))),
];

/// Makes a value of a match, or of none.
type Shape = fn(Option<&Captures>, &str, &mut Heap) -> Outcome;

fn search(regex: &str, text: &str, most: i64, heap: &mut Heap) -> Outcome<Vec<Captures>> {
    let limit = usize::try_from(most).unwrap_or(usize::MAX);
    Pattern::compile(regex, &mut heap.steps)?.find(text, limit, &mut heap.steps)
}

fn first(regex: &str, text: &str, shape: Shape, heap: &mut Heap) -> Outcome {
    shape(search(regex, text, 1, heap)?.first(), text, heap)
}

fn all(regex: &str, text: &str, most: i64, shape: Shape, heap: &mut Heap) -> Outcome {
    let found = search(regex, text, most, heap)?;
    let values = found.iter().map(|it| shape(Some(it), text, heap)).collect::<Outcome<Vec<_>>>()?;
    heap.list(values)
}

fn group(found: Option<&Captures>, index: usize, text: &str, heap: &mut Heap) -> Outcome {
    let part = found.and_then(|it| text.get(it.get_group(index)?.range())).unwrap_or_default();
    heap.visit(part.len()).map(|()| Value::text(part))
}

fn whole(found: Option<&Captures>, text: &str, heap: &mut Heap) -> Outcome {
    group(found, 0, text, heap)
}

fn groups(found: Option<&Captures>, text: &str, heap: &mut Heap) -> Outcome {
    let parts = (0..found.map_or(0, Captures::group_len)).map(|it| group(found, it, text, heap));
    parts.collect::<Outcome<Vec<_>>>().and_then(|parts| heap.list(parts))
}

fn named(found: Option<&Captures>, text: &str, heap: &mut Heap) -> Outcome {
    let names = found.into_iter().flat_map(|it| it.group_info().pattern_names(PatternID::ZERO));
    let names = names.enumerate().filter_map(|(index, name)| Some((index, name?)));
    let entries = names.map(|(index, name)| Ok((name.into(), group(found, index, text, heap)?)));
    entries.collect::<Outcome<Vec<_>>>().and_then(|entries| heap.dict(entries))
}

fn replace(regex: &str, text: &str, new: &str, expands: bool, heap: &mut Heap) -> Outcome {
    let references = if expands { new.matches('$').count() } else { 0 };
    let (mut out, mut copied) = (String::new(), 0);
    for groups in search(regex, text, -1, heap)? {
        let Some(whole) = groups.get_match() else { continue };
        heap.steps.spend(references.saturating_mul(1 + new.len() / 100))?;
        heap.bytes.spend(new.len() + references.saturating_mul(whole.len()))?;
        heap.append(&mut out, text.get(copied..whole.start()).unwrap_or_default())?;
        match expands {
            true => groups.interpolate_string_into(text, new, &mut out),
            false => out.push_str(new),
        }
        copied = whole.end();
    }
    heap.append(&mut out, text.get(copied..).unwrap_or_default()).map(|()| Value::text(out))
}

/// As in Go, an empty match at either end of the text separates nothing.
fn split(regex: &str, text: &str, most: i64, heap: &mut Heap) -> Outcome {
    let limit = usize::try_from(most).unwrap_or(usize::MAX);
    let found = search(regex, text, most.saturating_add(most.signum()), heap)?;
    let cuts = found.iter().filter_map(Captures::get_match);
    let cuts = cuts.filter(|cut| cut.end() > 0 && cut.start() < text.len());
    let (mut parts, mut start) = (Vec::new(), 0);
    for cut in cuts.take(limit.saturating_sub(1)) {
        parts.push(text.get(start..cut.start()));
        start = cut.end();
    }
    parts.push(text.get(start..));
    heap.list(parts.into_iter().flatten().take(limit).map(Value::text))
}
