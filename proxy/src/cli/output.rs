//! Writes a subcommand's report to standard output, for a person or for a program.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
};

use anyhow::Context;
use clap::ValueEnum;
use serde::Serialize;

#[derive(Clone, Copy, ValueEnum)]
pub enum Output {
    Text,
    Json,
}

/// A closed pipe is no error: `head` has read all that it wants.
pub fn print(report: &(impl Display + Serialize), output: Output) -> anyhow::Result<()> {
    let text = match output {
        Output::Text => report.to_string(),
        Output::Json => format!("{:#}\n", serde_json::to_value(report)?),
    };

    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}
