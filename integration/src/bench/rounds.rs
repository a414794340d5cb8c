//! The ways to take samples: concurrent jobs, interleaved rounds, and CPU and latency.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::Summary;
use super::client::Connection;
use crate::{ProcessStats, announce, wait_within};

/// How many requests are in flight wherever there is load.
pub const CONNECTIONS: usize = 16;

/// What one request cost in a burst of them.
#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu_microseconds: f64,
    pub median_milliseconds: f64,
}

/// Runs jobs `0..count`, each connection taking the next. The results are in no order.
pub fn share_out<T: Send>(
    connections: &mut [Connection],
    count: usize,
    job: impl Fn(&mut Connection, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = |connection: &mut Connection| -> Result<Vec<T>> {
        let jobs = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = jobs.take_while(|&index| index < count).map(|index| job(connection, index));
        results.collect::<Result<_>>().inspect_err(|_| next.store(count, Ordering::Relaxed))
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = connections.iter_mut().map(|it| scope.spawn(|| work(it))).collect();
        let mut all = Vec::with_capacity(count);
        for worker in workers {
            all.extend(worker.join().map_err(|_| anyhow!("a worker panicked"))??);
        }
        Ok(all)
    })
}

/// The samples of each side, by round, without those of a first round that warms up. Each round
/// starts with another side.
pub fn interleave<T, const SIDES: usize>(
    rounds: usize,
    mut sample: impl FnMut(usize) -> Result<T>,
) -> Result<[Vec<T>; SIDES]> {
    let mut samples = std::array::from_fn(|_| Vec::new());
    for round in 0..=rounds {
        announce_round(round, rounds);
        for side in (0..SIDES).map(|step| (round + step) % SIDES) {
            let sample = sample(side)?;
            if round > 0 {
                samples[side].push(sample);
            }
        }
    }
    Ok(samples)
}

/// Each side's median in milliseconds, by round. The sides take turns, `turns` times a round, and
/// `pause` lets the work that one of them leaves behind finish.
pub fn latencies<const SIDES: usize>(
    rounds: usize,
    turns: usize,
    pause: Duration,
    mut act: impl FnMut(usize) -> Result<()>,
) -> Result<[Vec<f64>; SIDES]> {
    let [rounds] = interleave(rounds, |_| {
        let mut times: [_; SIDES] = std::array::from_fn(|_| Vec::new());
        for side in (0..turns).flat_map(|turn| (0..SIDES).map(move |step| (turn + step) % SIDES)) {
            times[side].push(milliseconds(|| act(side))?);
            std::thread::sleep(pause);
        }
        times.iter().map(|times| median(times)).collect::<Result<Vec<_>>>()
    })?;
    Ok(std::array::from_fn(|side| rounds.iter().map(|medians| medians[side]).collect()))
}

/// Sends `count` GETs, and charges them with all the CPU that the process `pid` uses meanwhile.
pub fn burst(
    pid: u32,
    connections: &mut [Connection],
    count: usize,
    path: &str,
    accept: &str,
) -> Result<Cost> {
    let before = ProcessStats::read(pid)?;
    let times = share_out(connections, count, |it, _| milliseconds(|| it.get(path, accept)))?;
    let cpu = ProcessStats::read(pid)?.cpu_since(&before);
    let cpu_microseconds = cpu.as_secs_f64() * 1e6 / count as f64;
    Ok(Cost { cpu_microseconds, median_milliseconds: median(&times)? })
}

pub fn cpu_of(costs: &[Cost]) -> Vec<f64> {
    costs.iter().map(|cost| cost.cpu_microseconds).collect()
}

/// Waits until a process uses under a tenth of a core, but at most 10 seconds.
pub fn settle(pid: u32) {
    let window = Duration::from_millis(200);
    let _ = wait_within(Duration::from_secs(10), "it is quiet", || {
        let before = ProcessStats::read(pid)?;
        std::thread::sleep(window);
        anyhow::ensure!(ProcessStats::read(pid)?.cpu_since(&before) < window / 10, "it is busy");
        Ok(())
    });
}

pub fn announce_round(round: usize, rounds: usize) {
    match round {
        0 => announce("  warming up"),
        _ => announce(&format!("  round {round} of {rounds}")),
    }
}

fn milliseconds(act: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    act()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn median(samples: &[f64]) -> Result<f64> {
    Ok(Summary::of(samples).context("a round has no samples")?.median)
}
