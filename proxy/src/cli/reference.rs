//! Generates docs/flags.md from the definition of the command line, and checks that it is current.

use std::path::Path;

use clap::Arg;

use super::Cli;

const MARKER: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test --lib reference -->\n";

#[test]
fn the_flag_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/flags.md");
    let page = std::fs::read_to_string(&path).unwrap();
    let (introduction, stored) = page.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, format!("{introduction}{MARKER}{}", tables())).unwrap();
    } else {
        assert!(stored == tables(), "docs/flags.md is stale; run this test with UPDATE_DOCS=1");
    }
}

fn tables() -> String {
    let (mut text, mut section) = (String::new(), "");
    let command = Cli::definition();
    for flag in command.get_arguments() {
        let heading = flag.get_help_heading().unwrap_or("General");
        if heading != section {
            text += &format!("\n## {heading}\n\n| Flag | Default | Meaning |\n|---|---|---|\n");
            section = heading;
        }
        text += &row(flag);
    }
    text
}

fn row(flag: &Arg) -> String {
    let help =
        flag.get_help().unwrap_or_else(|| panic!("{} has no help", flag.get_id())).to_string();
    let (meaning, described) = help.split_once(" [default: ").unwrap_or((&help, ""));
    let values: Vec<_> = flag.get_default_values().iter().map(|it| it.to_string_lossy()).collect();
    let default = match values.join(",") {
        values if values.is_empty() || flag.is_hide_default_value_set() => {
            described.trim_end_matches(']').to_owned()
        }
        values => format!("`{values}`"),
    };
    let mut notes = vec![meaning.replace('|', "\\|")];
    let choices = flag.get_possible_values();
    let choices: Vec<_> = choices.iter().map(|it| format!("`{}`", it.get_name())).collect();
    if !choices.is_empty() && choices != ["`true`", "`false`"] {
        notes.push(format!("Takes {}", choices.join(", ")));
    }
    notes.extend(
        flag.get_visible_aliases().into_iter().flatten().map(|it| format!("Also `--{it}`")),
    );
    notes.extend(flag.get_env().map(|name| format!("Also the variable `{}`", name.display())));
    let value = flag.get_value_names().and_then(<[_]>::first).map_or("BOOL", |name| name.as_str());
    format!("| `--{}={value}` | {default} | {} |\n", flag.get_long().unwrap(), notes.join(". "))
}
