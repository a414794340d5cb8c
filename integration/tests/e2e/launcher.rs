//! The launcher itself: what the other tests and the sandbox rely on.

mod assets;
mod cleanup;
mod control_plane;
mod gate;
mod release_server;
mod sandbox;
