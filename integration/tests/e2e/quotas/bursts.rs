//! Many creates at once, over two replicas, admit exactly the limit of each kind of quota.

use std::{
    collections::BTreeSet,
    sync::{Barrier, mpsc},
};

use serde_json::json;
use tenantgate_integration::{Actor, ControlPlane, Gate, Reply, wait_until};

use super::{
    deployment, items,
    kinds::{Kind, LIMIT, Limited},
    leases, merge, message, post,
    service::Service,
};
use crate::{shared, tenancy::NAMESPACES, webhook};

const BURST: usize = 200;
const FULL: &str = "the limit is 10, 10 in use, 1 requested";

/// A quota, and its owner at each place that they write to.
type Subject<'a> = (&'a Limited, Vec<Actor>);

#[test]
fn through_two_proxies_exactly_the_limit_is_admitted_and_a_crash_admits_no_more() {
    let (control_plane, gate) = (shared::control_plane(), shared::gate());
    let all = each_kind(control_plane, gate);
    let replica = shared::gate_builder().start(control_plane).unwrap();
    let owners = |it: &Limited| vec![it.tenant.owner.clone(), it.tenant.owner_at(&replica)];
    let subjects = Vec::from_iter(all.iter().map(|it| (it, owners(it))));
    subjects.iter().for_each(admits_exactly_the_limit);
    survives_a_crash(&subjects, || drop(replica));
}

#[test]
fn through_two_webhooks_exactly_the_limit_is_admitted_and_a_crash_admits_no_more() {
    let (control_plane, gate) = &*webhook::exclusive();
    let all = each_kind(control_plane, gate);
    let replica = shared::gate_builder().webhook().start(control_plane).unwrap();
    let service = Service::before(gate, &replica, control_plane.admin());
    let owner = |it: &Limited| vec![control_plane.actor(it.tenant.owner.credential())];
    let subjects = Vec::from_iter(all.iter().map(|it| (it, owner(it))));
    subjects.iter().for_each(admits_exactly_the_limit);
    deployments_reach_exactly_the_limit(&all, control_plane.admin());
    survives_a_crash(&subjects, || {
        drop(replica);
        service.balancer.keep_only_the_first();
    });
}

fn each_kind(control_plane: &ControlPlane, gate: &Gate) -> [Limited; 6] {
    std::thread::scope(|scope| {
        let all =
            Kind::ALL.map(|kind| scope.spawn(move || Limited::new(kind, control_plane, gate)));
        all.map(|it| it.join().unwrap())
    })
}

fn admits_exactly_the_limit(subject: &Subject<'_>) {
    let (limited, kind) = (subject.0, subject.0.kind);
    let replies = (0..3).find_map(|_| undisturbed_burst(subject)).expect("an undisturbed burst");
    let (admitted, refused): (Vec<_>, _) = replies.iter().partition(|it| it.status == 201);
    let told = BTreeSet::from_iter(refused.iter().map(|it| (it.status, it.text())));
    assert_eq!((admitted.len(), refused.len()), (LIMIT, BURST - LIMIT), "{kind:?}: {told:#?}");
    assert_eq!(limited.stored(leases).len(), LIMIT, "{kind:?}");
    for reply in refused {
        assert_states_the_limit(kind, reply);
    }
    wait_until("the use is settled", || {
        let reply = create(&subject.1[0], limited.namespace(0)).unwrap();
        assert_states_the_limit(kind, &reply);
        !reply.text().contains("is reserved")
    });
    limited.clear();
}

/// `None` if a write failed for another cause than the limit: the API server's own quota check gave
/// up after too many conflicts, or a replica was renewing a watch.
fn undisturbed_burst(subject: &Subject<'_>) -> Option<Vec<Reply>> {
    let (limited, replies) = (subject.0, burst(std::slice::from_ref(subject), BURST, || {}));
    let is_disturbed = |reply: &Reply| match reply.status {
        409 => message(reply).contains("on resourcequotas"),
        500 => message(reply).contains("not in step"),
        _ => false,
    };
    if !replies.iter().any(is_disturbed) {
        return Some(replies);
    }
    assert!(limited.stored(leases).len() <= LIMIT, "{:?}", limited.kind);
    limited.expire_reservations();
    limited.clear();
    None
}

fn deployments_reach_exactly_the_limit(all: &[Limited], admin: &Actor) {
    let apps = |namespace: &str, plural| format!("/apis/apps/v1/namespaces/{namespace}/{plural}");
    let pods = |namespace: &str| format!("{NAMESPACES}/{namespace}/pods");
    for limited in all {
        let deployment = deployment(BURST / limited.namespaces.len());
        for namespace in &limited.namespaces {
            post(&limited.tenant.owner, &apps(namespace, "deployments"), &deployment).ok();
        }
        wait_until("the Pods reach the limit", || limited.stored(pods).len() >= LIMIT);
        for namespace in &limited.namespaces {
            wait_until("the ReplicaSet is told why there are no more", || {
                let sets = json!(items(admin, &apps(namespace, "replicasets")));
                let told = sets[0]["status"]["conditions"][0]["message"].to_string();
                let is_told = told.contains("limited: ") || told.contains(FULL);
                // The condition keeps its first cause, which may have been a passing one.
                if !is_told && told != "null" {
                    let set = sets[0]["metadata"]["name"].as_str().unwrap();
                    let status = format!("{}/{set}/status", apps(namespace, "replicasets"));
                    merge(admin, &status, &json!({"status": {"conditions": null}}));
                }
                anyhow::ensure!(is_told, "{told}");
                Ok(())
            });
        }
        assert_eq!(limited.stored(pods).len(), LIMIT, "{:?}", limited.kind);
        for namespace in &limited.namespaces {
            admin.request("DELETE", &apps(namespace, "deployments")).send().ok();
        }
    }
    for limited in all {
        wait_until("the Pods are gone", || limited.stored(pods).is_empty());
        limited.expire_reservations();
        limited.clear();
    }
}

/// One burst for all the quotas, since a replica can be killed only once.
fn survives_a_crash(subjects: &[Subject<'_>], crash: impl FnOnce()) {
    let replies = burst(subjects, 2 * BURST / subjects.len(), crash);
    let answered = replies.iter().filter(|it| it.status < 500).count();
    assert!(answered < 2 * BURST / subjects.len() * subjects.len(), "the crash hit no request");
    for (limited, owners) in subjects {
        let (kind, count) = (limited.kind, || limited.stored(leases).len());
        assert!(count() <= LIMIT, "{kind:?} admitted {}", count());
        let mut number = 0;
        wait_until(&format!("retries reach the limit of {kind:?}"), || {
            number += 1;
            count() >= LIMIT || {
                // Each time, since the dead replica's last reservation may have been on its way.
                limited.expire_reservations();
                create(&owners[0], limited.namespace(number));
                false
            }
        });
        for namespace in &limited.namespaces {
            assert_states_the_limit(kind, &create(&owners[0], namespace).unwrap());
        }
        assert_eq!(count(), LIMIT, "{kind:?}");
    }
}

/// The replies that came. `midway` runs once the first create has been admitted.
fn burst(subjects: &[Subject<'_>], each: usize, midway: impl FnOnce()) -> Vec<Reply> {
    let start = &Barrier::new(each * subjects.len());
    let (admit, admitted) = mpsc::channel();
    std::thread::scope(|scope| {
        let writes = (0..each).flat_map(|number| subjects.iter().map(move |it| (number, it)));
        let racers = Vec::from_iter(writes.map(|(number, (limited, owners))| {
            let (owner, admit) = (&owners[number % owners.len()], admit.clone());
            scope.spawn(move || {
                // Connects, so that the creates are not strung out by their handshakes.
                owner.get("/version");
                start.wait();
                let reply = create(owner, limited.namespace(number / owners.len()));
                reply.inspect(|it| admit.send(it.status == 201).unwrap())
            })
        }));
        drop(admit);
        admitted.iter().find(|it| *it);
        midway();
        racers.into_iter().filter_map(|it| it.join().unwrap()).collect()
    })
}

fn create(owner: &Actor, namespace: &str) -> Option<Reply> {
    let lease = json!({"metadata": {"generateName": "burst-"}});
    owner.request("POST", &leases(namespace)).json(&lease).try_send().ok()
}

#[track_caller]
fn assert_states_the_limit(kind: Kind, reply: &Reply) {
    let text = message(reply);
    let is_ours = text.contains(FULL) || is_full_with_reservations(&text);
    let is_native = kind.is_native() && text.contains("limited: ");
    assert!(reply.status == 403 && (is_ours || is_native), "{kind:?}: {reply}");
}

/// Until the leader has settled it, an object that is stored can be both in use and reserved.
fn is_full_with_reservations(text: &str) -> bool {
    let cites = |stored: usize, reserved: usize| {
        let sum = stored + reserved;
        let figures =
            format!("the limit is {LIMIT}, {sum} in use, 1 requested; of the use, {reserved} is");
        sum >= LIMIT && text.contains(&figures)
    };
    (0..=LIMIT).any(|stored| (1..=LIMIT).any(|reserved| cites(stored, reserved)))
}
