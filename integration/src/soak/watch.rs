//! An owner's informer on Secrets across namespaces, which is held open, abandoned and resumed.

use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::answer::{Objects, entry, list, metadata};
use super::stage::REPLICAS;
use super::tenant::{SECRETS, Tenant};

/// How long after a change of access a position may earn a 410: the documented 3 s, and ample
/// allowance for a starved replica.
const UNSAFE_FOR: Duration = Duration::from_secs(15);

pub struct Watcher {
    pub access_changed: Instant,
    /// A replica knows nothing of a user's access from before their first watch on it.
    first_watched: [Option<Instant>; REPLICAS],
    informer: Option<Informer>,
}

struct Informer {
    store: Objects,
    revision: String,
    /// No later than the moment of `revision`.
    reached: Instant,
    stream: Option<Stream>,
}

struct Stream {
    events: Box<dyn BufRead>,
    /// When its first revision was reached, and since when its replica knows the user.
    began: Instant,
    known_since: Instant,
}

impl Watcher {
    pub fn new() -> Self {
        Self { access_changed: Instant::now(), first_watched: [None; REPLICAS], informer: None }
    }
}

impl Tenant<'_> {
    /// Makes a write, and requires that the informer then comes to hold exactly the model.
    pub fn watch(&mut self) -> Result<()> {
        let replica = self.any_replica();
        let kept = self.watcher.informer.take().filter(|_| self.random.u8(..6) > 0);
        let resumes = kept.as_ref().is_some_and(|it| it.stream.is_none());
        let mut informer = kept.map_or_else(|| self.new_informer(replica), Ok)?;
        let mut stream =
            informer.stream.take().map_or_else(|| self.open(replica, &informer), Ok)?;

        let (writer, namespace, now) = (self.any_replica(), self.any_namespace(), Instant::now());
        let marker = self.put_secret(writer, &namespace, "marker")?;
        while informer.store != self.view.secrets {
            let event = stream.next().with_context(|| {
                format!("the informer holds {:?}, not {:?}", informer.store, self.view.secrets)
            })?;
            // A refused watch has a bare Status for a body, and a broken one sends it as an event.
            if event["code"] == 410 || event["object"]["code"] == 410 {
                let safe_from = stream.known_since.max(self.watcher.access_changed) + UNSAFE_FOR;
                ensure!(stream.began < safe_from, "410 with no change of access: {event}");
                self.stage.count("watches that expired");
                return Ok(());
            }
            informer.apply(&event, &self.view.namespaces)?;
        }
        if resumes {
            self.stage.count("watches resumed");
        }
        informer.revision = metadata(&marker, "resourceVersion").to_owned();
        informer.reached = now;
        informer.stream = self.random.bool().then_some(stream);
        self.watcher.informer = Some(informer);
        Ok(())
    }

    fn new_informer(&self, replica: usize) -> Result<Informer> {
        let reached = Instant::now();
        let (store, revision) = list(&self.owner.through[replica..=replica], SECRETS, 0)?;
        ensure!(store == self.view.secrets, "expected {:?}, listed {store:?}", self.view.secrets);
        Ok(Informer { store, revision, reached, stream: None })
    }

    fn open(&mut self, replica: usize, informer: &Informer) -> Result<Stream> {
        let mut path = format!("{SECRETS}?watch=1&resourceVersion={}", informer.revision);
        if self.random.u8(..4) == 0 {
            // It hides nothing, but takes an upstream watch that nobody shares.
            path += &format!("&labelSelector=!absent-{}", self.random.u32(..));
        }
        let (status, body) = self.owner.through[replica].request("GET", &path).try_stream()?;
        let known_since = *self.watcher.first_watched[replica].get_or_insert_with(Instant::now);
        let events = Box::new(BufReader::new(body));
        let mut stream = Stream { events, began: informer.reached, known_since };
        ensure!(matches!(status, 200 | 410), "{path} got {status}: {:?}", stream.next());
        Ok(stream)
    }
}

impl Informer {
    fn apply(&mut self, event: &Value, namespaces: &[String]) -> Result<()> {
        let (key, value) = entry(&event["object"]);
        let is_own = namespaces.iter().any(|it| it == metadata(&event["object"], "namespace"));
        match (event["type"].as_str(), self.store.contains_key(&key)) {
            (Some("ADDED"), false) | (Some("MODIFIED"), true) if is_own => {
                self.store.insert(key, value)
            }
            (Some("DELETED"), true) => self.store.remove(&key),
            _ => bail!("an informer that holds {:?} was sent {event}", self.store),
        };
        Ok(())
    }
}

impl Stream {
    fn next(&mut self) -> Result<Value> {
        let mut line = String::new();
        ensure!(self.events.read_line(&mut line)? > 0, "the watch ended");
        serde_json::from_str(&line).with_context(|| format!("expected JSON: {line}"))
    }
}
