use proptest::prelude::*;
use serde_json::json;

use super::*;

fn render(source: &str, missing: MissingKey) -> Result<String, TemplateError> {
    let tags = json!({"tier": "gold", "area": "eu"});
    let data = json!({"name": "shop", "count": 3, "ratio": 0.5, "on": true, "null": null, "ports": [80, 443], "tags": tags});
    Template::parse(source)?.render(&data, missing)
}

/// A template, then what Go 1.26 gave under `invalid`, `zero` and `error`, or once if they agree.
/// Null is a failure.
fn go_results() -> Vec<Vec<Option<String>>> {
    include_str!("go.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn templates_render_as_in_go() {
    for row in go_results() {
        let source = row[0].as_ref().unwrap();
        assert!(Template::parse(source).is_ok(), "{source}");
        let modes = [MissingKey::Invalid, MissingKey::Zero, MissingKey::Error];
        for (mode, expected) in modes.into_iter().zip(row[1..].iter().cycle()) {
            assert_eq!(&render(source, mode).ok(), expected, "{source} under {mode:?}");
        }
    }
}

#[test]
fn library_functions_take_both_spellings_and_orders() {
    for (source, expected) in [
        (
            r#"{{upper .name}} {{toUpper "é"}} {{title "a b-c"}} {{trimAll "-" "-a-"}}"#,
            "SHOP É A B-C a",
        ),
        (
            r#"{{trunc 2 .name}} {{trunc -2 .name}} {{substr 1 3 .name}} {{replace "o" "i" .name}}"#,
            "sh op ho ship",
        ),
        (
            r#"{{quote .count .null}} {{squote "a"}} {{splitList "," "a,b" | join "+"}} {{(split "," "a,b")._1}}"#,
            r#""3" 'a' a+b b"#,
        ),
        (r#"{{indent 1 "a\nb"}}{{toYAML .tags | nindent 2}}"#, " a\n b\n  area: eu\n  tier: gold"),
        (r#"{{toYaml (list "no" "1" "a\nb")}}"#, "- \"no\"\n- \"1\"\n- |-\n  a\n  b"),
        (
            r#"{{regexReplaceAll "(\\w)o" .name "${1}${1}"}} {{regexFindAll "\\d" "1a2" -1}}"#,
            "shhp [1 2]",
        ),
        (
            r#"{{.absent | default "x"}} {{coalesce 0 "" 2}} {{ternary 1 2 false}} {{empty .ports}}"#,
            "x 2 2 false",
        ),
        (
            r#"{{add 1 "2" 3}} {{sub 1 3}} {{div 7 2}} {{max 1 4}} {{int 2.9}} {{kindOf .tags}}"#,
            "6 -2 3 4 2 map",
        ),
        (
            "{{append .ports 1}} {{.ports | prepend 1}} {{without .ports 80}} {{has 80 .ports}}",
            "[80 443 1] [1 80 443] [443] true",
        ),
        (
            r#"{{list "b" "" "a" "b" | compact | uniq | sortAlpha}} {{concat (until 2) (rest .ports)}}"#,
            "[a b] [0 1 443]",
        ),
        (
            r#"{{dig "tags" "tier" "x" .}} {{. | dig "a" "b" 5}} {{get .tags "area"}} {{.tags | hasKey "a"}}"#,
            "gold 5 eu false",
        ),
        (
            r#"{{$d := dict "a" 1}}{{$_ := set $d "b" 2}}{{keys $d}} {{omit $d "a"}} {{pick "a" $d}}"#,
            "[a b] map[b:2] map[a:1]",
        ),
        (
            r#"{{merge (dict "tier" "x") .tags}} {{mergeOverwrite (dict "tier" "x") .tags}}"#,
            "map[area:eu tier:x] map[area:eu tier:gold]",
        ),
        (
            r#"{{toJson (dict "a" "<")}} {{(fromJSON "{\"a\":[1]}").a}} {{fromYaml "mode: 0644"}}"#,
            r#"{"a":"\u003c"} [1] map[mode:420]"#,
        ),
        ("{{b64enc .name}} {{base64Encode .name | b64dec}}", "c2hvcA== shop"),
    ] {
        assert_eq!(render(source, MissingKey::Invalid).as_deref(), Ok(expected), "{source}");
    }
}

#[test]
fn a_blank_mode_prints_nothing_for_what_is_missing() {
    let source = "[{{.absent}}{{.absent.deeper}}{{.null}}{{.null.deeper}}{{index .tags `x`}}] {{.a.b | default 1}} <no value>";
    assert_eq!(render(source, MissingKey::Blank).as_deref(), Ok("[] 1 <no value>"));
}

#[test]
fn no_two_functions_share_a_name() {
    let mut seen = std::collections::BTreeSet::new();
    functions::spellings().for_each(|(name, _)| assert!(seen.insert(name), "{name}"));
}

#[test]
fn mistakes_are_refused_with_their_place() {
    for (source, message) in [
        (
            "a\né {{ env \"HOME\" }}",
            "line 2, column 6: unknown function \"env\": it would read the server's environment",
        ),
        ("{{nothing}}", "line 1, column 3: unknown function \"nothing\""),
        ("{{if 1}}{{$x := 1}}{{end}}{{$x}}", "line 1, column 29: undefined variable \"$x\""),
        ("{{$x = 1}}", "line 1, column 3: undefined variable \"$x\""),
        ("a{{range .}}", "line 1, column 2: {{range}} has no {{end}}"),
        ("a{{end}}b", "line 1, column 2: unexpected {{end}}"),
        ("{{if 1}}{{else}}{{else}}{{end}}", "line 1, column 17: unexpected {{else}}"),
        ("{{break}}", "line 1, column 1: break outside a range"),
        ("{{.a", "line 1, column 5: expected }}"),
        ("{{.a 1}}", "line 1, column 6: only a function takes arguments"),
    ] {
        assert_eq!(Template::parse(source).unwrap_err().to_string(), message);
    }
}

#[test]
fn limits_hold_within_a_default_stack() {
    let check = || {
        let grown = |turns, step| {
            format!("{{{{$x := list 1}}}}{{{{range {turns}}}}}{{{{$x = {step}}}}}{{{{end}}}}")
        };
        let deepest = format!("{}{{{{toYaml $x}}}}", grown(63, "dict 1 $x"));
        let nest =
            |inner: &str| format!("{{{{{}{inner}{}}}}}", "print (".repeat(30), ")".repeat(30));
        let recursive = |body: String| {
            format!(
                r#"{{{{define "r"}}}}{}{body}{{{{template "r"}}}}{{{{end}}}}{{{{template "r"}}}}"#,
                grown(63, "dict 1 $x")
            )
        };
        assert!(render(&deepest, MissingKey::Error).is_ok());
        for (source, message) in [
            ("{{range 9223372036854775807}}{{end}}".into(), "1000000 steps"),
            ("{{until 9223372036854775807}}".into(), "1000000 steps"),
            ("{{range 2000}}{{repeat 1000 `a`}}{{end}}".into(), "bytes in one text"),
            ("{{repeat 9223372036854775807 `ab`}}".into(), "bytes in one text"),
            ("{{$a := repeat 99999 `a`}}{{replace `` $a $a}}".into(), "bytes in one text"),
            ("{{range 99}}{{$_ := repeat 999999 `a`}}{{end}}".into(), "bytes of text handled"),
            (grown(99, "print $x $x"), "bytes in one text"),
            (grown(99, "concat $x $x"), "1000000 steps"),
            (grown(50, "list $x $x") + "{{toJson $x}}", "exceeded the limit"),
            (grown(50_000, "list $x") + "{{$x}}", "more than 64 deep"),
            (grown(30_000, "dict 1 $x") + "{{toJson $x}}", "more than 64 deep"),
            ("{{$d := dict}}{{set $d `d` $d}}".into(), "more than 64 deep"),
            ("{{$d := dict}}{{merge (set $d `d` $d) $d}}".into(), "more than 64 deep"),
            (
                "{{fromYaml (printf \"- &a %s\\n%s\" (repeat 9999 `a`) (repeat 700 \"- *a\\n\"))}}"
                    .into(),
                "fromYaml",
            ),
            ("{{fromYaml (repeat 200 `- `)}}".into(), "fromYaml"),
            (recursive(nest("fromYaml (repeat 64 `- `) | len")), "more than 100 deep"),
            (
                recursive(nest(
                    "print `[` (repeat 15 `a.`) `a]\na=` (repeat 16 `{a=`) 1 (repeat 16 `}`) | fromToml",
                )),
                "more than 100 deep",
            ),
            (
                "{{fromToml (print `a=` (repeat 9 `{a.a.a=`) 1 (repeat 9 `}`))}}".into(),
                "more than 16 deep",
            ),
            (grown(50_000, "list $x") + "{{flatten $x}}", "more than 64 deep"),
            (recursive(nest("toYaml $x | len")), "more than 100 deep"),
            (
                recursive(nest(&format!("fromYaml `{}1{}`", "{a: ".repeat(16), "}".repeat(16)))),
                "more than 100 deep",
            ),
            ("{{if 1}}".repeat(33), "more than 32 deep"),
            (format!("{{{{{}", "(".repeat(9999)), "more than 32 deep"),
            ("a".repeat(MAX_LENGTH + 1), "at most 262144 bytes"),
        ] {
            let error = render(&source, MissingKey::Error).unwrap_err();
            assert!(error.reason.contains(message), "{source:.99}: {error}");
        }
    };
    std::thread::Builder::new().stack_size(3 << 19).spawn(check).unwrap().join().unwrap();
}

#[test]
fn fast_templates_replace_two_placeholders_once() {
    let text = "{{tenant.name}}-{{ namespace }} {a}";
    assert_eq!(fast::check(text), Ok(()));
    assert_eq!(fast::render(text, "{{namespace}}", "web"), "{{namespace}}-web {a}");
    for (text, column) in
        [("é{{tenant}}", 2), ("a-{{namespace}", 3), ("namespace}}", 10), ("{{}}", 1)]
    {
        assert_eq!(fast::check(text).unwrap_err().column, column, "{text}");
        assert_eq!(fast::render(text, "shop", "web"), text);
    }
}

proptest! {
    #[test]
    fn a_damaged_template_never_panics(
        row in prop::sample::select(go_results()),
        place: prop::sample::Index,
        damage in r#"[-é\\'"`(){}$|.,9 ]{0,2}"#,
    ) {
        let line = row[0].as_ref().unwrap();
        let (before, after) = line.split_at(line.floor_char_boundary(place.index(line.len())));
        let source = format!("{before}{damage}{}", after.chars().skip(1).collect::<String>());
        for error in [render(&source, MissingKey::Zero).err(), fast::check(&source).err()].into_iter().flatten() {
            prop_assert!(error.column <= source.chars().count() + 1);
        }
    }
}
