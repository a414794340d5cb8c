//! Splitting a page and splicing its items changes none of them, however the output is flushed.
//! The input is a list or a Table.

#![cfg_attr(not(test), no_main)]

use bytes::Bytes;
use serde_json::{Value, json};
use tenantgate::fuzzing::{ContinueToken, ItemMeta, ListWriter, Page, without_object};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the input was accepted. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let Ok(page) = Page::parse(input) else { return false };
    let next = page.next.clone().map(|within| ContinueToken {
        revision: page.revision.clone(),
        from: "shop".into(),
        within: Some(within),
    });
    let spliced = splice(&page, next.as_ref(), usize::MAX);
    for size in [0, input.len() / 2] {
        assert_eq!(splice(&page, next.as_ref(), size), spliced);
    }
    let again = Page::of(spliced.clone()).expect("our own list");
    assert_eq!(again.items, [&page.items[..], &page.items[..]].concat());
    assert_eq!((again.is_table, &again.revision), (page.is_table, &page.revision));
    assert_eq!(again.next, next.as_ref().map(ContinueToken::encode));

    // Raw items may hold what a `Value` cannot, such as a huge number.
    if let (Ok(sent @ Value::Object(_)), Ok(ours)) =
        (serde_json::from_slice(input), serde_json::from_slice::<Value>(&spliced))
    {
        agrees_with_the_decoded(&page, &sent, &ours);
    }
    true
}

/// The page twice over, as if two namespaces had answered alike.
fn splice(page: &Page, next: Option<&ContinueToken>, flush_at: usize) -> Bytes {
    let (mut writer, mut output) = (ListWriter::like(page), Vec::new());
    for item in page.items.iter().chain(&page.items) {
        writer.push(item);
        output.extend(writer.take_at_least(flush_at).unwrap_or_default());
    }
    output.extend(writer.finish(&page.revision, next));
    output.into()
}

fn agrees_with_the_decoded(page: &Page, sent: &Value, ours: &Value) {
    let is_table = sent["kind"] == "Table" && text(&sent["apiVersion"]).starts_with("meta.k8s.io/");
    assert_eq!((&ours["kind"], &ours["apiVersion"]), (&sent["kind"], &sent["apiVersion"]));
    if is_table {
        assert_eq!(ours["columnDefinitions"], sent["columnDefinitions"]);
    }
    if let metadata @ Value::Object(_) = &sent["metadata"] {
        assert_eq!(page.revision, text(&metadata["resourceVersion"]));
        assert_eq!(page.next.as_deref().unwrap_or_default(), text(&metadata["continue"]));
    }

    let items = sent.get("items").or(sent.get("rows")).and_then(Value::as_array);
    let items = items.map_or(&[][..], Vec::as_slice);
    assert_eq!(ours[if is_table { "rows" } else { "items" }], json!([items, items].concat()));
    for (raw, item) in page.items.iter().zip(items) {
        let metadata = if is_table { &item["object"]["metadata"] } else { &item["metadata"] };
        if metadata.is_object()
            && let Ok(read) = ItemMeta::of(raw, is_table)
        {
            let expected = ["name", "namespace", "uid"].map(|field| text(&metadata[field]));
            assert_eq!([read.name, read.namespace, read.uid], expected);
        }
        if is_table && item.is_object() {
            let mut expected = item.clone();
            expected["object"] = Value::Null;
            assert_eq!(json!(without_object(raw).expect("a row")), expected);
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
