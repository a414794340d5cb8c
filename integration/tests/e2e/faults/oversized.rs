//! Input that is made to exhaust memory or stack gets a 4xx from a gate that has little to spare.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rustix::process::{Pid, Resource, Rlimit, prlimit};

use super::*;
use crate::namespaces::encodings::{PROTOBUF, field};

const JSON: &str = "application/json";
const YAML: &str = "application/yaml";
const DEPTH: usize = 100_000;

#[test]
fn huge_and_deep_input_is_refused_under_a_memory_cap() {
    let mut scene = Scene::new("capped", "");
    assert_served(&scene.ours.owner, &scene.home);
    cap_memory(&scene.gate, 100 * MEGABYTE);
    let baseline = scene.baseline();

    let [pods, reviews] =
        ["/api/v1/namespaces/@/pods", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"];
    // Events are never read, and so go on to the API server.
    let [pods, events] =
        [pods, "/api/v1/namespaces/@/events"].map(|it| it.replace('@', &scene.home));
    for (path, kind) in [
        (NAMESPACES, "Namespace"),
        (&pods, "Pod"),
        (&events, "Event"),
        (reviews, "SelfSubjectAccessReview"),
    ] {
        for is_chunked in [false, true] {
            assert_eq!(send_fifty_megabytes(&scene, path, is_chunked), 413, "{path} {is_chunked}");
        }
        for (content_type, body) in bombs(kind) {
            let reply = scene.ours.owner.request("POST", path).body(content_type, body).send();
            assert!((400..500).contains(&reply.status), "{content_type}: {reply}");
            assert_eq!(reply.json()["kind"], "Status");
        }
    }

    // kubectl speaks HTTP/2.
    let file = scene.ours.owner.home().join("huge.json");
    std::fs::File::create(&file).unwrap().set_len(50 * MEGABYTE).unwrap();
    for path in [&pods, &events] {
        let command = format!("create --raw {path} -f {}", file.display());
        scene.ours.owner.kubectl(command).fails_with("RequestEntityTooLarge");
    }

    let selector = |terms| (0..terms).map(|n| format!("k{n}!=v")).collect::<Vec<_>>().join(",");
    let queries = [
        "continue=%00%ff".to_owned(),
        format!("continue={}", "A".repeat(60_000)),
        format!(
            "continue={}",
            BASE64_URL_SAFE_NO_PAD.encode(r#"{"a":"#.to_owned() + &"[".repeat(40_000))
        ),
        format!("labelSelector={}", "(".repeat(60_000)),
        format!("watch=1&labelSelector=a+in+{}", "(".repeat(20_000)),
        format!("labelSelector={}", selector(10_000)),
        format!("watch=1&fieldSelector={}", selector(100_000)),
    ];
    for query in queries {
        for path in [NAMESPACES, CONFIG_MAPS, &pods] {
            let status = answer(scene.begin("GET", &format!("{path}?{query}"), "\r\n"));
            assert!((400..500).contains(&status), "{path}?{query:.40} got {status}");
        }
    }

    // Valid, and short enough for a URL.
    for verb in ["limit=1", "watch=1"] {
        let path = format!("{CONFIG_MAPS}?{verb}&labelSelector={}", selector(6000));
        let reply = scene.ours.owner.get(&path).expect_status(400);
        assert!(reply.text().contains("labelSelector is over 16384 bytes"), "{reply}");
    }

    scene.assert_bounded(baseline, "oversized input");
    scene.gate.ensure_running().unwrap();
    assert_served(&scene.ours.owner, &scene.home);
}

/// From now on, an allocation fails that takes the gate this far beyond what it has.
fn cap_memory(gate: &Gate, room: u64) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", gate.pid())).unwrap();
    let data = status.lines().find_map(|line| line.strip_prefix("VmData:")).unwrap();
    let kibibytes: u64 = data.trim_end_matches("kB").trim().parse().unwrap();
    let cap = Some(kibibytes * 1024 + room);
    let pid = Pid::from_raw(gate.pid().try_into().unwrap());
    prlimit(pid, Resource::Data, Rlimit { current: cap, maximum: cap }).unwrap();
}

fn bombs(kind: &str) -> [(&'static str, Vec<u8>); 7] {
    let arrays = format!(r#"{{"a":{}{}}}"#, "[".repeat(DEPTH), "]".repeat(DEPTH));
    let objects = format!("{}1{}", r#"{"a":"#.repeat(DEPTH), "}".repeat(DEPTH));
    let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    let levels: String = levels.collect();
    let envelope = |object: &[u8]| {
        let kind = [field(1, b"v1"), field(2, kind.as_bytes())].concat();
        [b"k8s\0".to_vec(), field(1, &kind), field(2, object)].concat()
    };
    let (start_group, end_group) = (1 << 3 | 3, 1 << 3 | 4);
    [
        (JSON, arrays.clone().into()),
        (JSON, objects.into()),
        (YAML, arrays.into()),
        (YAML, format!("a0: &a0 x\n{levels}").into()),
        (YAML, format!("a0: &a0 {{a: {{a: {{a: x}}}}}}\n{levels}").into()),
        (PROTOBUF, envelope(&nested_messages())),
        (PROTOBUF, envelope(&[[start_group].repeat(DEPTH), [end_group].repeat(DEPTH)].concat())),
    ]
}

/// Field 1 within field 1, and so on. Written backwards, since a length precedes its content.
fn nested_messages() -> Vec<u8> {
    let mut backwards = Vec::new();
    for _ in 0..DEPTH {
        let length = backwards.len();
        let digit = |shift: usize| (length >> shift & 0x7f) as u8;
        backwards.extend([digit(14), digit(7) | 0x80, digit(0) | 0x80, 1 << 3 | 2]);
    }
    backwards.reverse();
    backwards
}

fn send_fifty_megabytes(scene: &Scene, path: &str, is_chunked: bool) -> u16 {
    let piece = " ".repeat(50_000);
    let (length, piece) = match is_chunked {
        true => ("Transfer-Encoding: chunked", format!("{:x}\r\n{piece}\r\n", piece.len())),
        false => ("Content-Length: 50000000", piece),
    };
    let mut stream =
        scene.begin("POST", path, &format!("Content-Type: {JSON}\r\n{length}\r\n\r\n"));
    stream.sock.set_write_timeout(stream.sock.read_timeout().unwrap()).unwrap();
    // The gate hangs up long before the end.
    let _ = (0..1000).try_for_each(|_| stream.write_all(piece.as_bytes()));
    answer(stream)
}

/// The status, though the connection can no longer be written to.
fn answer(mut stream: Tls) -> u16 {
    while stream.conn.process_new_packets().unwrap().plaintext_bytes_to_read() == 0 {
        assert_ne!(stream.conn.read_tls(&mut stream.sock).unwrap(), 0, "closed with no answer");
    }
    status(stream.conn.reader())
}
