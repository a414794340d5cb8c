//! What a running process has used, read from `/proc`.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

/// One reading of a process.
#[derive(Clone, Debug, Default)]
pub struct ProcessStats {
    pub resident_bytes: u64,
    pub peak_resident_bytes: u64,
    /// The part of what is resident that is code and constants, and that the kernel can drop.
    pub file_bytes: u64,
    pub descriptors: usize,
    pub threads: usize,
    /// Covers threads that have ended too, but is rounded down to clock ticks.
    coarse_cpu: Duration,
    /// Exact to the nanosecond, by the ID of each living thread.
    thread_cpu: HashMap<u32, Duration>,
}

impl ProcessStats {
    pub fn read(pid: u32) -> Result<Self> {
        Self::try_read(pid).with_context(|| format!("reading /proc/{pid}"))
    }

    /// User and system time of all threads since the process started.
    pub fn cpu(&self) -> Duration {
        self.cpu_since(&Self::default())
    }

    /// User and system time of all threads since an earlier reading. It is exact to the
    /// nanosecond unless a thread ended in between, and then to 20 ms.
    pub fn cpu_since(&self, earlier: &Self) -> Duration {
        let before = |id| earlier.thread_cpu.get(id).copied().unwrap_or_default();
        let living = self.thread_cpu.iter().map(|(id, now)| now.saturating_sub(before(id))).sum();
        let all = self.coarse_cpu.saturating_sub(earlier.coarse_cpu);
        // User and system time are each rounded, so two ticks of difference prove nothing.
        if all > living + 2 * TICK { all } else { living }
    }

    fn try_read(pid: u32) -> Result<Self> {
        let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
        let bytes = |name| -> Result<u64> {
            let line = status.lines().find_map(|line| line.strip_prefix(name));
            Ok(1024 * number(line.context("the process has ended")?, 0)?)
        };
        let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
        // The program's name comes before, in parentheses, and may hold anything.
        let (_, fields) = stat.rsplit_once(')').context("stat has no name")?;
        let ticks = number(fields, 11)? + number(fields, 12)?;

        let (mut threads, mut thread_cpu) = (0, HashMap::new());
        for task in fs::read_dir(format!("/proc/{pid}/task"))? {
            let task = task?;
            threads += 1;
            // The thread may just have ended, or the kernel may keep no such file.
            if let Ok(schedule) = fs::read_to_string(task.path().join("schedstat")) {
                let id = task.file_name().to_string_lossy().parse()?;
                thread_cpu.insert(id, Duration::from_nanos(number(&schedule, 0)?));
            }
        }
        Ok(Self {
            resident_bytes: bytes("VmRSS:")?,
            peak_resident_bytes: bytes("VmHWM:")?,
            file_bytes: bytes("RssFile:")?,
            descriptors: fs::read_dir(format!("/proc/{pid}/fd"))?.count(),
            threads,
            coarse_cpu: TICK * u32::try_from(ticks)?,
            thread_cpu,
        })
    }
}

/// Linux reports times to programs in hundredths of a second, whatever its own timer is.
const TICK: Duration = Duration::from_millis(10);

fn number(text: &str, index: usize) -> Result<u64> {
    Ok(text.split_whitespace().nth(index).context("a field is missing")?.parse()?)
}
