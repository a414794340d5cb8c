//! What must not end or delay a stream, and how streams are counted.

use std::io::Write;
use std::time::{Duration, SystemTime};

use tenantgate_integration::{TENANT_GROUP, wait_until};

use super::{cluster, port_forward, send_and_finish};
use crate::{shared, socket};

#[test]
fn quiet_streams_outlast_the_timeouts_and_are_counted() {
    let cluster = cluster();
    let builder = shared::gate_builder().flags("--idle-timeout=1s --read-header-timeout=3s");
    let gate = builder.start(&cluster.plane).unwrap();
    let mut open = Vec::new();
    for way in cluster.ways(&gate) {
        let pod = cluster.pod("quiet");
        let mut logs = way.actor.kubectl_lines(format!("logs -f {pod}"));
        let exec = way.actor.kubectl_session(format!("exec -i {pod} -- cat"));
        let forward = port_forward(&way.actor, &pod);
        logs.wait_for("started");
        open.push((pod, logs, exec, forward));
    }
    socket::wait_for_metric(&gate, "tenantgate_open_watches 12");
    let route = r#"path="/{api}/namespaces/{namespace}/{resource}/{name}/{subresource}""#;
    socket::wait_for_metric(
        &gate,
        &format!(r#"capsule_proxy_requests_total{{{route},status="101"}} 8"#),
    );
    socket::wait_for_metric(
        &gate,
        &format!(r#"capsule_proxy_requests_total{{{route},status="200"}} 4"#),
    );

    // A connection that is younger than all of them meets the longer of the two timeouts.
    socket::expect_closed(&mut socket::tcp(gate.endpoint().address));
    for (pod, mut logs, (mut output, mut input), (_kubectl, stream)) in open {
        cluster.plane.admin().kubectl(format!("-n {} exec {pod} -- log awake", cluster.home)).ok();
        logs.wait_for("awake");
        writeln!(input, "awake").unwrap();
        output.wait_for("awake");
        assert_eq!(send_and_finish(&stream, b"awake\n"), b"awake\nport 7 read 6 bytes\n");
    }
    socket::wait_for_metric(&gate, "tenantgate_open_watches 0");
}

#[test]
fn stalled_streams_hold_up_their_source_and_no_other_stream() {
    let cluster = cluster();
    let (pod, ways) = (cluster.pod("flood"), cluster.ways(&cluster.gate));
    let mut stalled = Vec::new();
    for way in &ways {
        for command in [format!("logs -f {pod}"), format!("exec {pod} -- yes")] {
            let mut output = way.actor.kubectl_lines(command);
            output.wait_for("yyyy");
            stalled.push(output);
        }
    }
    // Asking takes a stream in each way, beside those that are stalled.
    let flooded = wait_until("nothing more is taken from the Pod", || {
        let ask = ways.iter().map(|way| way.actor.kubectl(format!("exec {pod} -- flooded")).ok());
        let counts: Vec<usize> = ask.map(|count| count.trim().parse().unwrap()).collect();
        Some(counts[0]).filter(|first| counts.iter().all(|count| count == first))
    });
    // Each would send 256 MiB.
    assert!(flooded < stalled.len() * (128 << 20), "{flooded} bytes are buffered");
}

#[test]
fn a_session_outlives_its_credential_as_on_the_api_server() {
    let cluster = cluster();
    let (pod, home) = (cluster.pod("outliving"), &cluster.home);
    let (mut watch, mut logs, mut output, mut input) = wait_until("they open in time", || {
        let end = SystemTime::now() + Duration::from_secs(6);
        let (authority, name) = (cluster.plane.client_ca(), &cluster.tenant.owner_name);
        let brief = authority.client_with(name, &[TENANT_GROUP], |it| it.not_after = end.into())?;
        let actor = cluster.gate.actor(&brief);
        let (mut output, mut input) =
            actor.kubectl_session(format!("-n {home} exec -i {pod} -- cat"));
        writeln!(input, "early")?;
        anyhow::ensure!(output.next_line().as_deref() == Some("early"), "{:?}", output.seen());
        let pods = format!("/api/v1/namespaces/{home}/pods");
        let watch = actor.request("GET", &format!("{pods}?watch=1")).try_lines()?;
        let logs = actor.request("GET", &format!("{pods}/{pod}/log?follow=true")).try_lines()?;
        Ok((watch, logs, output, input))
    });
    watch.wait_for_end();
    cluster.tenant.owner.kubectl(format!("-n {home} exec {pod} -- log late")).ok();
    logs.wait_for("late");
    writeln!(input, "late").unwrap();
    output.wait_for("late");
}
