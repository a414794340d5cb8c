//! The output of a watch, read line by line against a deadline.

use std::io::{BufRead, BufReader, Read};
use std::process::Child;
use std::time::Instant;

use serde_json::Value;

use super::Endpoint;
use crate::process::quote_log;
use crate::wait::PATIENCE;

/// Nothing is read between calls, so an idle value is a stalled client.
///
/// To show that something does not arrive, cause something later that does, wait for that, and
/// look at [`Lines::seen`].
pub struct Lines {
    source: String,
    reader: Box<dyn BufRead + Send>,
    seen: Vec<String>,
    child: Option<Child>,
    endpoint: Endpoint,
}

impl Lines {
    /// The next line, or `None` at a clean end. Panics after 30 seconds of silence.
    #[track_caller]
    pub fn next_line(&mut self) -> Option<String> {
        self.read("another line", Instant::now())
    }

    /// The next line as a watch event.
    #[track_caller]
    pub fn next_json(&mut self) -> Value {
        match serde_json::from_str(&self.wait_for("")) {
            Ok(value) => value,
            Err(error) => self.fail("JSON", &error.to_string()),
        }
    }

    /// Reads up to the first new line that contains `text`, and returns that line.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.wait_for_match(&format!("a line with {text:?}"), |line| line.contains(text))
    }

    #[track_caller]
    pub fn wait_for_match(&mut self, wanted: &str, mut test: impl FnMut(&str) -> bool) -> String {
        let start = Instant::now();
        while let Some(line) = self.read(wanted, start) {
            if test(&line) {
                return line;
            }
        }
        self.fail(wanted, "the output ended")
    }

    /// Reads to a clean end, and returns all lines since the start.
    #[track_caller]
    pub fn wait_for_end(&mut self) -> &[String] {
        let start = Instant::now();
        while self.read("the end", start).is_some() {}
        &self.seen
    }

    /// Every line read so far.
    pub fn seen(&self) -> &[String] {
        &self.seen
    }

    /// `output` must have a read timeout.
    pub(super) fn new(
        source: String,
        output: impl Read + Send + 'static,
        child: Option<Child>,
        endpoint: &Endpoint,
    ) -> Self {
        let reader = Box::new(BufReader::new(output));
        Self { source, reader, seen: Vec::new(), child, endpoint: endpoint.clone() }
    }

    #[track_caller]
    fn read(&mut self, wanted: &str, start: Instant) -> Option<String> {
        if start.elapsed() > PATIENCE {
            self.fail(wanted, "time ran out");
        }
        match self.reader.by_ref().lines().next()? {
            Ok(line) => {
                self.seen.push(line.clone());
                Some(line)
            }
            Err(error) => self.fail(wanted, &format!("the output stalled or broke: {error}")),
        }
    }

    #[track_caller]
    fn fail(&self, wanted: &str, reason: &str) -> ! {
        panic!(
            "expected {wanted} from `{}`, but {reason}\n--- lines so far ---\n{}\n{}",
            self.source,
            self.seen.join("\n"),
            quote_log(&self.endpoint.log)
        )
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
