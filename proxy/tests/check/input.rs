//! The forms that input comes in, and what is said of input that cannot be used.

use serde_json::{Value, json};

use super::{APP, check, object, report};

const TENANT: &str = "apiVersion: capsule.clastix.io/v1beta2\nkind: Tenant\nmetadata:\n  name: t\n";

#[test]
fn every_spelling_of_the_same_objects_gets_the_same_verdicts() {
    let documents: Vec<Value> = (APP.split("---\n").step_by(2))
        .map(|document| serde_saphyr::from_str(document).unwrap())
        .collect();
    let verdicts = |input: &str| {
        let (code, report) = report("-n shop-web", input);
        let [map, deployment] = [0, 1].map(|index| &report["objects"][index]);
        json!([code, map["verdict"], map["mutations"][0]["to"], deployment["verdict"]])
    };
    for input in [
        APP.to_owned(),
        APP.replace('\n', "\r\n"),
        format!("\u{feff}{APP}"),
        format!("# a comment\n---\n{}---\n", APP.replace('\n', " # another\n")),
        json!({"apiVersion": "v1", "kind": "List", "items": documents}).to_string(),
        format!("\u{feff}{:#}\n{}", documents[0], documents[1]),
        format!("{}\n---\n{}", documents[0], documents[1]),
    ] {
        assert_eq!(verdicts(&input), json!([1, "admitted", "sales", "refused"]), "{input}");
    }
}

#[test]
fn a_folder_is_read_and_the_files_left_out_are_named() {
    let (code, output) = check("-f . -n shop-web -o json", TENANT);
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((code, report["objects"].as_array().unwrap().len()), (1, 5));
    assert!(report["skippedFiles"].as_array().unwrap().contains(&json!("./main.rs")));
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    for (port, code) in [(80.0, 0), (80.5, 2)] {
        let spec = json!({"ports": [{"port": port}]});
        let service = object("v1", "Service", json!({"name": "cart"}), spec);
        assert_eq!(report("-n shop-web", service).0, code);
    }
}

#[test]
fn a_tenant_without_a_spec_is_valid() {
    for spec in ["", "spec:\n", "spec: {}\n"] {
        let summary = "0 refused, 0 admitted, 1 valid, 0 not judged\n";
        assert_eq!(check("", format!("{TENANT}{spec}")), (0, summary.into()));
    }
}

#[test]
fn what_does_not_fit_the_schema_is_an_error_with_its_line_and_path() {
    let table = [
        ("spec:\n  owner: []", 6, "spec.owner is not a known field"),
        ("  lables: {}", 5, "metadata.lables is not a known field"),
        ("  labels:\n    a.b/c: 1", 6, r#"metadata.labels["a.b/c"] must be a string"#),
        ("spec:\n  cordoned: 'no'", 6, r#"spec.cordoned must be true or false, not "no""#),
        ("spec:\n  owners:\n  - kind: User", 7, "spec.owners[0].name is missing"),
        ("spec:\n  rules:\n  - {}\n  - enforse: {}", 8, "spec.rules[1].enforse is not a known"),
        ("spec:\n  rules:\n  - enforce:\n      action: Deny", 8, "is not one of allow, deny"),
        ("spec:\n  namespaceOptions:\n    quota: 0", 7, "quota must be 1 or more"),
    ];
    for (rest, line, message) in table {
        let (code, report) = report("", format!("{TENANT}{rest}"));
        let error = &report["errors"][0];
        assert_eq!((code, &error["line"]), (2, &json!(line)), "{report}");
        assert!(error["message"].as_str().unwrap().contains(message), "{error}");
    }
}

#[test]
fn unusable_input_is_never_passed_and_its_cause_is_named() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let table: [(Vec<u8>, &str); 12] = [
        ("---\n# nothing\n".into(), "holds no objects"),
        (utf16(&format!("\u{feff}{APP}")), "not UTF-8"),
        (utf16(TENANT), "UTF-16"),
        ("a: [1\nb: 2".into(), "line 2"),
        ("Error: the chart is missing".into(), "apiVersion is missing"),
        (APP.replace("---", "").into(), "separate two objects"),
        (APP.replace("apps/v1", "v1").into(), "does not exist in"),
        (APP.replace("  - name: cart", "    name: cart").into(), "containers must be a list"),
        (TENANT.replace("v1beta2", "v1beta1").into(), "must be capsule.clastix.io/v1beta2"),
        (TENANT.replace("Tenant", "tenant").into(), "does not exist in"),
        (TENANT.replace("name: t", "name: lab").into(), "already"),
        ("[".repeat(1000).into(), "not valid YAML"),
    ];
    for (input, cause) in table {
        let (code, report) = report("-n shop-web", input);
        assert!(code == 2 && report["errors"].to_string().contains(cause), "{cause}: {report}");
    }
}
