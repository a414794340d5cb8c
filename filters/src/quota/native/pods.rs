//! What a Pod uses under a ResourceQuota, and what it must state.

use std::collections::BTreeSet;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tenantgate_api::quantity::Quantity;

use super::{
    meter::{Unreadable, amounts, most},
    resources::{COMPUTE, is_extended},
};
use crate::{admit::fields::items, quota::Amounts};

const REQUESTS: &str = "requests";
const LIMITS: &str = "limits";
const CONTAINERS_SHOWN: usize = 10;

pub(super) fn has_ended(pod: &Value, now: Timestamp) -> bool {
    matches!(pod["status"]["phase"].as_str(), Some("Succeeded" | "Failed"))
        || end_of_grace(pod).is_some_and(|end| now >= end)
}

/// The timestamp is already one grace period after the delete. Kubernetes waits out a second.
pub(super) fn end_of_grace(pod: &Value) -> Option<Timestamp> {
    let deleted: Timestamp = pod["metadata"]["deletionTimestamp"].as_str()?.parse().ok()?;
    let grace = pod["metadata"]["deletionGracePeriodSeconds"].as_i64()?;
    deleted.checked_add(SignedDuration::from_secs(grace)).ok()
}

/// Of a Pod that has not ended, under every name that a quota may use.
pub(super) fn usage(pod: &Value) -> Result<Amounts, Unreadable> {
    let (mut requests, mut limits) = (total(pod, REQUESTS)?, total(pod, LIMITS)?);
    for (name, overhead) in amounts(&pod["spec"]["overhead"], "spec.overhead")?.iter() {
        requests.add(name, overhead);
        // What has no limit gets none from the overhead.
        if limits.get(name) != Quantity::ZERO {
            limits.add(name, overhead);
        }
    }
    let is_basic = |name: &str| matches!(name, "cpu" | "memory" | "ephemeral-storage");
    let mut used = Amounts::of("pods", 1.into());
    for (name, amount) in requests.iter() {
        let has_short_name = is_basic(name) || name.starts_with("hugepages-");
        if has_short_name {
            used.add(name, amount);
        }
        if has_short_name || is_extended(name) {
            used.add(&format!("requests.{name}"), amount);
        }
    }
    for (name, amount) in limits.iter().filter(|(name, _)| is_basic(name)) {
        used.add(&format!("limits.{name}"), amount);
    }
    Ok(used)
}

/// Where a quota limits CPU or memory, each container must state it, unless the Pod itself does.
pub(super) fn unstated(pod: &Value, limited: &BTreeSet<String>) -> Option<String> {
    let spec = &pod["spec"];
    let own = [REQUESTS, LIMITS].into_iter().filter_map(|it| spec["resources"][it].as_object());
    if own.flat_map(|it| it.keys()).any(|name| is_pod_level(name)) {
        return None;
    }
    let lacking = COMPUTE.into_iter().filter(|it| limited.contains(*it)).filter_map(|resource| {
        let (list, name) = resource.split_once('.').unwrap_or((REQUESTS, resource));
        let containers = items(&spec["containers"]).chain(items(&spec["initContainers"]));
        let silent = containers.filter(|(_, it)| it["resources"][list].get(name).is_none());
        let names: BTreeSet<_> = silent.map(|(_, it)| it["name"].as_str().unwrap_or("")).collect();
        let more = (names.len() > CONTAINERS_SHOWN).then_some("...");
        let names: Vec<_> = names.into_iter().take(CONTAINERS_SHOWN).chain(more).collect();
        (!names.is_empty()).then(|| format!("{resource} for: {}", names.join(",")))
    });
    let lacking: Vec<_> = lacking.collect();
    (!lacking.is_empty()).then(|| format!("must specify {}", lacking.join("; ")))
}

/// The most that runs at one time: an init container with the sidecars before it, or all
/// containers with all sidecars. What the Pod states for itself takes the place of that.
fn total(pod: &Value, list: &str) -> Result<Amounts, Unreadable> {
    let (mut running, mut peak) = (Amounts::default(), Amounts::default());
    for (_, container) in items(&pod["spec"]["initContainers"]) {
        if container["restartPolicy"] == "Always" {
            running.add_all(&while_resized(pod, container, list)?);
        } else {
            let mut step = stated(container, list)?;
            step.add_all(&running);
            peak = most(&peak, &step);
        }
    }
    for (_, container) in items(&pod["spec"]["containers"]) {
        running.add_all(&while_resized(pod, container, list)?);
    }
    let (all, own) = (most(&running, &peak), stated(&pod["spec"], list)?);
    let own = own.iter().filter(|(name, _)| is_pod_level(name));
    Ok(all.iter().chain(own).map(|(name, amount)| (name.into(), amount)).collect())
}

/// The more of what a container asks for and what it has, unless its node can never give it that.
fn while_resized(pod: &Value, container: &Value, list: &str) -> Result<Amounts, Unreadable> {
    let status = &pod["status"];
    let all = items(&status["containerStatuses"]).chain(items(&status["initContainerStatuses"]));
    let own = all.map(|(_, it)| it).find(|it| it["name"] == container["name"]);
    let Some(own) = own.filter(|it| it["resources"].is_object()) else {
        return stated(container, list);
    };
    let mut held = stated(own, list)?;
    if list == REQUESTS {
        held = most(&held, &amounts(&own["allocatedResources"], "allocatedResources")?);
    }
    let pending = items(&status["conditions"]).find(|(_, it)| it["type"] == "PodResizePending");
    match pending.is_some_and(|(_, it)| it["reason"] == "Infeasible") {
        true => Ok(held),
        false => Ok(most(&stated(container, list)?, &held)),
    }
}

fn stated(holder: &Value, list: &str) -> Result<Amounts, Unreadable> {
    amounts(&holder["resources"][list], "resources")
}

fn is_pod_level(name: &str) -> bool {
    matches!(name, "cpu" | "memory") || name.starts_with("hugepages-")
}
