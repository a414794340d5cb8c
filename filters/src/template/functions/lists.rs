//! Functions on lists. Sprig puts the list first and Sprout puts it last; both orders work.

use super::{Function, Heap, Outcome, function};
use crate::template::value::Value::{self, Bool, Int, List, Nil};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("list tuple", heap, values => heap.list(values.iter().cloned())?),
    function!("first mustFirst", _, [List(list)] => list.first().cloned().unwrap_or(Nil)),
    function!("last mustLast", _, [List(list)] => list.last().cloned().unwrap_or(Nil)),
    function!("rest mustRest", heap, [List(list)] => heap.list(list.iter().skip(1).cloned())?),
    function!("initial mustInitial", heap, [List(list)] => heap.list(list.iter().take(list.len().saturating_sub(1)).cloned())?),
    function!("reverse mustReverse", heap, [List(list)] => heap.list(list.iter().rev().cloned())?),
    function!("append push mustAppend mustPush", heap,
        [List(list), item] | [item, List(list)] => heap.list(list.iter().chain([item]).cloned())?),
    function!("prepend mustPrepend", heap,
        [List(list), item] | [item, List(list)] => heap.list([item].into_iter().chain(list.iter()).cloned())?),
    function!("concat", heap, values => {
        let lists = values.iter().map(|value| if let List(list) = value { Ok(list.iter()) } else { Err("takes lists") });
        heap.list(lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().cloned())?
    }),
    function!("compact mustCompact", heap, [List(list)] => {
        heap.steps.spend(list.len())?;
        heap.list(list.iter().filter(|item| item.is_true()).cloned())?
    }),
    function!("has mustHas", heap, [item, List(list)] => Bool(contains(list, item, heap)?), [_, Nil] => Bool(false)),
    function!("uniq mustUniq", heap, [List(list)] => keep(list, None, heap)?),
    function!("without mustWithout", heap,
        [List(list), unwanted @ ..] | [unwanted @ .., List(list)] => keep(list, Some(unwanted), heap)?),
    function!("toStrings strSlice", heap, [List(list)] => shown(list, heap).and_then(|texts| heap.list(texts.iter().map(Value::text)))?),
    function!("sortAlpha", heap, [List(list)] => {
        let mut texts = shown(list, heap)?;
        texts.sort();
        heap.list(texts.iter().map(Value::text))?
    }),
    function!("until", heap, [Int(end)] => heap.list((0..end.saturating_abs()).map(|n| Int(n * end.signum())))?),
    function!("deepEqual", heap, [a, b] => Bool(contains(std::slice::from_ref(a), b, heap)?)),
];

fn shown(list: &[Value], heap: &mut Heap) -> Outcome<Vec<String>> {
    list.iter().map(|item| heap.show(item)).collect()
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
