//! Reads an image reference, `[host[:port]/]path[:tag][@digest]`, as far as admission needs to.

use std::net::Ipv6Addr;

/// The registry that the reference spells out, with its port. `None` where the container runtime
/// would choose one, and where the start is no host at all.
pub fn host(reference: &str) -> Option<&str> {
    let (host, _) = reference.split_once('/')?;
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|it| it.is_ascii_digit());
    let name = host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |it| it.0);
    let is_label =
        |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    let is_well_formed = match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => name.split('.').all(is_label),
    };
    (is_well_formed && (host.contains(['.', ':']) || host == "localhost")).then_some(host)
}

/// Whether the tag is `latest`, as it is when there is neither a tag nor a digest.
pub fn is_latest(reference: &str) -> bool {
    let name = reference.split('@').next().unwrap_or_default();
    match name.rsplit('/').next().and_then(|last| last.split_once(':')) {
        Some((_, tag)) => tag == "latest",
        None => name == reference,
    }
}
