//! The doors of admission. Each describes a write to the one `Judge`, so both give one verdict.

mod advice;
mod inline;
mod judge;
mod shares;
mod webhook;

pub use inline::Inline;
pub use judge::Judge;
pub use webhook::Webhook;
