//! An informer that follows client-go's reflector, in forms that the Go program lacks.
//!
//! It differs where client-go would hide a fault or slow the test: it never lists because a watch
//! was short or a connection broke, and it backs off for a moment only.

use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::Value;
use tenantgate_integration::{Actor, wait_until};

use super::informer::Form;
use super::record::{END_OF_LIST, Object, Recorder, Store};
use super::relay::Relay;

pub struct Reflector {
    controls: Arc<Controls>,
    thread: JoinHandle<()>,
}

struct Controls {
    held: AtomicBool,
    stopped: AtomicBool,
}

struct Session {
    actor: Actor,
    form: Form,
    recorder: Recorder,
    controls: Arc<Controls>,
    /// Of the last list or event.
    version: Option<String>,
}

/// Why a request ended.
enum End {
    Closed(String),
    Refused(Value),
}

impl Reflector {
    pub fn start(actor: Actor, form: Form, recorder: Recorder, held: bool) -> Self {
        let controls = Arc::new(Controls { held: held.into(), stopped: false.into() });
        let session =
            Session { actor, form, recorder, controls: Arc::clone(&controls), version: None };
        Self { controls, thread: thread::spawn(|| session.run()) }
    }

    pub fn hold(&self, held: bool) {
        self.controls.held.store(held, SeqCst);
    }

    pub fn stop(&self, relay: &Relay) {
        self.controls.stopped.store(true, SeqCst);
        wait_until("the reflector stops", || {
            relay.cut();
            self.thread.is_finished()
        });
    }
}

impl Drop for Reflector {
    fn drop(&mut self) {
        self.controls.stopped.store(true, SeqCst);
    }
}

impl Session {
    fn run(mut self) {
        let mut has_list = false;
        while !self.controls.stopped.load(SeqCst) {
            let outcome = match has_list {
                false if self.form.streams => self.watch(&mut has_list),
                false => self.list().map(|()| has_list = true),
                true if self.controls.held.load(SeqCst) => Err(None),
                true => self.watch(&mut has_list),
            };
            match outcome {
                Ok(()) => continue,
                Err(None) => {}
                Err(Some(End::Closed(cause))) => self.recorder.ends(cause),
                Err(Some(End::Refused(status))) => {
                    self.recorder.ends(format_args!("{} {}", status["code"], status["message"]));
                    // A list would repair any damage, so only what asks for one is let pass.
                    if !matches!(status["code"].as_u64(), Some(410 | 429 | 503 | 504)) {
                        self.recorder.lock().faults.push(status.to_string());
                    }
                    if !has_list {
                        self.version = None;
                    }
                    has_list &= status["code"] == 429;
                    thread::sleep(BACK_OFF);
                }
            }
            thread::sleep(BACK_OFF / 20);
        }
    }

    /// From `0` at first, and later from the last version seen.
    fn list(&mut self) -> Result<(), Option<End>> {
        let version = self.version.as_deref().unwrap_or("0");
        self.recorder.asks_list(version, false);
        let (mut store, mut position) = (Store::new(), format!("resourceVersion={version}"));
        loop {
            let body = self.open(&format!("limit={}&{position}", self.form.page_size), "List")?;
            let page: Value = serde_json::from_reader(body).map_err(closed)?;
            for item in page["items"].as_array().into_iter().flatten() {
                let object = self.receive("LISTED", item);
                store.insert(object.key(), object);
            }
            match page["metadata"]["continue"].as_str() {
                Some(token) if !token.is_empty() => position = format!("continue={token}"),
                _ => {
                    self.replace(store, Object::of(&page["metadata"]).resource_version);
                    return Ok(());
                }
            }
        }
    }

    /// Begins with a streamed list unless it has one.
    fn watch(&mut self, has_list: &mut bool) -> Result<(), Option<End>> {
        let Form { bookmarks, timeout_seconds, .. } = self.form;
        let version = self.version.as_deref().unwrap_or_default();
        let mut query = format!(
            "watch=true&resourceVersion={version}&allowWatchBookmarks={bookmarks}&timeoutSeconds={timeout_seconds}"
        );
        if *has_list {
            self.recorder.asks_watch(version);
        } else {
            self.recorder.asks_list(version, true);
            query += "&sendInitialEvents=true&resourceVersionMatch=NotOlderThan";
        }
        let (mut body, mut initial) = (self.open(&query, "")?, Store::new());
        loop {
            let mut line = String::new();
            body.read_line(&mut line).map_err(closed)?;
            if !line.ends_with('\n') {
                return Err(closed("the stream closed"));
            }
            let event: Value =
                serde_json::from_str(&line).map_err(|_| End::Refused(line.into()))?;
            let kind = event["type"].as_str().unwrap_or_default();
            if kind == "ERROR" {
                return Err(Some(End::Refused(event["object"].clone())));
            }
            let object = self.receive(kind, &event["object"]);
            if *has_list {
                self.version = Some(object.resource_version.clone());
                update(&mut self.recorder.lock().store, kind, object);
            } else if object.annotation(END_OF_LIST) == Some("true") {
                self.replace(std::mem::take(&mut initial), object.resource_version);
                *has_list = true;
            } else {
                update(&mut initial, kind, object);
            }
        }
    }

    fn open(&self, query: &str, suffix: &str) -> Result<impl BufRead + use<>, Option<End>> {
        let selector = self.form.shade.map(|shade| format!("&labelSelector=shade%3D{shade}"));
        let path = format!(
            "/api/v1/{}?{query}{}",
            self.form.kind.resource(),
            selector.unwrap_or_default()
        );
        let mut accept = "application/json".to_owned();
        if self.form.metadata_only {
            accept += &format!(";as=PartialObjectMetadata{suffix};v=v1;g=meta.k8s.io");
        }
        let request = self.actor.request("GET", &path).header("Accept", &accept);
        let (status, body) = request.try_stream().map_err(|error| closed(error.root_cause()))?;
        let body = BufReader::new(body);
        if status != 200 {
            return Err(Some(End::Refused(serde_json::from_reader(body).map_err(closed)?)));
        }
        Ok(body)
    }

    fn receive(&self, event: &str, object: &Value) -> Object {
        let is_partial = object["kind"] == "PartialObjectMetadata";
        if is_partial != self.form.metadata_only || event == "BOOKMARK" && !self.form.bookmarks {
            self.recorder.lock().faults.push(format!("it did not ask for {event} {object}"));
        }
        let object = Object::of(&object["metadata"]);
        self.recorder.receives(event, &object);
        object
    }

    fn replace(&mut self, store: Store, version: String) {
        self.recorder.lock().store = store;
        self.recorder.has_list(&version, self.form.streams);
        self.version = Some(version);
    }
}

const BACK_OFF: Duration = Duration::from_millis(300);

fn update(store: &mut Store, event: &str, object: Object) {
    match event {
        "ADDED" | "MODIFIED" => drop(store.insert(object.key(), object)),
        "DELETED" => drop(store.remove(&object.key())),
        _ => {}
    }
}

fn closed(cause: impl ToString) -> Option<End> {
    Some(End::Closed(cause.to_string()))
}
