//! Protobuf reads as the API server's JSON, and keeps what we do not know when it is changed.

use super::{
    super::protobuf::entry::{Entries, Raw},
    *,
};

pub fn envelope(api_version: &str, kind: &str, object: impl Into<Raw>) -> Vec<u8> {
    let names = fields([(1, api_version.into()), (2, kind.into())]);
    [b"k8s\0", &fields([(1, names), (2, object.into())]).bytes().unwrap()[..]].concat()
}

fn fields<const N: usize>(all: [(u32, Raw); N]) -> Raw {
    let one = |(number, raw)| Entries::default().with(number, raw).join();
    Bytes::from(all.map(one).concat()).into()
}

fn read(api_version: &str, kind: &str, object: Raw) -> WriteBody {
    parse(PROTOBUF, envelope(api_version, kind, object)).unwrap()
}

fn occurrences(body: &WriteBody, text: &str) -> usize {
    body.encode().windows(text.len()).filter(|window| *window == text.as_bytes()).count()
}

#[test]
fn zero_values_are_left_out_unless_json_prints_them() {
    let container = fields([(1, "".into()), (2, "".into()), (18, 0.into())]);
    let spec = fields([(2, container), (4, 0.into()), (11, 0.into())]);
    let body = read("v1", "Pod", fields([(1, fields([(8, "".into())])), (2, spec)]));
    let containers = json!([{"name": "", "resources": {}}]);
    let expected = pod(json!({"containers": containers, "terminationGracePeriodSeconds": 0}));
    assert_eq!(body.object(), Some(&expected));
}

#[test]
fn special_types_read_as_their_json() {
    let spec = |field| fields([(2, fields([field]))]);
    let in_port = |target| spec((1, fields([(4, target)])));
    let limit = fields([(1, "pods".into()), (2, fields([(1, "2k".into())]))]);
    let cases = [
        (
            "Pod",
            fields([(1, fields([(8, fields([(1, 60.into())]))]))]),
            "/metadata/creationTimestamp",
            json!("1970-01-01T00:01:00Z"),
        ),
        (
            "Event",
            fields([(10, fields([(2, 5000.into())]))]),
            "/eventTime",
            json!("1970-01-01T00:00:00.000005Z"),
        ),
        (
            "Secret",
            fields([(2, fields([(1, "k".into()), (2, "hi".into())]))]),
            "/data/k",
            json!("aGk="),
        ),
        ("Service", in_port(fields([(2, 80.into())])), "/spec/ports/0/targetPort", json!(80)),
        (
            "Service",
            in_port(fields([(1, 1.into()), (3, "web".into())])),
            "/spec/ports/0/targetPort",
            json!("web"),
        ),
        ("ResourceQuota", spec((1, limit)), "/spec/hard/pods", json!("2k")),
        (
            "Pod",
            spec((14, fields([(4, "\x01\x02".into()), (4, 3.into())]))),
            "/spec/securityContext/supplementalGroups",
            json!([1, 2, 3]),
        ),
        ("Pod", spec((25, ((1 << 32) + 5).into())), "/spec/priority", json!(5)),
        (
            "Pod",
            spec((1, fields([(2, fields([(2, fields([]))]))]))),
            "/spec/volumes/0/emptyDir",
            json!({}),
        ),
    ];
    for (kind, object, pointer, expected) in cases {
        assert_eq!(read("v1", kind, object).content.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn a_field_sent_twice_is_merged_as_in_go_and_sent_on_once() {
    let label = |key: &str| (11, fields([(1, key.into()), (2, "v".into())]));
    let first = fields([(1, "first".into()), label("a")]);
    let second = fields([(1, "second".into()), label("b")]);
    let body = read("v1", "Namespace", fields([(1, first), (1, second)]));
    let expected = json!({"name": "second", "labels": {"a": "v", "b": "v"}});
    assert_eq!(forwarded(&body)["metadata"], expected);
    assert_eq!(occurrences(&body, "first"), 0);
}

#[test]
fn unknown_fields_survive_a_change_at_every_level() {
    let novel = || (900, Raw::from("novel"));
    let container = fields([(1, "app".into()), (15, fields([novel()])), novel()]);
    let toleration = fields([(1, "spot".into()), novel()]);
    let spec = fields([(2, container), (22, toleration), novel()]);
    let body = read("v1", "Pod", fields([(1, fields([novel()])), (2, spec), novel()]));
    let after = pod(json!({
        "containers": [
            {"name": "first", "resources": {}},
            {"name": "app", "resources": {}, "securityContext": {"privileged": false}},
        ],
        "tolerations": [{"key": "gpu"}, {"key": "spot", "tolerationSeconds": 5}],
    }));
    let amended = body.amended(&body.content, &after).unwrap().pinned("7", None).unwrap();
    assert_eq!(forwarded(&amended), edited(&after, "/metadata/resourceVersion", json!("7")));
    assert_eq!(occurrences(&amended, "novel"), 6);
}

#[test]
fn of_an_unknown_kind_only_the_metadata_is_read_and_changed() {
    let object = fields([(1, fields([(1, "w".into())])), (2, "novel".into())]);
    let body = read("example.com/v1", "Widget", object);
    let before =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}});
    assert_eq!(body.object(), Some(&before));
    let after = edited(&before, "/metadata/labels", json!({"a": "b"}));
    let amended = body.amended(&before, &after).unwrap();
    assert_eq!((forwarded(&amended), occurrences(&amended, "novel")), (after, 1));
    let after = edited(&before, "/spec", json!({}));
    assert_refused(body.amended(&before, &after), "spec: its protobuf field is not known");
}

#[test]
fn times_are_written_as_they_are_read() {
    let body = read("policy/v1", "PodDisruptionBudget", fields([]));
    let times = json!({"set": "2030-05-06T07:08:09Z", "zero": null});
    let after = edited(&body.content, "/status/disruptedPods", times);
    assert_eq!(forwarded(&body.amended(&body.content, &after).unwrap()), after);
}

#[test]
fn a_value_that_does_not_fit_its_field_is_refused() {
    let body = read("v1", "Pod", fields([]));
    for value in [json!("high"), json!(1_i64 << 31)] {
        let after = edited(&body.content, "/spec/priority", value);
        assert_refused(
            body.amended(&body.content, &after),
            "spec.priority: the value has the wrong",
        );
    }
}

#[test]
fn protobuf_that_could_be_read_two_ways_is_refused() {
    let raw = |bytes: &'static [u8]| envelope("v1", "Pod", Bytes::from(bytes));
    let cases = [
        (b"{}".to_vec(), "prefix"),
        (envelope("v1", "", ""), "lacks the kind"),
        (envelope("", "Pod", ""), "lacks the kind"),
        (envelope("/v1", "Pod", ""), "lacks the kind"),
        (envelope("apps/", "Deployment", ""), "lacks the kind"),
        (raw(b"\x0a\x05a"), "middle of a field"),
        (raw(b"\x08\x01"), "metadata: it is not encoded as"),
        (raw(b"\x7b\x7c"), "group"),
        // Go would cut this field number down to 2.
        (raw(b"\x92\x80\x80\x80\x80\x01\x00"), "invalid key"),
    ];
    for (bytes, cause) in cases {
        assert_refused(parse(PROTOBUF, bytes), cause);
    }
}
