//! Spans for requests and admission reviews, exported over OTLP/gRPC.
//!
//! A span holds only what is named here and by its makers: never a header, a query or a body.
//! With tracing off, beginning one is a single load.

mod collector;
mod context;
mod export;
mod otlp;
mod unverified;

use std::{
    sync::OnceLock,
    time::{Instant, SystemTime, UNIX_EPOCH},
};

use http::HeaderMap;
use tenantgate_filters::request::Resource;

pub use self::{
    collector::{Collector, Tls},
    context::{TRACEPARENT, TRACESTATE},
    export::Exporter,
};
use self::{context::Context, export::Outbox, otlp::KeyValue};
use super::audit::clip;

/// Ends when it is dropped.
pub struct Span {
    outbox: &'static Outbox,
    began: Instant,
    record: otlp::Span,
}

/// With OTLP's numbers.
#[derive(Clone, Copy)]
pub enum Kind {
    Internal = 1,
    Server = 2,
}

struct Tracer {
    sample_ratio: f64,
    outbox: Outbox,
}

static TRACER: OnceLock<Tracer> = OnceLock::new();

/// Turns tracing on for the rest of the process.
pub fn install(collector: Collector, sample_ratio: f64) -> std::io::Result<Exporter> {
    let (exporter, outbox) = Exporter::start(collector)?;
    TRACER.get_or_init(|| Tracer { sample_ratio, outbox });
    Ok(exporter)
}

impl Span {
    /// A child of the span that `headers` name. `None` when tracing is off, or this is not sampled.
    pub fn begin(kind: Kind, headers: &HeaderMap) -> Option<Box<Self>> {
        TRACER.get()?.begin(kind, Context::read(headers)).1
    }

    /// The same, and makes `headers` name it, so that whoever gets them next follows our sampling.
    pub fn begin_and_pass_on(kind: Kind, headers: &mut HeaderMap) -> Option<Box<Self>> {
        let tracer = TRACER.get()?;
        let parent = Context::read(headers);
        let (own, span) = tracer.begin(kind, parent);
        if parent.is_none() {
            headers.remove(TRACESTATE);
        }
        own.write(headers);
        span
    }

    pub fn name(&mut self, name: String) {
        self.record.name = name;
    }

    pub fn text(&mut self, key: &str, value: &str) {
        self.record.attributes.push(KeyValue::text(key, clip(value)));
    }

    pub fn number(&mut self, key: &str, value: i64) {
        self.record.attributes.push(KeyValue::number(key, value));
    }

    pub fn concerns(&mut self, resource: &Resource) {
        for (key, value) in [
            ("tenantgate.api_group", &*resource.group),
            ("tenantgate.resource", &*resource.plural),
            ("tenantgate.subresource", resource.subresource.as_deref().unwrap_or_default()),
            ("tenantgate.namespace", resource.namespace.as_deref().unwrap_or_default()),
        ] {
            if !value.is_empty() {
                self.text(key, value);
            }
        }
    }

    /// With no message, since one may quote the request.
    pub fn fail(&mut self) {
        self.record.status = Some(otlp::Status::ERROR);
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        let mut record = std::mem::take(&mut self.record);
        record.end = record.start.saturating_add(self.began.elapsed().as_nanos() as u64);
        self.outbox.push(record);
    }
}

impl Tracer {
    fn begin(&'static self, kind: Kind, parent: Option<Context>) -> (Context, Option<Box<Span>>) {
        let own = parent.map_or_else(|| Context::root(self.sample_ratio), Context::child);
        let span = own.is_sampled.then(|| {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            let record = otlp::Span {
                trace_id: own.trace.to_be_bytes().into(),
                span_id: own.span.to_be_bytes().into(),
                parent_span_id: parent.map(|it| it.span.to_be_bytes().into()).unwrap_or_default(),
                kind: kind as i32,
                start: now.as_nanos() as u64,
                ..otlp::Span::default()
            };
            Box::new(Span { outbox: &self.outbox, began: Instant::now(), record })
        });
        (own, span)
    }
}
