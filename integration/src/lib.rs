//! Runs a real control plane and the proxy on loopback, for the end-to-end tests and the sandbox.
//!
//! A [`ControlPlane`] and any number of [`Gate`]s are the servers. An [`Actor`] is one
//! [`Credential`] pointed at one of them. Starting things returns errors; assertions panic.

mod actor;
mod assets;
mod authority;
mod balancer;
pub mod bench;
mod control_plane;
mod credential;
mod gate;
mod ingress;
mod issuer;
mod kubelet;
mod mock;
mod pod;
mod port;
mod process;
mod process_stats;
mod release;
mod sandbox;
mod scratch;
pub mod soak;
mod wait;

pub use actor::{Actor, Arguments, Endpoint, Lines, Outcome, Reply, Request};
pub use assets::{AssetSources, Assets, Releases, Tool, go_program};
pub use authority::Authority;
pub use balancer::Balancer;
pub use control_plane::{ControlPlane, ControlPlaneBuilder};
pub use credential::Credential;
pub use gate::{Gate, GateBuilder};
pub use ingress::Ingress;
pub use issuer::{IssuerKey, OidcIssuer};
pub use kubelet::Kubelet;
pub use mock::MockServer;
pub use pod::{Container, PodFiles};
pub use port::Port;
pub use process_stats::ProcessStats;
pub use release::Release;
pub use sandbox::Sandbox;
pub use wait::{Progress, wait_until, wait_within};

/// The group whose members are tenant users under the default configuration.
pub const TENANT_GROUP: &str = "projectcapsule.dev";

/// Reports progress. `eprintln!` would be swallowed by the test harness.
fn announce(message: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{message}");
}
