//! Every encoding of a create works, and a body that cannot be read is refused.

use serde_json::json;

use super::encodings::{PROTOBUF, protobuf};
use super::{APPLY, assert_belongs, assert_missing, assert_refused, manifest, path, stored};
use crate::tenancy::{NAMESPACES, Tenant};

const JSON: &str = "application/json";
const YAML: &str = "application/yaml";

#[test]
fn json_yaml_and_protobuf_creates_keep_what_was_sent() {
    let tenant = Tenant::new("encoded");
    let metadata =
        |suffix| json!({"name": format!("{}-{suffix}", tenant.name), "labels": {"tier": "web"}});
    let yaml = format!(
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {}-yaml\n  labels:\n    tier: web\n",
        tenant.name
    );
    let table = [
        ("json", JSON, manifest(metadata("json")).to_string().into_bytes()),
        ("yaml", YAML, yaml.into_bytes()),
        ("protobuf", PROTOBUF, protobuf(&metadata("protobuf"))),
    ];
    for (suffix, content_type, body) in table {
        tenant.owner.request("POST", NAMESPACES).body(content_type, body).send().expect_status(201);
        let name = format!("{}-{suffix}", tenant.name);
        assert_belongs(&name, &tenant);
        assert_eq!(stored(&name)["labels"]["tier"], "web");
    }
}

#[test]
fn a_second_apply_keeps_the_namespace_in_its_tenant() {
    let (tenant, neighbour) = (Tenant::new("applied"), Tenant::new("near"));
    for (suffix, command) in [("server", "apply --server-side -f -"), ("client", "apply -f -")] {
        let name = format!("{}-{suffix}", tenant.name);
        let with = |labels| manifest(json!({"name": name, "labels": labels})).to_string();
        tenant.owner.kubectl_with_stdin(command, with(json!({"old": "1"}))).ok();
        tenant.owner.kubectl_with_stdin(command, with(json!({"new": "1"}))).ok();
        neighbour.owner.kubectl_with_stdin(command, with(json!({"old": "2"}))).fails();
        assert_belongs(&name, &tenant);
        let labels = stored(&name)["labels"].take();
        assert_eq!((&labels["old"], &labels["new"]), (&json!(null), &json!("1")));
    }
}

#[test]
fn an_apply_reaches_the_api_server_as_we_read_it() {
    let (tenant, neighbour) = (Tenant::new("verbatim"), Tenant::new("near"));
    let name = format!("{}-web", tenant.name);
    let apply = |body: String| {
        let target = format!("{}?fieldManager=test", path(&name));
        tenant.owner.request("PATCH", &target).body(APPLY, body).send()
    };
    let body = manifest(json!({
        "name": name,
        "annotations": {"note": "TEXT"},
        "<<": {"ownerReferences": [neighbour.owner_reference()]},
    }));
    assert_refused(apply(body.to_string()), 500, "<<");
    assert_missing(&name);

    let body = manifest(json!({"name": name, "annotations": {"note": "TEXT"}})).to_string();
    apply(body.replace("TEXT", r"a\u0085b \u2028 c\u007f é")).expect_status(201);
    assert_eq!(stored(&name)["annotations"]["note"], "a\u{85}b \u{2028} c\u{7f} é");
}

#[test]
fn a_body_that_cannot_be_read_is_refused_and_harms_nothing() {
    let tenant =
        Tenant::builder("garbled").spec(json!({"namespaceOptions": {"quota": 1}})).create();
    let nested = format!(r#"{{"a":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    let bomb = format!("a0: &a0 x\n{}", levels.collect::<String>());
    let wide_bomb = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(40));
    let mut cut_short = protobuf(&json!({"name": "cut-short"}));
    cut_short.pop();
    let long_name = manifest(json!({"name": "x".repeat(2 << 20)})).to_string();
    let table: [(_, Vec<u8>, _, _); 13] = [
        (JSON, "".into(), 400, "cannot be read"),
        (JSON, "{".into(), 400, "cannot be read"),
        (JSON, "[]".into(), 400, "cannot be read"),
        (JSON, r#"{"metadata":{"labels":7}}"#.into(), 400, "cannot be read"),
        (JSON, nested.clone().into(), 400, "cannot be read"),
        (JSON, long_name.into(), 422, "at most 63"),
        (YAML, nested.into(), 400, "cannot be read"),
        (YAML, bomb.into(), 400, "cannot be read"),
        (YAML, wide_bomb.into(), 400, "cannot be read"),
        (YAML, vec![0xff, 0xfe], 400, "cannot be read"),
        (PROTOBUF, "{}".into(), 400, "prefix"),
        (PROTOBUF, cut_short, 400, "cannot be read"),
        ("text/plain", "{}".into(), 415, "text/plain"),
    ];
    for (content_type, body, status, cause) in table {
        let reply = tenant.owner.request("POST", NAMESPACES).body(content_type, body).send();
        assert_refused(reply, status, cause);
    }
    // The refusal comes before the body, which a client that sends it at once may never see.
    let oversized = tenant.owner.request("POST", NAMESPACES).header("Expect", "100-continue");
    assert_refused(oversized.body(JSON, vec![b' '; 4 << 20]).send(), 413, "bytes");
    tenant.namespace("still-fits");
}
