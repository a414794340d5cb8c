//! Metadata added to a protobuf body cannot be swallowed, and the object's own bytes are kept.
//! The input is tried as a body, and as the object inside one.

#![cfg_attr(not(test), no_main)]

use http::{HeaderMap, HeaderValue, header::CONTENT_TYPE};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use tenantgate::fuzzing::WriteBody;

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the input was accepted as an object. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    _ = parse(input).as_ref().map(takes_our_metadata);
    let sent = [b"k8s\0", &field(2, input)[..]].concat();
    let Some(body) = parse(&sent) else { return false };
    let extended = takes_our_metadata(&body);
    // After the prefix and the field's key comes a length, whose last byte is below 128.
    let length = extended[5..].iter().position(|byte| *byte < 0x80).expect("a length") + 1;
    assert!(extended[5 + length..].starts_with(input));
    true
}

/// A length-delimited field with a number below 16.
pub fn field(number: u8, content: &[u8]) -> Vec<u8> {
    let (mut bytes, mut length) = (vec![number << 3 | 2], content.len());
    while length >= 0x80 {
        bytes.push(length as u8 | 0x80);
        length >>= 7;
    }
    [&bytes, &[length as u8][..], content].concat()
}

fn takes_our_metadata(body: &WriteBody) -> Vec<u8> {
    let owner = OwnerReference { kind: "Tenant".into(), uid: "1".into(), ..Default::default() };
    let added = ObjectMeta {
        name: Some("shop-web".into()),
        labels: Some([("tenant".into(), "shop".into())].into()),
        owner_references: Some(vec![owner.clone()]),
        ..ObjectMeta::default()
    };
    let mut expected = body.metadata().expect("an accepted body has metadata");
    expected.name = added.name.clone();
    expected.labels.get_or_insert_default().insert("tenant".into(), "shop".into());
    expected.owner_references.get_or_insert_default().push(owner);

    let extended = body.with(&added).expect("protobuf takes any metadata").encode();
    assert_eq!(parse(&extended).and_then(|body| body.metadata().ok()), Some(expected));
    extended
}

fn parse(body: &[u8]) -> Option<WriteBody> {
    let media_type = HeaderValue::from_static("application/vnd.kubernetes.protobuf");
    WriteBody::parse(&HeaderMap::from_iter([(CONTENT_TYPE, media_type)]), false, body).ok()
}
