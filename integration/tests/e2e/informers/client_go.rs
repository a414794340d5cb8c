//! Runs `tools/informer`, a real client-go informer, and records what it reports.

use std::io::{BufRead, BufReader};
use std::thread::{self, JoinHandle};

use serde_json::Value;
use tenantgate_integration::{Container, Endpoint, PodFiles};

use super::informer::Form;
use super::record::{END_OF_LIST, Object, Recorder};

pub struct ClientGo {
    container: Container,
    reader: Option<JoinHandle<()>>,
}

impl ClientGo {
    pub fn start(
        files: &PodFiles,
        server: &Endpoint,
        form: Form,
        recorder: Recorder,
        held: bool,
    ) -> Self {
        let arguments = [&format!("-held={held}"), form.kind.resource()];
        let environment = [("KUBE_FEATURE_WatchListClient", &*form.streams.to_string())];
        let (container, output) = files.run(server, &arguments, &environment).unwrap();
        let reader = thread::spawn(move || {
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(Value::Object(report)) => {
                        report.iter().for_each(|(kind, detail)| record(kind, detail, &recorder));
                    }
                    _ => recorder.note(format_args!("logs: {line}")),
                }
            }
            recorder.ends("the program exited");
        });
        Self { container, reader: Some(reader) }
    }

    pub fn hold(&mut self, held: bool) {
        self.container.say(if held { "hold" } else { "release" }).unwrap();
    }

    /// Returns once all its reports are in the record.
    pub fn stop(&mut self) {
        self.container.kill();
        self.reader.take().into_iter().for_each(|reader| reader.join().unwrap());
    }
}

fn record(kind: &str, detail: &Value, recorder: &Recorder) {
    let text = detail.as_str().unwrap_or_default();
    match kind {
        "list" | "stream" => recorder.asks_list(text, kind == "stream"),
        "listed" => recorder.has_list(text, false),
        "watch" => recorder.asks_watch(text),
        "ended" => recorder.ends(text),
        "received" => {
            let object = Object::of(&detail[1]);
            recorder.receives(detail[0].as_str().unwrap(), &object);
            if object.annotation(END_OF_LIST) == Some("true") {
                recorder.has_list(&object.resource_version, true);
            }
        }
        "store" => {
            let objects = detail.as_array().unwrap().iter().map(Object::of);
            recorder.lock().store = objects.map(|object| (object.key(), object)).collect();
        }
        _ => panic!("the informer reported {kind}: {detail}"),
    }
}
