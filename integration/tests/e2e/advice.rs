//! The warnings that the writer of a Tenant gets, as kubectl prints them, at both doors.

mod deletion;
mod doubts;

use serde_json::{Value, json};
use tenantgate_integration::{Outcome, wait_until};

/// The warnings of a command that succeeds.
#[track_caller]
fn warnings(outcome: &Outcome) -> Vec<String> {
    outcome.ok();
    outcome.stderr.lines().filter_map(|it| it.strip_prefix("Warning: ")).map(Into::into).collect()
}

/// Repeats a dry run until the door's index has caught up.
#[track_caller]
fn wait_warned(dry_run: impl Fn() -> Outcome, expected: &[String]) {
    wait_until(&format!("the warnings are {expected:#?}"), || {
        let said = warnings(&dry_run());
        if said == expected { Ok(()) } else { Err(format!("{said:#?}")) }
    });
}

fn volume(name: &str, size: &str, policy: &str, tenant: Option<&str>) -> Value {
    let labels = tenant.map(|tenant| json!({"capsule.clastix.io/tenant": tenant}));
    json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name, "labels": labels},
        "spec": {
            "storageClassName": name, "accessModes": ["ReadWriteOnce"], "capacity": {"storage": size},
            "persistentVolumeReclaimPolicy": policy,
            "csi": {"driver": "disks.example", "volumeHandle": name},
        },
    })
}
