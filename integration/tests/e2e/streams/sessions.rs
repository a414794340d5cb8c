//! Whole kubectl sessions, in every way, and their refusal next door.

use std::io::Write;

use serde_json::json;
use tenantgate_integration::{Actor, wait_until};

use super::{TOKEN_OWNER, cluster, port_forward, send_and_finish};
use crate::tenancy::Tenant;

const SIZE: usize = 3 << 20;

#[test]
fn logs_are_followed_line_by_line() {
    in_every_way("log", |actor, pod| {
        let mut logs = actor.kubectl_lines(format!("logs -f {pod}"));
        logs.wait_for(&format!("started {pod}"));
        actor.kubectl(format!("exec {pod} -- log later")).ok();
        assert_eq!(logs.next_line().as_deref(), Some("later"));
    });
}

#[test]
fn exec_carries_input_output_errors_and_the_exit_code() {
    in_every_way("exec", |actor, pod| {
        let outcome = actor.kubectl_with_stdin(format!("exec -i {pod} -- cat"), "one\ntwo");
        assert_eq!((&*outcome.ok(), &*outcome.stderr), ("one\ntwo", "read 7 bytes\n"));
        let outcome = actor.kubectl(format!("exec {pod} -- exit 42"));
        assert_eq!((outcome.code, &*outcome.stdout), (Some(42), "leaving\n"), "{outcome}");
    });
}

#[test]
fn exec_passes_on_the_size_of_a_terminal() {
    in_every_way("exec", |actor, pod| {
        let (mut screen, _keyboard) =
            actor.kubectl_in_terminal(format!("exec -it {pod} -- size"), 101, 33);
        screen.wait_for("101 by 33");
        screen.wait_for_end();
    });
}

#[test]
fn attach_is_a_dialogue_that_outlasts_its_input() {
    in_every_way("attach", |actor, pod| {
        let (mut output, mut input) = actor.kubectl_session(format!("attach -i {pod}"));
        for line in ["first", "second"] {
            writeln!(input, "{line}").unwrap();
            output.wait_for(line);
        }
        drop(input);
        output.wait_for("read 13 bytes");
        output.wait_for_end();
    });
}

#[test]
fn cp_brings_back_the_bytes_that_it_sent() {
    in_every_way("exec", |actor, pod| {
        let (content, [sent, back]) = (noise(), ["sent", "back"].map(|it| actor.home().join(it)));
        std::fs::write(&sent, &content).unwrap();
        actor.kubectl(format!("cp {} {pod}:/data/file", sent.display())).ok();
        actor.kubectl(format!("cp {pod}:/data/file {}", back.display())).ok();
        assert!(std::fs::read(back).unwrap() == content);
    });
}

#[test]
fn port_forward_answers_after_the_client_has_finished_sending() {
    in_every_way("portforward", |actor, pod| {
        let ((_kubectl, stream), content) = (port_forward(actor, pod), noise());
        let answer = send_and_finish(&stream, &content);
        let expected = [content, format!("port 7 read {SIZE} bytes\n").into()].concat();
        assert!(answer == expected, "{} bytes of {}", answer.len(), expected.len());
    });
}

#[test]
fn a_neighbours_pod_is_refused_even_where_rbac_allows_it() {
    let cluster = cluster();
    let neighbour = Tenant::builder("next").control_plane(&cluster.plane).gate(&cluster.gate);
    let next_door = neighbour.create().namespace("a");
    cluster.kubelet.run_pod(&next_door, "theirs");
    let users = format!("--user {TOKEN_OWNER} --user {}", cluster.tenant.owner_name);
    cluster
        .plane
        .admin()
        .kubectl(format!("create clusterrolebinding wide --clusterrole edit {users}"))
        .ok();
    let direct = cluster.plane.actor(cluster.tenant.owner.credential());
    let logs = format!("-n {next_door} logs theirs");
    wait_until("RBAC allows it", || direct.kubectl(&logs).result());

    for way in cluster.ways(&cluster.gate) {
        way.actor.kubectl(&logs).fails_with("NotFound");
        // kubectl gives up when it cannot get the Pod, so these are asked for directly.
        let (upgrade, status) =
            if way.method == "GET" { ("websocket", 404) } else { ("SPDY/3.1", 403) };
        for rest in
            ["log", "exec?command=exit&stdout=1", "attach?stdout=1", "portforward", "proxy/"]
        {
            let path = format!("/api/v1/namespaces/{next_door}/pods/theirs/{rest}");
            let request = way.actor.request(way.method, &path).header("Connection", "Upgrade");
            request.header("Upgrade", upgrade).send().expect_status(status);
        }
    }
}

/// Each way gets a Pod. The audit log shows that kubectl did not fall back to the other protocol.
fn in_every_way(subresource: &str, session: impl Fn(&Actor, &str)) {
    let cluster = cluster();
    for way in cluster.ways(&cluster.gate) {
        let pod = cluster.pod("pod");
        println!("with a {}, by {}", way.authentication, way.method);
        session(&way.actor, &pod);
        let lines = wait_until("the stream is audited", || {
            Some(cluster.audited(&pod, subresource)).filter(|lines| !lines.is_empty())
        });
        let (method, status) = if subresource == "log" { ("GET", 200) } else { (way.method, 101) };
        for line in lines {
            assert_eq!(
                json!([line["authentication"], line["method"], line["status"], line["tenant"]]),
                json!([way.authentication, method, status, cluster.tenant.name])
            );
        }
    }
}

fn noise() -> Vec<u8> {
    let mut bytes = vec![0; SIZE];
    fastrand::fill(&mut bytes);
    bytes
}
