//! Well-formed input for each fuzz target, in the layout that the target describes.

use proptest::{collection::vec, option, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::targets::{protobuf::field, xfcc::encoded};

/// Short text, rich in what the formats must escape.
const TEXT: &str = r#"[a-c"\\,=;%&+/{}\] \n\x00é😀]{0,8}"#;

pub fn request() -> impl Strategy<Value = Vec<u8>> {
    let start = concat!(
        "((GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) /(api/v1|apis/apps/v1|healthz)",
        "|GET /api/v1/(watch|proxy)/(pods|namespaces))",
    );
    let rest = concat!(
        "(/namespaces/shop)?(/(pods|%70ods|namespaces|status|finalize|a%20b|a%3Fb|%2525)",
        "(/(web|status|proxy|é)){0,3})?/?",
    );
    let query = concat!(
        r"(\?((watch|%77atch|dryRun|fieldSelector|)",
        r"(=(|0|1|false|FaLsE|falſe|a\+b|%26|%FF|metadata\.name=web))?&){0,4})?",
    );
    (start, rest, query)
        .prop_map(|(start, rest, query)| format!("{start}{rest}{query}").into_bytes())
}

pub fn selector() -> impl Strategy<Value = Vec<u8>> {
    let theirs = r"((metadata\.name|tier)(=|==|!=| in \()([ab.%]|\\[\\,=]?){0,3},?){0,3}";
    let key = r"(example\.com/)?(tier|in|A_b\.c|k{63})";
    let values = r"( (gold|tin|in|v{63}|)){1,3}";
    let requirement = prop_oneof![
        ("In|NotIn", key, values).prop_map(|(is, key, values)| format!("{is} {key}{values}")),
        ("Exists|DoesNotExist", key).prop_map(|(is, key)| format!("{is} {key}")),
    ];
    (theirs, r"[ab\\,=! &]{0,5}", vec(requirement, 0..4))
        .prop_map(|(theirs, name, ours)| format!("{theirs}\n{name}\n{}", ours.join("\n")).into())
}

pub fn json_path() -> impl Strategy<Value = Vec<u8>> {
    let path = concat!(
        r"\.(metadata|a)(\.\.?(a|b|\*|é\\\.)|\[(\*|-?[0-3]|[0-2]?:-?[0-2](:2)?|'a')(, ?[01])?\]",
        r#"|\[\?\(@(\.a)?( ?(==|!=|<|>=) ?(1|0\.5|true|"a\)"|@\.b))?\)\]){0,5}"#,
    );
    let part = json!({"a": [{"a": 1, "b": [1, "a)"]}, {"a": [null, true], "é.": 2}, []], "b": 0.5});
    let object = json!({"metadata": part, "a": [part, part]});
    path.prop_map(move |path| format!("{path}\n{object}").into_bytes())
}

pub fn xfcc() -> impl Strategy<Value = Vec<u8>> {
    let others = r#"((By|URI|DNS)=[a-z:/=]{0,6};|Subject="([a-z,;=]|\\["\\]|Cert=){0,6}";){0,3}"#;
    let chain = vec(vec(any::<u8>(), 1..40), 1..4).prop_map(|chain| encoded(&chain));
    prop_oneof![
        1 => chain.clone(),
        3 => (others, "Cert|Chain|cert", "\"?", chain).prop_map(|(others, key, quote, chain)| {
            format!("{others}{key}={quote}{chain}{quote}")
        }),
    ]
    .prop_map(String::into_bytes)
}

pub fn protobuf() -> impl Strategy<Value = Vec<u8>> {
    let text = |number| TEXT.prop_map(move |text| field(number, text.as_bytes()));
    let message = |number, fields: BoxedStrategy<Vec<u8>>| {
        vec(fields, 0..5).prop_map(move |fields| field(number, &fields.concat()))
    };
    let label = message(11, prop_oneof![Just(field(1, b"tenant")), text(1), text(2)].boxed());
    let owner = message(13, prop_oneof![text(1), text(3), text(4), Just(vec![6 << 3, 1])].boxed());
    let metadata = message(1, prop_oneof![text(1), text(2), text(6), label, owner].boxed());
    let unknown = (2..16u8, vec(any::<u8>(), 0..200)).prop_map(|(at, bytes)| field(at, &bytes));
    vec(prop_oneof![metadata, unknown], 0..4).prop_map(|fields| fields.concat())
}

pub fn continue_token() -> impl Strategy<Value = Vec<u8>> {
    (TEXT, TEXT, option::of(TEXT)).prop_map(|(revision, from, within)| {
        json!({"revision": revision, "from": from, "within": within}).to_string().into()
    })
}

pub fn list() -> impl Strategy<Value = Vec<u8>> {
    let list = option::of(vec(object(), 0..4))
        .prop_map(|items| json!({"apiVersion": "v1", "kind": "PodList", "items": items}));
    let document = prop_oneof![list, table()];
    (document, "[0-9]{0,3}", option::of(TEXT), any::<bool>()).prop_map(
        |(mut document, revision, next, is_pretty)| {
            document["metadata"] = json!({"resourceVersion": revision, "continue": next});
            if is_pretty { format!("{document:#}") } else { document.to_string() }.into()
        },
    )
}

pub fn watch() -> impl Strategy<Value = Vec<u8>> {
    let event = ("ADDED|MODIFIED|DELETED|BOOKMARK|ERROR", prop_oneof![object(), table()])
        .prop_map(|(kind, object)| format!("{}\n", json!({"type": kind, "object": object})));
    vec(event, 1..3).prop_map(|events| events.concat().into())
}

/// A custom resource that imitates a Table and a row, and names another namespace in each.
fn object() -> impl Strategy<Value = Value> {
    (select(&["Widget", "Table"][..]), TEXT, TEXT).prop_map(|(kind, name, namespace)| {
        let decoy = json!({"metadata": {"namespace": "decoy"}});
        json!({
            "apiVersion": "example.com/v1",
            "kind": kind,
            "metadata": {"name": name, "namespace": namespace},
            "object": decoy,
            "rows": [{"object": decoy}],
        })
    })
}

fn table() -> impl Strategy<Value = Value> {
    let row =
        (TEXT, object()).prop_map(|(cell, object)| json!({"cells": [cell], "object": object}));
    let columns = option::of(vec(TEXT.prop_map(|name| json!({"name": name})), 0..2));
    (columns, vec(row, 0..3)).prop_map(|(columns, rows)| {
        json!({
            "apiVersion": "meta.k8s.io/v1",
            "kind": "Table",
            "columnDefinitions": columns,
            "rows": rows,
        })
    })
}
