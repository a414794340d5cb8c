//! Kubernetes' quantity, IP and CIDR libraries.

use std::net::IpAddr;

use ipnet::IpNet;
use tenantgate_api::quantity::Quantity as Amount;

use super::{Function, conversions::read, function};
use crate::cel::{
    Outcome, excerpt,
    operators::OVERFLOW,
    value::Value::{Bool, Cidr, Double, Int, Ip, Quantity, String as Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!(Global "quantity" -> Other, |[Text(text)], _| Quantity(read("quantity", text)?)),
    function!(Global "isQuantity" -> Bool, |[Text(text)], _| Bool(text.parse::<Amount>().is_ok())),
    function!(Either "sign" -> Other, |[Quantity(q)], _| Int(q.cmp(&Amount::ZERO) as i64)),
    function!(Method "isInteger" -> Bool, |[Quantity(q)], _| Bool(q.to_i64().is_some())),
    function!(Method "asInteger" -> Other, |[Quantity(q)], _| Int(q.to_i64().ok_or("the quantity is not an int")?)),
    function!(Method "asApproximateFloat" -> Other, |[Quantity(q)], _| Double(q.to_f64())),
    function!(Method "isGreaterThan" -> Bool, |[Quantity(a), Quantity(b)], _| Bool(a > b)),
    function!(Method "isLessThan" -> Bool, |[Quantity(a), Quantity(b)], _| Bool(a < b)),
    function!(Method "compareTo" -> Other, |[Quantity(a), Quantity(b)], _| Int(a.cmp(b) as i64)),
    function!(Method "add" -> Other, |[Quantity(a), Quantity(b)], _| Quantity(a.checked_add(*b).ok_or(OVERFLOW)?)),
    function!(Method "add" -> Other, |[Quantity(a), Int(b)], _| Quantity(a.checked_add((*b).into()).ok_or(OVERFLOW)?)),
    function!(Method "sub" -> Other, |[Quantity(a), Quantity(b)], _| Quantity(a.checked_sub(*b).ok_or(OVERFLOW)?)),
    function!(Method "sub" -> Other, |[Quantity(a), Int(b)], _| Quantity(a.checked_sub((*b).into()).ok_or(OVERFLOW)?)),
    function!(Global "ip" -> Other, |[Text(text)], _| Ip(address(text)?)),
    function!(Global "isIP" -> Bool, |[Text(text)], _| Bool(address(text).is_ok())),
    function!(Global "ip.isCanonical" -> Bool, |[Text(text)], _| Bool(address(text)?.to_string() == **text)),
    function!(Method "family" -> Other, |[Ip(ip)], _| Int(if ip.is_ipv4() { 4 } else { 6 })),
    function!(Method "isUnspecified" -> Bool, |[Ip(ip)], _| Bool(ip.is_unspecified())),
    function!(Method "isLoopback" -> Bool, |[Ip(ip)], _| Bool(ip.is_loopback())),
    function!(Method "isLinkLocalUnicast" -> Bool, |[Ip(ip)], _| Bool(is_link_local(ip))),
    function!(Method "isLinkLocalMulticast" -> Bool, |[Ip(ip)], _| Bool(match ip {
        IpAddr::V4(ip) => ip.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
    })),
    function!(Method "isGlobalUnicast" -> Bool, |[Ip(ip)], _| {
        let special = ip.is_unspecified() || ip.is_loopback() || ip.is_multicast();
        Bool(!special && !is_link_local(ip) && *ip != IpAddr::from([255; 4]))
    }),
    function!(Global "cidr" -> Other, |[Text(text)], _| Cidr(network(text)?)),
    function!(Global "isCIDR" -> Bool, |[Text(text)], _| Bool(network(text).is_ok())),
    function!(Method "containsIP" -> Bool, |[Cidr(net), Ip(ip)], _| Bool(net.contains(ip))),
    function!(Method "containsIP" -> Bool, |[Cidr(net), Text(ip)], _| Bool(net.contains(&address(ip)?))),
    function!(Method "containsCIDR" -> Bool, |[Cidr(net), Cidr(inner)], _| Bool(net.contains(inner))),
    function!(Method "containsCIDR" -> Bool, |[Cidr(net), Text(inner)], _| Bool(net.contains(&network(inner)?))),
    function!(Method "ip" -> Other, |[Cidr(net)], _| Ip(net.addr())),
    function!(Method "masked" -> Other, |[Cidr(net)], _| Cidr(net.trunc())),
    function!(Method "prefixLength" -> Other, |[Cidr(net)], _| Int(net.prefix_len().into())),
];

fn address(text: &str) -> Outcome<IpAddr> {
    let address: IpAddr = read("IP address", text)?;
    if address.to_canonical() != address {
        return Err(format!("the IPv4-mapped address {} is not allowed", excerpt(text)));
    }
    Ok(address)
}

/// Stricter than ipnet's parser, which takes leading zeros.
fn network(text: &str) -> Outcome<IpNet> {
    let parsed = text.split_once('/').and_then(|(host, bits)| {
        let length = bits.parse().ok().filter(|length: &u8| length.to_string() == bits)?;
        IpNet::new(address(host).ok()?, length).ok()
    });
    parsed.ok_or_else(|| format!("{} is no valid CIDR", excerpt(text)))
}

fn is_link_local(address: &IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}
