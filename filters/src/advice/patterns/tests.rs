use super::{Subject::*, *};

#[test]
fn an_unanchored_pattern_is_shown_a_stranger_that_it_admits_and_a_fix() {
    let table = [
        (Image, r"harbor.corp/.*", "other.example/harbor.corp/x", r"'^harbor\.corp/.*'"),
        (Image, r"^a\.io/|b\.io/", "other.example/b.io/x", r"'^(?:a\.io/|b\.io/)'"),
        (Image, r"(^a\.io|b\.io)/", "other.example/b.io/x", r"'^(^a\.io|b\.io)/'"),
        (Image, r"(^eu\.)?a\.io/", "other.example/a.io/x", r"'^(^eu\.)?a\.io/'"),
        (Image, r"(?i)a\.io/", "other.example/a.io/x", r"'^(?i)a\.io/'"),
        (Image, r"\Qa.io\E/", "other.example/a.io/x", "between ^ and /"),
        (Image, r"a\.io/app:v\d+$", "other.example/a.io/app:v0", r"'^a\.io/app:v\d+$'"),
        (Image, r"a\.io:5000/", "other.example/a.io:5000/x", r"'^a\.io:5000/'"),
        (Image, r"^harbor\.corp", "harbor.corp.other.example/x", r"'^harbor\.corp/'"),
        (Image, r"harbor\.corp", "other.example/harbor.corp", r"'^harbor\.corp/'"),
        (Image, r"^harbor\.corp.*", "harbor.corpx.other.example/x", "between ^ and /"),
        (Image, r"^a\.io.*/team/", "a.iox.other.example/team/x", "between ^ and /"),
        (Image, r"^a\.io[^/]*/", "a.iox.other.example/x", "between ^ and /"),
        (Image, r"^nginx", "nginx.other.example/x", "between ^ and /"),
        (Image, r"^.*\.corp/", "other.example/x.corp/x", "between ^ and /"),
        (Image, r"/team/", "other.example/team/x", "between ^ and /"),
        (Host, r"harbor.corp", "harbor.corp.other.example", r"'^harbor\.corp$'"),
        (Host, r"^harbor\.corp", "harbor.corp.other.example", r"'^harbor\.corp$'"),
        (Host, r"harbor\.corp$", "other-harbor.corp", r"'^harbor\.corp$'"),
        (Host, r"^a\.io|b\.io$", "a.io.other.example", r"'^(?:a\.io|b\.io$)$'"),
        (Host, r".*\.corp", "x.corp.other.example", r"'^.*\.corp$'"),
        (Host, r"\.corp", "x.corp.other.example", "between ^ and $"),
    ];
    for (subject, pattern, stranger, remedy) in table {
        let doubt = doubt(subject, pattern).unwrap_or_else(|| panic!("{pattern} passes"));
        let start = format!("'{pattern}' is not anchored, so it also admits {stranger}; ");
        assert!(doubt.starts_with(&start) && doubt.ends_with(remedy), "{doubt}");
        if let Some(fix) = remedy.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
            assert!(!Pattern::compile(fix, &At::default()).unwrap().matches(stranger), "{fix}");
        }
    }
}

#[test]
fn a_pattern_that_is_anchored_or_open_on_purpose_passes() {
    let table = [
        (Image, r"^harbor\.corp/"),
        (Image, r"\Aharbor\.corp/.*"),
        (Image, r"(?i)^harbor\.corp/"),
        (Image, r"^a\.io/|^b\.io/"),
        (Image, r"(^(a|b)\.io/)"),
        (Image, r"^[^/]+\.corp/"),
        (Image, r"^a\.io:5000"),
        (Image, r"^nginx(:|$)"),
        (Image, r".*"),
        (Image, r"^.+$"),
        (Image, r"@sha256:[0-9a-f]{64}$"),
        (Image, r".*:v\d+$"),
        (Image, r"("),
        (Host, r"^harbor\.corp$"),
        (Host, r"^(a|b)\.io(:\d+)?$"),
        (Host, r"\.corp$"),
        (Host, r"^.*\.corp$"),
        (Host, r".*"),
    ];
    for (subject, pattern) in table {
        assert_eq!(doubt(subject, pattern), None, "{pattern}");
    }
}

#[test]
fn a_huge_or_odd_pattern_gives_one_short_line() {
    let many: Vec<_> = (0..300).map(|it| format!(r"^h{it}\.io/")).collect();
    for pattern in [many.join("|") + r"|last\.io/", "a\n\u{1b}é/".into(), "(a{9}){99}|b/".into()] {
        let doubt = doubt(Image, &pattern).unwrap_or_else(|| panic!("{pattern} passes"));
        assert!(doubt.len() <= 256 && !doubt.contains(char::is_control), "{doubt}");
    }
    assert!(doubt(Image, &(many.join("|") + r"|last\.io/")).unwrap().contains("/last.io/x"));
}
