//! Ranges that the API server stores, but that a network plugin may read in another way than it
//! does. A verdict on one reading would say nothing of the traffic that flows.

use super::{REASON, addresses::Addresses, bans::Ban, grants::Grant};
use crate::admit::{Findings, Violation, services::address};

/// `source` names the rules that give the `bans`.
pub fn check(grant: &Grant<'_>, bans: &[Ban], source: &str, findings: &mut Findings) {
    let mut refuse = |field: &str, text, problem: String| {
        let field = format!("{}.ipBlock.{field}", grant.field);
        findings.refuse(Violation::new(REASON, source, &field, problem).of_value(text));
    };

    if let Some(cidr) = grant.cidr()
        && let Some(problem) = misspelling(cidr)
    {
        refuse("cidr", cidr, problem);
    }
    for (index, text) in grant.exceptions() {
        if let Some(problem) = misspelling(text).or_else(|| doubtful_exception(text, bans)) {
            refuse(&format!("except[{index}]"), text, problem);
        }
    }
}

fn misspelling(text: &str) -> Option<String> {
    match address::parse_range(text) {
        Some(net) => (!address::is_standard(text)).then(|| address::ambiguity(net)),
        None => Some("is not a CIDR range".into()),
    }
}

/// With bits beyond its length, a range may be read as one address. A `cidr` then grants less than
/// was judged, but an exception takes less away.
fn doubtful_exception(text: &str, bans: &[Ban]) -> Option<String> {
    let net = text.parse::<ipnet::IpNet>().ok().filter(|net| *net != net.trunc())?.trunc();
    let excepted = Addresses::from_iter([net]);
    let matters = bans.iter().any(|ban| excepted.shared_with(&ban.addresses).next().is_some());
    matters.then(|| address::ambiguity(net))
}
