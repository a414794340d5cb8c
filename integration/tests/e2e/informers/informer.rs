//! One informer behind a relay of its own, and the mishaps that befall it.

use std::rc::Rc;
use std::time::Instant;

use fastrand::Rng;
use tenantgate_integration::{Actor, PodFiles};

use super::client_go::ClientGo;
use super::cluster::Cluster;
use super::layout::Kind;
use super::record::Recorder;
use super::reflector::Reflector;
use super::relay::Relay;

/// What an informer asks for. client-go is told only `kind` and `streams`.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub kind: Kind,
    pub streams: bool,
    pub bookmarks: bool,
    pub metadata_only: bool,
    pub shade: Option<&'static str>,
    pub page_size: usize,
    pub timeout_seconds: usize,
}

/// What happens to an informer during one round of steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mishap {
    None,
    /// Its connection is cut before the step with this index, or after the last.
    CutAt(usize),
    CutAfterBytes(usize),
    /// It is cut off before the steps, and resumes after them.
    Away,
    /// It starts anew and lists before the steps, and watches after them.
    Restart,
}

pub struct Informer {
    pub user: usize,
    pub form: Form,
    pub recorder: Recorder,
    /// Stopped before its relay.
    engine: Option<Engine>,
    relay: Relay,
    actor: Actor,
    /// Makes it a client-go informer.
    files: Option<Rc<PodFiles>>,
    replica: usize,
}

enum Engine {
    Rust(Reflector),
    Go(ClientGo),
}

impl Mishap {
    pub fn draw(random: &mut Rng, steps: usize) -> Self {
        match random.usize(..9) {
            0 => Self::CutAt(random.usize(..=steps)),
            1..3 => Self::CutAfterBytes(random.usize(..4000)),
            3..5 => Self::Away,
            5 => Self::Restart,
            _ => Self::None,
        }
    }
}

impl Informer {
    pub fn start(
        cluster: &Cluster,
        replica: usize,
        (user, form): (usize, Form),
        files: Option<Rc<PodFiles>>,
        epoch: Instant,
    ) -> Self {
        let mut endpoint = cluster.replicas[replica].endpoint().clone();
        let relay = Relay::start(endpoint.address);
        endpoint.address = relay.address;
        let (actor, recorder) = (endpoint.actor(&cluster.credential(user)), Recorder::new(epoch));
        let mut informer =
            Self { user, form, recorder, engine: None, relay, actor, files, replica };
        informer.restart(false);
        informer
    }

    pub fn is_client_go(&self) -> bool {
        self.files.is_some()
    }

    pub fn restart(&mut self, held: bool) {
        match &mut self.engine {
            Some(Engine::Rust(reflector)) => reflector.stop(&self.relay),
            Some(Engine::Go(program)) => program.stop(),
            None => {}
        }
        self.relay.cut_after(None);
        self.recorder.started();
        let (form, recorder) = (self.form, self.recorder.clone());
        self.engine = Some(match &self.files {
            Some(files) => {
                Engine::Go(ClientGo::start(files, self.actor.endpoint(), form, recorder, held))
            }
            None => Engine::Rust(Reflector::start(self.actor.clone(), form, recorder, held)),
        });
    }

    /// While it is held, it opens no watch but a streamed list.
    pub fn hold(&mut self, held: bool) {
        match &mut self.engine {
            Some(Engine::Rust(reflector)) => reflector.hold(held),
            Some(Engine::Go(program)) => program.hold(held),
            None => {}
        }
    }

    /// Its next connection goes to the other replica.
    pub fn switch(&mut self, cluster: &Cluster) {
        self.replica = 1 - self.replica;
        self.recorder.note(format_args!("-- connects to replica {} from now on", self.replica));
        self.relay.aim(cluster.replicas[self.replica].endpoint().address);
    }

    pub fn cut(&self) {
        self.recorder.note("-- is cut off");
        self.relay.cut();
    }

    pub fn cut_after(&self, bytes: usize) {
        self.recorder.note(format_args!("-- will be cut off after {bytes} bytes"));
        self.relay.cut_after(Some(bytes));
    }

    /// Fails the test with this informer's story.
    pub fn fail(&self, complaint: &str) -> ! {
        let Self { user, form, replica, .. } = self;
        let engine = if self.is_client_go() { "client-go" } else { "Rust" };
        panic!(
            "the {engine} informer of user {user}, last at replica {replica}: {complaint}\n{form:?}\n\
             --- its recent events ---\n{}",
            self.recorder.recent()
        )
    }
}
