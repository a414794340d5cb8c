//! End-to-end tests, a module a topic. They are one binary so that they share a control plane.

// Clippy allows this in `#[test]` functions only, not in the functions that they call.
#![allow(clippy::unwrap_used)]

mod admission;
mod advice;
mod audit;
mod authn;
mod bench;
mod chart;
mod confinement;
mod controller;
mod custom_quotas;
mod discovery;
mod events;
mod examples;
mod faults;
mod flags;
mod forwarding;
mod furnishing;
mod granted;
mod impact;
mod informers;
mod inline;
mod kubeconfig;
mod launcher;
mod lifecycle;
mod limits;
mod monitoring;
mod moving;
mod namespaces;
mod permissions;
mod pools;
mod quotas;
mod replicas;
mod replication;
mod replication_identity;
mod resource_quotas;
mod revocation;
mod self_reviews;
mod serving;
mod shared;
mod soak;
mod socket;
mod status;
mod streams;
mod subcommand;
mod templates;
mod tenancy;
mod tenant_access;
mod views;
mod watches;
mod webhook;
