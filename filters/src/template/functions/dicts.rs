//! Functions on dicts. Sprig puts the dict first and Sprout puts it last; both orders work.

use std::{cell::RefCell, collections::BTreeSet};

use super::{Function, Heap, Outcome, function};
use crate::template::value::{
    Entries,
    Value::{self, Bool, Dict, Nil, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("dict", heap, values => {
        let entry = |pair: &[Value]| Ok((heap.show(&pair[0])?.into(), pair.get(1).cloned().unwrap_or(Value::text(""))));
        let entries = values.chunks(2).map(entry).collect::<Outcome<Vec<_>>>()?;
        heap.dict(entries)?
    }),
    function!("get", _,
        [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => dict.borrow().get(key).cloned().unwrap_or(Value::text("")),
        [Nil, Text(_)] | [Text(_), Nil] => Value::text("")),
    function!("hasKey", _,
        [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => Bool(dict.borrow().contains_key(key)),
        [Nil, Text(_)] | [Text(_), Nil] => Bool(false)),
    function!("set", _, [Dict(dict), Text(key), value] | [Text(key), value, Dict(dict)] => {
        dict.borrow_mut().insert(key.clone(), value.clone());
        Dict(dict.clone())
    }),
    function!("unset", _, [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => {
        dict.borrow_mut().remove(key);
        Dict(dict.clone())
    }),
    function!("keys", heap, dicts => column(dicts, heap, |(key, _)| Text(key))?),
    function!("values", heap, dicts => column(dicts, heap, |(_, value)| value)?),
    function!("pick", heap, [Dict(dict), keys @ ..] | [keys @ .., Dict(dict)] => select(dict, keys, true, heap)?),
    function!("omit", heap, [Dict(dict), keys @ ..] | [keys @ .., Dict(dict)] => select(dict, keys, false, heap)?),
    function!("dig", _, [keys @ .., last, fallback, root] => dig(root, keys.iter().chain([last]))?.unwrap_or(fallback.clone())),
    function!("merge mustMerge", heap, [Dict(target), sources @ ..] => {
        sources.iter().try_for_each(|source| merge(target, source, false, 0, heap)).map(|()| Dict(target.clone()))?
    }),
    function!("mergeOverwrite mustMergeOverwrite", heap, [Dict(target), sources @ ..] => {
        sources.iter().try_for_each(|source| merge(target, source, true, 0, heap)).map(|()| Dict(target.clone()))?
    }),
    function!("deepCopy mustDeepCopy", heap, [value] => heap.export(value, 0).and_then(|json| heap.import(&json, 0))?),
];

type Entry = (std::rc::Rc<str>, Value);

fn entries(value: &Value, heap: &mut Heap) -> Outcome<Vec<Entry>> {
    match value {
        Dict(dict) => heap.entries(dict),
        Nil => Ok(Vec::new()),
        other => Err(format!("takes maps, not {}", other.kind())),
    }
}

fn column(dicts: &[Value], heap: &mut Heap, part: fn(Entry) -> Value) -> Outcome {
    let all = dicts.iter().map(|dict| entries(dict, heap)).collect::<Outcome<Vec<_>>>()?;
    heap.list(all.into_iter().flatten().map(part))
}

fn select(dict: &RefCell<Entries>, keys: &[Value], listed: bool, heap: &mut Heap) -> Outcome {
    let keys = keys.iter().map(Value::key).collect::<Outcome<BTreeSet<_>>>()?;
    let entries = heap.entries(dict)?;
    heap.dict(entries.into_iter().filter(|(key, _)| keys.contains(key) == listed))
}

fn dig<'a>(root: &Value, mut keys: impl Iterator<Item = &'a Value>) -> Outcome<Option<Value>> {
    keys.try_fold(Some(root.clone()), |found, key| match found {
        Some(Dict(dict)) => Ok(dict.borrow().get(&key.key()?).cloned()),
        None | Some(Nil) => Ok(None),
        Some(other) => Err(format!("cannot look into {}", other.kind())),
    })
}

fn merge(
    target: &RefCell<Entries>,
    source: &Value,
    overwrite: bool,
    depth: usize,
    heap: &mut Heap,
) -> Outcome<()> {
    heap.descend(source, depth)?;
    for (key, value) in entries(source, heap)? {
        let existing = target.borrow().get(&key).cloned();
        match (existing, &value) {
            (Some(Dict(inner)), Dict(_)) => merge(&inner, &value, overwrite, depth + 1, heap)?,
            (Some(kept), _) if !overwrite && kept.is_true() => {}
            _ => drop(target.borrow_mut().insert(key, value)),
        }
    }
    Ok(())
}
