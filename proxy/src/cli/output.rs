//! Writes a subcommand's report to standard output, for a person or for a program.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
};

use anyhow::Context;
use clap::ValueEnum;
use serde::Serialize;

use super::plugin::Role;

#[derive(Clone, Copy, ValueEnum)]
pub enum Output {
    Text,
    Json,
}

pub fn print(report: &(impl Display + Serialize), output: Output) -> anyhow::Result<()> {
    let text = match output {
        Output::Text => report.to_string(),
        Output::Json => format!("{:#}\n", serde_json::to_value(report)?),
    };
    write(&text)
}

/// Tells of an error on standard error, under the name that the user typed.
pub fn complain(error: &anyhow::Error) {
    eprintln!("{}: {error:#}", Role::current().name());
}

/// A closed pipe is no error: `head` has read all that it wants.
pub fn write(text: &str) -> anyhow::Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}
