//! Where paths differ from kubectl's, and their limits. The end-to-end tests compare the rest.

use serde_json::json;

use super::*;

fn select(path: &str, object: &Value) -> Result<Value, PathError> {
    let path: JsonPath = path.parse().unwrap();
    path.select(object, &mut Budget::default()).map(|found| json!(found))
}

#[test]
fn no_shape_of_object_hides_a_value() {
    let object = json!({
        "groups": [{"sizes": []}, {"sizes": [1]}, {"sizes": null}, {"sizes": [2, 3]}],
        "ports": [{"to": "http"}, {"to": 80}, {"to": 80.5}, {"to": null}, {}],
    });
    for (path, expected) in [
        (".groups[*].sizes[*]", Ok(json!([1, 2, 3]))),
        (".groups[*].sizes[1]", Ok(json!([3]))),
        (".groups[*].sizes[-2]", Ok(json!([2]))),
        (".groups[*].sizes[-9:9]", Ok(json!([1, 2, 3]))),
        (".groups[3].sizes[2:1]", Ok(json!([]))),
        (".groups[-9223372036854775808]", Ok(json!([]))),
        (".ports[?(@.to==80)].to", Ok(json!([80]))),
        (".ports[?(@.to!=80)].to", Ok(json!(["http", 80.5]))),
        (".ports[?(@.to>1)]", Err(PathError::Unordered)),
        (".groups[?(@.sizes[*]==1)]", Err(PathError::SeveralValues)),
        (".groups[0][*]", Err(PathError::NotAList)),
    ] {
        assert_eq!(select(path, &object), expected, "{path}");
    }
}

#[test]
fn a_malformed_path_is_refused_with_the_place() {
    let long = format!(".{}", "é".repeat(1024));
    for (path, expected) in [
        ("", "must start with a dot"),
        ("{.spec}", "must start with a dot"),
        (&long, "more than 1024"),
        (".a\t.b", "tab"),
        (".", "the name of a field at character 2"),
        (".é..", "the name of a field at character 5"),
        (".a....b", "the name of a field"),
        (".a}{.b", "the end at character 3"),
        (".a>1", "the end at character 3"),
        (".a[", "an index"),
        (".a[\"b\"]", "single quotes"),
        (".a['b]", "needs ' at"),
        (".a[1-]", "an integer"),
        (".a[::0]", "a step above zero"),
        (".a[?(@.b=1)]", "one of =="),
        (".a[?(@.b==c)]", "a string in quotes"),
        (".a[?(@.b==1 && @.c==2)]", "needs )]"),
        (".a[?(@.b[?(@.c)])]", "an index"),
    ] {
        let error = path.parse::<JsonPath>().unwrap_err().to_string();
        assert!(error.contains(expected), "{path}: {error}");
    }
    assert!(long[..long.len() - 2].parse::<JsonPath>().is_ok());
}

#[test]
fn a_path_that_multiplies_its_results_is_stopped() {
    let lists = (0..100).fold(json!(1), |inner, _| json!([inner]));
    let maps = (0..100).fold(json!(1), |inner, _| json!({"a": inner}));
    let object = json!({"lists": lists, "maps": maps, "wide": vec![0; Budget::STEPS]});
    let doubling = format!(".lists{}", "[0,0]".repeat(100));
    for path in [&doubling, &format!(".maps{}", "..a".repeat(50)), ".wide[*]", "..b"] {
        assert_eq!(select(path, &object), Err(PathError::TooCostly), "{path}");
    }
}
