//! What one client may take: of a port, of a connection, and as a user.

mod activity;
mod handshakes;
mod head;
mod rate;
mod watches;

use std::{
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use self::{
    activity::{Activity, OpenRequest},
    handshakes::{Handshakes, Place},
    head::{HeadLimits, Receive},
    rate::{RateLimit, Rates},
    watches::{WatchLimit, stays_open},
};

#[derive(Clone, Copy)]
pub struct ConnectionLimits {
    pub head: HeadLimits,
    /// For a handshake, and for each request's head.
    pub head_time: Duration,
    pub idle_time: Duration,
    pub handshakes: NonZeroUsize,
    pub streams: NonZeroU32,
}

/// Which limit was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Rate,
    Watches,
    HeadSize,
    HeadTime,
    IdleTime,
    Handshakes,
}

impl Limit {
    pub fn label(self) -> &'static str {
        match self {
            Self::Rate => "rate",
            Self::Watches => "watches",
            Self::HeadSize => "header_size",
            Self::HeadTime => "header_time",
            Self::IdleTime => "idle_time",
            Self::Handshakes => "handshakes",
        }
    }
}

/// As every Go program does. The usual soft limit, 1,024, would be reached by 500 watches.
pub fn raise_open_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
}
