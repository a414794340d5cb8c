//! Generates docs/functions.md from the tables, and checks that it is current.

use std::path::Path;

use super::{TABLES, omitted::OMITTED};

const MARKER: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test --lib reference -->\n";

#[test]
fn the_function_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/functions.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (introduction, stored) = page.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, format!("{introduction}{MARKER}{}", tables())).unwrap();
    } else {
        assert!(stored == tables(), "docs/functions.md is stale; run this test with UPDATE_DOCS=1");
    }
}

fn tables() -> String {
    let code = |names: &str| format!("`{}`", names.replace(' ', "` `"));
    let mut text = String::new();
    for (title, functions) in TABLES {
        text += &format!("\n## {title}\n\n| Names | Arguments | Result |\n|---|---|---|\n");
        for function in functions {
            let (arguments, result) = function.usage.split_once(": ").unwrap();
            let arguments = if arguments.is_empty() { "none" } else { &format!("`{arguments}`") };
            text += &format!("| {} | {arguments} | {result} |\n", code(function.names));
        }
    }
    text += "\n## Left out\n\n| Names | Refused because |\n|---|---|\n";
    for (names, reason) in OMITTED {
        text += &format!("| {} | {reason} |\n", code(names));
    }
    text
}
