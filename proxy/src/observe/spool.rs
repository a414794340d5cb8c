//! Carries audit lines to their file on a thread of its own, so that no request waits for a disk.
//!
//! Lines that cannot be kept are counted: in a metric, in the log, and in the file itself.

use std::{
    path::Path,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Context;
use k8s_openapi::jiff::Timestamp;
use prometheus::IntCounter;
use serde::Serialize;
use serde_json::json;

use super::sink::Sink;

pub struct Spool {
    backlog: Mutex<Backlog>,
    changed: Condvar,
    lost_total: IntCounter,
}

#[derive(Default)]
struct Backlog {
    /// Whole lines that wait for the writer.
    lines: Vec<u8>,
    /// How many did not fit after those.
    dropped: u64,
    /// How many the file knows nothing of yet, either as lines or as a loss.
    outstanding: u64,
}

/// The most that waits, in bytes. As much again may be in the writer's hands.
const BACKLOG_LIMIT: usize = 8 << 20;
/// Lines that arrive within this are written together.
const GATHER: Duration = Duration::from_millis(5);
const RETRY: Duration = Duration::from_millis(250);

impl Spool {
    pub fn open(path: &Path, lost_total: IntCounter) -> anyhow::Result<Arc<Self>> {
        let sink = Sink::open(path)
            .with_context(|| format!("cannot open the audit log {}", path.display()))?;
        let spool =
            Arc::new(Self { backlog: Mutex::default(), changed: Condvar::new(), lost_total });
        let writer = spool.clone();
        std::thread::Builder::new().name("audit".into()).spawn(move || writer.write_to(sink))?;
        Ok(spool)
    }

    pub(super) fn push(&self, line: &impl Serialize) {
        let line = serde_json::to_vec(line).ok();
        let mut backlog = self.lock();
        backlog.outstanding += 1;
        if backlog.outstanding == 1 {
            self.changed.notify_all();
        }
        // After one loss all are lost, so that the note of it stands where the gap is.
        match line.filter(|_| backlog.dropped == 0 && backlog.lines.len() < BACKLOG_LIMIT) {
            Some(line) => {
                backlog.lines.extend_from_slice(&line);
                backlog.lines.push(b'\n');
            }
            None => {
                self.lost_total.inc();
                backlog.dropped += 1;
                if backlog.dropped == 1 {
                    // Not on a request's thread: the log may be on the same stalled disk.
                    let report =
                        || tracing::error!("losing audit lines: the file does not keep up");
                    drop(std::thread::Builder::new().spawn(report));
                }
            }
        }
    }

    /// Waits until every line is in the file, or for `limit`.
    pub fn flush(&self, limit: Duration) {
        let waited = self.changed.wait_timeout_while(self.lock(), limit, |it| it.outstanding > 0);
        let lines = waited.unwrap_or_else(PoisonError::into_inner).0.outstanding;
        if lines > 0 {
            tracing::error!(lines, "exiting with audit lines that may not have been written");
        }
    }

    fn write_to(&self, mut sink: Sink) {
        loop {
            drop(self.changed.wait_while(self.lock(), |it| it.outstanding == 0));
            std::thread::sleep(GATHER);
            let mut backlog = self.lock();
            let (mut batch, count) = (std::mem::take(&mut backlog.lines), backlog.outstanding);
            let lost = std::mem::take(&mut backlog.dropped);
            drop(backlog);
            if lost > 0 {
                let note = json!({"time": format!("{:.6}", Timestamp::now()), "lostLines": lost});
                batch.extend(format!("{note}\n").bytes());
            }
            write_patiently(&mut sink, &batch);
            self.lock().outstanding -= count;
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_patiently(sink: &mut Sink, lines: &[u8]) {
    let (mut position, mut failing) = (0, false);
    while position < lines.len() {
        if let Err(error) = sink.write(lines, &mut position) {
            if !std::mem::replace(&mut failing, true) {
                tracing::error!(%error, "cannot write the audit log; keeping its lines");
            }
            std::thread::sleep(RETRY);
        }
    }
    if failing {
        tracing::info!("the audit log is written again");
    }
}
