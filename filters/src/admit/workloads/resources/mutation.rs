//! Sets requests and limits by the last policy for each.

use serde_json::{Map, Value};
use tenantgate_api::{WorkloadKind, quantity::Quantity};

use super::{
    List, Place, Treatment,
    plan::{Entries, Plan},
};
use crate::admit::{
    defaults,
    fields::{items, map_mut},
    workloads::{amount, members_mut},
};

/// A request or limit by name. What is no quantity stands for itself.
type Stated<'a> = (List, &'a String, Result<Quantity, &'a Value>);

/// The Pod spec as it would be stored, so with the requests that the API server derives for a Pod.
pub(super) fn mutated(plan: &Plan<'_>, kind: WorkloadKind, sent: &Value) -> Value {
    let Plan([(_, pod_level), containers @ ..]) = plan;
    let is_pod = kind == WorkloadKind::Pod;
    let mut spec = sent.clone();

    for (place, entries) in containers {
        let Place::Each(part) = place else { continue };
        for container in members_mut(&mut spec, part.field()) {
            apply(entries, container, |_, _, _| true);
        }
    }

    let mut started = spec.clone();
    defaults::fill_in_container_requests(&mut started);
    if is_pod {
        spec.clone_from(&started);
    }

    let suffices = |list, name: &str, value| Some(value) >= least(&started, list, name);
    apply(pod_level, &mut spec, suffices);
    if spec == *sent {
        return spec;
    }

    if spec["resources"].is_object() {
        add_total_requests(pod_level, &started, &mut spec);
        if is_pod {
            defaults::fill_in_requests(&mut spec);
        }
        // A limit may follow from a request that has only now appeared.
        apply(pod_level, &mut spec, suffices);
        if is_pod {
            defaults::fill_in_requests(&mut spec);
        }
        drop_if_emptied(sent, &mut spec);
    }
    spec
}

/// The most that `Ratio` lets a limit be. `None` if that is more than a quantity can hold.
pub(super) fn ceiling(name: &str, request: Quantity, ratio: Quantity) -> Option<Quantity> {
    // A request such as 1.1Gi has a fraction of a byte, and a limit may not be below it.
    Some(request.times(ratio, if name == "cpu" { 3 } else { 0 })?.max(request))
}

/// Every request and limit of a Pod spec, for telling whether two have the same.
pub(super) fn amounts(spec: &Value) -> Vec<Vec<Stated<'_>>> {
    let holders = Place::ALL.into_iter().flat_map(|place| holders(spec, place));
    holders.map(stated).collect()
}

fn stated(holder: &Value) -> Vec<Stated<'_>> {
    let of_list = |list: List| {
        let entries = holder["resources"][list.field()].as_object().into_iter().flatten();
        entries.map(move |(name, value)| (list, name, amount(value).ok_or(value)))
    };
    let mut all = Vec::from_iter(List::BOTH.into_iter().flat_map(of_list));
    all.sort_by_key(|(list, name, _)| (*list, *name));
    all
}

fn holders(spec: &Value, place: Place) -> Vec<&Value> {
    match place {
        Place::Pod => vec![spec],
        Place::Each(part) => items(&spec[part.field()]).map(|(_, it)| it).collect(),
    }
}

/// `holder` is a container or the Pod spec. A default is set only if it `suffices`.
fn apply(
    entries: &Entries<'_>,
    holder: &mut Value,
    suffices: impl Fn(List, &str, Quantity) -> bool,
) {
    for (&(list, name), policies) in entries {
        let Some(last) = policies.last() else { continue };
        let [request, limit] = List::BOTH.map(|it| holder["resources"][it.field()].get(name));
        let [requested, limited] = [request, limit].map(|it| it.and_then(amount));

        let value = match (last.policy, list) {
            (Treatment::Remove, _) => {
                let amounts = holder.get_mut("resources").and_then(|it| it.get_mut(list.field()));
                amounts.and_then(Value::as_object_mut).map(|it| it.remove(name));
                None
            }
            // Only a template has a limit without a request, and its Pods will request that limit.
            (Treatment::Default(value), List::Requests) => {
                let fits = limited.is_none_or(|limit| value <= limit);
                (request.is_none() && fits && suffices(list, name, value)).then(|| spelled(value))
            }
            (Treatment::Default(value), List::Limits) => {
                (limit.is_none() && suffices(list, name, value)).then(|| spelled(value))
            }
            (Treatment::MatchRequest, _) if requested.is_none() || requested != limited => {
                request.cloned()
            }
            (Treatment::Ratio(ratio), _) if limit.is_none() => {
                let requested = requested.filter(|it| *it > Quantity::ZERO);
                requested.and_then(|it| ceiling(name, it, ratio)).map(spelled)
            }
            _ => None,
        };

        if let Some(value) = value
            && let Some(amounts) = map_mut(holder, &["resources", list.field()])
        {
            amounts.insert(name.into(), value);
        }
    }
}

/// The least that the API server accepts at Pod level, given what else the spec states.
fn least(spec: &Value, list: List, name: &str) -> Option<Quantity> {
    let total = defaults::total_request(spec, name);
    if list == List::Requests {
        return total;
    }

    let of = |holder: &Value, list: List| amount(&holder["resources"][list.field()][name]);
    let all = Place::ALL.into_iter().flat_map(|place| holders(spec, place));
    all.flat_map(|holder| List::BOTH.map(|list| of(holder, list))).fold(total, Ord::max)
}

/// Kubernetes 1.33 reads a request that is missing at Pod level as zero, and refuses the Pod. Huge
/// pages are left to the API server, since a request for them needs a limit.
fn add_total_requests(pod_level: &Entries<'_>, started: &Value, spec: &mut Value) {
    for name in defaults::QOS_RESOURCES {
        let last = pod_level.get(&(List::Requests, name)).and_then(|it| it.last());
        if last.is_none_or(|it| it.policy != Treatment::Remove)
            && let Some(total) = defaults::total_request(started, name)
            && let Some(requests) = map_mut(spec, &["resources", "requests"])
        {
            requests.entry(name).or_insert_with(|| spelled(total));
        }
    }
}

/// An empty `spec.resources` would make the Pod BestEffort, whatever its containers state.
fn drop_if_emptied(sent: &Value, spec: &mut Value) {
    let is_empty = |list: &Value| list.as_object().is_some_and(Map::is_empty);
    let states_nothing = spec["resources"].as_object().is_some_and(|it| it.values().all(is_empty));
    if states_nothing && spec["resources"] != sent["resources"] {
        spec.as_object_mut().map(|fields| fields.remove("resources"));
    }
}

fn spelled(amount: Quantity) -> Value {
    amount.to_string().into()
}
