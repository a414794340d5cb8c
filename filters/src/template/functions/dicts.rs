//! Functions on dicts. Sprig puts the dict first and Sprout puts it last; both orders work.

use std::{cell::RefCell, collections::BTreeSet};

use super::{Function, Heap, Outcome, function};
use crate::cel::excerpt;
use crate::template::value::{
    Entries,
    Value::{self, Bool, Dict, List, Nil, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("dict", "KEY VALUE...: A new dict", heap, values => {
        let entry = |pair: &[Value]| Ok((heap.show(&pair[0])?.into(), pair.get(1).cloned().unwrap_or(Value::text(""))));
        let entries = values.chunks(2).map(entry).collect::<Outcome<Vec<_>>>()?;
        heap.dict(entries)?
    }),
    function!("get", "DICT KEY: The value, or `\"\"`", _,
        [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => dict.borrow().get(key).cloned().unwrap_or(Value::text("")),
        [Nil, Text(_)] | [Text(_), Nil] => Value::text("")),
    function!("hasKey", "DICT KEY: Whether it has the key", _,
        [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => Bool(dict.borrow().contains_key(key)),
        [Nil, Text(_)] | [Text(_), Nil] => Bool(false)),
    function!("set", "DICT KEY VALUE: The dict, changed in place", _, [Dict(dict), Text(key), value] | [Text(key), value, Dict(dict)] => {
        dict.borrow_mut().insert(key.clone(), value.clone());
        Dict(dict.clone())
    }),
    function!("unset", "DICT KEY: The dict without the key, changed in place", _, [Dict(dict), Text(key)] | [Text(key), Dict(dict)] => {
        dict.borrow_mut().remove(key);
        Dict(dict.clone())
    }),
    function!("keys", "DICT...: The keys, each dict's in order", heap, dicts => column(dicts, heap, |(key, _)| Text(key))?),
    function!("values", "DICT...: The values, in the order of their keys", heap, dicts => column(dicts, heap, |(_, value)| value)?),
    function!("pick", "DICT KEY...: A copy with only these keys", heap,
        [Dict(dict), keys @ ..] | [keys @ .., Dict(dict)] => select(dict, keys, true, heap)?),
    function!("omit", "DICT KEY...: A copy without these keys", heap,
        [Dict(dict), keys @ ..] | [keys @ .., Dict(dict)] => select(dict, keys, false, heap)?),
    function!("dig", "KEY... FALLBACK DICT: The value down the keys, or the fallback; one key needs none", _,
        [keys @ .., last, fallback, root] => dig(root, keys.iter().chain([last]))?.unwrap_or(fallback.clone()),
        [key, root] => dig(root, [key].into_iter())?.unwrap_or(Nil)),
    function!("pluck", "KEY DICT...: The key's value in each dict that has it", heap, [key @ Text(_), dicts @ ..] => {
        heap.bytes.spend(key.text_size().saturating_mul(dicts.len()))?;
        let found = dicts.iter().map(|dict| dig(dict, [key].into_iter())).collect::<Outcome<Vec<_>>>()?;
        heap.list(found.into_iter().flatten())?
    }),
    function!("merge mustMerge", "DICT DICT...: The first, deeply filled in from the others, in place", heap, [Dict(target), sources @ ..] => {
        sources.iter().try_for_each(|source| merge(target, source, false, 0, heap)).map(|()| Dict(target.clone()))?
    }),
    function!("mergeOverwrite mustMergeOverwrite", "DICT DICT...: The same, with the later values winning", heap, [Dict(target), sources @ ..] => {
        sources.iter().try_for_each(|source| merge(target, source, true, 0, heap)).map(|()| Dict(target.clone()))?
    }),
    function!("deepCopy mustDeepCopy", "VALUE: A copy that shares no dict", heap,
        [value] => heap.export(value, 0).and_then(|json| heap.import(&json, 0))?),
    function!("getResourceByName getResourceByNamespacedName", "[NAMESPACE] NAME LIST: The one object of that name, or an empty dict", heap,
        [name @ Text(_), objects] => resource(None, name, objects, heap)?.map_or_else(|| heap.dict([]), Ok)?,
        [Text(namespace), name @ Text(_), objects] => resource(Some(namespace), name, objects, heap)?.map_or_else(|| heap.dict([]), Ok)?),
    function!("mustGetResourceByName", "NAME LIST: The same; fails the rendering if there is none", heap,
        [name @ Text(text), objects] => resource(None, name, objects, heap)?.ok_or_else(|| format!("no object is named {}", excerpt(text)))?),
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

fn resource(
    namespace: Option<&str>,
    name: &Value,
    objects: &Value,
    heap: &mut Heap,
) -> Outcome<Option<Value>> {
    let objects = match objects {
        List(objects) => &**objects,
        Nil => &[],
        other => return Err(format!("takes a list of objects, not {}", other.kind())),
    };
    let (name, mut found) = (name.key()?, None);
    for object in objects {
        heap.visit(name.len() + namespace.map_or(0, str::len))?;
        let has = |field: &str, wanted: &str| {
            let value = dig(object, ["metadata", field].map(Value::text).iter())?;
            Outcome::Ok(if let Some(Text(text)) = value {
                *text == *wanted
            } else {
                wanted.is_empty()
            })
        };
        if has("name", &name)?
            && namespace.map_or(Ok(true), |it| has("namespace", it))?
            && found.replace(object).is_some()
        {
            return Err(format!("several objects are named {}", excerpt(&name)));
        }
    }
    Ok(found.cloned())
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
