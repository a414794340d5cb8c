//! Counts, times and traces each admission review, at either door.

use std::{sync::LazyLock, time::Instant};

use http::HeaderMap;
use prometheus::{HistogramOpts, HistogramVec, IntCounterVec, Opts};
use tenantgate_controller::metrics::registered;
use tenantgate_filters::request::Resource;

use super::traces::{Kind, Span};
use crate::status::Refusal;

/// Reports when it is dropped, so that a review which is given up is counted too.
pub struct Hearing {
    door: &'static str,
    verdict: &'static str,
    began: Instant,
    span: Option<Box<Span>>,
}

pub(super) static REVIEWS: LazyLock<IntCounterVec> = LazyLock::new(|| {
    let about = Opts::new("tenantgate_admission_reviews_total", "Admission reviews that ended.");
    let counts = registered(IntCounterVec::new(about, &["door", "verdict"]));
    for door in ["inline", "webhook"] {
        for verdict in ["allowed", "denied", "error", "abandoned"] {
            counts.with_label_values(&[door, verdict]);
        }
    }
    counts
});
static DURATION: LazyLock<HistogramVec> = LazyLock::new(|| {
    let about =
        HistogramOpts::new("tenantgate_admission_duration_seconds", "The time of a review.");
    let buckets = vec![0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0];
    registered(HistogramVec::new(about.buckets(buckets), &["door"]))
});

impl Hearing {
    pub fn inline(headers: &HeaderMap, resource: &Resource) -> Self {
        Self::begin("inline", Span::begin(Kind::Internal, headers), resource)
    }

    pub fn at_webhook(headers: &HeaderMap, resource: &Resource) -> Self {
        Self::begin("webhook", Span::begin(Kind::Server, headers), resource)
    }

    pub fn end<T>(mut self, outcome: &Result<T, Refusal>) {
        self.verdict = match outcome {
            Ok(_) => "allowed",
            Err(refusal) if refusal.code().is_server_error() => "error",
            Err(_) => "denied",
        };
    }

    fn begin(door: &'static str, mut span: Option<Box<Span>>, resource: &Resource) -> Self {
        if let Some(span) = &mut span {
            span.name(format!("admission {door}"));
            span.concerns(resource);
        }
        Self { door, verdict: "abandoned", began: Instant::now(), span }
    }
}

impl Drop for Hearing {
    fn drop(&mut self) {
        REVIEWS.with_label_values(&[self.door, self.verdict]).inc();
        DURATION.with_label_values(&[self.door]).observe(self.began.elapsed().as_secs_f64());
        if let Some(span) = &mut self.span {
            span.text("tenantgate.admission.door", self.door);
            span.text("tenantgate.admission.verdict", self.verdict);
            if self.verdict == "error" {
                span.fail();
            }
        }
    }
}
