//! The `--zap-*` flags, and the log that they ask for.

use clap::{ArgAction, Args};
use tracing::level_filters::LevelFilter;

use crate::observe::log::{self, Encoder, Format, TimeEncoding};

#[derive(Args)]
#[command(next_help_heading = "Logging")]
pub struct LogFlags {
    /// Changes the defaults to the console encoder and the debug level
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = false)]
    zap_devel: bool,
    /// The form of a line [default: json]
    #[arg(long, value_name = "ENCODER", ignore_case = true)]
    zap_encoder: Option<Encoder>,
    /// panic (nothing), error, info, debug, 1 to 4 (debug) or more (trace) [default: info]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    zap_log_level: Option<LevelFilter>,
    /// The form of a line's time [default: epoch in JSON, iso8601 on the console]
    #[arg(long, value_name = "ENCODING", ignore_case = true)]
    zap_time_encoding: Option<TimeEncoding>,
}

impl LogFlags {
    pub fn install(&self) -> anyhow::Result<()> {
        let (encoder, level) = match self.zap_devel {
            true => (Encoder::Console, LevelFilter::DEBUG),
            false => (Encoder::Json, LevelFilter::INFO),
        };
        let encoder = self.zap_encoder.unwrap_or(encoder);
        let time = self.zap_time_encoding.unwrap_or(match encoder {
            Encoder::Json => TimeEncoding::Epoch,
            Encoder::Console => TimeEncoding::Iso8601,
        });
        Ok(log::install(Format { encoder, time }, self.zap_log_level.unwrap_or(level))?)
    }
}

fn level(text: &str) -> Result<LevelFilter, &'static str> {
    match (&*text.to_lowercase(), text.parse::<u64>()) {
        ("panic", _) => Ok(LevelFilter::OFF),
        ("error", _) => Ok(LevelFilter::ERROR),
        ("info", _) => Ok(LevelFilter::INFO),
        ("debug", _) | (_, Ok(1..=4)) => Ok(LevelFilter::DEBUG),
        (_, Ok(5..)) => Ok(LevelFilter::TRACE),
        _ => Err("expected debug, info, error, panic or an integer above 0"),
    }
}
