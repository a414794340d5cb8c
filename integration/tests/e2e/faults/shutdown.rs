//! A gate that is told to stop answers what it has begun, and a rolling restart goes unnoticed.

use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};

use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use super::balancer::TcpBalancer;
use super::*;
use crate::namespaces::encodings::PROTOBUF;

#[test]
fn requests_in_flight_are_answered_and_watches_end_between_events() {
    // No limit is reached within this test, so whatever ends does so by itself.
    let mut scene = Scene::new("drain", "--drain-timeout=1h --shutdown-delay=1h");
    let (owner, paths) = (scene.ours.owner.clone(), scene.watch_paths());
    let stream = |path: &str, accept| {
        let (status, body) =
            owner.request("GET", path).header("Accept", accept).try_stream().unwrap();
        assert_eq!(status, 200);
        BufReader::new(body)
    };
    let quiet = paths.each_ref().map(|path| stream(&format!("{path},none"), "application/json"));
    let mut lines = paths.each_ref().map(|path| stream(path, "application/json"));
    let mut prefixed = stream(&paths[1], PROTOBUF);
    let sockets = paths.each_ref().map(|path| web_socket(&scene, path));
    let creates: Vec<_> = (0..20).map(|number| scene.half_create(&format!("h{number}"))).collect();
    // More than the sockets hold, so that each watch is stuck within an event.
    for number in 0..8 {
        scene.store("large", &number.to_string().repeat(900_000));
    }
    for watch in lines.iter_mut().chain([&mut prefixed]) {
        assert!(!watch.fill_buf().unwrap().is_empty());
    }

    scene.gate.terminate().unwrap();
    wait_until("the gate is not ready", || !scene.gate.is_ready());
    assert_eq!(owner.get("/version").ok().header("Connection"), Some("close"));
    scene.gate.terminate().unwrap();
    wait_until("the port closes", || TcpStream::connect(scene.gate.endpoint().address).is_err());

    for (mut stream, rest) in creates {
        stream.write_all(rest.as_bytes()).unwrap();
        assert_eq!(status(stream), 201);
    }
    assert!(quiet.into_iter().all(|body| to_clean_end(body).is_empty()));
    for events in lines.map(to_clean_end) {
        assert!(events.ends_with(b"}\n"), "it ended after {} bytes", events.len());
    }
    let events = to_clean_end(prefixed);
    let mut rest = &events[..];
    while let Some((length, tail)) = rest.split_first_chunk() {
        rest = tail.get(u32::from_be_bytes(*length) as usize..).expect("a whole event");
    }
    assert!(rest.is_empty() && !events.is_empty());
    for mut socket in sockets {
        while let Message::Text(event) = socket.read().unwrap() {
            assert!(event.trim_end().ends_with('}'));
        }
        assert!(!socket.can_read(), "the last message closes it");
    }
    assert_eq!(scene.gate.wait_exit().unwrap().code(), Some(0));
    admin().request("DELETE", &in_namespace(&scene.home, "configmaps")).send().ok();
}

#[test]
fn a_rolling_restart_behind_a_balancer_fails_no_request() {
    const FLAGS: &str = "--shutdown-delay=1h --drain-timeout=1h";
    let Scene { gate, ours, home } = Scene::new("rolling", FLAGS);
    let replica = || shared::gate_builder().flags(FLAGS).start(shared::control_plane()).unwrap();
    let (mut replicas, balancer) = ([gate, replica()], TcpBalancer::start());
    wait_until("both are in use", || balancer.probe(&replicas) == 2);
    let mut endpoint = replicas[0].endpoint().clone();
    endpoint.address = balancer.address;
    let (answered, clients): (Vec<_>, Vec<_>) = ([true, true, false].into_iter())
        .map(|keeps_alive| {
            let (owner, count) = (endpoint.actor(ours.owner.credential()), Arc::default());
            let client = keep_asking(owner, home.clone(), keeps_alive, Arc::downgrade(&count));
            (count, client)
        })
        .unzip();
    let more_are_answered = || {
        for count in &answered {
            let goal = count.load(Relaxed) + 2;
            wait_until("each client is answered", || count.load(Relaxed) > goal);
        }
    };

    for index in 0..replicas.len() {
        more_are_answered();
        replicas[index].terminate().unwrap();
        wait_until("the balancer notices", || balancer.probe(&replicas) == 1);
        more_are_answered();
        // The second signal stands for the end of the delay.
        replicas[index].terminate().unwrap();
        assert_eq!(replicas[index].wait_exit().unwrap().code(), Some(0));
        replicas[index] = replica();
        wait_until("both are in use", || balancer.probe(&replicas) == 2);
    }
    more_are_answered();
    drop(answered);
    clients.into_iter().for_each(|client| client.join().unwrap());
}

/// Reads and writes, with no retry, until the counter is dropped.
fn keep_asking(
    owner: Actor,
    home: String,
    keeps_alive: bool,
    answered: Weak<AtomicUsize>,
) -> JoinHandle<()> {
    let connection = if keeps_alive { "keep-alive" } else { "close" };
    let create = in_namespace(&home, "configmaps?dryRun=All");
    thread::spawn(move || {
        while answered.upgrade().map(|count| count.fetch_add(1, Relaxed)).is_some() {
            let request =
                |method, path| owner.request(method, path).header("Connection", connection);
            assert_eq!(keys(&request("GET", NAMESPACES).send().json()), [&*home]);
            request("POST", &create).json(&json!({"metadata": {"name": "a"}})).send().ok();
            // Leaves some of the machine to the replica that is starting.
            thread::sleep(std::time::Duration::from_millis(20));
        }
    })
}

fn web_socket(scene: &Scene, path: &str) -> WebSocket<Tls> {
    let token = scene.ours.owner.credential().token.as_ref().unwrap();
    let request = ClientRequestBuilder::new(format!("wss://localhost{path}").parse().unwrap())
        .with_header("Authorization", format!("Bearer {token}"))
        .with_header("Origin", "https://localhost");
    tungstenite::client(request, socket::tls(scene.gate.endpoint(), &[]).unwrap()).unwrap().0
}

fn to_clean_end(mut body: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).unwrap();
    bytes
}
