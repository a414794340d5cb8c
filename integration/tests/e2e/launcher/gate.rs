//! Gates start, can be trusted by their clients, and say why when they do not start.

use crate::shared::{control_plane, gate, gate_builder};

#[test]
fn replicas_serve_side_by_side_and_stop_on_their_own() {
    let plane = control_plane();
    let first = gate();
    let second = gate_builder().kubeconfig(plane.admin_by_token().kubeconfig());
    let mut second = second.start(plane).unwrap();
    for replica in [first, &second] {
        replica.actor(plane.admin().credential()).kubectl("get namespace default").ok();
    }
    second.terminate().unwrap();
    assert!(second.wait_exit().unwrap().success(), "{}", second.log());
    assert!(!second.is_ready());
    assert!(first.is_ready());
}

#[test]
fn a_gate_that_exits_is_quoted() {
    let error = gate_builder().flags("--no-such-flag").start(control_plane()).err().unwrap();
    assert!(format!("{error:#}").contains("--no-such-flag"), "{error:#}");
}
