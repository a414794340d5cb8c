//! Our JSONPath, with kubectl's as the oracle.

use serde_json::{Value, json};
use tenantgate_filters::quota::custom::path::{Budget, JsonPath};

use crate::shared;

const PATHS: &str = r#"
.spec.size
.spec.nothing
.spec.gone.deeper
.spec.size.deeper
.spec.modes
.spec.only.*
.spec.modes.*
.metadata.labels.example\.com/tier
.metadata.labels['example\.com/tier']
.metadata.labels['example.com/tier']
.spec['only.key-1']
.spec['size', 'gone','ratio']
.spec.parts[*].limits.cpu
.spec.parts[*]['name','weight']
.spec.parts[*].ports[*]
.spec.parts[0].name
.spec.parts[-1].name
.spec.parts[2,0].name
.spec.parts[1:].name
.spec.parts[:-1].name
.spec.parts[-2:].name
.spec.parts[::2].name
.spec.parts[1:1].name
.spec.parts[0:2,1].name
.spec.parts..cpu
.spec.parts[1]...cpu
..name.gone
..key-1
.spec.modes[?(@=="Once")]
.spec.modes[?(@ != 'Once')]
.spec.modes[?(@=="a)]\"b")]
.spec.modes[?(@>"N")]
.spec.parts[?(@.limits)].name
.spec.parts[?(@.on)].name
.spec.parts[?(@.on==true)].name
.spec.parts[?(@.on!=true)].name
.spec.parts[?(@.weight>1)].name
.spec.parts[?(@.weight>=1)].name
.spec.parts[?(@.weight<1)].name
.spec.parts[?(@.weight <= -3)].name
.spec.parts[?(1<@.weight)].name
.spec.parts[?(@.share>0.3)].name
.spec.parts[?(@.ports[0]==80)].name
.spec.parts[?(@.name==@.alias)].weight
.spec.parts[?(@.limits.cpu!="1")].name
.spec.parts[?(@.weight>0)].ports[?(@>80)]
"#;

#[test]
fn paths_select_what_kubectl_selects() {
    let object = json!({
        "apiVersion": "paths.example/v1", "kind": "Sample",
        "metadata": {"name": "sample", "labels": {"example.com/tier": "gold"}},
        "spec": {
            "size": "1Gi", "ratio": 0.5, "nothing": null, "only": {"key-1": 7},
            "modes": ["Once", "Many", "a)]\"b"],
            "parts": [
                {"name": "a", "weight": 1, "on": true, "limits": {"cpu": "1"}, "ports": [80, 443]},
                {"name": "b", "alias": "b", "weight": 20, "on": false, "limits": {"cpu": "250m"}},
                {"name": "c", "alias": "d", "weight": -3, "share": 0.75, "ports": [8080]},
            ],
        },
    });
    let paths = PATHS.trim().lines();
    let template: String = paths.clone().map(|it| format!("{{{it}}}")).collect();
    let output = format!("-o=jsonpath-as-json={template}");
    let arguments = ["patch", "--local", "--type=merge", "-p={}", "-f=-", &output];
    let printed =
        shared::control_plane().admin().kubectl_with_stdin(arguments, object.to_string()).ok();

    let mut theirs = serde_json::Deserializer::from_str(&printed).into_iter::<Value>();
    for path in paths {
        let ours = path.parse::<JsonPath>().unwrap().select(&object, &mut Budget::default());
        assert_eq!(json!(ours.unwrap()), theirs.next().unwrap().unwrap(), "{path}");
    }
}
