//! How each type of patch is extended, and what it cannot express.

use super::*;

fn before() -> Value {
    let mut before = pod(json!({
        "containers": [
            {"name": "a", "ports": [{"containerPort": 53, "protocol": "TCP"}]},
            {"name": "b", "tty": true},
        ],
        "nodeSelector": {"disk": "ssd"},
        "tolerations": [{"key": "spot"}],
    }));
    before["metadata"] = json!({"labels": {"a/b": "1"}, "finalizers": ["x"]});
    before
}

fn extend(media_type: &str, sent: Value, at: &str, value: Value) -> Result<WriteBody, Refusal> {
    body(media_type, &sent).amended(&before(), &edited(&before(), at, value))
}

/// A row is the patch as sent, a pointer and its new value, and the patch as forwarded.
#[track_caller]
fn check(media_type: &str, rows: Value) {
    for row in rows.as_array().unwrap() {
        let extended = extend(media_type, row[0].clone(), row[1].as_str().unwrap(), row[2].clone());
        assert_eq!(forwarded(&extended.unwrap()), row[3], "{row}");
    }
}

#[test]
fn a_json_patch_gains_operations_that_need_no_default() {
    let sent = json!({"op": "add", "path": "/metadata/labels", "value": {}});
    check(
        JSON_PATCH,
        json!([
            [[], "/metadata/labels", {"c~": "2"}, [
                {"op": "add", "path": "/metadata/labels/a~1b", "value": null},
                {"op": "remove", "path": "/metadata/labels/a~1b"},
                {"op": "add", "path": "/metadata/labels/c~0", "value": "2"},
            ]],
            [[sent], "/metadata/labels/c", "2",
                [sent, {"op": "add", "path": "/metadata/labels", "value": {"a/b": "1", "c": "2"}}]],
            [[], "/spec/tolerations", [], [{"op": "add", "path": "/spec/tolerations", "value": []}]],
        ]),
    );
}

#[test]
fn a_merge_patch_gains_keys_nulls_and_whole_lists() {
    check(
        MERGE_PATCH,
        json!([
            [{"metadata": {"labels": {"c": null, "d": null}}}, "/metadata/labels", {"c": "2"},
                {"metadata": {"labels": {"a/b": null, "c": "2", "d": null}}}],
            [{}, "/metadata/finalizers", ["x", "y"], {"metadata": {"finalizers": ["x", "y"]}}],
        ]),
    );
}

#[test]
fn a_merge_patch_that_removes_a_map_keeps_part_of_it_only_given_the_stored_object() {
    let sent = body(MERGE_PATCH, &json!({"data": null}));
    let (stored, after) = (json!({"data": {"a": "1", "b": "2"}}), json!({"data": {"a": "1"}}));
    assert_refused(sent.amended(&json!({}), &after), "data: the patch removes this map");
    let amended = sent.amended_over(Some(&stored), &json!({}), &after).unwrap();
    assert_eq!(forwarded(&amended), json!({"data": {"b": null}}));
}

#[test]
fn a_strategic_patch_gains_items_by_merge_key() {
    let names = json!([{"name": "a"}, {"name": "b"}]);
    check(
        STRATEGIC_PATCH,
        json!([
            [{"spec": {"containers": [{"name": "b", "image": "i"}]}}, "/spec/containers/1/tty", null,
                {"spec": {"containers": [{"name": "a"}, {"name": "b", "image": "i", "tty": null}]}}],
            [{"spec": {"$setElementOrder/containers": names}}, "/spec/containers", [{"name": "c"}, {"name": "b", "tty": true}],
                {"spec": {
                    "$setElementOrder/containers": [{"name": "c"}, {"name": "b"}],
                    "containers": [{"name": "c"}, {"name": "b"}, {"name": "a", "$patch": "delete"}],
                }}],
            [{"metadata": {"$deleteFromPrimitiveList/finalizers": ["y", "z"]}}, "/metadata/finalizers", ["y"],
                {"metadata": {"$deleteFromPrimitiveList/finalizers": ["z", "x"], "finalizers": ["y"]}}],
            [{}, "/spec/tolerations", [{"key": "gpu"}], {"spec": {"tolerations": [{"key": "gpu"}]}}],
            [{"spec": {"$retainKeys": []}}, "/spec/hostname", "h",
                {"spec": {"$retainKeys": ["hostname"], "hostname": "h"}}],
        ]),
    );
}

#[test]
fn a_strategic_patch_replaces_what_its_directives_keep_it_from_merging() {
    let metadata = json!({"$patch": "replace", "labels": {"c": "2"}, "finalizers": ["x"]});
    let replace = json!({"$patch": "replace"});
    check(
        STRATEGIC_PATCH,
        json!([
            [{"metadata": {"labels": null}}, "/metadata/labels", {"c": "2"}, {"metadata": metadata}],
            [{"metadata": {"labels": replace}}, "/metadata/labels", {"c": "2"}, {"metadata": metadata}],
            [{"spec": {"volumes": null}}, "/spec/volumes", [{"name": "v"}],
                {"spec": {"volumes": [{"name": "v"}, replace]}}],
            [{"spec": {"containers": [replace]}}, "/spec/containers", [{"name": "c"}],
                {"spec": {"containers": [{"name": "c"}, replace]}}],
        ]),
    );
}

#[test]
fn an_apply_gains_only_what_changes_but_atomic_values_whole() {
    let with_port = |port| json!({"spec": {"containers": [{"name": "a", "ports": [port]}]}});
    check(
        APPLY,
        json!([
            [{}, "/metadata/labels/c", "2", {"metadata": {"labels": {"c": "2"}}}],
            [{}, "/metadata/finalizers", ["x", "y"], {"metadata": {"finalizers": ["y"]}}],
            [{}, "/spec/nodeSelector/os", "linux", {"spec": {"nodeSelector": {"disk": "ssd", "os": "linux"}}}],
            [{}, "/spec/containers/1/image", "i", {"spec": {"containers": [{"name": "b", "image": "i"}]}}],
            [with_port(json!({"containerPort": 53})), "/spec/containers/0/ports/0/name", "dns",
                with_port(json!({"containerPort": 53, "name": "dns"}))],
            [{"spec": {"tolerations": [{"key": "spot"}]}}, "/spec/tolerations", null, {"spec": {}}],
        ]),
    );
}

#[test]
fn an_apply_cannot_remove_or_move_what_is_not_its_own() {
    let refused = |at, value, cause| assert_refused(extend(APPLY, json!({}), at, value), cause);
    refused("/spec/tolerations", json!(null), "spec.tolerations: an apply cannot remove");
    refused("/metadata/finalizers", json!(["y"]), "finalizers: an apply cannot remove");
    refused("/spec/containers", json!([{"name": "b"}, {"name": "a"}]), "cannot reorder");
    refused("/metadata/finalizers", json!(["y", "x"]), "cannot reorder");

    let owner = json!({"fieldsV1": {"f:spec": {"f:tolerations": {}}}});
    let shared = edited(&before(), "/metadata/managedFields", json!([owner, owner]));
    let after = edited(&shared, "/spec/tolerations", json!(null));
    assert_refused(body(APPLY, &before()).amended(&shared, &after), "another manager owns");
}

#[test]
fn an_apply_of_a_custom_resource_learns_what_is_atomic_from_its_managers() {
    let owned = json!({"f:spec": {"f:whole": {}, "f:parts": {"f:a": {}}, "f:set": {"v:1": {}}}});
    let spec = json!({"whole": {"a": 1}, "parts": {"a": 1}, "set": [1]});
    let before = json!({"metadata": {"managedFields": [{"fieldsV1": owned}]}, "spec": spec});
    let spec = json!({"whole": {"a": 1, "b": 2}, "parts": {"a": 1, "b": 2}, "set": [1, 2]});
    let amended = body(APPLY, &json!({})).amended(&before, &edited(&before, "/spec", spec));
    let expected = json!({"spec": {"whole": {"a": 1, "b": 2}, "parts": {"b": 2}, "set": [2]}});
    assert_eq!(forwarded(&amended.unwrap()), expected);
}
