//! Polls a condition against a deadline.

use std::fmt::Display;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

/// Polls until `probe` gives `true`, `Some` or `Ok`, and panics after 30 seconds.
#[track_caller]
pub fn wait_until<P: Progress>(description: &str, probe: impl FnMut() -> P) -> P::Value {
    match wait_within(PATIENCE, description, probe) {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// Like [`wait_until`], with a limit of the caller's choice and an error in place of the panic.
pub fn wait_within<P: Progress>(
    limit: Duration,
    description: &str,
    mut probe: impl FnMut() -> P,
) -> Result<P::Value> {
    let start = Instant::now();
    loop {
        let state = match probe().into_result() {
            Ok(value) => return Ok(value),
            Err(state) => state,
        };
        let elapsed = start.elapsed();
        if elapsed >= limit {
            bail!("waited {limit:?} in vain until {description}: {state}");
        }
        // Quick conditions are noticed quickly, and slow ones cost little.
        std::thread::sleep((elapsed / 10).clamp(Duration::from_millis(2), LONGEST_PAUSE));
    }
}

/// What a probe returns: the awaited value, or why it is not there yet.
pub trait Progress {
    type Value;

    fn into_result(self) -> Result<Self::Value, String>;
}

/// Generous, because it is only ever used up by a failing test or a starved machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

const LONGEST_PAUSE: Duration = Duration::from_millis(100);

impl Progress for bool {
    type Value = ();

    fn into_result(self) -> Result<(), String> {
        self.then_some(()).into_result()
    }
}

impl<T> Progress for Option<T> {
    type Value = T;

    fn into_result(self) -> Result<T, String> {
        self.ok_or_else(|| "it never happened".to_owned())
    }
}

impl<T, E: Display> Progress for Result<T, E> {
    type Value = T;

    fn into_result(self) -> Result<T, String> {
        self.map_err(|error| format!("{error:#}"))
    }
}
