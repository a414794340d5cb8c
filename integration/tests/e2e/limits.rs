//! What one user may take: requests a second, open watches, and the size of a request's head.

mod connections;
mod http2;

use tenantgate_integration::{Gate, wait_until};

use self::http2::Http2;
use crate::{shared, socket};

const WATCH: &str = "/api/v1/namespaces/kube-public/configmaps?watch=1";

#[test]
fn a_user_past_their_rate_is_told_when_to_return_and_delays_nobody_else() {
    let gate = start("--rate-limit-qps=0.001 --rate-limit-burst=3");
    let (name, token) = shared::token_user();
    let busy = gate.actor(&token);
    for _ in 0..3 {
        busy.get("/version").ok();
    }
    let refused = busy.get("/version").expect_status(429);
    let wait: u64 = refused.header("retry-after").unwrap().parse().unwrap();
    assert!((2..=1000).contains(&wait), "{wait}");
    assert_eq!(refused.json()["reason"], "TooManyRequests");
    // Neither another credential nor another name makes a new bucket.
    gate.actor(&shared::control_plane().certificate(&name, &[])).get("/version").expect_status(429);
    busy.request("GET", "/version").header("Impersonate-User", "other").send().expect_status(429);
    gate.actor(&shared::token_user().1).get("/version").ok();
    socket::wait_for_metric(&gate, r#"tenantgate_limit_reached_total{limit="rate"} 3"#);
}

#[test]
fn a_bucket_refills() {
    let gate = start("--rate-limit-qps=1");
    let user = gate.actor(&shared::token_user().1);
    wait_until("the user is throttled", || user.get("/version").status == 429);
    wait_until("the user is served again", || user.get("/version").result());
}

#[test]
fn a_watch_counts_against_its_user_until_it_ends() {
    let gate = start("--max-watches-per-user=2");
    let cluster = shared::control_plane();
    let user = gate.actor(cluster.admin_by_token().credential());
    let (streamed, tunnelled) = (user.request("GET", WATCH).lines(), socket::tunnel(&gate, WATCH));
    let refused = user.get(WATCH).expect_status(429);
    assert_eq!(refused.header("retry-after"), Some("1"));
    assert!(refused.text().contains("--max-watches-per-user"), "{refused}");
    user.get("/api/v1/namespaces").ok();
    let other = gate.actor(&cluster.certificate("other-watcher", &["system:masters"]));
    drop(other.request("GET", WATCH).lines());

    drop((streamed, tunnelled));
    socket::wait_for_metric(&gate, "tenantgate_open_watches 0");
    user.get(&format!("{WATCH}&timeoutSeconds=1")).ok();
    socket::wait_for_metric(&gate, "tenantgate_open_watches 0");
}

#[test]
fn one_user_holds_a_thousand_watches_on_one_connection() {
    let gate = start("");
    let mut client = Http2::connect(&gate);
    for _ in 0..20 {
        (0..50).for_each(|_| client.get(WATCH, &[]));
        (0..50).for_each(|_| client.expect_ok());
    }
    socket::wait_for_metric(&gate, "tenantgate_open_watches 1000");
    drop(client);
    socket::wait_for_metric(&gate, "tenantgate_open_watches 0");
}

#[test]
fn three_hundred_impersonated_groups_fit_on_both_protocols() {
    let groups: Vec<_> =
        (0..300).map(|number| format!("directory:department:{number:040}")).collect();
    let admin = shared::gate().actor(shared::control_plane().admin().credential());
    // kubectl speaks HTTP/2, and the actor's own requests HTTP/1.1.
    let flags = format!("--as=joiner --as-group={}", groups.join(" --as-group="));
    let answer = admin.kubectl(format!("auth whoami -o json {flags}")).json();
    assert_eq!(answer["status"]["userInfo"]["groups"].as_array().unwrap().len(), 301);
    let request = admin.request("GET", "/version").header("Impersonate-User", "joiner");
    groups.iter().fold(request, |it, group| it.header("Impersonate-Group", group)).send().ok();
}

#[test]
fn a_head_that_is_too_large_gets_431_on_both_protocols() {
    let gate = start("--max-header-bytes=4096 --max-headers=20");
    let admin = gate.actor(shared::control_plane().admin_by_token().credential());
    let (fitting, long) = ("x".repeat(3000), "x".repeat(5000));
    for (headers, flag) in [
        (vec![("x-pad", &*fitting)], None),
        (vec![("x-pad", &*long)], Some("--max-header-bytes")),
        (vec![("x-pad", "x"); 21], Some("--max-headers")),
    ] {
        let request = admin.request("GET", "/version");
        let reply = headers.iter().fold(request, |it, (name, value)| it.header(name, value)).send();
        let mut client = Http2::connect(&gate);
        client.get("/version", &headers);
        for body in [reply.expect_status(flag.map_or(200, |_| 431)).text(), client.data()] {
            assert!(body.contains(flag.unwrap_or("gitVersion")), "{body}");
        }
    }

    // Far past the limit, the head is not even read to its end.
    let mut stream = socket::tls(gate.endpoint(), &[]).unwrap();
    let head = socket::get(&mut stream, "/version", &"x-pad: x\r\n".repeat(41));
    assert!(head.starts_with("HTTP/1.1 431") && head.contains("connection: close"), "{head}");
}

fn start(flags: &str) -> Gate {
    shared::gate_builder().flags(flags).start(shared::control_plane()).unwrap()
}
