//! Carries spans to the collector in batches, on a thread of its own. No request waits for it: a
//! span that finds the queue full is dropped, and counted.

use std::{sync::LazyLock, time::Duration};

use prometheus::{IntCounter, IntCounterVec, Opts};
use prost::Message;
use tenantgate_controller::metrics::registered;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    Collector,
    otlp::{ExportRequest, Span},
};

const QUEUE: usize = 4096;
const BATCH: usize = 512;
/// Spans that end within this are sent together, unless they fill a batch sooner.
const GATHER: Duration = Duration::from_secs(1);
const FLUSH_LIMIT: Duration = Duration::from_secs(2);

static SPANS: LazyLock<[IntCounter; 3]> = LazyLock::new(|| {
    let about = Opts::new("tenantgate_spans_total", "Sampled spans, by what became of them.");
    let all = registered(IntCounterVec::new(about, &["result"]));
    ["exported", "failed", "dropped"].map(|result| all.with_label_values(&[result]))
});

pub struct Exporter {
    closing: CancellationToken,
    /// Disconnected once the thread has sent its last batch.
    running: std::sync::mpsc::Receiver<()>,
}

pub(super) struct Outbox {
    queue: mpsc::Sender<Span>,
    dropped: IntCounter,
}

impl Exporter {
    pub(super) fn start(collector: Collector) -> std::io::Result<(Self, Outbox)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ((queue, spans), (alive, running)) = (mpsc::channel(QUEUE), std::sync::mpsc::channel());
        let closing = CancellationToken::new();
        let sending = send_all(collector, spans, closing.clone());
        std::thread::Builder::new().name("traces".into()).spawn(move || {
            runtime.block_on(sending);
            drop(alive);
        })?;
        let [_, _, dropped] = SPANS.clone();
        Ok((Self { closing, running }, Outbox { queue, dropped }))
    }

    /// Sends the spans that wait, and gives up on a collector that is slow.
    pub fn flush(self) {
        self.closing.cancel();
        if self.running.recv_timeout(FLUSH_LIMIT) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
        {
            tracing::warn!("exiting with spans that the collector has not taken");
        }
    }
}

impl Outbox {
    pub fn push(&self, span: Span) {
        if self.queue.try_send(span).is_err() {
            self.dropped.inc();
        }
    }
}

async fn send_all(
    mut collector: Collector,
    mut spans: mpsc::Receiver<Span>,
    closing: CancellationToken,
) {
    let ([exported, failed, _], mut is_failing) = (&*SPANS, false);
    while let Some(batch) = next_batch(&mut spans, &closing).await {
        let count = batch.len() as u64;
        let outcome = collector.export(&ExportRequest::of(batch).encode_to_vec()).await;
        match &outcome {
            Ok(()) if is_failing => tracing::info!("spans are exported again"),
            Err(error) if !is_failing => tracing::warn!("cannot export spans: {error:#}"),
            _ => {}
        }
        is_failing = outcome.is_err();
        (if is_failing { failed } else { exported }).inc_by(count);
    }
}

/// `None` once we are closing and nothing waits.
async fn next_batch(
    spans: &mut mpsc::Receiver<Span>,
    closing: &CancellationToken,
) -> Option<Vec<Span>> {
    let mut batch = Vec::new();
    let gathering = async {
        spans.recv_many(&mut batch, BATCH).await;
        let filling = async {
            while let room @ 1.. = BATCH - batch.len()
                && spans.recv_many(&mut batch, room).await > 0
            {}
        };
        // A batch that is not full by then goes as it is.
        let _ = tokio::time::timeout(GATHER, filling).await;
    };
    closing.run_until_cancelled(gathering).await;
    let room = BATCH - batch.len();
    batch.extend(std::iter::from_fn(|| spans.try_recv().ok()).take(room));
    Some(batch).filter(|it| !it.is_empty())
}
