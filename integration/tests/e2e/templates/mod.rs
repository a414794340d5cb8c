//! Our template functions give what Helm's give, on one table of templates, a line each.

use std::{collections::BTreeSet, fs};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;
use tenantgate_filters::{
    template::{MissingKey, OMITTED, Template, function_names},
    yaml,
};

use crate::shared;

const TABLE: &str = include_str!("table.txt");
/// The functions of Helm 4.2: Go's, Sprig 3.3's and its own.
const HELM_FUNCTIONS: &str = include_str!("helm-functions.txt");

#[test]
fn every_template_renders_as_in_helm() {
    let admin = shared::control_plane().admin();
    let chart = admin.home().join("functions");
    fs::create_dir_all(chart.join("templates")).unwrap();
    fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: functions, version: 1.0.0}")
        .unwrap();
    // Base64 keeps each result from Helm's own trimming and from YAML.
    let entry = |(place, row)| {
        format!(
            "{{{{define `{place}`}}}}{row}{{{{end}}}}\n- {{{{include `{place}` nil | b64enc | quote}}}}"
        )
    };
    let entries: String = TABLE.lines().enumerate().map(entry).collect();
    fs::write(chart.join("templates/table.yaml"), format!("results:{entries}")).unwrap();

    let output = admin.helm(["template", chart.to_str().unwrap()]).ok();
    let documents = yaml::documents(&output).unwrap();
    let results = documents[0]["results"].as_array().unwrap();
    assert_eq!(results.len(), TABLE.lines().count());
    let mut differences = String::new();
    for (row, result) in TABLE.lines().zip(results) {
        let helms =
            String::from_utf8(BASE64_STANDARD.decode(result.as_str().unwrap()).unwrap()).unwrap();
        let ours = Template::parse(row).and_then(|it| it.render(&Value::Null, MissingKey::Zero));
        if ours.as_ref() != Ok(&helms) {
            differences += &format!("{row}\nhelm: {:?}\nours: {ours:?}\n", Ok::<_, ()>(helms));
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn the_table_calls_every_function_of_helms_that_is_not_left_out() {
    let unescaped = TABLE.replace("\\\"", "");
    let outside_strings = unescaped.split(['"', '`']).step_by(2);
    let called: BTreeSet<_> =
        outside_strings.flat_map(|code| code.split([' ', '{', '}', '(', ')'])).collect();
    let ours: BTreeSet<_> = function_names().collect();
    let omitted: BTreeSet<_> = OMITTED.iter().flat_map(|(names, _)| names.split(' ')).collect();
    for name in HELM_FUNCTIONS.split_whitespace().filter(|name| !omitted.contains(name)) {
        assert!(ours.contains(name) && called.contains(name), "{name}");
    }
}
