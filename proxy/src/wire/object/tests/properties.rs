//! What holds for any input. The seed is fixed, so a failure repeats.

use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select, subsequence},
    test_runner::RngSeed,
};

use super::{protobuf::envelope, *};

const TYPES: [&str; 7] = [JSON, YAML, PROTOBUF, APPLY, MERGE_PATCH, STRATEGIC_PATCH, JSON_PATCH];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_body_is_refused_or_sent_on_as_it_was_read(
        object in pods(),
        noise in vec(any::<u8>(), 0..40),
        damage in vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let yaml = serde_saphyr::to_string(&object).unwrap().into_bytes();
        let mut bodies = vec![object.to_string().into(), yaml, as_protobuf(&object).encode().into()];
        for bytes in &mut bodies {
            damage.iter().for_each(|(place, byte)| *place.get_mut(bytes) = *byte);
        }
        bodies.extend([envelope("v1", "Pod", Bytes::from(noise.clone())), noise]);
        for (media_type, bytes) in TYPES.iter().flat_map(|it| bodies.iter().map(move |bytes| (it, bytes))) {
            match parse(media_type, bytes) {
                Ok(body) => prop_assert_eq!(forwarded(&body), body.content),
                Err(refusal) => prop_assert_eq!(refusal.code(), 400),
            }
        }
    }

    #[test]
    fn an_amended_object_reads_as_after(before in pods(), after in pods()) {
        for body in [body(JSON, &before), body(APPLY, &before), as_protobuf(&before)] {
            prop_assert_eq!(body.object(), Some(&before));
            let amended = body.amended(&before, &after).unwrap();
            prop_assert_eq!(amended.object(), Some(&after));
            prop_assert_eq!(&forwarded(&amended), &after);
        }
    }

    #[test]
    fn an_amended_merge_patch_gives_after(stored in pods(), sent in pods(), after in pods()) {
        let sent = edited(&sent, "/metadata", json!({"labels": sent["metadata"]["labels"]}));
        let before = merged(&stored, &sent);
        let amended = body(MERGE_PATCH, &sent).amended_over(Some(&stored), &before, &after);
        prop_assert_eq!(merged(&stored, &forwarded(&amended.unwrap())), after);
    }

    #[test]
    fn no_shape_of_patch_or_result_panics(sent in values(), before in values(), after in values()) {
        let operations = json!([{"op": "add", "path": "/spec", "value": sent}]);
        let bodies = [JSON, APPLY, MERGE_PATCH, STRATEGIC_PATCH].map(|it| body(it, &pod(sent.clone())));
        let others = [body(JSON_PATCH, &operations), as_protobuf(&pod(json!({})))];
        for body in bodies.iter().chain(&others) {
            let outcome = body.amended(&pod(before.clone()), &pod(after.clone()));
            if let Err(refusal) = outcome.and_then(|body| body.pinned("1", None)) {
                prop_assert_eq!(refusal.code(), 400);
            }
        }
    }
}

fn as_protobuf(object: &Value) -> WriteBody {
    let empty = parse(PROTOBUF, envelope("v1", "Pod", "")).unwrap();
    empty.amended(&empty.content, object).unwrap()
}

/// RFC 7386.
fn merged(target: &Value, patch: &Value) -> Value {
    let Value::Object(patch) = patch else { return patch.clone() };
    let mut result = target.as_object().cloned().unwrap_or_default();
    for (name, value) in patch {
        match value {
            Value::Null => result.remove(name),
            value => result.insert(name.clone(), merged(&target[name], value)),
        };
    }
    result.into()
}

/// Pods as the API server prints them.
fn pods() -> impl Strategy<Value = Value> {
    let container = some_of(json!({
        "image": "web:1",
        "args": ["-v", ""],
        "securityContext": {"runAsUser": 0, "privileged": false},
        "ports": [{"containerPort": 53, "protocol": "UDP"}],
        "livenessProbe": {"tcpSocket": {"port": "dns"}},
    }));
    let names = subsequence(vec!["a", "b", "c"], 1..=3).prop_shuffle();
    let toleration =
        some_of(json!({"key": "spot", "effect": "NoExecute", "tolerationSeconds": -1}));
    let rest = some_of(json!({
        "hostUsers": false,
        "overhead": {"cpu": "250m"},
        "volumes": [{"name": "v", "emptyDir": {}}],
    }));
    let labels = btree_map("[a-c]", "[a\u{85}\u{2028}é\"]{0,2}", 0..3);
    (names, vec(container, 3), vec(toleration, 1..4), rest, labels).prop_map(
        |(names, containers, tolerations, mut spec, labels)| {
            let named = |(name, rest)| merged(&rest, &json!({"name": name, "resources": {}}));
            spec["containers"] = names.into_iter().zip(containers).map(named).collect();
            spec["tolerations"] = tolerations.into();
            edited(&pod(spec), "/metadata/labels", json!((!labels.is_empty()).then_some(labels)))
        },
    )
}

fn some_of(object: Value) -> impl Strategy<Value = Value> {
    let members: Vec<_> = object.as_object().unwrap().clone().into_iter().collect();
    let count = members.len();
    subsequence(members, 0..=count).prop_map(Value::from_iter)
}

fn values() -> impl Strategy<Value = Value> {
    let keys = ["containers", "name", "ports", "securityContext", "$patch", "$retainKeys"];
    let leaves = select(vec![json!(null), json!(1), json!("delete"), json!("name")]);
    leaves.prop_recursive(4, 32, 4, move |inner| {
        let map = btree_map(select(keys.to_vec()), inner.clone(), 0..5).prop_map(|it| json!(it));
        prop_oneof![1 => vec(inner, 0..3).prop_map(Value::from), 2 => map]
    })
}
