//! Sets of IPv4 and IPv6 addresses, as ranges. Work follows the number of ranges, never their size.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{IpAdd, IpNet, IpSub, IpSubnets, Ipv4Subnets, Ipv6Subnets};

/// Its spans are in order, and no two overlap or touch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Addresses(Vec<Span>);

/// Both ends are included, and are of one family. All of IPv4 sorts before all of IPv6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    first: IpAddr,
    last: IpAddr,
}

impl Addresses {
    pub fn all() -> Self {
        let everything = [IpNet::V4(Default::default()), IpNet::V6(Default::default())];
        everything.into_iter().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What both hold, in order. It is lazy, and searches `other`, which may be far larger.
    pub fn shared_with(&self, other: &Self) -> impl Iterator<Item = Span> {
        self.0.iter().flat_map(|span| other.within(*span))
    }

    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut kept = Vec::new();
        for &span in &self.0 {
            let mut rest = Some(span.first);
            for cut in other.within(span) {
                let before = rest.filter(|first| *first < cut.first);
                kept.extend(before.map(|first| Span { first, last: previous(cut.first) }));
                rest = (cut.last < span.last).then(|| next(cut.last));
            }
            kept.extend(rest.map(|first| Span { first, last: span.last }));
        }
        Self(kept)
    }

    fn within(&self, bounds: Span) -> impl Iterator<Item = Span> {
        let start = self.0.partition_point(|it| it.last < bounds.first);
        let overlapping = self.0[start..].iter().take_while(move |it| it.first <= bounds.last);
        overlapping.map(move |it| Span {
            first: it.first.max(bounds.first),
            last: it.last.min(bounds.last),
        })
    }
}

impl Span {
    /// The fewest prefixes that make it up.
    pub fn prefixes(self) -> impl Iterator<Item = IpNet> {
        let prefixes: Option<IpSubnets> = match (self.first, self.last) {
            (IpAddr::V4(first), IpAddr::V4(last)) => Some(Ipv4Subnets::new(first, last, 0).into()),
            (IpAddr::V6(first), IpAddr::V6(last)) => Some(Ipv6Subnets::new(first, last, 0).into()),
            _ => None,
        };
        prefixes.into_iter().flatten()
    }
}

impl IntoIterator for Addresses {
    type Item = Span;
    type IntoIter = std::vec::IntoIter<Span>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<Span> for Addresses {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut spans = Vec::from_iter(spans);
        spans.sort_unstable();
        spans.dedup_by(|span, earlier| {
            let joins = span.first <= next(earlier.last);
            if joins {
                earlier.last = earlier.last.max(span.last);
            }
            joins
        });
        Self(spans)
    }
}

impl FromIterator<IpNet> for Addresses {
    fn from_iter<I: IntoIterator<Item = IpNet>>(prefixes: I) -> Self {
        prefixes.into_iter().map(|it| Span { first: it.network(), last: it.broadcast() }).collect()
    }
}

/// Stops at the end of its family.
fn next(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(it) => Ipv4Addr::saturating_add(it, 1_u32).into(),
        IpAddr::V6(it) => Ipv6Addr::saturating_add(it, 1_u128).into(),
    }
}

fn previous(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(it) => Ipv4Addr::saturating_sub(it, 1_u32).into(),
        IpAddr::V6(it) => Ipv6Addr::saturating_sub(it, 1_u128).into(),
    }
}
