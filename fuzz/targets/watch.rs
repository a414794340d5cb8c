//! A watch stream gives the same lines however it is cut, and an event is sent on as one line
//! that says the same. The input is a stream.

#![cfg_attr(not(test), no_main)]

use serde_json::{Value, json, value::to_raw_value};
use tenantgate::fuzzing::{Event, Lines};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether there were events, and each was accepted. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let expected: Vec<_> =
        input.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n")).collect();
    // The input's own bytes are the sizes of irregular chunks, empty ones among them.
    let irregular = input.iter().map(|byte| usize::from(byte % 32)).collect();
    for sizes in [vec![], vec![1; input.len()], irregular] {
        assert_eq!(lines(input, sizes), expected);
    }
    let refused = expected.iter().filter(|line| !is_relayed(line)).count();
    refused == 0 && !expected.is_empty()
}

fn lines(mut stream: &[u8], sizes: Vec<usize>) -> Vec<Vec<u8>> {
    let (mut lines, mut found) = (Lines::default(), Vec::new());
    for size in sizes.into_iter().chain([usize::MAX]) {
        let (chunk, rest) = stream.split_at(size.min(stream.len()));
        stream = rest;
        lines.push(chunk);
        while let Some(line) = lines.next_line().expect("a short line") {
            found.push(line.to_vec());
        }
    }
    found
}

fn is_relayed(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let Ok(event) = Event::parse(&line) else { return false };
    let plain = event.encode(None, false).expect("nothing to rewrite");
    assert_eq!(plain.iter().position(|byte| *byte == b'\n'), Some(plain.len() - 1));
    let again = String::from_utf8(plain.clone()).expect("our own event");
    assert_eq!(Event::parse(&again).and_then(|it| it.encode(None, false)).ok(), Some(plain));

    // A raw object may hold what a `Value` cannot, and serde reads a struct from an array too.
    let Ok(sent) = serde_json::from_str::<Value>(&line) else { return true };
    let object = &sent["object"];
    if !object.is_object() || !sent["type"].is_string() {
        return true;
    }
    let is_table = object["kind"] == "Table"
        && object["apiVersion"].as_str().is_some_and(|it| it.starts_with("meta.k8s.io/"));
    let rows = object["rows"].as_array().map_or(&[][..], Vec::as_slice);

    if let Ok(read) = event.metadata() {
        assert!(!is_table || rows.len() == 1, "a second row would pass unjudged");
        let metadata = &if is_table { &rows[0]["object"] } else { object }["metadata"];
        let expected = ["name", "namespace"].map(|it| metadata[it].as_str().unwrap_or_default());
        assert!(!metadata.is_object() || [read.name, read.namespace] == expected);
    }
    if let Some(columns) = event.columns() {
        assert!(is_table);
        assert_eq!(json!(columns), object["columnDefinitions"]);
    }

    let owed = json!([{"name": "Age"}]);
    for (columns, bare) in [(false, false), (true, false), (false, true), (true, true)] {
        let columns = columns.then(|| to_raw_value(&owed).expect("JSON"));
        let Ok(encoded) = event.encode(columns.as_deref(), bare) else {
            assert!(is_table && bare && !rows.iter().all(Value::is_object));
            continue;
        };
        let mut expected = object.clone();
        if is_table && columns.is_some() {
            expected["columnDefinitions"] = owed.clone();
        }
        if is_table && bare {
            let mut rows = rows.to_vec();
            rows.iter_mut().for_each(|row| row["object"] = Value::Null);
            expected["rows"] = rows.into();
        }
        let encoded: Value = serde_json::from_slice(&encoded).expect("our own event");
        assert_eq!(encoded, json!({"type": sent["type"], "object": expected}));
    }
    true
}
