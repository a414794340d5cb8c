//! Many claims at once, through two replicas.

use std::sync::Barrier;

use serde_json::{Value, json};
use tenantgate_integration::wait_until;

use super::{Site, claims, create, object};
use crate::{shared, views::second_gate};

const LIMIT: u64 = 37;
const CLIENTS: usize = 200;

#[test]
fn two_hundred_claims_over_four_namespaces_and_two_replicas_get_exactly_the_limit() {
    let spec = json!({"quota": {"hard": {"pods": LIMIT}}, "config": {"defaultsZero": true}});
    let site = Site::new((shared::control_plane(), shared::gate()), 4, spec);
    let owners = [site.tenant.owner.clone(), site.tenant.owner_at(second_gate())];
    let mut records = site.admin.request("GET", &watch(&site)).lines();
    let start = Barrier::new(CLIENTS);
    std::thread::scope(|scope| {
        for number in 0..CLIENTS {
            let (site, start, owner) = (&site, &start, &owners[number / 4 % 2]);
            scope.spawn(move || {
                let spec = json!({"pool": site.tenant.name, "claim": {"pods": 1}});
                let claim = object("ResourcePoolClaim", &format!("c{number}"), spec);
                start.wait();
                create(owner, &claims(&site.namespaces[number % 4]), &claim);
            });
        }
    });

    let queued = (CLIENTS as u64 - LIMIT).to_string();
    loop {
        let status = records.next_json()["object"]["status"].take();
        assert!(status["claimCount"].as_u64().unwrap() <= LIMIT, "{status}");
        if status["exhaustions"]["pods"]["requesting"] == *queued {
            break;
        }
    }
    let everything = || {
        let lists = site.namespaces.iter().map(|it| site.read(&claims(it))["items"].take());
        let claims = Vec::from_iter(lists.flat_map(|it| it.as_array().unwrap().clone()));
        let quotas = Vec::from_iter(site.namespaces.iter().map(|it| site.read(&site.quota(it))));
        (claims, quotas, site.read(&site.pool()))
    };
    let settled = wait_until("every claim has its answer", || {
        let all = everything();
        let saying = |message: &str| {
            all.0.iter().filter(|it| it["status"]["conditions"][2]["message"] == message).count()
        };
        let found = [saying("claim is unused"), saying("requested: pods=1, available: pods=0")];
        let expected = [LIMIT as usize, CLIENTS - LIMIT as usize];
        if found == expected { Ok(all) } else { Err(format!("{found:?}")) }
    });
    let pods = |it: &Value| it["status"]["hard"]["pods"].as_str().unwrap().parse::<u64>().unwrap();
    assert_eq!(settled.1.iter().map(pods).sum::<u64>(), LIMIT);

    // One more round, whose only business is a claim that can get nothing.
    let spec = json!({"pool": site.tenant.name, "claim": {"cpu": 1}});
    create(&owners[0], &claims(&site.namespaces[3]), &object("ResourcePoolClaim", "last", spec));
    site.expect_bound(&site.namespaces[3], "last", "Failed");
    let mut later = everything();
    later.0.pop();
    assert!(later == settled, "a round at rest has written something");
}

fn watch(site: &Site) -> String {
    let name = &site.tenant.name;
    format!("{}/resourcepools?watch=true&fieldSelector=metadata.name={name}", super::API)
}
