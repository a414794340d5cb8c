//! A path is refused or selects a bounded number of the object's own values, and any key can be
//! named by escaping it. The input is a path, and then on the next line a JSON object.

#![cfg_attr(not(test), no_main)]

use serde_json::{Value, json};
use tenantgate_filters::quota::custom::path::{Budget, JsonPath};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the path was accepted. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (written, object) = text.split_once('\n').unwrap_or((&text, ""));
    names_one_key(written);

    let Ok(path) = written.parse::<JsonPath>() else { return false };
    let object: Value = serde_json::from_str(object).unwrap_or_default();
    let found = path.select(&object, &mut Budget::default());
    assert!(found.as_ref().map_or(0, Vec::len) <= Budget::STEPS);
    if path.reads_only_metadata() {
        let bare = json!({"metadata": object["metadata"]});
        let present = |it: Vec<&Value>| json!(Vec::from_iter(it.iter().filter(|it| !it.is_null())));
        assert_eq!(path.select(&bare, &mut Budget::default()).map(present), found.map(present));
    }
    true
}

fn names_one_key(key: &str) {
    if key.is_empty() || key.len() > 256 || key.contains(['\r', '\t']) {
        return;
    }
    let escaped: String = key.chars().flat_map(|it| ['\\', it]).collect();
    let object = json!({"in": {key: 1, format!("{key}."): 2}});
    for written in [format!(".in.{escaped}"), format!(".in['{escaped}']")] {
        let path: JsonPath = written.parse().expect("an escaped key is a name");
        assert_eq!(path.select(&object, &mut Budget::default()), Ok(vec![&json!(1)]), "{written}");
    }
}
