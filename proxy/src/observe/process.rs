//! The metrics of the process itself, read at each scrape: its version, what it uses, and when its
//! certificates expire.

use std::{
    sync::{Arc, LazyLock, Mutex, PoisonError},
    time::{SystemTime, UNIX_EPOCH},
};

use prometheus::{Counter, Gauge, GaugeVec, Opts, Registry, proto::MetricFamily};
use rustix::process::{Resource, getrlimit};
use tenantgate_certs::serving::ServingCertificate;

/// The unit of the times in `/proc`, which Linux keeps fixed whatever its own clock rate.
const TICKS_A_SECOND: f64 = 100.0;

pub(super) static STARTED: LazyLock<SystemTime> = LazyLock::new(SystemTime::now);
static CERTIFICATES: Mutex<Vec<(&str, Arc<ServingCertificate>)>> = Mutex::new(Vec::new());

/// From now on, reports when the certificate that `port` serves expires.
pub fn report_expiry(port: &'static str, served: &Arc<ServingCertificate>) {
    CERTIFICATES.lock().unwrap_or_else(PoisonError::into_inner).push((port, served.clone()));
}

pub(super) fn gather() -> prometheus::Result<Vec<MetricFamily>> {
    let registry = Registry::new();
    let by = |label: &str, name: &str, help: &str| {
        let gauge = GaugeVec::new(Opts::new(name, help), &[label])?;
        registry.register(Box::new(gauge.clone())).map(|()| gauge)
    };
    let build = by("version", "tenantgate_build_info", "Always 1.")?;
    build.with_label_values(&[env!("CARGO_PKG_VERSION")]).set(1.0);
    let help = "When the certificate that a port serves expires.";
    let expiry = by("port", "tenantgate_certificate_expiry_timestamp_seconds", help)?;
    for (port, served) in CERTIFICATES.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        if let Some(time) = served.expiry() {
            expiry.with_label_values(&[port]).set(since_epoch(time));
        }
    }

    let read = |file| std::fs::read_to_string(format!("/proc/self/{file}")).unwrap_or_default();
    let open = std::fs::read_dir("/proc/self/fd").ok().map(|it| it.count() as f64);
    let most = getrlimit(Resource::Nofile).current.map(|it| it as f64);
    for (name, help, value) in [
        ("resident_memory_bytes", "Memory that is resident.", resident_bytes(&read("status"))),
        ("open_fds", "Open file descriptors.", open),
        ("max_fds", "The limit on file descriptors.", most),
        ("start_time_seconds", "When the process started.", Some(since_epoch(*STARTED))),
    ] {
        let Some(value) = value else { continue };
        let gauge = Gauge::new(format!("process_{name}"), help)?;
        gauge.set(value);
        registry.register(Box::new(gauge))?;
    }
    if let Some(seconds) = cpu_seconds(&read("stat")) {
        let counter = Counter::new("process_cpu_seconds_total", "User and system time.")?;
        counter.inc_by(seconds);
        registry.register(Box::new(counter))?;
    }
    Ok(registry.gather())
}

fn since_epoch(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as f64
}

fn resident_bytes(status: &str) -> Option<f64> {
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}

/// The 14th and 15th fields. The second is the program's name, which may hold anything.
fn cpu_seconds(stat: &str) -> Option<f64> {
    let mut ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).map(str::parse::<u64>);
    Some((ticks.next()?.ok()? + ticks.next()?.ok()?) as f64 / TICKS_A_SECOND)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_and_memory_are_read_whatever_the_program_is_called() {
        let stat = "7 (a) b) S 1 7 7 0 -1 4194304 90 0 0 0 150 25 9 9 20 0 4 0 100";
        assert_eq!(cpu_seconds(stat), Some(1.75));
        assert_eq!(resident_bytes("VmHWM:\t 9 kB\nVmRSS:\t 2 kB\n"), Some(2048.0));
        assert_eq!((cpu_seconds(""), resident_bytes("")), (None, None));
    }
}
