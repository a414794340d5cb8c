//! Nothing outlives a launcher that had no chance to run its destructors.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tenantgate_integration::{AssetSources, wait_until, wait_within};

#[test]
fn sigkill_leaves_no_process_and_no_directory() {
    interrupt_start_up(Signal::KILL);
}

#[test]
fn ctrl_c_leaves_no_process_and_no_directory() {
    interrupt_start_up(Signal::INT);
}

/// The names of the live processes whose `HOME` the launcher has put under `directory`.
pub fn processes_in(directory: &Path) -> Vec<String> {
    let home = format!("HOME={}", directory.display());
    let name_if_ours = |process: &Path| {
        let environment = fs::read(process.join("environ")).ok()?;
        environment.split(|&byte| byte == 0).find(|entry| entry.starts_with(home.as_bytes()))?;
        Some(fs::read_to_string(process.join("comm")).ok()?.trim().to_owned())
    };
    fs::read_dir("/proc").unwrap().filter_map(|entry| name_if_ours(&entry.ok()?.path())).collect()
}

fn interrupt_start_up(signal: Signal) {
    // A first install must not count against the deadline below.
    AssetSources::from_env().unwrap().resolve().unwrap();
    let (temporary, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    // With SIGINT ignored, as a script's background job has it.
    let mut sandbox = Command::new("/bin/sh")
        .args(["-c", r#"trap '' INT; exec "$0" "$@""#, env!("CARGO_BIN_EXE_sandbox")])
        .arg("--directory")
        .arg(output.path())
        .env("TMPDIR", temporary.path())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .unwrap();
    let started = wait_within(Duration::from_secs(120), "the API server runs", || {
        processes_in(temporary.path()).iter().any(|name| name == "kube-apiserver")
    });
    // A terminal, too, signals the whole foreground group.
    kill_process_group(Pid::from_child(&sandbox), signal).unwrap();
    let ended = wait_within(Duration::from_secs(30), "it ends", || sandbox.try_wait().unwrap());
    sandbox.kill().unwrap();
    sandbox.wait().unwrap();
    assert_eq!(ended.unwrap().signal(), Some(signal.as_raw()));
    started.unwrap();

    wait_until("its processes are gone", || processes_in(temporary.path()).is_empty());
    wait_until("its files are gone", || temporary.path().read_dir().unwrap().next().is_none());
}
