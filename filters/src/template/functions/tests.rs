//! The functions that Helm lacks, and the limits of all. The end-to-end tests compare the rest.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{TABLES, age, omitted::OMITTED};
use crate::{
    template::{MissingKey, Template, TemplateError, function_names},
    yaml,
};

/// Pairs of lines: a template, and what Capsule 0.14's functions with Sprout 1.1.2 gave for it,
/// with `⏎` for a line break.
const SPROUT: &str = include_str!("sprout.txt");
const HELM: &str = include_str!("../../../../integration/tests/e2e/templates/table.txt");

/// What neither of those has.
const OURS: [(&str, &str); 5] = [
    ("{{toTOML (dict `a` 1 `b` nil)}}{{fromTOML `a = 2024-01-02`}}", "a = 1\nmap[a:2024-01-02]"),
    ("{{fromJSONArray `[1]`}} {{fromYAMLArray `[2]`}} {{toIndentYaml 9 1}}", "[1] [2] 1"),
    (
        "{{date `Jan 2` `2024-03-05T23:00:00-02:00`}} {{toDate `002` `060` | date `01-02`}}",
        "Mar 6 02-29",
    ),
    ("{{regexFindAll `.` 2 `abc`}} {{regexSplit `,` -1 `a,b`}}", "[a b] [a b]"),
    ("{{dig `a` (dict `a` 1)}} {{dig `b` dict}}", "1 <no value>"),
];

fn render(source: &str, data: &Json) -> Result<String, TemplateError> {
    Template::parse(source)?.render(data, MissingKey::Invalid)
}

#[test]
fn results_are_those_of_sprout_and_capsule() {
    let lines: Vec<_> = SPROUT.lines().collect();
    for (source, expected) in lines.chunks(2).map(|pair| (pair[0], pair[1])).chain(OURS) {
        assert_eq!(render(source, &Json::Null), Ok(expected.replace('⏎', "\n")), "{source}");
    }
}

#[test]
fn every_name_is_in_a_table_and_none_is_also_left_out() {
    let tables = [SPROUT, HELM].into_iter().chain(OURS.map(|(source, _)| source));
    let words: BTreeSet<_> = tables.flat_map(|it| it.split(|c| " {}().".contains(c))).collect();
    let untested: Vec<_> = function_names().filter(|name| !words.contains(name)).collect();
    assert_eq!(untested, [""; 0]);
    for name in OMITTED.iter().flat_map(|(names, _)| names.split(' ')) {
        assert!(super::find(name).is_none(), "{name}");
    }
}

/// age 1.3.2 made these keys, which protect nothing.
#[test]
fn age_derives_the_same_recipients() {
    let secret = |identity| bech32::decode(identity).unwrap().1.try_into().unwrap();
    let identity = "AGE-SECRET-KEY-19QTXKZGZMZZT8QXQWMXV74F0TKRFFDRVXF9PPGJCZLPUEMLRW7RQLAE6Z8";
    let pair = age::classic(&secret(identity)).unwrap();
    assert_eq!(pair.identity, identity);
    assert_eq!(pair.recipient, "age1z0p8fy0elcffnaeclmcftz3hmdr373jeu5wukq29vcfkwljzw3dsrhjd6d");

    let identity = "AGE-SECRET-KEY-PQ-1T4WLHPV4UT2CVL0259CEELS4URTU92FN6T09AYR3AKHTCJNRAWQS2399LM";
    let pair = age::hybrid(&secret(identity)).unwrap();
    assert_eq!(pair.identity, identity);
    let hash = render("{{sha256sum .}}", &pair.recipient.into()).unwrap();
    assert_eq!(hash, "7d1e8e3a24de2f696ba91edf9cc298a1c26f237a3e89bf69e779864fbb5dabe2");
}

#[test]
fn a_repeatable_template_has_no_clock_and_no_chance() {
    for name in ["now", "dateAgo", "randInt", "shuffle", "uuidv7", "encryptAES", "generateAgePQKey"]
    {
        let source = format!("{{{{define `unused`}}}}\n{{{{print ({name})}}}}{{{{end}}}}");
        assert!(!Template::parse(&source).unwrap().is_repeatable());
        let error = Template::parse_repeatable(&source).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("line 2, column 10: {name} gives another result")),
            "{error}"
        );
    }
    let source = "{{deterministicUUID `now`}} {{date `2006` 0}}";
    assert!(Template::parse_repeatable(source).unwrap().is_repeatable());
}

#[test]
fn bad_input_and_excess_fail_with_their_cause() {
    for (call, cause) in [
        ("date `2006` nil", "<nil> is not a time"),
        ("durationRound (fromUnix 0)", "time.Time is not a duration"),
        ("dateInZone `2006` 0 `Mars/Base`", "is not a time zone"),
        ("toDate `2006-01-02` `2023-02-29`", "is not a time like"),
        ("dateModify `1 day` 0", "is not a duration"),
        ("fromUnix 9223372036854775807", "out of range"),
        ("(fromUnix 0).Format", "cannot read \"Format\" of time.Time"),
        ("semver `1.2.3.4`", "is not a version"),
        ("semverCompare `<>1` `1`", "is not an operator"),
        ("divf 1 0", "division by zero"),
        ("chunk 0 (list 1)", "not positive"),
        ("randInt 1 1", "the range is empty"),
        ("decryptAES `a` `AAAA`", "damaged"),
        ("fromToml `a = 1\nb`", "at line 2"),
        ("toToml (dict `a` (list nil))", "cannot hold nil"),
        ("urlParse `http://a:b`", "is not a URL"),
        ("required `name it` ``", "name it"),
        ("mustGetResourceByName `a` list", "no object is named"),
        ("getResourceByName `` (list dict dict)", "several objects"),
        ("seq 9223372036854775807", "bytes in one text"),
        ("untilStep 0 9223372036854775807 1", "1000000 steps"),
        ("randAlpha 9223372036854775807", "bytes in one text"),
        ("randBytes 1000000", "1000000 steps"),
        ("wrapWith 1 $long $long", "bytes in one text"),
        ("indent 99999 (repeat 999 \"\\n\")", "bytes in one text"),
        ("regexReplaceAllLiteral `` (repeat 99 `a`) $long", "bytes in one text"),
        ("toToml (dict $long (list dict dict dict dict dict dict))", "bytes in one text"),
        ("range 999}}{{$_ := snakecase $long}}{{end", "1000000 steps"),
        ("range 999}}{{$_ := sha512sum $long}}{{end", "bytes of text handled"),
        ("range 999}}{{$_ := date $long 0}}{{end", "1000000 steps"),
        ("range 9999}}{{$_ := dateInZone `` 0 `Asia/Tokyo`}}{{end", "1000000 steps"),
        ("range 999}}{{$_ := generateAgePQKey}}{{end", "1000000 steps"),
    ] {
        let source = format!("{{{{$long := repeat 200000 `a`}}}}{{{{{call}}}}}");
        let error = render(&source, &Json::Null).unwrap_err();
        assert!(error.reason.contains(cause), "{call}: {error}");
    }
}

/// One spelling of each function.
fn first_names() -> Vec<&'static str> {
    let rows = TABLES.into_iter().flat_map(|(_, rows)| rows);
    rows.filter_map(|row| row.names.split(' ').next()).collect()
}

#[test]
fn no_function_panics_on_odd_arguments() {
    let values = ["nil", "-9223372036854775808", "1", "`é`", "``", ".ports", "."];
    let data = json!({"ports": [1, null]});
    for name in first_names().into_iter().filter(|name| *name != "until") {
        for count in 0..=3 {
            for choice in 0..7_usize.pow(count) {
                let arguments: Vec<_> =
                    (0..count).map(|it| values[choice / 7_usize.pow(it) % 7]).collect();
                if let Err(error) =
                    render(&format!("{{{{{name} {}}}}}", arguments.join(" ")), &data)
                {
                    assert!(
                        error.reason.starts_with(name) || error.reason.contains("deep"),
                        "{error}"
                    );
                }
            }
        }
    }
}

/// Pieces that mean something to one of the parsers or writers.
fn text() -> impl Strategy<Value = String> {
    let piece = r#"[-+.,:/?#@%^~<=*|&!'"\\\[\]{}_ \n\t\x7f\u{85}\u{2028}éxyZT0-9]|2006|Jan|MST|07:00|05|---|<<|1h|null"#;
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

fn document() -> impl Strategy<Value = Json> {
    let leaf =
        prop_oneof![4 => text().prop_map(Json::from), 1 => any::<i64>().prop_map(Json::from)];
    let key = || prop_oneof![20 => text(), 1 => Just("k".repeat(1100))];
    let value = leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
            prop::collection::vec((key(), inner), 0..3).prop_map(Json::from_iter),
        ]
    });
    prop::collection::vec((key(), value), 1..3).prop_map(Json::from_iter)
}

proptest! {
    #[test]
    fn what_is_written_reads_back_the_same(value in document()) {
        for source in ["{{toYaml .}}\n", "{{toYAML .}}\n", "{{toIndentYAML 3 .}}\n", "{{toToml . | fromToml | toYaml}}\n"] {
            let text = render(source, &value).unwrap();
            prop_assert_eq!(yaml::documents(&text), Ok(vec![value.clone()]), "{}", text);
        }
    }

    #[test]
    fn no_text_panics_a_parser(a in text(), b in text()) {
        for call in [
            "toDate .a .b", "toDate .a (date .a -62135596800)", "date .a (toDate `2006` `0000`)", "toDuration .a",
            "semverCompare .a `1.2.3`", "semver .a", "urlParse .a | urlJoin", "fromToml .a", "int .a",
            "regexSplit `x*` .a 2", "wrapWith 2 .a .b", "abbrevboth 5 7 .a", "toCamelCase .a", "ext .a",
        ] {
            if let Err(error) = render(&format!("{{{{{call}}}}}"), &json!({"a": a, "b": b})) {
                prop_assert!(!error.reason.contains("does not take"), "{}", error);
            }
        }
    }
}
