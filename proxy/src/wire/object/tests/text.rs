//! JSON and YAML are read as the API server reads them, within limits.

use super::{super::reading::*, *};

#[test]
fn yaml_scalars_have_the_types_that_kubernetes_gives_them() {
    let cases = [
        ("yes", json!(true)),
        ("Off", json!(false)),
        ("n", json!(false)),
        ("yEs", json!("yEs")),
        ("'yes'", json!("yes")),
        ("~", json!(null)),
        ("", json!(null)),
        ("0644", json!(420)),
        ("0o17", json!(15)),
        ("-0x1F", json!(-31)),
        ("0b101", json!(5)),
        ("089", json!(89)),
        ("1_000", json!(1000)),
        ("1e3", json!(1000)),
        ("2.0", json!(2)),
        (".5", json!(0.5)),
        (".2_5", json!(0.25)),
        ("._5", json!("._5")),
        ("1e999", json!("1e999")),
        ("+inf", json!("+inf")),
        ("1:30", json!("1:30")),
        ("2001-12-14", json!("2001-12-14")),
        ("9223372036854775807", json!(i64::MAX)),
        ("9223372036854775808", json!(2f64.powi(63))),
        ("!!str 5", json!("5")),
        ("!!int '5'", json!(5)),
        ("!!binary aGk=", json!("hi")),
        ("{on: 1, 010: 2}", json!({"true": 1, "8": 2})),
        ("[&x {a: 1}, {<<: *x, b: 2}]", json!([{"a": 1}, {"a": 1, "b": 2}])),
        ("{a: 0, <<: [{a: 1}, {a: 2}]}", json!({"a": 1})),
        ("{'<<': 1}", json!({"<<": 1})),
        ("1\n---\nv: 2", json!(1)),
    ];
    for (text, expected) in cases {
        let body = parse(YAML, format!("\u{feff}v: {text}\r\n")).unwrap();
        assert_eq!(body.object().unwrap()["v"], expected, "{text}");
    }
}

#[test]
fn a_json_integer_is_exact_up_to_an_int64_and_a_float_beyond() {
    let body = parse(JSON, r#"{"v": [9223372036854775807, 9223372036854775809]}"#).unwrap();
    assert_eq!(forwarded(&body)["v"], json!([i64::MAX, 2f64.powi(63)]));
}

#[test]
fn a_duplicate_key_is_reported_and_only_its_last_value_is_sent_on() {
    let sent = r#"{"s": {"l": [{}, {"k": {"a": 1}, "k": {"b": 2}, "k": {"c": 3}}]}}"#;
    for media_type in [JSON, YAML, APPLY, MERGE_PATCH, STRATEGIC_PATCH] {
        let body = parse(media_type, sent).unwrap();
        assert_eq!(body.duplicate_fields(), ["s.l[1].k"]);
        assert_eq!(body.encode(), r#"{"s":{"l":[{},{"k":{"c":3}}]}}"#);
    }
    let operations = parse(JSON_PATCH, r#"[{"op": "test", "op": "add"}]"#).unwrap();
    assert_eq!(operations.duplicate_fields(), ["[0].op"]);
}

#[test]
fn a_null_among_strings_is_the_empty_string() {
    let sent = json!({"metadata": {"labels": {"a": null}, "finalizers": [null], "name": null}});
    let expected = json!({"metadata": {"labels": {"a": ""}, "finalizers": [""], "name": null}});
    assert_eq!(body(JSON, &sent).object(), Some(&expected));
    assert_eq!(forwarded(&body(MERGE_PATCH, &sent)), sent);
}

#[test]
fn an_apply_escapes_what_yaml_takes_for_a_line_break() {
    let body = parse(APPLY, r#"{"v": "a\u0085b\u2028é"}"#).unwrap();
    assert_eq!(body.encode(), r#"{"v":"a\u0085b\u2028é"}"#);
}

#[test]
fn a_malformed_body_is_refused_with_its_cause() {
    let cases = [
        (JSON, "", "EOF"),
        (JSON, "{} {}", "trailing"),
        (JSON, "[]", "not an object"),
        (JSON_PATCH, "{}", "not a list of operations"),
        (JSON_PATCH, "[1]", "not a list of operations"),
        (YAML, "# nothing", "empty"),
        (YAML, "v: .inf", "JSON has no .inf"),
        (YAML, "v: !!int x", "does not fit its tag"),
        (YAML, "[a]: 1", "a key is"),
        (YAML, "<<: 1", "takes a map"),
        (APPLY, "v: &x [*x]", "alias of itself"),
    ];
    for (media_type, text, cause) in cases {
        assert_refused(parse(media_type, text), cause);
    }
}

#[test]
fn nesting_is_accepted_up_to_the_limit() {
    let nested = |depth| format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth));
    for media_type in [JSON, YAML] {
        assert_eq!(parse(media_type, nested(MAX_DEPTH)).unwrap().encode(), nested(MAX_DEPTH));
        assert_refused(parse(media_type, nested(MAX_DEPTH + 1)), "nested more than");
        assert_refused(parse(media_type, nested(100_000)), "cannot be read");
    }
}

#[test]
fn aliases_cannot_multiply_values_text_or_depth() {
    let chain = |first: &str, link: &str, links| {
        let link =
            |n: usize| format!("k{n}: &k{n} {}\n", link.replace('*', &format!("*k{}", n - 1)));
        parse(YAML, format!("k0: &k0 {first}\n{}", (1..links).map(link).collect::<String>()))
    };
    assert_refused(chain("1", "[*, *, *, *, *, *, *, *]", 20), "values");
    assert_refused(chain(&"x".repeat(10_000), "[*, *, *, *]", 8), "aliases copy");
    assert_refused(chain("1", "[[[[*]]]]", 40), "nested more than");
}

#[test]
fn too_many_values_are_refused() {
    assert_refused(parse(JSON, format!(r#"{{"v":[{}0]}}"#, "0,".repeat(MAX_VALUES))), "values");
}
