//! An authenticating reverse proxy that makes a Kubernetes cluster safe to share.
//! `stack` lists what happens to a request, and `cli` puts the process together.

mod admission;
mod allowed_paths;
mod authn;
mod authz;
mod body;
mod buffer;
mod call;
mod classify;
mod cli;
mod confine;
mod farewell;
mod granted;
mod lanes;
mod limits;
mod middleware;
mod observe;
mod revocation;
mod self_review;
mod server;
mod stack;
mod status;
mod upstream;
mod view;
mod watch;
mod wire;

pub use cli::main;

/// The parsers that the targets in `fuzz/` drive. Not an interface for anything else.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::wire::{
        continue_token::ContinueToken,
        event::{Event, Lines},
        item::{ItemMeta, without_object},
        object::WriteBody,
        page::{ListWriter, Page},
    };
}
