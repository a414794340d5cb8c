//! `cargo soak`: mixed traffic and tenant churn against two replicas, with every answer checked.
//!
//! Each *lane* is a thread with one Tenant at a time. A resident's Tenant stays for the whole run.
//! The others come and go under new names, so that whatever is kept by name and never freed shows.

mod answer;
mod report;
mod stage;
mod tenant;
mod traffic;
mod verdict;
mod watch;

use std::process::ExitCode;
use std::sync::Barrier;
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use fastrand::Rng;

use self::report::Samples;
pub use self::report::tasks;
use self::stage::Stage;
use self::tenant::Tenant;
pub use self::verdict::{Measure, Trend};
use crate::{Gate, announce};

#[derive(clap::Args)]
pub struct Options {
    /// How long to run. The first third is the warm-up
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u16).range(1..=1440))]
    minutes: u16,
    /// Fixes each tenant's steps, though not how they interleave [default: random]
    #[arg(long)]
    seed: Option<u64>,
}

/// An error means that the soak could not start.
pub fn run(options: &Options) -> Result<ExitCode> {
    let program = crate::bench::cargo::gate_program()?;
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let length = Duration::from_secs(60 * u64::from(options.minutes));
    announce(&format!("Starting a control plane and two replicas, with seed {seed}"));
    // Each owner takes at least one turn of steps, so these cannot run out.
    let owners = length.div_duration_f64(PACE * STEPS) as usize + 4;
    let names = (0..RESIDENTS + CHURNERS).flat_map(|it| (0..owners).map(move |n| owner(it, n)));
    let token_users = names.filter_map(|(name, has_token)| has_token.then_some(name));
    let mut stage = Stage::start(Gate::builder(program), token_users)?;

    let (mut random, mut samples) = (Rng::with_seed(seed), Samples::default());
    let moved_in = Barrier::new(RESIDENTS + CHURNERS + 1);
    let mut faults: Vec<_> = thread::scope(|scope| {
        let (stage, moved_in) = (&stage, &moved_in);
        let lanes: Vec<_> = (0..RESIDENTS + CHURNERS)
            .map(|number| {
                let random = random.fork();
                scope.spawn(move || lane(stage, number, random, moved_in))
            })
            .collect();
        moved_in.wait();
        let observed = observe(stage, &mut samples, length, &lanes);
        stage.stop();
        let ended =
            lanes.into_iter().map(|it| it.join().map_err(|_| anyhow!("a lane panicked"))?);
        ended.chain([observed]).filter_map(Result::err).collect()
    });
    faults.extend(stage.control_plane.ensure_running().err());
    faults.extend(stage.gates.iter_mut().filter_map(|gate| gate.ensure_running().err()));
    for gate in &stage.gates {
        // A task that panics ends alone, and no client need notice.
        let log = gate.log();
        faults.extend(log.lines().find(|it| it.contains("panicked")).map(|it| anyhow!("{it}")));
    }

    let passed = samples.conclude(&stage, &faults);
    println!("The soak {} (seed {seed}).", if passed { "passed" } else { "FAILED" });
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

const RESIDENTS: usize = 4;
const CHURNERS: usize = 4;
/// The least time for a step. A lane that falls behind does not catch up.
const PACE: Duration = Duration::from_millis(150);
/// Between two changes of a passing Tenant.
const STEPS: u32 = 20;

fn resident(lane: usize) -> String {
    format!("resident{lane}")
}

/// The name of a lane's `serial`th user, and whether they have a token rather than a certificate.
fn owner(lane: usize, serial: usize) -> (String, bool) {
    (format!("owner-{lane}-{serial}"), (lane + serial).is_multiple_of(2))
}

fn lane(stage: &Stage, number: usize, mut random: Rng, moved_in: &Barrier) -> Result<()> {
    let user = |serial| {
        let (name, has_token) = owner(number, serial);
        stage.user(name, has_token)
    };
    if number < RESIDENTS {
        let tenant = Tenant::create(stage, random, resident(number), user(0));
        // Everybody's neighbours are the residents, so nobody starts before these are there.
        moved_in.wait();
        let mut tenant = tenant?;
        while !stage.is_stopped() {
            take_steps(&mut tenant)?;
        }
        return Ok(());
    }
    moved_in.wait();
    for life in (0..).take_while(|_| !stage.is_stopped()) {
        let name = format!("guest{number}x{life}");
        let mut live = || {
            let mut tenant = Tenant::create(stage, random.fork(), name.clone(), user(2 * life))?;
            for change in 0..3 {
                take_steps(&mut tenant)?;
                match change {
                    _ if stage.is_stopped() => return Ok(()),
                    0 => tenant.hand_over(user(2 * life + 1))?,
                    1 => tenant.fill_namespace_quota()?,
                    _ => {}
                }
            }
            tenant.delete().map(|()| stage.count("Tenants made, changed and deleted"))
        };
        live().with_context(|| format!("in the life of the Tenant {name}"))?;
    }
    Ok(())
}

fn take_steps(tenant: &mut Tenant<'_>) -> Result<()> {
    let stage = tenant.stage;
    for _ in (0..STEPS).take_while(|_| !stage.is_stopped()) {
        let start = Instant::now();
        tenant.step()?;
        thread::sleep(PACE.saturating_sub(start.elapsed()));
    }
    Ok(())
}

/// Ends early with the first lane that does, since its model no longer holds.
fn observe(
    stage: &Stage,
    samples: &mut Samples,
    length: Duration,
    lanes: &[ScopedJoinHandle<'_, Result<()>>],
) -> Result<()> {
    let (start, mut shown) = (Instant::now(), 0);
    while start.elapsed() < length && !lanes.iter().any(ScopedJoinHandle::is_finished) {
        thread::sleep(Duration::from_secs(1));
        samples.take(stage)?;
        let seconds = start.elapsed().as_secs();
        if seconds / 30 > shown {
            shown = seconds / 30;
            announce(&format!(
                "{:>3}:{:02}  {}",
                seconds / 60,
                seconds % 60,
                samples.latest(stage)
            ));
        }
    }
    Ok(())
}
