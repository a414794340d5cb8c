//! The rows of the benchmark, in the order in which they run.

mod engine;
mod get;
mod memory;
mod namespace;
mod pod;
pub mod pods_in_view;
mod scale;
mod watchers;

use anyhow::Result;

pub use self::scale::Loaded;
use super::{Lab, Measure};

pub struct Row {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(&mut Lab) -> Result<Vec<Measure>>,
}

/// The one row that needs no cluster.
pub const ENGINE: &str = "engine";

/// `memory` needs the shared cluster while it is empty, and the rows from `pod` on have their own.
pub const ROWS: [Row; 11] = [
    row(ENGINE, "the engine alone, on a Pod under a Tenant with every workload rule", engine::run),
    row("memory", "resident memory with one tenant", memory::with_one_tenant),
    row("get", "a small authenticated GET, 16 connections", get::run),
    row("watchers", "1,000 watchers of ConfigMaps across namespaces, over HTTP/2", watchers::run),
    row("namespace", "a namespace's create, until the first write in it succeeds", namespace::run),
    row("reviews", "reviews for a warm get pods -A", pods_in_view::reviews),
    row("list", "get pods -A, 200 of 5,000 Pods in 10 namespaces", pods_in_view::latency),
    row("pod", "a Pod's create under registry and QoS rules", pod::run),
    row("load", "100 tenants and 500 namespaces, until all are Ready", scale::load),
    row("scale", "1,000 tenants against 100", scale::compare),
    row(
        "memory-large",
        "resident memory with 1,000 tenants and 5,000 namespaces",
        memory::at_scale,
    ),
];

const fn row(
    name: &'static str,
    title: &'static str,
    run: fn(&mut Lab) -> Result<Vec<Measure>>,
) -> Row {
    Row { name, title, run }
}
