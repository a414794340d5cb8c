use proptest::prelude::*;
use serde_json::json;

use super::*;

fn variables() -> Variables {
    let spec =
        json!({"replicas": 3, "ratio": 0.5, "ports": [80, 443], "note": "a".repeat(200_000)});
    let metadata = json!({"name": "web", "labels": {"team/id": "shop"}});
    Variables::default().with("object", &json!({"metadata": metadata, "spec": spec}))
}

fn judge(source: &str) -> Result<bool, CelError> {
    Expression::compile(source, &["object"])?.holds(&variables())
}

#[test]
fn expressions_mean_what_they_do_in_kubernetes() {
    for source in include_str!("true.txt").lines() {
        assert_eq!(judge(source), Ok(true), "{source}");
        assert_eq!(judge(&format!("!({source}\n)")), Ok(false), "{source}");
    }
    assert_eq!(judge("cel.bind(n, object.spec.replicas, n * n == 9)"), Ok(true));
}

#[test]
fn mistakes_are_refused_before_evaluation() {
    for (source, message) in [
        ("true &&\n  'é' == )", "line 2, column 10: expected a value"),
        ("tenant.name == ''", "column 1: unknown variable \"tenant\"; known: object"),
        ("[1].all(n, true) && n", "unknown variable \"n\""),
        ("object.shout()", "column 8: unknown function \"shout\""),
        ("object.startsWith()", "startsWith is not a method of 0 arguments"),
        ("object.matches('(')", "invalid regular expression \"(\": unclosed group"),
        ("has(object)", "field selection"),
        ("'open", "unclosed string"),
        ("size(object)", "does not give a bool"),
        ("true ? 'a' : 'b'", "does not give a bool"),
        ("1 && true", "not a bool"),
        (&" ".repeat(4097), "longer than 4096"),
    ] {
        let error = Expression::compile(source, &["object"]).unwrap_err().to_string();
        assert!(error.contains(message), "{source}: {error}");
    }
}

#[test]
fn failures_name_their_cause() {
    for (source, message) in [
        ("object.status.ready", "no such key: \"status\""),
        ("object.spec.ports[-1] == 1", "index out of bounds: -1"),
        ("object.spec.replicas", "does not give a bool"),
        ("object.spec.replicas + 0.5 > 1", "no such overload: + on (int, double)"),
        ("-(-9223372036854775808) > 0", "out of range"),
        ("1 % 0 == 0", "modulus by zero"),
        ("[1, 'a'].sort() == []", "cannot order"),
    ] {
        let error = judge(source).unwrap_err().to_string();
        assert!(error.contains(message), "{source}: {error}");
    }
}

#[test]
fn every_kind_of_work_is_charged() {
    let doubled =
        |seed: &str, step: &str| format!("[{seed}]{}", format!(".map(x, {step})").repeat(50));
    for source in [
        "lists.range(999).all(a, lists.range(999).all(b, true))".into(),
        "lists.range(9223372036854775807) == [] || true".into(),
        "object.spec.note.replace('', object.spec.note) == ''".into(),
        "lists.range(9).all(n, !object.spec.note.contains('b'))".into(),
        "object.spec.note.matches('(a{1,30}){1,30}b')".into(),
        "object.spec.note.findAll('a.*b|a') == []".into(),
        "lists.range(9999).all(n, !''.matches('a{900}' + string(n)))".into(),
        "lists.range(9999).distinct() == []".into(),
        doubled("'a'", "x + x") + " == []",
        doubled("[1]", "x + x") + " == []",
        doubled("1", "[x, x]") + ".all(x, x == x)",
    ] {
        assert_eq!(judge(&source), Err(CelError::TooCostly), "{source}");
    }
}

#[test]
fn folding_case_costs_much_only_in_wide_classes() {
    assert_eq!(judge("'Ä'.matches('(?i)[[:digit:]äöüéèàçñõåøæ]')"), Ok(true));
    let wide = format!("''.matches(r'(?i)[[:digit:]{}]')", r"\p{Any}".repeat(20));
    assert!(judge(&wide).unwrap_err().to_string().contains("exceeded the limit"));
}

#[test]
fn depth_is_limited_within_half_a_default_stack() {
    let check = || {
        let shapes = [
            ("(", ")"),
            ("!", ""),
            ("dyn(", ")"),
            ("[1].all(x,", ")"),
            ("", "==true"),
            ("false?true:", ""),
            ("false||true&&true==(", ")"),
        ];
        for (open, close) in shapes {
            let nested =
                |depth| judge(&format!("{}true{}", open.repeat(depth), close.repeat(depth)));
            assert_eq!(nested(20), Ok(true), "{open}");
            assert!(nested(190).unwrap_err().to_string().contains("more than 64 deep"), "{open}");
            assert!(nested(62).unwrap_or_else(|error| error.to_string().contains("deep")));
        }
        assert_eq!(judge(&["true"; 600].join("&&")), Ok(true));
        let wrap = format!(".map(x,{}x{})", "[".repeat(30), "]".repeat(30));
        let tower = judge(&format!("[1]{}.all(x, x == x)", wrap.repeat(30)));
        assert!(tower.unwrap_err().to_string().contains("more than 128 deep"));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn one_false_condition_outweighs_a_failure() {
    let verdict = |sources: &[&str]| {
        let compiled: Vec<_> = sources
            .iter()
            .map(|source| Expression::compile(source, &["object"]).unwrap())
            .collect();
        all_hold(sources.iter().copied().zip(&compiled), &variables()).map_err(|error| error.name)
    };
    assert_eq!(verdict(&[]), Ok(true));
    assert_eq!(verdict(&["object.a", "false"]), Ok(false));
    assert_eq!(verdict(&["true", "object.a", "object.b"]), Err("object.a".into()));
}

proptest! {
    #[test]
    fn a_damaged_expression_never_panics(
        line in prop::sample::select(include_str!("true.txt").lines().collect::<Vec<_>>()),
        place: prop::sample::Index,
        damage in r#"[-é\\'"`(\[?.,9)]{0,2}"#,
    ) {
        let (before, after) = line.split_at(line.floor_char_boundary(place.index(line.len())));
        let source = format!("{before}{damage}{}", after.chars().skip(1).collect::<String>());
        if let Err(CelError::Invalid { column, .. }) = judge(&source) {
            prop_assert!(column <= source.chars().count() + 1);
        }
    }
}
