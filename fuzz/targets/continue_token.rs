//! Any position survives as a token, and a token is read as what it says or not at all.
//! The input is tried as a token, as the JSON inside one, and as the lines of a position.

#![cfg_attr(not(test), no_main)]

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use tenantgate::fuzzing::ContinueToken;

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the input was accepted as a token's JSON. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.splitn(3, '\n').map(String::from);
    let (revision, from) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    survives(ContinueToken { revision, from, within: lines.next() });
    ContinueToken::decode(&text).into_iter().for_each(survives);

    let Ok(token) = ContinueToken::decode(&BASE64_URL_SAFE_NO_PAD.encode(input)) else {
        return false;
    };
    let mut said: Value = serde_json::from_slice(input).expect("only JSON is accepted");
    let ContinueToken { revision, from, within } = &token;
    // serde also reads a struct from an array of its fields.
    if let Some(fields) = said.as_object_mut() {
        fields.entry("within").or_insert(Value::Null);
        assert_eq!(said, json!({"revision": revision, "from": from, "within": within}));
    } else {
        assert_eq!(said, json!([revision, from, within]));
    }
    survives(token);
    true
}

fn survives(token: ContinueToken) {
    let text = token.encode();
    let needs_no_escape = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    assert!(!text.is_empty() && text.bytes().all(needs_no_escape), "{text}");
    assert_eq!(ContinueToken::decode(&text), Ok(token));
}
