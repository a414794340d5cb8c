//! The audit log on a file that is rotated, stalls or fails. A named pipe plays the bad disk.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;
use tenantgate_integration::wait_until;

use super::{line, new_path, start};
use crate::{shared, socket};

#[test]
fn a_file_that_is_renamed_away_is_made_anew() {
    let (path, rotated) = (new_path(), new_path());
    let gate = start(&path, "");
    let user = gate.actor(&shared::token_user().1);
    user.get("/api").ok();
    line(&path, "path", "/api");
    fs::rename(&path, &rotated).unwrap();
    user.get("/version").ok();
    line(&path, "path", "/version");
}

#[test]
fn a_stalled_file_delays_no_request_and_every_lost_line_is_counted() {
    let (path, pipe) = pipe();
    let gate = start(&path, "");
    let user = gate.actor(shared::control_plane().admin().credential());
    let group = "g".repeat(100_000);
    // 20 MB of lines, which is more than the backlog and the writer hold together.
    let sent = 200;
    for _ in 0..sent {
        let request = user.request("GET", "/version").header("Impersonate-User", "other");
        request.header("Impersonate-Group", &group).send().ok();
    }
    wait_until("the loss is logged", || gate.log().contains("losing audit lines"));

    let (lines, mut kept, mut lost) = (read(pipe), 0, 0);
    while kept + lost < sent {
        match next(&lines)["lostLines"].as_u64() {
            Some(count) => lost += count,
            None => kept += 1,
        }
    }
    assert!(lost > 0 && kept + lost == sent, "{kept} kept, {lost} lost");
    socket::wait_for_metric(&gate, &format!("tenantgate_audit_lines_lost_total {lost}"));
    user.get("/api").ok();
    assert_eq!(next(&lines)["path"], "/api");
}

#[test]
fn lines_outlast_a_file_that_fails_for_a_while() {
    let (path, pipe) = pipe();
    let gate = start(&path, "");
    drop(pipe);
    let user = gate.actor(&shared::token_user().1);
    user.get("/api").ok();
    wait_until("the failure is logged", || gate.log().contains("cannot write the audit log"));
    user.get("/version").ok();

    let lines = read(open(&path));
    assert_eq!(next(&lines)["path"], "/api");
    assert_eq!(next(&lines)["path"], "/version");
}

fn pipe() -> (PathBuf, File) {
    let path = new_path();
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    let end = open(&path);
    (path, end)
}

/// For writing too, or opening would wait for the other end.
fn open(path: &Path) -> File {
    File::options().read(true).write(true).open(path).unwrap()
}

fn read(pipe: File) -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(pipe).lines().try_for_each(|it| sender.send(it.unwrap()))
    });
    lines
}

fn next(lines: &mpsc::Receiver<String>) -> Value {
    serde_json::from_str(&lines.recv_timeout(Duration::from_secs(30)).unwrap()).unwrap()
}
