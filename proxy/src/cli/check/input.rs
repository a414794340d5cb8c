//! Finds the files, and reads the objects in them.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::{
    manifest::{Manifest, Place},
    report::{Remark, Report},
};
use crate::wire::object::Document;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const LARGEST_FILE_MIB: u64 = 64;

pub fn read(sources: &[PathBuf], report: &mut Report) -> Vec<Manifest> {
    let mut manifests = Vec::new();
    for source in sources {
        let before = (manifests.len(), report.errors.len());
        visit(source, &mut manifests, report);
        // Such as the output of a `helm template` that failed.
        if before == (manifests.len(), report.errors.len()) {
            report.errors.push(Remark::in_file(&name_of(source), "it holds no objects"));
        }
    }
    manifests
}

fn visit(path: &Path, manifests: &mut Vec<Manifest>, report: &mut Report) {
    let file = name_of(path);
    let outcome = match path.is_dir() {
        true => visit_folder(path, manifests, report),
        false => documents(path).map(|documents| {
            // A template that renders to nothing leaves an empty document.
            for document in documents.into_iter().filter(|it| !it.content.is_null()) {
                let Document { content, duplicates, lines } = document;
                let place = Place::new(&file, Rc::new(lines));
                if duplicates.iter().any(|path| path == "kind") {
                    let cause = "occurs twice; separate two objects with a line of ---";
                    report.errors.push(place.remark("kind", cause));
                    continue;
                }
                let remark = |path: &String| place.remark(path, "occurs twice; the last counts");
                let (first, warnings) = (manifests.len(), duplicates.iter().map(remark).collect());
                flatten(content, place, manifests, report);
                if let Some(first) = manifests.get_mut(first) {
                    first.warnings = warnings;
                }
            }
        }),
    };
    if let Err(error) = outcome {
        report.errors.push(Remark::in_file(&file, format!("{error:#}")));
    }
}

fn visit_folder(
    folder: &Path,
    manifests: &mut Vec<Manifest>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        let is_wanted = match path.is_dir() {
            // A link could lead in a circle.
            true => !path.is_symlink(),
            false => EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)),
        };
        match is_wanted && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            true => visit(&path, manifests, report),
            false => report.skipped_files.push(name_of(&path)),
        }
    }
    Ok(())
}

fn documents(path: &Path) -> anyhow::Result<Vec<Document>> {
    let source: Box<dyn Read> = match path == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path)?),
    };
    let (mut bytes, most) = (Vec::new(), LARGEST_FILE_MIB << 20);
    source.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= most, "it is larger than {LARGEST_FILE_MIB} MiB");
    let text = str::from_utf8(&bytes).context("it is not UTF-8; save it in that encoding")?;
    // The YAML parser would take one for the end of the text.
    ensure!(!text.contains('\0'), "it holds NUL bytes, as UTF-16 does; save it as UTF-8");
    let is_json = path.extension().is_some_and(|extension| extension == "json");
    Document::read_all(text).context(match is_json {
        true => "it is not valid JSON, which has no comments, nor YAML",
        false => "it is not valid YAML or JSON",
    })
}

fn flatten(mut object: Value, place: Place, manifests: &mut Vec<Manifest>, report: &mut Report) {
    let item_kind = object["kind"].as_str().and_then(|kind| kind.strip_suffix("List"));
    let is_list = |kind: &&str| kind.is_empty() || object["items"].is_array();
    let Some(item_kind) = item_kind.filter(is_list).map(String::from) else {
        match Manifest::new(object, place) {
            Ok(manifest) => manifests.push(manifest),
            Err(error) => report.errors.push(error),
        }
        return;
    };
    let Some(Value::Array(items)) = object.get_mut("items").map(Value::take) else {
        return report.errors.push(place.remark("items", "must be a list"));
    };
    for (index, mut item) in items.into_iter().enumerate() {
        // The items of a PodList, as the API server sends it, do not say what they are.
        if let Some(fields) = item.as_object_mut().filter(|_| !item_kind.is_empty()) {
            fields.entry("kind").or_insert(item_kind.as_str().into());
            fields.entry("apiVersion").or_insert(object["apiVersion"].clone());
        }
        flatten(item, place.within(&format!("items[{index}]")), manifests, report);
    }
}

fn name_of(path: &Path) -> String {
    if path == "-" { "(standard input)".into() } else { path.display().to_string() }
}
