//! Plays rounds of steps and mishaps, each ending in a quiet point at which informers are checked.

use std::time::{Duration, Instant};

use fastrand::Rng;
use tenantgate_integration::wait_within;

use super::cluster::Cluster;
use super::informer::{Informer, Mishap};
use super::layout::Kind;
use super::oracle::{History, Truth};
use super::record::Counts;
use super::steps::{Script, Step};

pub struct Run {
    pub informers: Vec<Informer>,
    pub cluster: Cluster,
    pub script: Script,
    pub history: History,
    pub random: Rng,
    pub journal: Journal,
}

/// Printed if the test fails.
pub struct Journal {
    pub seed: u64,
    pub epoch: Instant,
    pub lines: Vec<String>,
}

/// What a quiet point waits for, besides the informers that are watching.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Rigour {
    /// Not for a client-go informer that is backing off.
    Brisk,
    EveryInformer,
    /// Also for terminating namespaces to go.
    Complete,
}

impl Run {
    /// Rounds are short, since a list that a later step causes would repair an earlier fault.
    pub fn round(&mut self, steps: usize) {
        let mut mishaps: Vec<_> = (self.informers.iter())
            .map(|_| (Mishap::draw(&mut self.random, steps), self.random.bool()))
            .collect();
        for (informer, (mishap, _)) in self.informers.iter_mut().zip(&mut mishaps) {
            // client-go's third back-off would last up to 6 seconds, and each later one twice that.
            if informer.is_client_go() && informer.recorder.lock().life.attempts > 2 {
                *mishap = Mishap::Restart;
            }
            if *mishap == Mishap::Restart {
                informer.restart(true);
            }
        }
        for (informer, &(mishap, switches)) in self.informers.iter_mut().zip(&mishaps) {
            if mishap == Mishap::Restart {
                wait_for_list(informer);
            }
            if switches && mishap != Mishap::None {
                informer.switch(&self.cluster);
            }
            match mishap {
                Mishap::CutAfterBytes(bytes) => informer.cut_after(bytes),
                Mishap::Away | Mishap::Restart => {
                    informer.hold(true);
                    informer.cut();
                }
                Mishap::None | Mishap::CutAt(_) => {}
            }
        }
        for index in 0..=steps {
            let struck =
                self.informers.iter().zip(&mishaps).filter(|(_, it)| it.0 == Mishap::CutAt(index));
            struck.for_each(|(informer, _)| informer.cut());
            if index < steps {
                let step = self.script.advance();
                self.take(&step);
            }
        }
        // Half of those that are held come back while the replicas may still lag and the writes
        // go on. The others come back to replicas that have served a later version.
        self.release(|random| random.bool());
        let most = if self.random.usize(..3) == 0 { BURST } else { 3 };
        for step in [self.script.writes(most), self.script.nodes(most / 3), self.script.shade()] {
            self.take(&step);
        }
        self.release(|_| true);
    }

    /// Plays rounds that change no view until a watch of each kind has been resumed. Replicas that
    /// answered every reconnect with a 410 would pass all else.
    pub fn calm_rounds(&mut self) {
        let before = Kind::ALL.map(|kind| self.total(kind, |counts| counts.resumed));
        wait_within(3 * PATIENCE, "a watch of each kind is resumed", || {
            self.round(0);
            self.quiet_point(Rigour::Brisk);
            let after = Kind::ALL.map(|kind| self.total(kind, |counts| counts.resumed));
            after.iter().zip(&before).all(|(after, before)| after > before)
        })
        .unwrap();
    }

    pub fn total(&self, kind: Kind, count: fn(Counts) -> usize) -> usize {
        let informers = self.informers.iter().filter(|informer| informer.form.kind == kind);
        informers.map(|informer| count(informer.recorder.lock().total)).sum()
    }

    /// Touches no informer: each has to get there by what the replicas send it.
    pub fn quiet_point(&mut self, rigour: Rigour) {
        let mut behind = None;
        let outcome = wait_within(PATIENCE, "terminating namespaces are gone", || {
            self.informers.iter().for_each(|informer| self.check_received(informer));
            let truth = Truth::read(&self.cluster);
            let is_excused = |informer: &Informer| {
                rigour == Rigour::Brisk
                    && informer.is_client_go()
                    && !informer.recorder.lock().watching
            };
            let mut checked = self.informers.iter().filter(|informer| !is_excused(informer));
            behind = checked.find_map(|it| Some((it, truth.difference(it, &self.script.layout)?)));
            let is_complete = rigour < Rigour::Complete || truth.terminating.is_empty();
            (behind.is_none() && is_complete).then_some(truth.terminating)
        });
        if let Some((informer, difference)) = behind {
            informer.fail(&format!("after {PATIENCE:?}, {difference}"));
        }
        let terminating = outcome.unwrap();
        self.script.layout.terminating.retain(|name, _| terminating.contains(name));
        self.informers.iter().for_each(|informer| self.check_received(informer));
        self.journal.write(format!("-- quiet ({rigour:?})"));
    }

    fn take(&mut self, step: &Step) {
        self.history.add(&self.script.layout);
        self.journal.write(format!("{step:?}"));
        self.cluster.take(step, &self.script.layout);
    }

    fn release(&mut self, mut chosen: impl FnMut(&mut Rng) -> bool) {
        for informer in self.informers.iter_mut().filter(|_| chosen(&mut self.random)) {
            informer.hold(false);
        }
    }

    fn check_received(&self, informer: &Informer) {
        let received = std::mem::take(&mut informer.recorder.lock().received);
        let permitted =
            |object: &&_| self.history.permits(informer.user, informer.form.kind, object);
        if let Some(leaked) = received.iter().find(|object| !permitted(object)) {
            informer.fail(&format!("it received what its user never had: {leaked:?}"));
        }
        let fault = informer.recorder.lock().faults.pop();
        if let Some(fault) = fault {
            informer.fail(&format!("it got a wrong answer: {fault}"));
        }
    }
}

/// Also asserts the mode, since client-go falls back to a plain list when a streamed one fails.
pub fn wait_for_list(informer: &Informer) {
    let counts = || informer.recorder.lock().life;
    let has_list =
        wait_within(PATIENCE, "it has a list", || counts().listed + counts().streamed > 0);
    if let Err(error) = has_list {
        informer.fail(&error.to_string());
    }
    let counts = counts();
    if 0 < if informer.form.streams { counts.listed } else { counts.streamed } {
        informer.fail(&format!("it listed in the other mode: {counts:?}"));
    }
}

impl Journal {
    fn write(&mut self, line: String) {
        self.lines.push(format!("{:8.3} {line}", self.epoch.elapsed().as_secs_f64()));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the steps ---\n{}\nINFORMER_SEED={}", self.lines.join("\n"), self.seed);
        }
    }
}

/// The most writes to ConfigMaps that end a round.
const BURST: usize = 24;
/// Shorter than the 30 seconds after which the replicas review access with no cause.
const PATIENCE: Duration = Duration::from_secs(25);
