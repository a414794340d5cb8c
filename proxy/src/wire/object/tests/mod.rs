//! Tests of the codec through its public methods.

mod patches;
mod properties;
mod protobuf;
mod text;

use serde_json::json;

use super::*;

fn parse(media_type: &str, body: impl AsRef<[u8]>) -> Result<WriteBody, Refusal> {
    let headers = HeaderMap::from_iter([(CONTENT_TYPE, media_type.parse().unwrap())]);
    WriteBody::parse(&headers, media_type.contains("patch"), body.as_ref().to_vec().into())
}

fn body(media_type: &str, content: &Value) -> WriteBody {
    parse(media_type, content.to_string()).unwrap()
}

/// What the API server would be sent.
fn forwarded(body: &WriteBody) -> Value {
    parse(body.content_type().to_str().unwrap(), body.encode()).unwrap().content
}

#[track_caller]
fn assert_refused(outcome: Result<WriteBody, Refusal>, cause: &str) {
    let refusal = outcome.unwrap_err();
    assert_eq!(refusal.code(), 400);
    assert!(refusal.to_string().contains(cause), "{refusal}");
}

fn pod(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {}, "spec": spec, "status": {}})
}

/// `object` with a value at `pointer`, or with none for null.
fn edited(object: &Value, pointer: &str, value: Value) -> Value {
    let mut edited = object.clone();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let parent = edited.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value {
        Value::Null => parent.remove(name),
        value => parent.insert(name.into(), value),
    };
    edited
}

#[test]
fn a_media_type_that_the_verb_does_not_take_is_unsupported() {
    let cases = [("application/cbor", false), (MERGE_PATCH, false), (JSON, true), ("", true)];
    for (media_type, is_patch) in cases {
        let headers = HeaderMap::from_iter([(CONTENT_TYPE, media_type.parse().unwrap())]);
        let refusal = WriteBody::parse(&headers, is_patch, "{}".into()).unwrap_err();
        assert_eq!(refusal.code(), 415, "{media_type}");
    }
}

#[test]
fn a_body_goes_on_in_its_own_type_except_that_yaml_becomes_json() {
    let cases = [
        ("", JSON, true),
        ("Application/JSON; charset=utf-8", JSON, true),
        (YAML, JSON, true),
        (APPLY, APPLY, true),
        (MERGE_PATCH, MERGE_PATCH, false),
        (STRATEGIC_PATCH, STRATEGIC_PATCH, false),
    ];
    for (sent, expected, has_object) in cases {
        let body = parse(sent, "{}").unwrap();
        assert_eq!(body.content_type(), expected);
        assert_eq!((body.is_apply(), body.object().is_some()), (sent == APPLY, has_object));
    }
}

#[test]
fn a_pin_sets_the_version_and_the_uid() {
    let pinned = |media_type, sent| body(media_type, &sent).pinned("7", Some("u"));
    for media_type in [JSON, APPLY, MERGE_PATCH, STRATEGIC_PATCH] {
        let expected = json!({"metadata": {"resourceVersion": "7", "uid": "u"}});
        assert_eq!(forwarded(&pinned(media_type, json!({})).unwrap()), expected);
        assert_refused(pinned(media_type, json!({"metadata": 1})), "metadata: it is not a map");
    }
    assert_eq!(
        forwarded(&body(JSON_PATCH, &json!([])).pinned("7", None).unwrap()),
        json!([{"op": "add", "path": "/metadata/resourceVersion", "value": "7"}])
    );
    let retaining = pinned(STRATEGIC_PATCH, json!({"metadata": {"$retainKeys": ["name"]}}));
    let retained = &forwarded(&retaining.unwrap())["metadata"]["$retainKeys"];
    assert_eq!(*retained, json!(["name", "resourceVersion", "uid"]));
    assert_refused(pinned(MERGE_PATCH, json!({"metadata": null})), "removes it");
    assert_refused(
        pinned(STRATEGIC_PATCH, json!({"metadata": {"$patch": "delete"}})),
        "removes it",
    );
}

#[test]
fn defaults_that_the_change_does_not_touch_are_not_written() {
    let sent = pod(json!({"containers": [{"name": "a", "novel": 1}, {"name": "b"}]}));
    let before = pod(json!({"dnsPolicy": "ClusterFirst", "containers": [
        {"name": "a", "novel": 1, "imagePullPolicy": "Never"},
        {"name": "b", "imagePullPolicy": "Never"},
    ]}));
    let after = pod(json!({"dnsPolicy": "ClusterFirst", "containers": [
        {"name": "b", "imagePullPolicy": "Always"},
        {"name": "a", "novel": 1, "imagePullPolicy": "Never", "tty": true},
    ]}));
    let expected = pod(json!({"containers": [
        {"name": "b", "imagePullPolicy": "Always"},
        {"name": "a", "novel": 1, "tty": true},
    ]}));
    assert_eq!(forwarded(&body(JSON, &sent).amended(&before, &after).unwrap()), expected);
}
