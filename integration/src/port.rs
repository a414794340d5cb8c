//! Picks loopback ports for servers that must be told their port before they start.

use std::net::{Ipv4Addr, SocketAddr, TcpListener, UdpSocket};

use anyhow::{Context, Result};

/// A free TCP port, which no other launcher on this machine picks while the value lives.
#[derive(Debug)]
pub struct Port {
    number: u16,
    /// The UDP port of the same number serves as a lock between processes.
    _claim: UdpSocket,
}

impl Port {
    pub fn reserve() -> Result<Self> {
        // Below the ephemeral range, or an outgoing connection could take it during a restart.
        let candidates = std::iter::repeat_with(|| fastrand::u16(15_000..30_000));
        candidates.take(1000).find_map(Self::claim).context("found no free port on loopback")
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.number).into()
    }

    fn claim(number: u16) -> Option<Self> {
        let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
        TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
        Some(Self { number, _claim: claim })
    }
}

/// Repeats `start`, which reserves its own ports, if an unrelated program bound one first.
pub(crate) fn retry_lost_race<T>(mut start: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 0..3 {
        match start() {
            Err(error) if format!("{error:#}").to_lowercase().contains("already in use") => {}
            settled => return settled,
        }
    }
    start()
}
