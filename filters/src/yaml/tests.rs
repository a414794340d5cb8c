use serde_json::json;

use super::documents;

#[test]
fn empty_documents_are_skipped_and_scalars_typed_as_in_kubernetes() {
    let text = "---\n# nothing\n---\na: yes\nb: 0644\n---\n---\n- '1'\n---\n";
    assert_eq!(documents(text), Ok(vec![json!({"a": true, "b": 420}), json!(["1"])]));
    assert_eq!(documents(" \n"), Ok(vec![]));
}

#[test]
fn a_fault_has_its_line() {
    for text in ["a: 1\n---\nb: .inf", "a: 1\n---\nb: c: d", "a: 1\n---\n]"] {
        let error = documents(text).unwrap_err();
        assert!(error.contains("line 3"), "{error}");
    }
}

#[test]
fn the_limit_on_aliases_holds_across_documents() {
    let link = |n: usize| format!("k{n}: &k{n} [{}]\n", format!("*k{},", n - 1).repeat(10));
    let one = format!("---\nk0: &k0 1\n{}", (1..5).map(link).collect::<String>());
    assert!(documents(&one).is_ok());
    assert!(documents(&one.repeat(100)).unwrap_err().contains("more than 500000 values"));
}
