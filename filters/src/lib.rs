//! Tenantgate's decisions, as synchronous functions over plain values. Nothing here does I/O.

pub mod admit;
pub mod advice;
pub mod authorship;
pub mod bindings;
pub mod cel;
pub mod confinement;
pub mod copies;
pub mod granted;
pub mod impact;
pub mod index;
pub mod labels;
pub mod life;
pub mod mutate;
pub mod pairs;
pub mod quota;
pub mod reading;
pub mod replication;
pub mod request;
pub mod review;
pub mod roster;
pub mod rules;
pub mod template;
pub mod user;
pub mod versions;
pub mod view;
pub mod wording;
pub mod yaml;

#[cfg(test)]
mod fixtures;
mod go_regex;
