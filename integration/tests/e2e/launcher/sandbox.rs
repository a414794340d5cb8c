//! The sandbox, used as its instructions say.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tenantgate_integration::Sandbox;

use crate::shared::gate_builder;

#[test]
fn the_printed_lines_work_without_kubectl_on_the_path() {
    let home = tempfile::tempdir().unwrap();
    let directory = home.path().join("with space");
    let sandbox = Sandbox::start(&gate_builder(), &directory).unwrap();

    let instructions = sandbox.instructions();
    let lines: Vec<_> = instructions.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let paste = |wanted: &str| {
        let line = lines.iter().find(|line| line.contains(wanted)).unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.env_clear().env("HOME", home.path()).env("PATH", home.path());
        let output = shell.args(["-ec", &format!("{}\n{line}", lines[0])]).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(lines.len(), 6, "every line is tried below");
    let namespaces = paste("get namespaces");
    assert!(namespaces.contains("payments-prod") && !namespaces.contains("search"), "{namespaces}");
    assert!(paste("create namespace").contains("created"));
    let workloads = paste("--all-namespaces");
    assert!(workloads.contains("indexer") && !workloads.contains("checkout"), "{workloads}");
    let tenants = paste("get tenants");
    assert!(tenants.contains("payments") && tenants.contains("search"), "{tenants}");
    assert!(paste("status").starts_with("Tenant payments: Active"));

    for name in ["admin", "payments", "search"] {
        let metadata = directory.join(format!("{name}.kubeconfig")).metadata().unwrap();
        assert_eq!(metadata.permissions().mode() & 0o777, 0o600);
    }
    let second = Sandbox::start(&gate_builder(), &directory).err().unwrap();
    assert!(second.to_string().contains("another sandbox"), "{second:#}");

    drop(sandbox);
    assert_eq!(directory.read_dir().unwrap().count(), 0);
}
