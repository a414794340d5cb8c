//! The words for a rule's `enforce` block: one function for each family.

use tenantgate_api::{
    Action, DeviceClassMatcher, DeviceRule, Enforcement, ExternalNameRule, IngressRule, KeyPolicy,
    Lenient, LoadBalancerRule, Matcher, MetadataRule, NetworkPolicyRule, NetworkRule, NodePortRule,
    PortRange, ServiceRule, StorageRule, VolumeMatcher,
};

use super::{
    Clause,
    phrases::{Sentences, listed, matcher, selected, spelled, verb},
    workloads,
};
use crate::admit::metadata::{Section, is_reserved};

pub(super) fn clause(enforce: &Enforcement) -> Clause {
    let Enforcement {
        action,
        conditions,
        workloads,
        services,
        ingress,
        network,
        devices,
        storage,
        metadata,
        unknown: _,
    } = enforce;
    let mut said = Sentences::default();

    if let Some(rule) = workloads {
        workloads::describe(*action, rule, &mut said);
    }
    if let Some(rule) = services {
        describe_services(*action, rule, &mut said);
    }
    if let Some(rule) = ingress {
        describe_hostnames(*action, rule, &mut said);
    }
    if let Some(rule) = network.as_ref().and_then(Lenient::get) {
        describe_network(*action, &rule.known, &mut said);
    }
    describe_devices(*action, &devices.known, &mut said);
    if let Some(rule) = storage.as_ref().and_then(Lenient::get) {
        describe_storage(*action, &rule.known, &mut said);
    }
    for rule in metadata {
        describe_metadata(*action, rule, &mut said);
    }

    Clause::new(conditions, said.0)
}

fn describe_services(action: Action, rule: &ServiceRule, said: &mut Sentences) {
    let ServiceRule { types, external_ips, external_names, load_balancers, node_ports, unknown: _ } =
        rule;
    let verb = verb(action);
    let needed = if action == Action::Audit { "" } else { ", which must be set" };

    said.list(format!("{verb} Service types"), types.iter().map(spelled));
    if let Some(rule) = external_ips.as_ref().and_then(Lenient::get) {
        match rule.known.cidrs.as_deref().unwrap_or_default() {
            [] if action == Action::Deny => said.say("Denies all external IPs of Services"),
            cidrs => said.list(format!("{verb} external IPs of Services"), cidrs),
        }
    }
    if let Some(ExternalNameRule { hostnames }) = external_names {
        said.list(format!("{verb} external names"), hostnames.iter().map(matcher));
    }
    if let Some(LoadBalancerRule { cidrs }) = load_balancers {
        said.list(format!("{verb} load balancer addresses{needed}"), cidrs);
    }
    if let Some(NodePortRule { ports }) = node_ports {
        let range = |PortRange { from, to }: &PortRange| match from == to {
            true => from.to_string(),
            false => format!("{from} to {to}"),
        };
        said.list(format!("{verb} node ports{needed}"), ports.iter().map(range));
    }
}

fn describe_hostnames(action: Action, rule: &IngressRule, said: &mut Sentences) {
    let IngressRule { types, hostnames, unknown: _ } = rule;
    let lead = format!("{} hostnames of {}", verb(action), listed(types.iter().map(spelled)));
    said.list(lead, hostnames.iter().map(matcher));
}

fn describe_network(action: Action, NetworkRule { policies }: &NetworkRule, said: &mut Sentences) {
    let Some(NetworkPolicyRule { ingress, egress }) = policies.as_ref().map(|it| &it.known) else {
        return;
    };
    for (traffic, peers) in [("ingress from", ingress), ("egress to", egress)] {
        let cidrs = peers.iter().flat_map(|it| it.known.cidrs.iter().flatten());
        said.list(format!("{} NetworkPolicies that grant {traffic}", verb(action)), cidrs);
    }
}

fn describe_devices(action: Action, DeviceRule { classes }: &DeviceRule, said: &mut Sentences) {
    let class = |DeviceClassMatcher { name, selector, unknown: _ }: &DeviceClassMatcher| {
        let Matcher { exact, exp, negate: _ } = name;
        let by_name = (!exact.is_empty() || exp.is_some()).then(|| matcher(name));
        let by_labels = selector.as_ref().map(|it| selected("classes", Some(&it.known)));
        listed(by_name.into_iter().chain(by_labels))
    };
    said.list(format!("{} device classes", verb(action)), classes.iter().flatten().map(class));
}

fn describe_storage(action: Action, StorageRule { volumes }: &StorageRule, said: &mut Sentences) {
    let volume = |VolumeMatcher { name, selector }: &VolumeMatcher| {
        let volumes = selected("volumes", selector.as_ref().map(|it| (&it.known).into()).as_ref());
        name.as_ref().map_or_else(|| volumes.clone(), |name| format!("{volumes} ({name})"))
    };
    let lead = format!("{} claims that name a free volume of no tenant", verb(action));
    said.list(lead, volumes.iter().map(|it| volume(&it.known)));
}

fn describe_metadata(action: Action, rule: &MetadataRule, said: &mut Sentences) {
    let MetadataRule { api_groups, kinds, labels, annotations } = rule;

    let mut objects = listed(kinds.iter().map(|it| if it == "*" { "every kind" } else { it }));
    let groups = api_groups.iter().map(|it| if it.is_empty() { "v1" } else { it });
    objects += &format!(" (API {})", listed(groups.chain(api_groups.is_empty().then_some("v1"))));

    let sections =
        [(Section::Labels, "label", labels), (Section::Annotations, "annotation", annotations)];
    for (section, noun, policies) in sections {
        let in_force = policies.iter().filter(|(key, _)| !is_reserved(&section.key(key)));
        for (key, KeyPolicy { required, values, default, managed }) in in_force {
            let key = format!("the {noun} {key} on {objects}");
            if *required && action == Action::Allow {
                said.say(format!("Requires {key}"));
            }
            said.list(format!("{} values of {key}", verb(action)), values.iter().map(matcher));
            said.list(format!("Sets {key}, if it is missing"), default.iter().map(quoted));
            said.list(format!("Always sets {key}"), managed.iter().map(quoted));
        }
    }
}

fn quoted(value: &String) -> String {
    format!("{value:?}")
}
