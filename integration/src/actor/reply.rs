//! A complete HTTP response, with assertions that quote it when they fail.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;
use ureq::http::HeaderMap;

use crate::process::quote_log;

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub(super) request: String,
    pub(super) server_log: PathBuf,
}

impl Reply {
    /// An error unless the status is 2xx: the form for `wait_until`.
    pub fn result(self) -> Result<Self> {
        ensure!(self.succeeded(), "{self}");
        Ok(self)
    }

    /// Asserts a 2xx status.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(self.succeeded(), "expected success: {self}");
        self
    }

    #[track_caller]
    pub fn expect_status(self, status: u16) -> Self {
        assert!(self.status == status, "expected {status}: {self}");
        self
    }

    /// Parses the body, whatever the status.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_slice(&self.body) {
            Ok(value) => value,
            Err(error) => panic!("expected JSON ({error}): {self}"),
        }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn succeeded(&self) -> bool {
        (200..300).contains(&self.status)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{} got {}\n{}", self.request, self.status, self.text())?;
        formatter.write_str(&quote_log(&self.server_log))
    }
}
