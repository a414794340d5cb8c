//! What one connection may take: time, a handshake's place, and streams.

use std::io::Write;

use tenantgate_integration::wait_until;

use super::http2::{GO_AWAY, HEADERS, Http2, PING, RESET};
use super::{WATCH, start};
use crate::socket::{self, expect_closed, wait_for_metric};
use crate::{shared, tenancy::unique};

#[test]
fn a_slow_head_is_cut_at_every_stage() {
    let gate = start("--read-header-timeout=10s");
    let tls = |sent: &str| {
        let mut stream = socket::tls(gate.endpoint(), &[]).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        stream
    };
    let mut resting = tls("");
    socket::get(&mut resting, "/_healthz", "");
    let mut no_handshake = socket::tcp(gate.endpoint().address);
    let mut slow = vec![tls(""), tls("PRI * HT"), tls("GET /version HTTP/1.1\r\nHost")];
    let mut multiplexed = Http2::connect(&gate);
    multiplexed.send(HEADERS, 0, 1, &[0x82]);
    slow.push(multiplexed.stream);
    // Each byte of this second request is prompt, and the whole is not.
    let mut dripping = tls("");
    socket::get(&mut dripping, "/_healthz", "");
    dripping.write_all(b"GET /version HTTP/1.1\r\nX-Pad: ").unwrap();
    wait_until("the drip is cut", || {
        dripping.write_all(b"x").and_then(|()| dripping.flush()).is_err()
    });

    expect_closed(&mut no_handshake);
    slow.iter_mut().for_each(expect_closed);
    assert!(socket::get(&mut resting, "/version", "").contains("200 OK"));
}

#[test]
fn an_idle_connection_is_closed_and_a_quiet_watch_is_not() {
    let (gate, admin) = (start("--idle-timeout=1s"), shared::control_plane().admin_by_token());
    let name = unique("late");
    let path = format!("{WATCH}&fieldSelector=metadata.name%3D{name}");
    let mut watch = gate.actor(admin.credential()).request("GET", &path).lines();
    let mut multiplexed_watch = Http2::connect(&gate);
    multiplexed_watch.get(&path, &[]);
    let mut tunnel = socket::tunnel(&gate, &path);

    let mut plain = socket::tls(gate.endpoint(), &[]).unwrap();
    socket::get(&mut plain, "/version", "");
    let mut multiplexed = Http2::connect(&gate);
    multiplexed.get("/version", &[]);
    multiplexed.expect_ok();
    multiplexed.send(PING, 0, 0, &[0; 8]);
    expect_closed(&mut plain);
    multiplexed.next(GO_AWAY);
    expect_closed(&mut multiplexed.stream);

    admin.kubectl(format!("create configmap {name} -n kube-public")).ok();
    watch.wait_for(&name);
    assert!(multiplexed_watch.data().contains("ADDED"));
    std::io::Read::read_exact(&mut tunnel, &mut [0; 64]).unwrap();
}

#[test]
fn stalled_handshakes_give_way_to_a_new_client() {
    let gate = start("--max-handshakes=2 --read-header-timeout=10m");
    let mut stalled = [(); 3].map(|()| socket::tcp(gate.endpoint().address));
    expect_closed(&mut stalled[0]);
    gate.actor(shared::control_plane().admin().credential()).get("/version").ok();
    expect_closed(&mut stalled[1]);
    wait_for_metric(&gate, r#"tenantgate_limit_reached_total{limit="handshakes"} 2"#);
}

#[test]
fn a_stream_past_the_limit_is_refused_and_the_others_go_on() {
    let gate = start("--http2-max-streams-per-connection=2");
    let mut client = Http2::connect(&gate);
    for _ in 0..2 {
        client.get(WATCH, &[]);
        client.expect_ok();
    }
    client.get(WATCH, &[]);
    let refused_stream = 7_u32;
    assert_eq!(client.next(RESET), refused_stream.to_be_bytes());
    wait_for_metric(&gate, "tenantgate_open_watches 2");
}
