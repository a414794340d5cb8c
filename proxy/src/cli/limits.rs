//! The flags that keep one client from crowding out the others.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use clap::{Args, value_parser};

use super::pflag::values::positive_duration;
use crate::limits::{ConnectionLimits, HeadLimits, Rates};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// Requests a second for each user; 0 sets no limit
    #[arg(long, value_name = "NUMBER", default_value = "0", value_parser = rate)]
    rate_limit_qps: f64,
    /// Requests that a user may send at once; 0 means two seconds' worth
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1_000_000))]
    rate_limit_burst: u32,
    /// Open watches, log streams and tunnels for each user; 0 sets no limit
    #[arg(long, value_name = "N", default_value_t = 5000)]
    pub max_watches_per_user: usize,
    /// The size of a request's path, query, and header names and values together
    #[arg(long, value_name = "BYTES", default_value_t = 262_144, value_parser = value_parser!(u32).range(4096..=16 << 20))]
    max_header_bytes: u32,
    /// The number of a request's headers
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(16..=10_000))]
    max_headers: u32,
    /// The time for a TLS handshake, and for sending the head of a request
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = positive_duration)]
    read_header_timeout: Duration,
    /// How long a connection is kept with no request open
    #[arg(long, value_name = "DURATION", default_value = "120s", value_parser = positive_duration)]
    idle_timeout: Duration,
    /// TLS handshakes under way on a port; one more cuts off the oldest of the busiest source
    #[arg(long, value_name = "N", default_value = "2048")]
    max_handshakes: NonZeroUsize,
    /// Requests open at a time on one HTTP/2 connection
    #[arg(long, value_name = "N", default_value = "2000")]
    http2_max_streams_per_connection: NonZeroU32,
}

impl LimitFlags {
    pub fn connection(&self) -> ConnectionLimits {
        ConnectionLimits {
            head: HeadLimits { bytes: self.max_header_bytes, headers: self.max_headers },
            head_time: self.read_header_timeout,
            idle_time: self.idle_timeout,
            handshakes: self.max_handshakes,
            streams: self.http2_max_streams_per_connection,
        }
    }

    pub fn rates(&self) -> Option<Rates> {
        let default = || NonZeroU32::new((self.rate_limit_qps * 2.0).ceil() as u32);
        Rates::new(self.rate_limit_qps, NonZeroU32::new(self.rate_limit_burst).or_else(default)?)
    }

    /// The flag that another leaves without effect, and why.
    pub fn unused(&self) -> Option<(&'static str, &'static str)> {
        (self.rate_limit_qps == 0.0).then_some(("rate-limit-burst", "It needs --rate-limit-qps"))
    }
}

/// Bounded, so that the time that a whole burst takes to refill can be counted in nanoseconds.
fn rate(text: &str) -> Result<f64, &'static str> {
    let is_usable = |rate: &f64| *rate == 0.0 || (0.001..=1e6).contains(rate);
    text.parse().ok().filter(is_usable).ok_or("expected 0, or a number from 0.001 to 1000000")
}
