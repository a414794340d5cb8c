//! Functions on lists. Sprig puts the list first and Sprout puts it last; both orders work.

use super::{Function, Heap, Outcome, function};
use crate::template::value::Value::{self, Bool, Int, List, Nil};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("list tuple", "VALUE...: A new list", heap, values => heap.list(values.iter().cloned())?),
    function!("first mustFirst", "LIST: The first item, or nil", _, [List(list)] => list.first().cloned().unwrap_or(Nil)),
    function!("last mustLast", "LIST: The last item, or nil", _, [List(list)] => list.last().cloned().unwrap_or(Nil)),
    function!("rest mustRest", "LIST: All but the first", heap, [List(list)] => heap.list(list.iter().skip(1).cloned())?),
    function!("initial mustInitial", "LIST: All but the last", heap,
        [List(list)] => heap.list(list.iter().take(list.len().saturating_sub(1)).cloned())?),
    function!("reverse mustReverse", "LIST: In reverse order", heap, [List(list)] => heap.list(list.iter().rev().cloned())?),
    function!("append push mustAppend mustPush", "LIST ITEM: A copy with the item last", heap,
        [List(list), item] | [item, List(list)] => heap.list(list.iter().chain([item]).cloned())?),
    function!("prepend mustPrepend", "LIST ITEM: A copy with the item first", heap,
        [List(list), item] | [item, List(list)] => heap.list([item].into_iter().chain(list.iter()).cloned())?),
    function!("concat", "LIST...: One list of all their items", heap, values => {
        let lists = values.iter().map(|value| if let List(list) = value { Ok(list.iter()) } else { Err("takes lists") });
        heap.list(lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().cloned())?
    }),
    function!("compact mustCompact", "LIST: Without empty items", heap, [List(list)] => {
        heap.steps.spend(list.len())?;
        heap.list(list.iter().filter(|item| item.is_true()).cloned())?
    }),
    function!("has mustHas", "ITEM LIST: Whether the list holds it", heap,
        [item, List(list)] => Bool(contains(list, item, heap)?), [_, Nil] => Bool(false)),
    function!("uniq mustUniq", "LIST: Without repeats", heap, [List(list)] => keep(list, None, heap)?),
    function!("without mustWithout", "LIST ITEM...: Without those items", heap,
        [List(list), unwanted @ ..] | [unwanted @ .., List(list)] => keep(list, Some(unwanted), heap)?),
    function!("toStrings strSlice", "LIST: Each item as text", heap,
        [list] => shown(list, heap).and_then(|texts| heap.list(texts.iter().map(Value::text)))?),
    function!("sortAlpha", "LIST: Each item as text, sorted", heap, [list] => {
        let mut texts = shown(list, heap)?;
        texts.sort();
        heap.list(texts.iter().map(Value::text))?
    }),
    function!("chunk mustChunk", "SIZE LIST: Lists of that size", heap, [Int(size), List(list)] => {
        let size = usize::try_from(*size).ok().filter(|size| *size > 0).ok_or("the size is not positive")?;
        let chunks = list.chunks(size).map(|chunk| heap.list(chunk.iter().cloned())).collect::<Outcome<Vec<_>>>()?;
        heap.list(chunks)?
    }),
    function!("flatten flattenDepth", "[DEPTH] LIST: With the items of inner lists in their place", heap,
        [List(list)] => flatten(list, usize::MAX, 0, heap).and_then(|items| heap.list(items))?,
        [Int(most), List(list)] => flatten(list, usize::try_from(*most).unwrap_or(usize::MAX), 0, heap).and_then(|items| heap.list(items))?),
    function!("deepEqual", "A B: Whether they are equal throughout", heap, [a, b] => Bool(contains(std::slice::from_ref(a), b, heap)?)),
];

fn flatten(list: &[Value], most: usize, depth: usize, heap: &mut Heap) -> Outcome<Vec<Value>> {
    let mut items = Vec::new();
    for item in list {
        heap.descend(item, depth)?;
        match item {
            List(inner) if depth < most => items.extend(flatten(inner, most, depth + 1, heap)?),
            _ => items.push(item.clone()),
        }
    }
    Ok(items)
}

/// What is no list counts as a list of itself, and nil is left out.
fn shown(value: &Value, heap: &mut Heap) -> Outcome<Vec<String>> {
    let list = if let List(list) = value { list } else { std::slice::from_ref(value) };
    heap.steps.spend(list.len())?;
    list.iter().filter(|item| !matches!(item, Nil)).map(|item| heap.show(item)).collect()
}

fn contains(list: &[Value], wanted: &Value, heap: &mut Heap) -> Outcome<bool> {
    let wanted = heap.export(wanted, 0)?;
    for item in list {
        if heap.export(item, 0)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The items that are not `unwanted`, or else those not seen before.
fn keep(list: &[Value], unwanted: Option<&[Value]>, heap: &mut Heap) -> Outcome {
    let mut kept = Vec::new();
    for item in list {
        if !contains(unwanted.unwrap_or(&kept), item, heap)? {
            kept.push(item.clone());
        }
    }
    heap.list(kept)
}
