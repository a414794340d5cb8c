//! The family that applies `mutate[].workloads` to new Pods and new ephemeral containers.

use std::{borrow::Cow, collections::HashMap};

use serde_json::Value;
use tenantgate_api::{self as api, PodPart};

use super::{
    Mutation,
    lists::slice,
    property::{Level, PROPERTIES, Property},
    registries, settings, tolerations,
};
use crate::admit::{
    Context, Coverage, Family, Findings, Hook, Operation, Violation,
    fields::map_mut,
    workloads::{self, members_mut},
};

const AT_CREATION: [PodPart; 2] = [PodPart::InitContainers, PodPart::Containers];
const EPHEMERAL: &str = "ephemeralContainers";

pub struct PodMutations;

impl Family for PodMutations {
    fn name(&self) -> &'static str {
        "pod-mutations"
    }

    fn hook(&self) -> Hook {
        workloads::HOOK
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let whole = Coverage::of("", "Pod").mutating(true);
        let debugging = Coverage {
            subresources: &["ephemeralcontainers"],
            operations: &[Operation::Update],
            ..whole.clone()
        };
        let mut supplied = rule.mutate.iter().flat_map(settings);
        let sets_containers = supplied.any(|(it, _)| it.level == Level::Container);
        // An entry that we cannot read may be meant for Pods.
        let is_for_pods =
            rule.mutate.iter().any(|it| it.workloads.is_some() || it.devices.is_none());
        let all = [is_for_pods.then_some(whole), sets_containers.then_some(debugging)];
        all.into_iter().flatten().collect()
    }

    fn mutate(&self, context: &Context<'_>, pod: &mut Value, findings: &mut Findings) {
        if !pod["spec"].is_object() {
            return;
        }
        match (context.write.old, context.write.subresource()) {
            (None, _) => create(context, pod, findings),
            (Some(old), "") => keep_what_was_set(context, old, pod),
            (Some(old), _) => add_ephemeral_containers(context, old, pod, findings),
        }
    }
}

fn create(context: &Context<'_>, pod: &mut Value, findings: &mut Findings) {
    if is_supplied(context, &registries::PULL_SECRETS) {
        registries::inherit_secrets(context, &mut pod["spec"]);
    }
    for entry in Mutation::all(context) {
        let parts: Vec<_> = AT_CREATION.into_iter().filter(|it| entry.parts.contains(it)).collect();
        let settings = in_reach(entry, pod, |level| level == Level::Pod || !parts.is_empty());
        if settings.is_empty()
            || !context.holds(
                &entry.conditions,
                &entry.source,
                &after_plugins(entry, pod),
                findings,
            )
        {
            continue;
        }
        let spec = &mut pod["spec"];
        for setting @ (property, _) in settings {
            match property.level {
                Level::Pod => apply(entry, setting, spec, findings),
                Level::Container => parts.iter().for_each(|part| {
                    members_mut(spec, part.field())
                        .for_each(|it| apply(entry, setting, it, findings));
                }),
            }
        }
    }
}

/// A manifest that is applied again lacks what its Pod was given, and the API server would refuse to
/// take that away. So a field keeps its stored value if the entries would make just that of it.
fn keep_what_was_set(context: &Context<'_>, old: &Value, pod: &mut Value) {
    let stored = &old["spec"];
    if pod["spec"] == *stored {
        return;
    }
    let is_gated = !slice(&stored["schedulingGates"]).is_empty();
    let mut created = pod.clone();
    create(context, &mut created, &mut Findings::default());
    let (spec, created) = (&mut pod["spec"], &created["spec"]);
    let supplied: Vec<_> = PROPERTIES.into_iter().filter(|it| is_supplied(context, it)).collect();
    let is_fixed = |property: &Property, sent: &Value, stored: &Value| {
        !(property.may_change)(property.read(stored), property.read(sent), is_gated)
    };
    // One such field shows that the manifest is the old one, so the others are kept as well.
    if restore(&supplied, [created, stored], spec, is_fixed) {
        restore(&supplied, [created, stored], spec, |_, _, _| true);
    }
}

/// Puts the stored value back where `created` has it too and `is_due` holds. Says whether it did.
fn restore(
    properties: &[&Property],
    [created, stored]: [&Value; 2],
    spec: &mut Value,
    is_due: impl Fn(&Property, &Value, &Value) -> bool,
) -> bool {
    let mut restored = false;
    for property in properties {
        let mut keep = |sent: &mut Value, created: &Value, stored: &Value| {
            if !property.agrees(sent, stored)
                && is_due(property, sent, stored)
                && property.agrees(created, stored)
            {
                property.write(sent, property.read(stored).clone());
                restored = true;
            }
        };
        if property.level == Level::Pod {
            keep(spec, created, stored);
            continue;
        }
        for list in AT_CREATION.map(PodPart::field) {
            let versions = slice(&created[list]).iter().zip(slice(&stored[list]));
            for (sent, (created, stored)) in members_mut(spec, list).zip(versions) {
                keep(sent, created, stored);
            }
        }
    }
    restored
}

fn add_ephemeral_containers(
    context: &Context<'_>,
    old: &Value,
    pod: &mut Value,
    findings: &mut Findings,
) {
    let stored: HashMap<_, _> =
        slice(&old["spec"][EPHEMERAL]).iter().map(|it| (&it["name"], it)).collect();
    let is_new = |container: &Value| !stored.contains_key(&container["name"]);
    // As for a Pod: one that is sent again without what it was given stays as it is stored.
    for property in PROPERTIES.into_iter().filter(|it| it.level == Level::Container) {
        for sent in members_mut(&mut pod["spec"], EPHEMERAL) {
            if let Some(stored) = stored.get(&sent["name"]) {
                property.write(sent, property.read(stored).clone());
            }
        }
    }
    if !slice(&pod["spec"][EPHEMERAL]).iter().any(is_new) {
        return;
    }
    // The API server ignores the rest of what was sent, so that must not sway a condition.
    let mut current = old.clone();
    let Some(spec) = map_mut(&mut current, &["spec"]) else { return };
    spec.insert(EPHEMERAL.into(), pod["spec"][EPHEMERAL].take());
    for entry in
        Mutation::all(context).filter(|it| it.parts.contains(&PodPart::EphemeralContainers))
    {
        let settings = in_reach(entry, &current, |level| level == Level::Container);
        if !settings.is_empty()
            && context.holds(&entry.conditions, &entry.source, &current, findings)
        {
            for container in members_mut(&mut current["spec"], EPHEMERAL).filter(|it| is_new(it)) {
                settings.iter().for_each(|setting| apply(entry, setting, container, findings));
            }
        }
    }
    pod["spec"][EPHEMERAL] = current["spec"][EPHEMERAL].take();
}

fn in_reach<'a>(
    entry: &'a Mutation,
    pod: &Value,
    reaches: impl Fn(Level) -> bool,
) -> Vec<&'a (&'static Property, Value)> {
    let is_windows = pod["spec"]["os"]["name"] == "windows";
    let applies = |it: &Property| reaches(it.level) && !(it.linux_only && is_windows);
    entry.settings.iter().filter(|(property, _)| applies(property)).collect()
}

fn apply(
    entry: &Mutation,
    (property, supplied): &(&Property, Value),
    holder: &mut Value,
    findings: &mut Findings,
) {
    if let Err(problem) = property.apply(entry.action, holder, supplied) {
        let field = format!("spec.{}", property.field.join("."));
        findings.refuse(Violation::new("MutationFailed", &entry.source, &field, problem));
    }
}

fn is_supplied(context: &Context<'_>, property: &Property) -> bool {
    Mutation::all(context).flat_map(|it| &it.settings).any(|(it, _)| it.name == property.name)
}

/// With what the API server's plugins give every Pod, which a webhook's conditions would see.
fn after_plugins<'a>(entry: &Mutation, pod: &'a Value) -> Cow<'a, Value> {
    let is_read = |field| entry.conditions.footprint.touches(&["object", "spec", field]);
    if !["serviceAccountName", "serviceAccount", "tolerations"].into_iter().any(is_read) {
        return Cow::Borrowed(pod);
    }

    let mut seen = pod.clone();
    let (account, spec) = (registries::account(&pod["spec"]), &mut seen["spec"]);
    spec["serviceAccountName"] = account.into();
    spec["serviceAccount"] = account.into();
    tolerations::add_defaults(spec);
    Cow::Owned(seen)
}
