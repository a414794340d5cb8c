//! Has cargo build the optimised programs that are measured.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::announce;

/// The program in `TENANTGATE_BIN`, or else a release build.
pub fn gate_program() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("TENANTGATE_BIN").filter(|path| !path.is_empty()) {
        ensure!(Path::new(&path).is_file(), "TENANTGATE_BIN is {path:?}, which is not a file");
        return Ok(path.into());
    }
    announce("Building the release tenantgate");
    build("build --release --package tenantgate", "tenantgate")
}

/// The benchmark of the engine. Selecting the proxy too gives shared dependencies its features.
pub fn engine_program(quick: bool) -> Result<PathBuf> {
    let arguments = match quick {
        true => "build --workspace --bench engine",
        false => "build --release --package tenantgate --package tenantgate-filters --bench engine",
    };
    build(arguments, "engine")
}

fn build(arguments: &str, target: &str) -> Result<PathBuf> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command
        .args(arguments.split(' '))
        .args(["--locked", "--message-format=json-render-diagnostics"]);
    // `cargo run` sets these for us, and a build script that reads one would run again.
    for (name, _) in std::env::vars_os() {
        let is_ours = |prefix| name.to_string_lossy().starts_with(prefix);
        if is_ours("CARGO_PKG_") || is_ours("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).stderr(Stdio::inherit());
    let output = command.output().context("running cargo")?;
    ensure!(output.status.success(), "cargo {arguments} failed ({})", output.status);
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    (messages.map_while(Result::ok))
        .filter(|message| message["target"]["name"] == target)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("cargo {arguments} built no program {target}"))
}
