//! A label added to a protobuf body cannot be swallowed, and changes nothing else in it.
//! The input is tried as a body, and as the object inside one.

#![cfg_attr(not(test), no_main)]

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, header::CONTENT_TYPE};
use tenantgate::fuzzing::WriteBody;

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the input was accepted as an object. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    parse(input.to_vec().into()).iter().for_each(takes_our_label);
    let inside = |kind: &str| {
        let kind = field(1, &[field(1, b"v1"), field(2, kind.as_bytes())].concat());
        parse([b"k8s\0", &kind[..], &field(2, input)].concat().into())
    };
    // Of a kind that is not known, only the metadata is read.
    [inside("Pod"), inside("Unknown")].iter().flatten().map(takes_our_label).count() > 0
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

fn takes_our_label(body: &WriteBody) {
    let before = body.object().expect("a protobuf body is a whole object");
    let mut after = before.clone();
    after["metadata"]["labels"]["tenant"] = "shop".into();
    let amended = body.amended(before, &after).expect("protobuf takes any label");
    let read_again = parse(amended.encode()).expect("what we write can be read");
    assert_eq!(read_again.object(), Some(&after));
}

fn parse(body: Bytes) -> Option<WriteBody> {
    let media_type = HeaderValue::from_static("application/vnd.kubernetes.protobuf");
    WriteBody::parse(&HeaderMap::from_iter([(CONTENT_TYPE, media_type)]), false, body).ok()
}
