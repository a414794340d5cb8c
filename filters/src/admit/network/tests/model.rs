//! Holds the range arithmetic to a model that asks the rules about one address at a time.

use std::{
    collections::BTreeSet,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
};

use ipnet::IpNet;
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{super::addresses::Addresses, policy};
use crate::fixtures::{Cluster, Trial};

const DIRECTIONS: [(&str, &str, &str); 2] =
    [("Ingress", "ingress", "from"), ("Egress", "egress", "to")];

/// An action, and its ranges for each direction.
type Rule = (&'static str, [Vec<IpNet>; 2]);
/// A range and its exceptions. `None` is a selector.
type Peer = Option<(IpNet, Vec<IpNet>)>;

#[derive(Clone, Debug)]
struct Policy {
    types: Vec<&'static str>,
    /// For each direction, the peers of each rule.
    rules: [Vec<Vec<Peer>>; 2],
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sets_hold_the_addresses_that_their_prefixes_do(left in vec(range(), 0..6), right in vec(range(), 0..6)) {
        let [ours, theirs] = [&left, &right].map(|it| Addresses::from_iter(it.iter().copied()));
        let results = [(ours.without(&theirs), false), (ours.shared_with(&theirs).collect(), true)];

        for (result, is_in_right) in results {
            let prefixes = Vec::from_iter(result.into_iter().flat_map(|it| it.prefixes()));
            for address in addresses() {
                let expected = holds(&left, address) && holds(&right, address) == is_in_right;
                prop_assert_eq!(holds(&prefixes, address), expected, "{}", address);
            }
            // No two of them overlap, or could be written as one.
            for pair in prefixes.windows(2) {
                prop_assert!(pair[0].broadcast() < pair[1].network());
                prop_assert!(pair[0].supernet().is_none() || pair[0].supernet() != pair[1].supernet());
            }
        }
    }

    #[test]
    fn verdicts_audits_and_excuses_are_those_of_each_address(
        rules in vec(rule(), 0..5),
        old in option::of(any_policy()),
        new in any_policy(),
    ) {
        let cluster = Cluster::oak(json!({"rules": Vec::from_iter(rules.iter().map(manifest))}));
        let trial = Trial { old: old.as_ref().map(Policy::manifest), ..cluster.write(new.manifest()) };
        let findings = trial.run().1;

        for (side, (_, name, _)) in DIRECTIONS.into_iter().enumerate() {
            // The addresses that each source refuses, excuses and audits.
            let [mut refused, mut excused, mut audited] = [const { BTreeSet::new() }; 3];
            for address in addresses().filter(|it| new.grants(side, *it)) {
                let was_granted = old.as_ref().is_some_and(|old| old.grants(side, address));
                let outcome = if was_granted { &mut excused } else { &mut refused };
                outcome.extend(refuser(&rules, side, address).map(|source| (source, address)));

                let auditors = listing(&rules, "audit", side, |it| holds(it, address));
                audited.extend(auditors.into_iter().map(|source| (source, address)));
            }

            let violations = Vec::from_iter(findings.violations.iter().map(ToString::to_string));
            agree(&violations, name, &refused)?;
            agree(&findings.warnings, name, &excused)?;
            agree(&findings.audits, name, &audited)?;
        }
    }
}

/// The messages of one direction name the expected sources and, unless cut short, addresses.
fn agree(
    messages: &[String],
    direction: &str,
    expected: &BTreeSet<(String, IpAddr)>,
) -> Result<(), TestCaseError> {
    let (mut named, mut cut_short) = (BTreeSet::new(), BTreeSet::new());
    for message in messages.iter().filter(|it| it.contains(&format!("spec.{direction}"))) {
        let (text, source) = message.trim_end_matches(')').rsplit_once(" (").unwrap();
        let offending = text.split_once(" grants ").unwrap().1.split(';').next().unwrap();
        let prefixes = Vec::from_iter(offending.split([' ', ',']).filter_map(|it| it.parse().ok()));
        prop_assert!(!prefixes.is_empty(), "{}", message);

        named.extend(
            addresses().filter(|it| holds(&prefixes, *it)).map(|it| (source.to_owned(), it)),
        );
        cut_short.extend(offending.ends_with("and more").then_some(source));
    }

    prop_assert!(named.is_subset(expected), "{:?}", messages);
    let mut unnamed = expected.difference(&named);
    prop_assert!(unnamed.all(|(source, _)| cut_short.contains(source.as_str())), "{:?}", messages);
    prop_assert!(cut_short.iter().all(|source| expected.iter().any(|it| it.0 == *source)));
    Ok(())
}

/// The source that refuses an address, if one does.
fn refuser(rules: &[Rule], side: usize, address: IpAddr) -> Option<String> {
    let decides = |(action, ranges): &Rule| *action != "audit" && holds(&ranges[side], address);
    match rules.iter().rposition(decides) {
        Some(last) => (rules[last].0 == "deny").then(|| format!("spec.rules[{last}]")),
        None => Some(listing(rules, "allow", side, |it| !it.is_empty()).join(", "))
            .filter(|sources| !sources.is_empty()),
    }
}

fn listing(
    rules: &[Rule],
    action: &str,
    side: usize,
    test: impl Fn(&[IpNet]) -> bool,
) -> Vec<String> {
    let found = rules.iter().enumerate().filter(|(_, it)| it.0 == action && test(&it.1[side]));
    found.map(|(index, _)| format!("spec.rules[{index}]")).collect()
}

fn holds(ranges: &[IpNet], address: IpAddr) -> bool {
    ranges.iter().any(|range| range.contains(&address))
}

impl Policy {
    fn grants(&self, side: usize, address: IpAddr) -> bool {
        let has =
            |(cidr, except): &(IpNet, Vec<_>)| cidr.contains(&address) && !holds(except, address);
        (self.types.is_empty() || self.types.contains(&DIRECTIONS[side].0))
            && self.rules[side]
                .iter()
                .any(|peers| peers.is_empty() || peers.iter().flatten().any(has))
    }

    fn manifest(&self) -> Value {
        let peer = |peer: &Peer| match peer {
            Some((cidr, except)) => {
                json!({"ipBlock": {"cidr": cidr.to_string(), "except": texts(except)}})
            }
            None => json!({"podSelector": {}}),
        };
        let mut spec = json!({"policyTypes": self.types});
        for ((_, name, peers), rules) in DIRECTIONS.into_iter().zip(&self.rules) {
            spec[name] = rules
                .iter()
                .map(|it| json!({peers: Vec::from_iter(it.iter().map(peer))}))
                .collect();
        }
        policy(spec)
    }
}

fn manifest((action, [ingress, egress]): &Rule) -> Value {
    let policies =
        json!({"ingress": {"cidrs": texts(ingress)}, "egress": {"cidrs": texts(egress)}});
    json!({"enforce": {"action": action, "network": {"policies": policies}}})
}

fn texts(ranges: &[IpNet]) -> BTreeSet<String> {
    ranges.iter().map(ToString::to_string).collect()
}

/// The first and last eight of each family, where arithmetic would overflow.
fn corners() -> impl Iterator<Item = IpAddr> {
    let v4 = (0..8).flat_map(|it| [it, u32::MAX - it]).map(|it| Ipv4Addr::from_bits(it).into());
    let v6 = (0..8).flat_map(|it| [it, u128::MAX - it]).map(|it| Ipv6Addr::from_bits(it).into());
    v4.chain(v6)
}

/// A range holds all that lies between the corners or none of it, so its two ends stand for it.
fn addresses() -> impl Iterator<Item = IpAddr> {
    let v4 = [8, u32::MAX - 8].map(|it| Ipv4Addr::from_bits(it).into());
    let v6 = [8, u128::MAX - 8].map(|it| Ipv6Addr::from_bits(it).into());
    corners().chain(v4).chain(v6)
}

/// Part of a corner, or a whole family.
fn range() -> impl Strategy<Value = IpNet> {
    let free_bits = select(vec![0, 1, 2, 2, 3, 3, 128]);
    (select(Vec::from_iter(corners())), free_bits).prop_map(|(address, free_bits)| {
        let length = IpNet::from(address).prefix_len().saturating_sub(free_bits);
        IpNet::new(address, length).unwrap().trunc()
    })
}

fn rule() -> impl Strategy<Value = Rule> {
    (select(vec!["allow", "deny", "audit"]), [vec(range(), 0..4), vec(range(), 0..4)])
}

fn any_policy() -> impl Strategy<Value = Policy> {
    let rules = || vec(vec(option::weighted(0.9, (range(), vec(range(), 0..4))), 0..5), 0..3);
    let types = select(vec![vec![], vec!["Ingress"], vec!["Egress"], vec!["Egress", "Ingress"]]);
    (types, [rules(), rules()]).prop_map(|(types, rules)| Policy { types, rules })
}
