//! Tells an API server that has stopped answering from one that is slow with one answer.
//!
//! No request has a timer. While some wait and none is answered, one task asks a trivial question,
//! and if that goes unanswered too, all of them fail until the API server is heard again.

use std::{
    pin::pin,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use tokio::{sync::Notify, time::sleep};

pub const BEAT: Duration = Duration::from_secs(1);
/// Beats are counted, not timed, so that a stall of our own is not blamed on the API server.
const SILENT_BEATS: u32 = 7;

#[derive(Default)]
pub struct Pulse {
    waiting: AtomicUsize,
    /// Whether an answer has come since the last beat.
    heard: AtomicBool,
    is_silent: AtomicBool,
    fell_silent: Notify,
}

#[derive(Debug, thiserror::Error)]
#[error("the API server has stopped answering")]
pub struct Silent;

impl Pulse {
    /// `probe` says whether it got any answer. The task ends when the pulse is dropped.
    pub fn start<F>(beat: Duration, probe: impl Fn() -> F + Send + Sync + 'static) -> Arc<Self>
    where
        F: Future<Output = bool> + Send + 'static,
    {
        let pulse = Arc::default();
        tokio::spawn(take(Arc::downgrade(&pulse), beat, probe));
        pulse
    }

    pub fn check(&self) -> Result<(), Silent> {
        if self.is_silent.load(SeqCst) { Err(Silent) } else { Ok(()) }
    }

    /// Waits for as long as the API server lives. While it is silent, `answer` is not started.
    pub async fn wait_for<T, E>(
        &self,
        answer: impl Future<Output = Result<T, E>> + Unpin,
    ) -> Result<Result<T, E>, Silent> {
        let fell_silent = self.fell_silent.notified();
        self.check()?;
        self.waiting.fetch_add(1, Relaxed);
        let _waiting = Waiting(&self.waiting);
        tokio::select! {
            biased;
            answer = answer => Ok(answer.inspect(|_| self.heard.store(true, Relaxed))),
            () = fell_silent => Err(Silent),
        }
    }

    /// Ends when a request is answered, and declares the silence meanwhile.
    async fn count_beats(&self, beat: Duration) {
        for _ in 0..SILENT_BEATS {
            sleep(beat).await;
            if self.heard.load(Relaxed) {
                return;
            }
        }
        tracing::warn!("{Silent}");
        self.is_silent.store(true, SeqCst);
        self.fell_silent.notify_waiters();
        std::future::pending().await
    }
}

struct Waiting<'a>(&'a AtomicUsize);

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

async fn take<F: Future<Output = bool>>(pulse: Weak<Pulse>, beat: Duration, probe: impl Fn() -> F) {
    loop {
        sleep(beat).await;
        let Some(pulse) = pulse.upgrade() else { return };
        if pulse.heard.swap(false, Relaxed) || pulse.waiting.load(Relaxed) == 0 {
            continue;
        }
        let probing = pin!(async {
            // The pulse is ours alone once its upstream is gone.
            while Arc::strong_count(&pulse) > 1 {
                let asked = Instant::now();
                let answered = tokio::time::timeout(beat * SILENT_BEATS, probe()).await;
                // A refused connection is no silence: requests fail by themselves, with the cause.
                if answered == Ok(true) || asked.elapsed() < beat {
                    return;
                }
            }
        });
        tokio::select! {
            () = probing => {}
            () = pulse.count_beats(beat) => {}
        }
        if pulse.is_silent.swap(false, SeqCst) {
            tracing::info!("the API server is no longer silent");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use super::*;

    const QUICK: Duration = Duration::from_millis(20);

    #[tokio::test]
    async fn a_slow_answer_is_waited_for_while_probes_are_answered() {
        let pulse = Pulse::start(QUICK, || ready(true));
        let slow = pin!(async {
            sleep(QUICK * SILENT_BEATS * 4).await;
            Ok::<_, ()>(())
        });
        assert!(pulse.wait_for(slow).await.is_ok());
    }

    #[tokio::test]
    async fn silence_fails_those_who_wait_and_those_who_come_until_a_probe_is_answered() {
        let back = tokio_util::sync::CancellationToken::new();
        let server = back.clone();
        let pulse = Pulse::start(QUICK, move || {
            let server = server.clone();
            async move {
                server.cancelled().await;
                true
            }
        });
        assert!(pulse.wait_for(pending::<Result<(), ()>>()).await.is_err());
        assert!(pulse.wait_for(ready(Ok::<_, ()>(()))).await.is_err());
        back.cancel();
        let recovery = async {
            while pulse.check().is_err() {
                sleep(QUICK).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(30), recovery).await.unwrap();
    }
}
