//! The process's log on standard error, in the two forms of Go's zap.

use std::fmt;

use clap::ValueEnum;
use k8s_openapi::jiff::Timestamp;
use serde_json::{Map, Value, json};
use tracing::{
    Event, Subscriber,
    field::{Field, Visit},
    level_filters::LevelFilter,
    subscriber::SetGlobalDefaultError,
};
use tracing_subscriber::{
    filter::Targets,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    layer::SubscriberExt,
    registry::LookupSpan,
};

pub struct Format {
    pub encoder: Encoder,
    pub time: TimeEncoding,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Encoder {
    Json,
    Console,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TimeEncoding {
    Epoch,
    Millis,
    #[value(alias = "nanos")]
    Nano,
    Iso8601,
    Rfc3339,
    Rfc3339nano,
}

/// Only our own crates are heard. Libraries quote what they carry: kube warns with the whole body
/// of an answer that it cannot decode, which may be a Secret or a TokenReview.
pub fn install(format: Format, level: LevelFilter) -> Result<(), SetGlobalDefaultError> {
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).event_format(format);
    let ours = Targets::new().with_target("tenantgate", level);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ours).with(lines))
}

impl<S, N> FormatEvent<S, N> for Format
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        _: &FmtContext<'_, S, N>,
        mut line: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let Fields { message, mut others } = fields;
        let (level, logger) = (event.metadata().level().as_str(), event.metadata().target());
        let time = self.time.encode(Timestamp::now());
        match self.encoder {
            Encoder::Json => {
                let level = level.to_lowercase().into();
                let own = [
                    ("level", level),
                    ("ts", time),
                    ("logger", logger.into()),
                    ("msg", message.into()),
                ];
                others.extend(own.map(|(key, value)| (key.to_owned(), value)));
                writeln!(line, "{}", Value::Object(others))
            }
            Encoder::Console => {
                // A message may hold a user's text, which must not start a line of its own.
                let (time, message) = (time.to_string(), message.replace(char::is_control, " "));
                write!(line, "{}\t{level}\t{logger}\t{message}", time.trim_matches('"'))?;
                if !others.is_empty() {
                    write!(line, "\t{}", Value::Object(others))?;
                }
                writeln!(line)
            }
        }
    }
}

impl TimeEncoding {
    fn encode(self, time: Timestamp) -> Value {
        match self {
            Self::Epoch => json!(time.as_microsecond() as f64 / 1e6),
            Self::Millis => json!(time.as_microsecond() as f64 / 1e3),
            Self::Nano => json!(time.as_nanosecond() as i64),
            Self::Iso8601 => json!(format!("{time:.3}")),
            Self::Rfc3339 => json!(format!("{time:.0}")),
            Self::Rfc3339nano => json!(format!("{time:.9}")),
        }
    }
}

#[derive(Default)]
struct Fields {
    message: String,
    others: Map<String, Value>,
}

impl Fields {
    fn add(&mut self, field: &Field, value: impl Into<Value>) {
        match (field.name(), value.into()) {
            ("message", Value::String(message)) => self.message = message,
            (name, value) => drop(self.others.insert(name.to_owned(), value)),
        }
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.add(field, format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.add(field, value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.add(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.add(field, value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.add(field, value);
    }
}
