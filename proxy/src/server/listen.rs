//! Listen addresses as Go programs take them, and accepting on one.

use std::{
    fmt, io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    str::FromStr,
    time::Duration,
};

use anyhow::Context;
use tokio::net::{TcpListener, TcpStream};

/// Long enough for descriptors to free up, when that is why accepting failed.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// `host:port`. With no host it means every address, and `0` alone turns the listener off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Off,
    On { host: String, port: u16 },
}

impl Address {
    pub async fn bind(&self) -> anyhow::Result<Option<TcpListener>> {
        let Self::On { host, port } = self else { return Ok(None) };
        bind(host, *port).await.map(Some)
    }
}

pub async fn bind(host: &str, port: u16) -> anyhow::Result<TcpListener> {
    let bound = match host.trim_matches(['[', ']']) {
        "" => match TcpListener::bind((Ipv6Addr::UNSPECIFIED, port)).await {
            // A host without IPv6.
            Err(error) if error.kind() != io::ErrorKind::AddrInUse => {
                TcpListener::bind((Ipv4Addr::UNSPECIFIED, port)).await
            }
            bound => bound,
        },
        host => TcpListener::bind((host, port)).await,
    };
    bound.with_context(|| format!("cannot listen on {host}:{port}"))
}

pub async fn accept(listener: &TcpListener) -> (TcpStream, IpAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => return (stream, peer.ip().to_canonical()),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "0" {
            return Ok(Self::Off);
        }
        let (host, port) = text.rsplit_once(':').ok_or("expected HOST:PORT, :PORT or 0")?;
        let port = port.parse().map_err(|_| "the port must be a number up to 65535")?;
        Ok(Self::On { host: host.into(), port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("0"),
            Self::On { host, port } => write!(f, "{host}:{port}"),
        }
    }
}
